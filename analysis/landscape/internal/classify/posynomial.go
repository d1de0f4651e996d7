package classify

import (
	"math"

	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
	"github.com/sumlab-go/sumlab/sumnet"
)

// knee is the exponent past which a term of a posynomial follows its Taylor parabola.
const knee = 1

// A posynomial is a sum of terms exp(offset + slope·v). It is convex, and to minimise it is a geometric
// programme (Boyd and Vandenberghe, "Convex Optimization", 2004, section 4.5). Which tail can leave saturation
// ahead of the others is such a question.
//
// Exponents begin in the hundreds, and a Newton step takes only 1 off them. So past the knee each term is continued by a
// parabola, down which one step is enough. A sum below e is still exact, and a larger one is understated.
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
	solver := continuation.NewSolver(n, continuation.Scale{Energy: 1, Resolution: 0.01}, f.evaluate)
	solver.Target, solver.Steps, v = enough, 200, make([]float64, n)
	p := solver.Correct(v, continuation.Holding(v, nil))
	if !p.Converged && p.Energy >= solver.Target {
		return p.X, 0
	}
	return p.X, p.Energy
}

// evaluate computes the sum at one point, with its gradient and Hessian.
func (f *posynomial) evaluate(_ sumnet.Order, points ...*sumnet.Point) {
	p, n := points[0], len(points[0].X)
	p.Energy, p.Gradient, p.Hessian = 0, p.Gradient[:n], p.Hessian[:n*n]
	clear(p.Gradient)
	clear(p.Hessian)
	for k, exponent := range f.offsets {
		slope := f.slopes[k*n:][:n]
		for i, a := range slope {
			exponent += a * p.X[i]
		}
		if exponent < -20 { // The term is far below the resolution.
			continue
		}
		term, excess := math.Exp(min(exponent, knee)), max(exponent-knee, 0)
		p.Energy += term * (1 + excess + excess*excess/2)
		for i, a := range slope {
			p.Gradient[i] += term * (1 + excess) * a
			for j, b := range slope {
				p.Hessian[i*n+j] += term * a * b
			}
		}
	}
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
// and it outweighs all that the other tails cost.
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
