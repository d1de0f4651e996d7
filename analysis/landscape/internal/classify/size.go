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

// measureScale sets the site's unit and sizes. The scale estimates them from the values of the coordinates, and a value
// near 0 can mislead it both ways. What is measured instead holds for the rest of the examination.
//
//   - It takes a tiny coordinate for a parameter in tiny units. But if the gradient does not follow a small change of
//     it, as that of (1 − eˣ)² does not at 1e-17, it is what rounding has left of a 0. Its size is then 1.
//   - It gives the size 1 to a parameter in large units that happens to be near 0, such as the intercept of a line
//     through the origin. Such a coordinate is at the bottom of a parabola that holds over a far longer step.
func (s *site) measureScale() {
	const share = continuation.TypedShare
	scale, terms := &s.solver.Scale, 0.0
	s.unit = scale.At(s.Point, s.sizes)
	for i, x := range s.X {
		terms = max(terms, s.curvature(i)*x*x)
		tiny := share*s.sizes[i] < math.Abs(x) && math.Abs(x) <= continuation.TypedDistance
		if tiny && s.parabolaMiss(i, share*x) > 0.1 {
			scale.Least = max(scale.Least, s.curvature(i))
			s.unit = scale.At(s.Point, s.sizes)
		}
	}
	for i, g := range s.Gradient {
		step := wideShare * math.Sqrt(terms/s.curvature(i)) // The unit would not do, since it includes any constant.
		if scale.Energy == 0 && step > s.sizes[i] && math.Abs(g) < share*step*s.curvature(i) &&
			s.parabolaMiss(i, step) <= 0.1 {
			if scale.Units == nil {
				scale.Units = map[int]float64{}
			}
			scale.Units[i] = step
			scale.At(s.Point, s.sizes)
		}
	}
}

// curvature returns the magnitude of the curvature along coordinate i.
func (s *site) curvature(i int) float64 { return math.Abs(s.Hessian[i*len(s.X)+i]) }

// parabolaMiss returns the share by which the Hessian mispredicts how a step of coordinate i changes its slope.
func (s *site) parabolaMiss(i int, step float64) float64 {
	q := &sumnet.Point{X: slices.Clone(s.X)}
	q.X[i] += step
	s.probe.Evaluate(sumnet.Gradient, q)
	return math.Abs((q.Gradient[i]-s.Gradient[i])/(step*s.Hessian[i*len(s.X)+i]) - 1)
}
