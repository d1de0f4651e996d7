package landscape

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	probeRadius   = 0.2  // long enough for terms of fourth and sixth order to show above rounding
	leastRadius   = 1e-3 // long enough for terms of fourth order to show in the Hessian
	weakCurvature = 0.1
)

// nullSpace returns the eigenvectors without positive curvature, and the least curvature across them.
func (s Spectrum) nullSpace() (vectors [][]float64, across float64) {
	negative, zero, positive := s.Inertia()
	if positive > 0 {
		across = s.Values[negative+zero]
	}
	return s.Vectors[:negative+zero], across
}

// randomDirection returns a unit vector in the span of the orthonormal basis.
func randomDirection(rng *rand.Rand, basis [][]float64) []float64 {
	direction := make([]float64, len(basis[0]))
	for _, v := range basis {
		floats.AddScaled(direction, rng.NormFloat64(), v)
	}
	floats.Scale(1/floats.Norm(direction, 2), direction)
	return direction
}

// A survey is what steps of one length along the null space found.
type survey struct {
	lower    *descent.End
	level    bool // every step relaxed to the point's energy
	manifold bool // and did so where it had stepped to, without sliding along the null space
}

// survey steps both ways along random directions without curvature, and relaxes after each step.
func (q *inquiry) survey(null [][]float64, radius float64, directions int) survey {
	rng := rand.New(rand.NewPCG(1, uint64(directions)))
	s := survey{level: true, manifold: true}
	for range directions {
		direction := randomDirection(rng, null)
		for _, t := range []float64{radius, -radius} {
			x := displaced(q.point.X, t, direction)
			end, lower := q.relax(x)
			if lower {
				return survey{lower: &end}
			}
			floats.Sub(x, end.X)
			slide := 0.0
			for _, v := range null {
				slide = math.Hypot(slide, floats.Dot(x, v))
			}
			s.level = s.level && end.Energy < q.point.Energy+q.noise()
			s.manifold = s.manifold && s.level && slide < 0.05*radius
		}
	}
	return s
}

// probeFlat decides a stationary point that has zero eigenvalues. If the energy, relaxed
// across, is level along a random null direction, then being analytic it is level along all.
func (q *inquiry) probeFlat() {
	null, across := q.spectrum.nullSpace()
	if len(null) == 0 {
		q.conclude(Undecided, "the eigenvalues are positive, but change too fast to be trusted")
		return
	}
	s := q.survey(null, probeRadius, 1)
	if !s.manifold && s.lower == nil {
		// Either the point is degenerate, or its level set bends within the step.
		if s = q.survey(null, probeRadius, 8); s.lower == nil && s.level {
			s = q.survey(null, probeRadius/10, 8)
		}
	}
	saturated := deepestMargin(q.states) > saturatedMargin
	if s.lower != nil && across > 0 && across < weakCurvature {
		// A weak curvature across may change sign a short way along a true flat minimum.
		radius := max(across/20, leastRadius)
		near := q.survey(null, radius, 8)
		switch {
		case near.manifold && q.keepsRank(null, radius):
			s = near
		case near.lower != nil && across > 20*leastRadius:
			s = near
		case !saturated && q.keepsSign(null):
			q.conclude(Undecided, "there are lower points a short step away, but the curvature across the level set is too weak to say that they come arbitrarily near")
			return
		}
	}
	switch {
	case s.lower != nil:
		kind := Saddle
		if saturated {
			kind = Plateau
		}
		q.concludeLower(kind, s.lower.X, s.lower.Energy, "a short step along a direction without curvature")
	case across == 0:
		q.conclude(Undecided, "the surface is level in every direction, to rounding")
	case !s.manifold:
		q.conclude(Undecided, "nothing lower was found, but the %d directions without curvature do not form a level set", len(null))
	default:
		q.conclude(FlatMinimum, "the energy is level along %d directions, and curves up by at least %.3g across them", len(null), across)
	}
}

// keepsRank reports whether the zero eigenvalues are still zero a step along the level set.
func (q *inquiry) keepsRank(null [][]float64, radius float64) bool {
	x := displaced(q.point.X, radius, randomDirection(rand.New(rand.NewPCG(2, 2)), null))
	there, ok := spectrumOf(q.evaluate(sumnet.Hessian, q.probe.Relax(x, relaxSteps, q.point.Energy-q.noise()).X))
	negative, zero, _ := there.Inertia()
	return ok && negative == 0 && zero == len(null)
}

// keepsSign reports whether no clear negative curvature appears on the shortest steps along
// the null space. It does appear, in proportion to the step, at the edge of a set of saddles.
func (q *inquiry) keepsSign(null [][]float64) bool {
	for _, v := range null {
		for _, t := range []float64{leastRadius, -leastRadius} {
			end, _ := q.relax(displaced(q.point.X, t, v))
			there, ok := spectrumOf(q.evaluate(sumnet.Hessian, end.X))
			if !ok || there.Values[0] < -clearCurvature*there.radius()/10 {
				return false
			}
		}
	}
	return true
}

// followLevel walks a long way along a seemingly flat minimum of a surface whose units are
// unknown, because far out on a tail a slope is lost in rounding. It walks towards the origin,
// where tails end, away from it, and both ways along each null direction.
func (q *inquiry) followLevel() {
	const steps = 50
	null, across := q.spectrum.nullSpace()
	outwards := make([]float64, len(q.point.X))
	for _, v := range null {
		floats.AddScaled(outwards, floats.Dot(v, q.point.X), v)
	}
	stride := max(probeRadius/2, floats.Norm(outwards, 2)/(steps-10))
	for _, direction := range append([][]float64{outwards}, null...) {
		for _, sign := range []float64{-1, 1} {
			x, heading := q.point.X, floats.ScaleTo(make([]float64, len(direction)), sign, direction)
			for i := 0; i < steps && floats.Norm(heading, 2) > 1e-9; i++ {
				end, lower := q.relax(displaced(x, stride/floats.Norm(heading, 2), heading))
				there, ok := spectrumOf(q.evaluate(sumnet.Hessian, end.X))
				if ok && (there.Values[0] < -clearCurvature*there.radius() || !lower && there.Values[len(null)] < across/2) {
					break // the curvature across changes sign further on, which says nothing about here
				}
				if lower {
					q.concludeLower(Plateau, end.X, end.Energy, "a long walk on the level")
					return
				}
				if !ok || end.Energy > q.point.Energy+q.noise() || floats.Distance(end.X, x, 2) < stride/2 {
					q.conclude(Undecided, "the level ends on one side, as near a minimum at infinity, but the surface names no saturating units to ease back")
					return
				}
				floats.SubTo(heading, end.X, x)
				x = end.X
			}
		}
	}
}
