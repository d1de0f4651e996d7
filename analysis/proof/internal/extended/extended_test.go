package extended

import (
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/analysis/proof/internal/precise"
	"github.com/sumlab-go/sumlab/internal/property"
)

// draw returns a quotient of two floats, which as a rule needs its tail, and the same at 600 bits.
func draw(t *rapid.T, floats *rapid.Generator[float64]) (Number, *big.Float) {
	x, y := floats.Draw(t, "numerator"), float64(rapid.IntRange(1, 9).Draw(t, "denominator"))
	exact := new(big.Rat).Quo(new(big.Rat).SetFloat64(x), new(big.Rat).SetFloat64(y))
	return Rational(exact), precise.Div(precise.Float(x), precise.Float(y))
}

// holds allows for the yardstick's own rounding, in the 500th bit.
func (a Number) holds(want *big.Float) bool {
	rest, slack := precise.Sub(want, precise.Float(a.head)), 0x1p-450*math.Abs(a.head)
	return precise.Between(a.tail.Lo-slack, rest, a.tail.Hi+slack)
}

func TestEveryOperationHoldsThePreciseValueToManyDigits(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		a, x := draw(t, rapid.Float64Range(0.001, 200))
		b, y := draw(t, rapid.Float64Range(-200, -0.001))
		on, off := b.Sigmoid()
		for name, c := range map[string]struct {
			got  Number
			want *big.Float
		}{
			"+": {a.Add(b), precise.Add(x, y)}, "−": {a.Sub(b), precise.Sub(x, y)},
			"×": {a.Mul(b), precise.Mul(x, y)}, "÷": {a.Div(b), precise.Div(x, y)},
			"√": {a.Sqrt(), precise.Sqrt(x)}, "exp": {b.Exp(), precise.Exp(y)}, "log": {a.Log(), precise.Log(x)},
			"σ": {on, precise.Sigmoid(y)}, "1 − σ": {off, precise.Sigmoid(precise.Neg(y))},
		} {
			if !c.got.holds(c.want) || !(c.got.tail.Width() < 1e-27*max(1, math.Abs(c.got.head))) {
				t.Fatalf("%s: %#v for %.40g", name, c.got, c.want)
			}
		}
	})
}

func TestOverflowAndUnderflowLoseOnlyAccuracy(t *testing.T) {
	floats := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{0, math.MaxFloat64, -1.1e-160, 3e-162, 5e-324}))
	property.Check(t, func(t *rapid.T) {
		for range 20 {
			a, x := draw(t, floats)
			b, y := draw(t, floats)
			if !a.Add(b).holds(precise.Add(x, y)) || !a.Mul(b).holds(precise.Mul(x, y)) ||
				y.Sign() != 0 && !a.Div(b).holds(precise.Div(x, y)) {
				t.Fatalf("%#v and %#v", a, b)
			}
		}
	})
}
