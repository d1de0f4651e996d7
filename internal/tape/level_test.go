package tape_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/sumlab-go/sumlab/internal/tape"
)

type formula func(t *tape.Builder, a, b tape.Ref) tape.Ref

func isLevel(f formula, x, y []float64) bool {
	t := &tape.Builder{Exact: true}
	return t.Level(f(t, t.Input(0), t.Input(1)), x, y, []float64{1e-12, 1e-12})
}

// Each formula is the same wherever b is the given function of a, although all its other terms change.
var identities = map[string]struct {
	f formula
	b func(a float64) float64
}{
	"a + b": {func(t *tape.Builder, a, b tape.Ref) tape.Ref { return t.Apply(tape.Add, a, b) },
		func(a float64) float64 { return 3 - a }},
	"a·b": {func(t *tape.Builder, a, b tape.Ref) tape.Ref { return t.Apply(tape.Mul, a, b) },
		func(a float64) float64 { return 3 / a }},
	"a/b": {func(t *tape.Builder, a, b tape.Ref) tape.Ref { return t.Apply(tape.Div, a, b) },
		func(a float64) float64 { return a / 3 }},
	"1/a + b": {func(t *tape.Builder, a, b tape.Ref) tape.Ref {
		return t.Apply(tape.Add, t.Apply(tape.Div, t.Const(1), a), b)
	}, func(a float64) float64 { return 3 - 1/a }},
	"log(1000 + a) + b/1000": {func(t *tape.Builder, a, b tape.Ref) tape.Ref {
		return t.Apply(tape.Add, t.Apply(tape.Log, t.Apply(tape.Add, t.Const(1e3), a)), t.Apply(tape.Div, b, t.Const(1e3)))
	}, func(a float64) float64 { return -1e3 * math.Log1p(a/1e3) }},
	"a·exp(b)": {func(t *tape.Builder, a, b tape.Ref) tape.Ref { return t.Apply(tape.Mul, a, t.Apply(tape.Exp, b)) },
		func(a float64) float64 { return math.Log(3 / a) }},
	"a to the power b": {func(t *tape.Builder, a, b tape.Ref) tape.Ref { return t.Apply(tape.Pow, a, b) },
		func(a float64) float64 { return 1 / math.Log(a) }},
	"sin(a) − |b|": {func(t *tape.Builder, a, b tape.Ref) tape.Ref {
		return t.Apply(tape.Sub, t.Apply(tape.Sin, a), t.Apply(tape.Abs, b))
	}, func(a float64) float64 { return -3 - math.Sin(a) }},
	"max(a, b) − b": {func(t *tape.Builder, a, b tape.Ref) tape.Ref {
		return t.Apply(tape.Sub, t.Apply(tape.Max, a, b), b)
	}, func(a float64) float64 { return a - 5 }},
}

// Each of these changes with u > 0, but by less than the rounding of 1 once u is large.
var tails = map[string]func(t *tape.Builder, u tape.Ref) tape.Ref{
	"exp(−u)":     func(t *tape.Builder, u tape.Ref) tape.Ref { return t.Apply(tape.Exp, t.Apply(tape.Neg, u)) },
	"1/u²":        func(t *tape.Builder, u tape.Ref) tape.Ref { return t.Apply(tape.Pow, u, t.Const(-2)) },
	"tanh(u)":     func(t *tape.Builder, u tape.Ref) tape.Ref { return t.Apply(tape.Tanh, u) },
	"erf(u)":      func(t *tape.Builder, u tape.Ref) tape.Ref { return t.Apply(tape.Erf, u) },
	"logistic(u)": func(t *tape.Builder, u tape.Ref) tape.Ref { return t.Apply(tape.Logistic, u) },
	"atan(u)":     func(t *tape.Builder, u tape.Ref) tape.Ref { return t.Apply(tape.Atan2, u, t.Const(1)) },
}

func TestAnIdentityIsLevelUntilATailIsAddedToIt(t *testing.T) {
	for name, identity := range identities {
		for tailName, tail := range tails {
			rng := rand.New(rand.NewPCG(1, 1))
			for range 50 {
				from, to, far := 2+rng.Float64(), 3.1+rng.Float64(), math.Pow(10, 20*math.Pow(rng.Float64(), 3)+1)
				x, y := []float64{from, identity.b(from)}, []float64{to, identity.b(to)}
				// The tail is added to the identity's operand or to its result, and the sum is then fitted to a datum.
				inside, datum := rng.IntN(2) == 0, rng.NormFloat64()
				with := func(weight func(t *tape.Builder, a tape.Ref) tape.Ref) formula {
					return func(t *tape.Builder, a, b tape.Ref) tape.Ref {
						term := t.Apply(tape.Mul, weight(t, a), tail(t, t.Apply(tape.Mul, t.Const(far), a)))
						model := t.Apply(tape.Add, identity.f(t, a, b), term)
						if inside {
							model = identity.f(t, a, t.Apply(tape.Add, b, term))
						}
						return t.Apply(tape.Cos, t.Apply(tape.Sub, model, t.Const(datum)))
					}
				}
				tiny := func(t *tape.Builder, _ tape.Ref) tape.Ref { return t.Const(1e-30) }
				off := func(t *tape.Builder, a tape.Ref) tape.Ref { return t.Apply(tape.Less, a, t.Const(0)) }
				if isLevel(with(tiny), x, y) || !isLevel(with(off), x, y) {
					t.Fatalf("%s and %s at u = %v·a, from %v to %v: with the tail it is level: %v, and without: %v",
						name, tailName, far, x, y, isLevel(with(tiny), x, y), isLevel(with(off), x, y))
				}
			}
		}
	}
}

