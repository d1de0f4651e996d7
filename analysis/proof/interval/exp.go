package interval

import "math"

const (
	// expRange keeps the power of two in exp a normal float, and so exact.
	expRange = 708
	// taylorTerms makes the remainder, 2·0.35¹⁶/16!, smaller than 1e-20.
	taylorTerms = 16
)

// Exp encloses eˣ.
func (x Interval) Exp() Interval { return Interval{exp(x.Lo).Lo, exp(x.Hi).Hi} }

// exp writes x = k·ln 2 + r with |r| < 0.35, and sums Taylor's series for eʳ by
// Horner's rule. Lagrange's remainder is rⁿ/n! times e to some power between 0
// and r, a number in [½, 2], so the sum starts from that interval.
func exp(x float64) Interval {
	switch {
	case math.IsNaN(x):
		return Interval{0, math.Inf(1)}
	case x > expRange:
		return Interval{exp(expRange).Lo, math.Inf(1)}
	case x < -expRange:
		return Interval{0, exp(-expRange).Hi}
	}
	k := math.Round(x / math.Ln2)
	r := Point(x).Sub(Point(k).Mul(outward(math.Ln2, math.Ln2)))
	sum := Interval{0.5, 2}
	for n := taylorTerms; n > 0; n-- {
		sum = Point(1).Add(r.Mul(sum).Div(Point(float64(n))))
	}
	return sum.Mul(Point(math.Ldexp(1, int(k))))
}

// Sigmoid encloses σ(x) = 1/(1 + e⁻ˣ).
func (x Interval) Sigmoid() Interval {
	s := Point(1).Div(Point(1).Add(x.Neg().Exp()))
	return Interval{max(s.Lo, 0), min(s.Hi, 1)}
}
