package precise

import (
	"math"
	"math/big"
)

const bits = 600

func number() *big.Float { return new(big.Float).SetPrec(bits) }

// Float returns x exactly.
func Float(x float64) *big.Float { return number().SetFloat64(x) }

// Add returns a + b.
func Add(a, b *big.Float) *big.Float { return number().Add(a, b) }

// Sub returns a − b.
func Sub(a, b *big.Float) *big.Float { return number().Sub(a, b) }

// Mul returns a·b.
func Mul(a, b *big.Float) *big.Float { return number().Mul(a, b) }

// Div returns a/b.
func Div(a, b *big.Float) *big.Float { return number().Quo(a, b) }

// Neg returns −a.
func Neg(a *big.Float) *big.Float { return number().Neg(a) }

// Exp returns eˣ to some 500 bits for |x| < 1000: the series at x/2³², squared 32 times.
func Exp(x *big.Float) *big.Float {
	const halvings = 32
	small := number().SetMantExp(x, -halvings)
	sum, term := Float(1), Float(1)
	for n := 1.0; n <= 24; n++ {
		term = Div(Mul(term, small), Float(n))
		sum = Add(sum, term)
	}
	for range halvings {
		sum = Mul(sum, sum)
	}
	return sum
}

// Sigmoid returns 1/(1 + e⁻ˣ).
func Sigmoid(x *big.Float) *big.Float { return Div(Float(1), Add(Float(1), Exp(Neg(x)))) }

// Sqrt returns √x.
func Sqrt(x *big.Float) *big.Float { return number().Sqrt(x) }

// Log returns ln x, by Newton's method on [Exp].
func Log(x *big.Float) *big.Float {
	y := Float(float64(x.MantExp(nil)-1) * math.Ln2)
	for range 12 {
		y = Add(y, Sub(Div(x, Exp(y)), Float(1)))
	}
	return y
}

// SinCos returns sin x and cos x for |x| < 50, from their series.
func SinCos(x *big.Float) (sin, cos *big.Float) {
	sums, term := [2]*big.Float{Float(0), Float(0)}, Float(1)
	for n := range 400 {
		sums[n%2] = Add(sums[n%2], term)
		if term = Div(Mul(term, x), Float(float64(n+1))); n%2 == 1 {
			term = Neg(term)
		}
	}
	return sums[1], sums[0]
}

// Atan returns arctan x, by Newton's method on sin y = x·cos y.
func Atan(x *big.Float) *big.Float {
	rough, _ := x.Float64()
	y := Float(math.Atan(rough))
	for range 3 {
		sin, cos := SinCos(y)
		y = Sub(y, Div(Sub(sin, Mul(x, cos)), Add(cos, Mul(x, sin))))
	}
	return y
}

// Erf returns the error function for |x| < 8, from its alternating series.
func Erf(x *big.Float) *big.Float {
	sum, term := Float(0), x
	for n := 0.0; n < 500; n++ {
		sum = Add(sum, Div(term, Float(2*n+1)))
		term = Neg(Div(Mul(term, Mul(x, x)), Float(n+1)))
	}
	return Div(sum, Sqrt(Atan(Float(1))))
}

// Between reports whether lo ≤ x ≤ hi.
func Between(lo float64, x *big.Float, hi float64) bool {
	return Float(lo).Cmp(x) <= 0 && x.Cmp(Float(hi)) <= 0
}
