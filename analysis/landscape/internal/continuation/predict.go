package continuation

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	// The predictor is damped by this share of the scale's energy, so that it does not slide along level directions.
	tangentDamping = 1e-11

	// A prediction that rises by more than max(wallHeight·unit, |E|) has left the valley, and is not worth
	// correcting. The second term is for fits, whose walls grow with the number of rows, as E does.
	wallHeight = 0.1

	// A coordinate whose logarithm changes this much faster than a runaway's is passing through 0, and follows no power.
	steepestPower = 10
)

// step predicts and corrects the minimum in a nearby box.
func (s *Solver) step(from Point, box Box, geometric bool) Point {
	s.rescale(from.Point)
	tangent, length := s.predict(from, box, tangentDamping*s.unit), 0.0
	if geometric {
		raiseToPowers(from, tangent)
	}
	for _, i := range from.Held() {
		length = max(length, math.Abs(tangent[i]-from.X[i])/s.sizes[i])
	}
	var guess *sumnet.Point // the lowest of the predictions
	try := func(x []float64) {
		p := s.evaluateAt(sumnet.Value, &sumnet.Point{X: box.cut(from.X, x, from.Free)})
		if guess == nil || p.Energy < guess.Energy {
			guess = p
		}
	}
	try(slices.Clone(tangent))
	// A valley mostly goes on bending as it did in the last stride, which makes the predictor one of second order.
	if from.bend != nil {
		try(floats.AddScaledTo(slices.Clone(tangent), tangent, length*length, from.bend))
	}
	if !(guess.Energy < from.Energy+max(wallHeight*s.unit, math.Abs(from.Energy))) {
		return Point{Point: guess}
	}
	p := s.Correct(guess.X, box)
	if length > 0 {
		p.bend = floats.SubTo(tangent, p.X, tangent)
		floats.Scale(1/(length*length), p.bend)
	}
	return p
}

// predict moves the held coordinates of p with their bounds, and the free ones along the tangent.
// It ignores a curvature that is weaker than the damping. The solver must have been rescaled at p.
func (s *Solver) predict(p Point, box Box, damping float64) []float64 {
	n, x, pull := len(p.X), slices.Clone(p.X), make([]float64, len(p.X))
	for i := range x {
		if slices.Contains(p.Free, i) {
			continue
		}
		if x[i] = box.Upper[i]; p.X[i] == p.Box.Lower[i] {
			x[i] = box.Lower[i]
		}
		floats.AddScaled(pull, x[i]-p.X[i], p.Hessian[i*n:][:n])
	}
	s.damped.MaxStep = 0
	s.damped.Reset(damping)
	s.solve(p.Hessian, pull, p.Free)
	for k, i := range p.Free {
		x[i] += s.damped.Step[k]
	}
	return x
}

// raiseToPowers turns x, a prediction along the tangent, into one along the tangent in logarithmic coordinates.
// Far along a valley each coordinate is a power of the runaway ones, and then that is exact. The straight tangent
// spoils a product that must stay finite, such as that of a growing weight and a vanishing one.
func raiseToPowers(from Point, x []float64) {
	held := from.Held()
	if len(held) == 0 {
		return
	}
	growth := x[held[0]] / from.X[held[0]]
	for _, i := range from.Free {
		if power := (x[i]/from.X[i] - 1) / (growth - 1); math.Abs(power) < steepestPower {
			x[i] = from.X[i] * math.Pow(growth, power)
		}
	}
}
