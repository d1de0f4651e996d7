package classify

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
)

// mostLegs ends the walk of [site.isLevelInwards], once it has had the legs to bring every parameter down to 1.
// Each leg goes only half way, so on a floor that passes through the origin the walk would otherwise go on for ever.
const mostLegs = 60

// isLevelInwards follows the floor towards the origin, for as long as that shrinks a parameter that may have run away,
// and reports whether it stays level. Far out, a channel or an exponential tail passes every local test of a floor,
// but its slope grows inwards.
func (s *site) isLevelInwards() bool {
	here := s
	for range mostLegs + math.Ilogb(max(1, linear.Largest(s.X))) {
		heading, weights := here.inwardHeading()
		leg := here.reduced.Backward(nil, heading)
		if !here.shrinks(leg) {
			return true
		}
		t := here.follow(here.along(heading, here.length(leg)), false) // It ends sooner if the floor changes shape.
		if s.rise(t.end()) != 0 {
			return false
		}
		norm := func(x []float64) float64 { return floats.Norm(floats.MulTo(here.work, weights, x), 2) }
		if !here.shrinks(displaced(t.end().X, -1, here.X)) || norm(t.end().X) >= norm(here.X) {
			return (t.far != nil || t.atEdge) && !t.uneven // A walk that was lost at once has shown nothing.
		}
		if here = s.siteAt(t.end()); len(here.null) == 0 {
			return false // It has begun to curve up along the floor.
		}
	}
	return true
}

// inwardHeading returns the step of the null coordinates that goes half way to the point of the floor's tangent space
// that is nearest to the origin, by weighted least squares. The weights make a large coordinate count by its logarithm.
// Otherwise one that is merely in large units, and that the floor does not move, would steer the walk with the
// rounding error of its tangent.
func (s *site) inwardHeading() (heading, weights []float64) {
	n := len(s.X)
	heading, weights = make([]float64, n), make([]float64, n)
	target := make([]float64, n)
	for i, x := range s.X {
		m := max(1, math.Abs(x))
		if weights[i] = math.Sqrt(1+math.Log(m)) / m; s.mayHaveRunAway(i, x) {
			target[i] = -weights[i] * x / 2
		}
	}
	if linear.Largest(target) == 0 {
		return heading, weights
	}
	tangents := mat.NewDense(n, len(s.null), nil)
	for k, i := range s.null {
		heading[i] = s.sizes[i]
		tangents.SetCol(k, floats.MulTo(s.work, weights, s.reduced.Backward(s.work, heading)))
		heading[i] = 0
	}
	var steps mat.VecDense
	_ = steps.SolveVec(tangents, mat.NewVecDense(n, target)) // The tangents are independent, if not well conditioned.
	for k, i := range s.null {
		heading[i] = s.sizes[i] * steps.AtVec(k)
	}
	return heading, weights
}

// shrinks reports whether a step takes enough off some parameter that may have run away for a slope to show.
// A size above 1 does not count, since a fit may hardly feel an amplitude that is a million times too large.
func (s *site) shrinks(step []float64) bool {
	for i, x := range s.X {
		if s.mayHaveRunAway(i, x) && step[i]*x < 0 && math.Abs(step[i]) > evidence*max(math.Abs(x), min(1, s.sizes[i])) {
			return true
		}
	}
	return false
}
