// Package precise computes with 600-bit floats. Tests use it as a yardstick
// that shares no code and no method with package interval.
package precise

import "math/big"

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

// Between reports whether lo ≤ x ≤ hi.
func Between(lo float64, x *big.Float, hi float64) bool {
	return Float(lo).Cmp(x) <= 0 && x.Cmp(Float(hi)) <= 0
}