func TestWhatIsZeroWithinItsDoubt(t *testing.T) {
	square := func(t *tape.Builder, x tape.Ref) tape.Ref { return t.Apply(tape.Mul, x, x) }
	residual := func(t *tape.Builder, a, b tape.Ref) tape.Ref {
		return t.Apply(tape.Sub, t.Apply(tape.Mul, a, t.Apply(tape.Exp, b)), t.Const(1))
	}
	for name, c := range map[string]struct {
		f     formula
		b     float64
		level bool
	}{
		"silences its factor":             {residual, 3, true},
		"unless that could drown a datum": {residual, 60, false},
		"does so from a denominator too": {func(t *tape.Builder, a, b tape.Ref) tape.Ref {
			return t.Apply(tape.Div, t.Const(1), t.Apply(tape.Add, t.Const(1), square(t, t.Apply(tape.Div, b, a))))
		}, 3, true},
		"does not silence a tail beside it": {func(t *tape.Builder, a, b tape.Ref) tape.Ref {
			return t.Apply(tape.Add, square(t, a), t.Apply(tape.Exp, b))
		}, -200, false},
		"has a huge reciprocal, which is no zero": {func(t *tape.Builder, a, b tape.Ref) tape.Ref {
			return t.Apply(tape.Div, b, a)
		}, 3, false},
	} {
		for _, a := range []float64{0, 1e-40, -1e-20, 1e-20, 1e-15} {
			if isLevel(c.f, []float64{a, c.b}, []float64{2 * a, c.b + 1}) != c.level {
				t.Errorf("a = %v %s, but the answer is not %v", a, name, c.level)
			}
		}
	}
}

func TestACircleIsLevelFromWhereItCrossesAnAxis(t *testing.T) {
	radius := func(t *tape.Builder, a, b tape.Ref) tape.Ref {
		return t.Apply(tape.Add, t.Apply(tape.Mul, a, a), t.Apply(tape.Mul, b, b))
	}
	if x := []float64{1, 0}; !isLevel(radius, x, []float64{0.8, 0.6}) || isLevel(radius, x, []float64{0.8, 0.6 + 1e-9}) {
		t.Error("the circle is not told from a place beside it")
	}
}

// The sum is Σ a·exp(b·rate), where the rate is 0 in all rows or in all but one, and holds another sum.
func TestEveryRowOfASumCounts(t *testing.T) {
	for odd := range 41 {
		column := make([]float64, 40)
		if odd < len(column) {
			column[odd] = 1
		}
		sum := func(t *tape.Builder, a, b tape.Ref) tape.Ref {
			c := t.Column(column)
			rate := t.Apply(tape.Div, c, t.Apply(tape.Add, t.Const(1), t.Sum(c, len(column))))
			return t.Sum(t.Apply(tape.Mul, a, t.Apply(tape.Exp, t.Apply(tape.Mul, b, rate))), len(column))
		}
		if level := isLevel(sum, []float64{2, -300}, []float64{2, -301}); level != (odd == len(column)) {
			t.Errorf("with a tail in row %d of %d, the answer is %v", odd, len(column), level)
		}
	}
}

// To fourteen digits sin(a)/a is 1, and exp(b + a)/exp(b) − a is 1 too, if a is small. Neither is constant.
func TestWhatCancelsOnlyToFirstOrderIsNotLevel(t *testing.T) {
	for name, f := range map[string]formula{
		"a slight operand": func(t *tape.Builder, a, _ tape.Ref) tape.Ref {
			return t.Apply(tape.Div, t.Apply(tape.Sin, a), a)
		},
		"a slight part of an operand": func(t *tape.Builder, a, b tape.Ref) tape.Ref {
			ratio := t.Apply(tape.Div, t.Apply(tape.Exp, t.Apply(tape.Add, b, a)), t.Apply(tape.Exp, b))
			return t.Apply(tape.Sub, ratio, a)
		},
	} {
		for a := 1e-10; a < 1e-7; a *= 1.5 { // Near 1e-6 the second order is about as large as the doubt, and may pass.
			if isLevel(f, []float64{a, 1}, []float64{2 * a, 1.1}) {
				t.Errorf("with %s, it is level from a = %v", name, a)
			}
		}
	}
}
