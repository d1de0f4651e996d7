package extended

import (
	"math"
	"math/big"

	"github.com/sumlab-go/sumlab/analysis/proof/interval"
)

// A Number is a float plus a small correction that lies in an interval. The zero value is 0.
type Number struct {
	head float64
	tail interval.Interval
}

// Float returns x, which must be finite.
func Float(x float64) Number { return Number{head: x} }

// Within returns a number that is only known to lie in x.
func Within(x interval.Interval) Number {
	if x.Bounded() && x.Lo == x.Hi {
		return Float(x.Lo)
	}
	return join(0, x)
}

// Rational encloses r.
func Rational(r *big.Rat) Number {
	head, _ := r.Float64()
	if math.IsInf(head, 0) {
		return Within(interval.Rational(r))
	}
	return Number{head, interval.Rational(new(big.Rat).Sub(r, new(big.Rat).SetFloat64(head)))}
}

// Interval rounds the number outwards to float64.
func (a Number) Interval() interval.Interval { return interval.Point(a.head).Add(a.tail) }

// twoSum returns a + b rounded, and the exact error of that rounding (Knuth). The error is NaN after an overflow.
func twoSum(a, b float64) (sum, err float64) {
	sum = a + b
	part := sum - a
	return sum, (a - (sum - part)) + (b - part)
}

// join returns head + tail, with as much as possible moved into the head.
func join(head float64, tail interval.Interval) Number {
	if tail.Bounded() {
		mid := tail.Mid()
		if sum, err := twoSum(head, mid); !math.IsNaN(err) {
			return Number{sum, tail.Sub(interval.Point(mid)).Add(interval.Point(err))}
		}
	}
	return Number{tail: interval.Interval{Lo: math.Inf(-1), Hi: math.Inf(1)}}
}

// Add encloses a + b.
func (a Number) Add(b Number) Number {
	sum, err := twoSum(a.head, b.head)
	return join(sum, a.tail.Add(b.tail).Add(interval.Point(err)))
}

// Neg returns −a.
func (a Number) Neg() Number { return Number{-a.head, a.tail.Neg()} }

// Sub encloses a − b.
func (a Number) Sub(b Number) Number { return a.Add(b.Neg()) }

// Mul encloses a·b.
func (a Number) Mul(b Number) Number {
	product := float64(a.head * b.head)
	// A fused multiply-add gives the product's rounding error exactly, unless that is too small for a float.
	err := interval.Point(math.FMA(a.head, b.head, -product))
	if math.Abs(product) < 1e-280 && a.head != 0 && b.head != 0 {
		err = err.Add(interval.Interval{Lo: -math.SmallestNonzeroFloat64, Hi: math.SmallestNonzeroFloat64})
	}
	return join(product, err.Add(interval.Point(a.head).Mul(b.tail)).Add(a.tail.Mul(b.Interval())))
}

// Div encloses a/b, as a rough quotient q plus (a − q·b)/b.
func (a Number) Div(b Number) Number {
	q := a.head / b.head
	return join(q, a.Sub(Float(q).Mul(b)).Interval().Div(b.Interval()))
}

// Sqrt encloses √a, as a rough root s plus (a − s²)/(√a + s).
func (a Number) Sqrt() Number {
	if a == (Number{}) {
		return a
	}
	s := math.Sqrt(a.head)
	return join(s, a.Sub(Float(s).Mul(Float(s))).Interval().Div(a.Interval().Sqrt().Add(interval.Point(s))))
}

// ln2 takes its tail from the compiler, which subtracts the two constants exactly and then rounds.
var ln2 = Number{ln2Head, interval.Point(math.Ln2 - ln2Head).Add(interval.Interval{Lo: -1e-32, Hi: 1e-32})}

const ln2Head = 0x1.62e42fefa39efp-1

// Exp encloses eᵃ = 2ᵏ·eʳ. The sum of Taylor's series for eʳ starts from [½, 2], which holds Lagrange's remainder.
func (a Number) Exp() Number {
	if !(math.Abs(a.head) < 600 && a.tail.Abs().Hi < 0.01) {
		return Within(a.Interval().Exp())
	}
	k := math.Round(a.head * math.Log2E)
	r := a.Sub(Float(k).Mul(ln2))
	sum := Within(interval.Interval{Lo: 0.5, Hi: 2})
	for n := 24.0; n > 0; n-- {
		sum = Float(1).Add(r.Mul(sum).Div(Float(n)))
	}
	return sum.Mul(Float(math.Ldexp(1, int(k))))
}

// Log encloses ln a, as a rough logarithm y plus ln(a·e⁻ʸ).
func (a Number) Log() Number {
	y := math.Log(a.head)
	return join(y, a.Mul(Float(-y).Exp()).Sub(Float(1)).Interval().Log1p())
}

// Sigmoid encloses σ(a) and σ(−a) = 1 − σ(a).
func (a Number) Sigmoid() (on, off Number) {
	if a.head < 0 {
		off, on = a.Neg().Sigmoid()
		return on, off
	}
	e := a.Neg().Exp()
	on = Float(1).Div(Float(1).Add(e))
	return on, e.Mul(on)
}
