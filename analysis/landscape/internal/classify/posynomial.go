package classify

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A posynomial is a sum of terms exp(offset + slope·v). Its logarithm is convex, so to minimise it is a geometric
// programme (Boyd and Vandenberghe, "Convex Optimization", 2004, section 4.5). Which tail can leave saturation
// ahead of the others is such a question.
type posynomial struct {
	offsets []float64
	slopes  []float64 // one row for each term
	start   []float64 // where the search for its least value begins, if not at 0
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
	shares := make([]float64, len(f.offsets))
	solver := continuation.NewSolver(n, continuation.Scale{Energy: 1, Resolution: 0.01, MaxStep: 30},
		func(_ sumnet.Order, points ...*sumnet.Point) { f.evaluate(points[0], shares) })
	solver.Target, solver.Steps, v = math.Log(enough), 200, make([]float64, n)
	copy(v, f.start)
	p := solver.Correct(v, continuation.Holding(v, nil))
	if !p.Converged && p.Energy >= solver.Target {
		return p.X, 0
	}
	return p.X, math.Exp(p.Energy)
}

// evaluate computes the logarithm of the sum at p. With the terms' shares of the sum as
// probabilities, its gradient is the mean of the slopes, and its Hessian is their covariance.
func (f *posynomial) evaluate(p *sumnet.Point, shares []float64) {
	n := len(p.X)
	for k, offset := range f.offsets {
		for i, slope := range f.slopes[k*n:][:n] {
			offset += slope * p.X[i]
		}
		shares[k] = offset
	}
	top, sum := floats.Max(shares), 0.0
	p.Gradient, p.Hessian = p.Gradient[:n], p.Hessian[:n*n]
	clear(p.Gradient)
	clear(p.Hessian)
	for k, exponent := range shares {
		if exponent < top-25 { // Its share is far below the resolution.
			continue
		}
		share, slope := math.Exp(exponent-top), f.slopes[k*n:][:n]
		sum += share
		for i, a := range slope {
			p.Gradient[i] += share * a
			for j, b := range slope[:i+1] {
				p.Hessian[i*n+j] += share * a * b
			}
		}
	}
	p.Energy = top + math.Log(sum)
	for i := range n {
		p.Gradient[i] /= sum
		for j := range i + 1 {
			p.Hessian[i*n+j] = p.Hessian[i*n+j]/sum - p.Gradient[i]*p.Gradient[j]
			p.Hessian[j*n+i] = p.Hessian[i*n+j]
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
