package landscape

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/sumnet"
)

// followSteps limits a search. Most that succeed take fewer than half as many steps.
const followSteps = 90

// A Stop is where a search for a stationary point ended.
type Stop struct {
	X      []float64
	Energy float64
	Status descent.Status

	// Index counts the Hessian's negative eigenvalues and Flat those within 10⁻⁸ of
	// zero, relative to the largest, or that vanish at the exact point, as at an inflection.
	// They are set if the search came to rest.
	Index, Flat int

	// Kind is set for the minima and passes of a [Terrain]. If it lies at infinity, then Energy is
	// the limit, X is a point at finite weights that stands for it, and Flat is not counted.
	Kind Kind
}

// FindSaddles searches from each start for a saddle of index 1: a stationary point
// with one way down, such as the top of a pass. A search that converges on any other
// kind of point has stalled.
//
// The method is eigenvector following: a Newton step that goes up along the Hessian's
// lowest eigenvector and down along the rest (Cerjan and Miller, 1981; Wales, 1994).
// The zero modes of a symmetry lead nowhere, so it climbs the lowest of the other modes.
func FindSaddles(ctx context.Context, s sumnet.Surface, starts ...[]float64) ([]Stop, error) {
	if err := checkPlaces(s, starts...); err != nil {
		return nil, err
	}
	stops := make([]Stop, len(starts))
	err := descent.Each(ctx, s, len(starts), func(i int, p *descent.Probe) error {
		start := &sumnet.Point{X: starts[i]}
		p.Evaluate(sumnet.Hessian, start)
		stops[i] = follow(p, start.X, goal{index: 1, symmetries: symmetriesNear(p, start.X)}, min(0.1, ruler(start)))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return stops, nil
}

// minimumBelow descends from x, and polishes the end until its gradient is rounding error.
func minimumBelow(p *descent.Probe, x []float64) Stop {
	end := p.Descend(x)
	if end.Status != descent.Converged {
		return Stop{X: end.X, Energy: end.Energy, Status: end.Status}
	}
	return follow(p, end.X, goal{index: 0}, 1e-3)
}

// A goal is the kind of stationary point that a search is after.
type goal struct {
	index      int // 0 for a minimum, and 1 for a saddle
	symmetries int // how many zero modes to expect
}

// follow is eigenvector following. A "mode" is an eigenvector of the Hessian. For a minimum the search goes down
// along every mode, and for a saddle it goes up along one and down along the rest. No step is longer than the
// trust radius, which grows while the Hessian predicts the next gradient well, and shrinks when it does not.
func follow(p *descent.Probe, x []float64, want goal, radius float64) Stop {
	here, next, m := &sumnet.Point{X: slices.Clone(x)}, &sumnet.Point{}, newModes(len(x))
	stop := func(status descent.Status) Stop { return Stop{X: here.X, Energy: here.Energy, Status: status} }
	p.Evaluate(sumnet.Hessian, here)
	maxDistance := 2 * (1 + floats.Norm(x, 2)) // Beyond it, the search is climbing a wall that has no top.
	var climbed []float64                      // the eigenvector that the last step went up
	for range followSteps {
		if floats.Distance(here.X, x, 2) > maxDistance {
			break
		}
		if !here.Finite() || !m.decompose(here.Hessian) {
			return stop(descent.Diverged)
		}
		if atRest(here, m, 1) {
			end := stop(descent.Converged)
			if end.Index, end.Flat = m.indexAtRest(p, here); end.Index != want.index {
				end.Status = descent.Stalled
			}
			return end
		}
		uphill, symmetric := -1, symmetryModes(m, here.Gradient, want.symmetries, radius)
		if want.index == 1 {
			uphill = modeToClimb(m, symmetric, climbed)
			climbed = m.vector(uphill)
		}
		// Along each mode this is the Newton step while that is short, and tends to the radius when it is long.
		step := m.filter(here.Gradient, func(k int, slope float64) float64 {
			curvature := max(math.Abs(m.values[k]), 1e-9*m.stiffest(), math.SmallestNonzeroFloat64)
			if slices.Contains(symmetric, k) { // A long step along it would gain nothing, and use up the radius.
				curvature += floats.Norm(here.Gradient, 2) / radius
			}
			length := 2 * slope / (curvature + math.Hypot(curvature, 2*slope/radius))
			if k != uphill {
				return -length
			}
			if m.values[k] > 0 { // no top is in sight along this mode
				return math.Copysign(radius, slope)
			}
			return length
		})
		next.X = displaced(here.X, min(1, radius/floats.Norm(step, 2)), step)
		p.Evaluate(sumnet.Hessian, next)
		// The error is measured against the change that the curvature could make. Where only one mode is not
		// zero that vanishes at its inflection, and the gradient itself must serve, or the radius would vanish too.
		change := max(m.stiffest()*floats.Distance(here.X, next.X, 2), floats.Norm(here.Gradient, 2)/10)
		miss := floats.Norm(gradientError(here, next), 2) / change
		switch {
		case !next.Finite():
			radius /= 4
			continue
		case miss > 0.02:
			radius /= 2
		case miss < 0.007 && floats.Norm(step, 2) > radius/2:
			radius *= 1.5
		}
		here, next = next, here
	}
	return stop(descent.OutOfBudget)
}

// modeToClimb returns the lowest mode that belongs to no symmetry. Where several modes curve down, their order may
// change with every step, and a search that always took the lowest would go back and forth. So among those it keeps
// to the one most like the eigenvector that it climbed last, if there was one.
func modeToClimb(m *modes, symmetric []int, last []float64) int {
	best := 0
	for slices.Contains(symmetric, best) {
		best++
	}
	if last == nil {
		return best
	}
	overlaps := m.components(last)
	for k := best + 1; k < len(overlaps) && m.values[k] < 0; k++ {
		if !slices.Contains(symmetric, k) && math.Abs(overlaps[k]) > math.Abs(overlaps[best]) {
			best = k
		}
	}
	return best
}
