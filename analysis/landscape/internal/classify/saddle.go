package classify

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/spectral"
	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
)

const (
	saddleReach = 1.0 // a way down within this many sizes may make a level point a saddle, and one further off does not
	unlike      = 4   // two changes of energy that differ by this factor are not of one order
)

// leadsDown names a level site from which a walk fell: a saddle if the fall begins there, and otherwise a plateau.
//
// From a stationary point the profile changes like a power uᵏ, k > 1. So the site's own slope accounts for little of
// the fall, and the profile changes about as much at −u. A tail such as −exp(u) fails the first test if u is short and
// the second if it is long, even where its slope is lost in rounding. A fall past a kink fails the second.
func (s *site) leadsDown(t trail, how string) *Verdict {
	end := t.stops[len(t.stops)-1]
	way, fall := displaced(end.X, -1, s.X), s.Energy-end.Energy
	mirror := func(x []float64) []float64 { return displaced(s.X, -1, displaced(x, -1, s.X)) }
	behind := continuation.Box{Lower: mirror(end.Box.Upper), Upper: mirror(end.Box.Lower)}
	ratio := math.Abs(s.solver.Correct(mirror(end.X), behind).Energy-s.Energy) / fall
	if s.length(way) <= saddleReach && -floats.Dot(s.Gradient, way) < fall/unlike && max(ratio, 1/ratio) < unlike {
		return s.fallsTo(Saddle, t.end(), how)
	}
	return s.fallsTo(Plateau, t.end(), how)
}

// lowestCurvature returns the least eigenvalue of the reduced Hessian in the null coordinates, measured in their sizes,
// and its eigenvector. It returns 0 and nil unless that is negative, and some entry of the matrix is above rounding.
func (s *site) lowestCurvature() (float64, []float64) {
	m, counts := len(s.null), false
	matrix := make([]float64, m*m)
	for a, i := range s.null {
		for b, j := range s.null {
			entry := s.reduced.Row(i)[j]
			matrix[a*m+b], counts = entry*s.sizes[i]*s.sizes[j], counts || entry*entry > 100*s.least[i]*s.least[j]
		}
	}
	if !counts {
		return 0, nil
	}
	values, vectors, ok := spectral.Decompose(matrix, m)
	if !ok || values[0] >= 0 {
		return 0, nil
	}
	heading := make([]float64, len(s.X))
	for a, i := range s.null {
		heading[i] = vectors[0][a] * s.sizes[i]
	}
	return values[0], heading
}

// curvesDown recognises a plain saddle: the profile falls on both sides along its most negative curvature.
func (s *site) curvesDown() *Verdict {
	_, heading := s.lowestCurvature()
	if heading == nil {
		return nil
	}
	ahead := s.walk(s.along(heading, saddleReach))
	if floats.Scale(-1, heading); !ahead.lower || !s.walk(s.along(heading, saddleReach)).lower {
		return nil
	}
	return s.fallsTo(Saddle, ahead.end(), "a step along a direction of negative curvature")
}

// searchWedge looks for a way down that is a thin, curved wedge, which no straight line among the null coordinates
// stays in. It holds one of them at a time, and lets the others relax within a cone. To find nothing means nothing.
//
// The cone's tip holds them all, so the first stride aims at a corner. The axis would be a poor guess,
// since symmetry often makes it stationary, and the corrector would then leave it only by rounding.
func (s *site) searchWedge() *Verdict {
	const aperture = 3
	for _, i := range s.null {
		for _, sign := range []float64{1, -1} {
			cone := func(radius float64) continuation.Box {
				box := continuation.Holding(s.X, s.reduced.Held)
				for _, j := range s.null {
					box.Lower[j], box.Upper[j] = s.X[j]-aperture*radius*s.sizes[j], s.X[j]+aperture*radius*s.sizes[j]
				}
				box.Lower[i] = s.X[i] + sign*radius*s.sizes[i]
				box.Upper[i] = box.Lower[i]
				return box
			}
			if t := s.walk(course{cone(0), cone(saddleReach), aperture * saddleReach, s.firstStride / aperture}); t.lower {
				return s.leadsDown(t, "a short step, with the other directions relaxed,")
			}
		}
	}
	return nil
}
