package classify

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
)

const (
	knee       = 1    // the exponent past which a term of a posynomial follows its Taylor parabola
	slightGain = 1e-4 // its sums are compared with 1, and need not be known better than this
	mostTrials = 200
)

// A posynomial is a sum of terms exp(offset + slope·v). It is convex, and to minimise it is a geometric
// programme (Boyd and Vandenberghe, "Convex Optimization", 2004, section 4.5). Which tail can leave saturation
// ahead of the others is such a question.
//
// Exponents begin in the hundreds, and a Newton step takes only 1 off them. So past the knee each term is continued by
// a parabola, down which one step is enough. A sum below e is still exact, and a larger one is understated.
type posynomial struct {
	offsets []float64
	slopes  []float64 // one row for each term
}

// add adds the term exp(offset + p·m − q·n), where m and n are the margins of two tails after the change v.
func (f *posynomial) add(offset, p float64, m tail, q float64, n tail) {
	f.offsets = append(f.offsets, offset+p*m.margin-q*n.margin)
	for i, d := range m.direction {
		f.slopes = append(f.slopes, p*d-q*n.direction[i])
	}
}

// minimise returns the v that makes the sum least, or the first that makes it less than enough, and the sum there.
// It returns 0 for the sum if it cannot tell.
func (f *posynomial) minimise(enough float64) (v []float64, sum float64) {
	n := len(f.slopes) / len(f.offsets)
	here, trial, newton := make([]float64, 2*n+n*n), make([]float64, 2*n+n*n), linear.NewDamped(n)
	newton.Damping, newton.MinDamping = slightGain/10, slightGain/10
	sum = f.evaluate(here[:n], here[n:2*n], here[2*n:])
	for range mostTrials {
		if sum < enough {
			return here[:n], sum
		}
		predicted, _ := newton.Solve(here[2*n:], here[n:2*n])
		if 2*predicted < slightGain*max(1, sum) && (newton.Light || newton.Damping == newton.MinDamping) {
			return here[:n], sum
		}
		next := f.evaluate(floats.AddTo(trial[:n], here[:n], newton.Step), trial[n:2*n], trial[2*n:])
		if newton.Update((sum - next) / predicted) {
			here, trial, sum = trial, here, next
		} else { // A damping below the curvature along the step would not shorten it.
			newton.Damping = max(newton.Damping, 2*predicted/floats.Dot(newton.Step, newton.Step))
		}
	}
	return here[:n], 0
}

// evaluate returns the sum at v, and fills in its gradient and the lower triangle of its Hessian.
func (f *posynomial) evaluate(v, gradient, hessian []float64) (sum float64) {
	n := len(v)
	clear(gradient)
	clear(hessian)
	for k, exponent := range f.offsets {
		slope := f.slopes[k*n:][:n]
		if exponent += floats.Dot(slope, v); exponent < -20 { // The term is far below a slight gain.
			continue
		}
		term, excess := math.Exp(min(exponent, knee)), max(exponent-knee, 0)
		sum += term * (1 + excess + excess*excess/2)
		for i, a := range slope {
			gradient[i] += term * (1 + excess) * a
			for j, b := range slope[:i+1] {
				hessian[i*n+j] += term * a * b
			}
		}
	}
	return sum
}

// saturating returns a posynomial that is below 1 where every tail has more than the given margin.
func saturating(tails []tail, least float64) *posynomial {
	room := 2*len(tails) + 2 // Most callers add about as many terms again.
	f := &posynomial{offsets: make([]float64, 0, room), slopes: make([]float64, 0, room*len(tails[0].direction))}
	for _, t := range tails {
		f.add(least, 0, t, 1, t)
	}
	return f
}

// leadingGain returns a posynomial that is below 1 where the units are saturated, a gain has about the given size,
// and it outweighs all that the other tails cost. With m for the gain's margin and m₀ for that which gives the size,
//
//	f = Σₜ exp(easedMargin − mₜ) + exp(m₀ − m − leeway) + exp(m − m₀ − leeway) + Σₜ costₜ·exp(m − mₜ)/|cost|.
func (s *site) leadingGain(tails []tail, gain tail, size float64) *posynomial {
	f, m := saturating(tails, easedMargin), math.Log(-gain.cost/size)
	f.add(m-leeway, 0, gain, 1, gain)
	f.add(-m-leeway, 1, gain, 0, gain)
	for _, t := range tails {
		if s.isCostly(t) {
			f.add(math.Log(t.cost/-gain.cost), 1, gain, 1, t)
		} else if t.square > 0 {
			f.add(math.Log(t.square/-gain.cost), 1, gain, 2, t)
		}
	}
	return f
}

// leadingSquares returns a posynomial that is below 1 where the units are saturated,
// and the square of each of some free tails is large enough to see, and larger than all that the costly tails cost.
// Each free tail, of margin m, adds exp(m − squareMargin) + Σₜ costₜ·exp(2m − mₜ)/unit.
func (s *site) leadingSquares(tails, free []tail) *posynomial {
	f := saturating(tails, easedMargin)
	for _, leader := range free {
		f.add(-squareMargin, 1, leader, 0, leader)
		for _, t := range tails {
			if s.isCostly(t) {
				f.add(math.Log(t.cost/s.unit), 2, leader, 1, t)
			}
		}
	}
	return f
}
