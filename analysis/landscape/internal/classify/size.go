package classify

import (
	"math"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A coordinate's parabola is as high as the largest term Hⱼⱼ·xⱼ² at the width √(term/Hᵢᵢ).
// With a size of this share of that width, its curvature is far above rounding.
const wideShare = 1e-3

// A parabola holds over a step if [site.parabolaMiss] is at most this.
const parabolaError = 0.1

// measureScale sets the site's unit and sizes. The scale estimates them from the values of the coordinates, and a value
// near 0 can mislead it both ways. What is measured instead holds for the rest of the examination.
//
//   - It takes a tiny coordinate for a parameter in tiny units. But it may be what rounding has left of a 0,
//     and its size is then 1.
//   - It gives the size 1 to a parameter in large units that happens to be near 0, such as the intercept of a line
//     through the origin. Such a coordinate is at the bottom of a parabola that holds over a far longer step.
func (s *site) measureScale() {
	const share = continuation.TypedShare
	scale, terms := &s.solver.Scale, 0.0
	s.unit = scale.At(s.Point, s.sizes)
	for i, x := range s.X {
		terms = max(terms, s.curvature(i)*x*x)
		if math.Abs(x) <= continuation.TypedDistance && s.isRoundedZero(i) {
			scale.Least = max(scale.Least, s.curvature(i))
			s.unit = scale.At(s.Point, s.sizes)
		}
	}
	for i, g := range s.Gradient {
		step := wideShare * math.Sqrt(terms/s.curvature(i)) // The unit would not do, since it includes any constant.
		if scale.Energy == 0 && step > s.sizes[i] && math.Abs(g) < share*step*s.curvature(i) {
			if miss, _ := s.parabolaMiss(i, step); !(miss <= parabolaError) {
				continue
			}
			if scale.Units == nil {
				scale.Units = map[int]float64{}
			}
			scale.Units[i] = step
			scale.At(s.Point, s.sizes)
		}
	}
}

// isRoundedZero reports whether the size of a tiny coordinate was estimated from rounding errors. If its value gave
// the size, the gradient then ignores a small change of it, as that of (1 − eˣ)² does at 1e-17. If the energy gave
// the size, that ignores a change which the gradient follows, as eˣ − 1 − x does at 1e-9.
func (s *site) isRoundedZero(i int) bool {
	const share = continuation.TypedShare
	if share*s.sizes[i] < math.Abs(s.X[i]) {
		slope, _ := s.parabolaMiss(i, share*s.X[i])
		return slope > parabolaError
	}
	if s.sizes[i] >= 1 {
		return false
	}
	slope, energy := s.parabolaMiss(i, s.sizes[i]/10)
	return slope <= parabolaError && energy > parabolaError
}

// curvature returns the magnitude of the curvature along coordinate i.
func (s *site) curvature(i int) float64 { return math.Abs(s.Hessian[i*len(s.X)+i]) }

// parabolaMiss returns the errors of the quadratic model after a step of coordinate i, in its slope and in the energy.
// Each is a share of what the curvature adds to the prediction.
func (s *site) parabolaMiss(i int, step float64) (slope, energy float64) {
	q, change := &sumnet.Point{X: slices.Clone(s.X)}, step*s.Hessian[i*len(s.X)+i]
	q.X[i] += step
	s.probe.Evaluate(sumnet.Gradient, q)
	slope, energy = q.Gradient[i]-s.Gradient[i], 2*((q.Energy-s.Energy)/step-s.Gradient[i])
	return math.Abs(slope/change - 1), math.Abs(energy/change - 1)
}
