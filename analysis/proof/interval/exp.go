package interval

import "math"

const (
	// Beyond these arguments eˣ is above the largest float, or below the smallest.
	expOverflow, expUnderflow = 710, -746

	// ln 2 is split in two. The high part has 32 significant bits, so that its product with any exponent of a
	// float64 is exact. The compiler rounds the low part, which is near 2e-10, only once.
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High
)

// expSeries holds 1/n! from n = 15 down to 2. For |r| < 0.35 the terms left out add up to less than 1e-20.
var expSeries = [...]float64{
	1.0 / 1307674368000, 1.0 / 87178291200, 1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800,
	1.0 / 362880, 1.0 / 40320, 1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2,
}

// Exp encloses eˣ. Each end is within four floats of the exact value.
func (x Interval) Exp() Interval { return x.increasing(exp) }

// increasing encloses a function that never falls, given a way to enclose its value at one float.
func (x Interval) increasing(f func(float64) Interval) Interval {
	if x.Lo == x.Hi {
		return f(x.Lo)
	}
	return Interval{f(x.Lo).Lo, f(x.Hi).Hi}
}

// exp writes x = k·ln 2 + r with |r| < 0.35, so that eˣ = 2ᵏ·eʳ, and sums eʳ = 1 + (r + r²·q) in floating point.
//
// Interval arithmetic would widen the sum at every step, so the error is bounded once and for all instead. In units
// of u = 2⁻⁵³:
//
//   - x − k·ln2High is exact, so r is off by at most 0.26, which moves eʳ by at most 0.37.
//   - Horner's rule gets q, which is below 0.57, to within 1. So r²·q, which is below 0.07, is off by at most 0.27.
//   - Adding r gives less than ½, and costs at most 0.25. Adding 1 gives less than 2, and costs at most 1.
//
// The total is below 2u. The floats near eʳ are at least u apart, so two steps each way enclose it.
func exp(x float64) Interval {
	switch {
	case math.IsNaN(x):
		return Interval{0, math.Inf(1)}
	case x == 0:
		return Point(1)
	case x > expOverflow:
		return Interval{math.MaxFloat64, math.Inf(1)}
	case x < expUnderflow:
		return Interval{0, math.SmallestNonzeroFloat64}
	}
	// The conversions forbid the compiler to fuse a product with a sum, so every machine gets the same bits.
	k := math.RoundToEven(x * math.Log2E)
	r := (x - float64(k*ln2High)) - float64(k*ln2Low)
	q := 0.0
	for _, coefficient := range &expSeries {
		q = coefficient + float64(r*q)
	}
	y := 1 + (r + float64(float64(r*r)*q))
	lo, hi := down(down(y)), up(up(y))

	// Scaling by a power of two is exact, unless the result overflows or is so small that it loses digits.
	if math.Abs(k) < 1020 {
		power := math.Float64frombits(uint64(1023+int(k)) << 52)
		return Interval{float64(lo * power), float64(hi * power)}
	}
	return Interval{max(0, down(math.Ldexp(lo, int(k)))), up(math.Ldexp(hi, int(k)))}
}

// Sigmoid encloses σ(x) = 1/(1 + e⁻ˣ).
func (x Interval) Sigmoid() Interval {
	s := Point(1).Div(Point(1).Add(x.Neg().Exp()))
	return Interval{max(s.Lo, 0), min(s.Hi, 1)}
}
