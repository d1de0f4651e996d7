package interval_test

import (
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/analysis/proof/internal/precise"
	"github.com/sumlab-go/sumlab/analysis/proof/interval"
)

func TestElementaryFunctionsHoldThePreciseValueTightly(t *testing.T) {
	one := precise.Float(1)
	expm1 := func(x *big.Float) *big.Float { return precise.Sub(precise.Exp(x), one) }
	log1p := func(x *big.Float) *big.Float { return precise.Log(precise.Add(one, x)) }
	tanh := func(x *big.Float) *big.Float {
		e := expm1(precise.Add(x, x))
		return precise.Div(e, precise.Add(e, precise.Float(2)))
	}
	sin := func(x *big.Float) *big.Float { s, _ := precise.SinCos(x); return s }
	cos := func(x *big.Float) *big.Float { _, c := precise.SinCos(x); return c }
	for name, f := range map[string]struct {
		enclose  func(interval.Interval) interval.Interval
		precise  func(*big.Float) *big.Float
		from, to float64
		absolute float64 // the width allowed beside a relative one
	}{
		"sqrt":  {interval.Interval.Sqrt, precise.Sqrt, 1e-300, 1e300, 0},
		"log":   {interval.Interval.Log, precise.Log, 1e-300, 1e300, 0},
		"log1p": {interval.Interval.Log1p, log1p, -0.9, 100, 0},
		"expm1": {interval.Interval.Expm1, expm1, -50, 50, 0},
		"tanh":  {interval.Interval.Tanh, tanh, -50, 50, 0},
		"atan":  {interval.Interval.Atan, precise.Atan, -1e6, 1e6, 0},
		"erf":   {interval.Interval.Erf, precise.Erf, -7, 7, 0},
		"sin":   {interval.Interval.Sin, sin, -40, 40, 1e-13},
		"cos":   {interval.Interval.Cos, cos, -40, 40, 1e-13},
	} {
		floats := rapid.OneOf(rapid.Float64Range(f.from, f.to), rapid.Float64Range(max(f.from, -4), 4)).
			Filter(func(x float64) bool { return math.Abs(x) > 1e-30 })
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			x, a := draw(t, floats)
			if a != 0 && math.Abs(a) < 1e-30 {
				a = x.Lo // the yardstick cancels too many digits there
			}
			want, thin := f.precise(precise.Float(a)), f.enclose(interval.Point(a))
			for _, got := range []interval.Interval{f.enclose(x), thin} {
				if !precise.Between(got.Lo, want, got.Hi) {
					t.Fatalf("at %v in %#v, %.20g is not in %#v", a, x, want, got)
				}
			}
			if !(thin.Width() <= f.absolute+1e-13*thin.Abs().Hi) {
				t.Fatalf("at %v, %#v is too wide", a, thin)
			}
		}))
	}
}

func TestWavesReachTheirCrestsAndNoFurther(t *testing.T) {
	for from := -7.0; from < 7; from += 0.3 {
		for _, width := range []float64{0.2, 1, 3, 5} {
			x := interval.Interval{Lo: from, Hi: from + width}
			sin, cos := interval.Point(math.Sin(from)), interval.Point(math.Cos(from))
			for k := 0.0; k <= 1000; k++ {
				s, c := math.Sincos(from + width*k/1000)
				sin, cos = sin.Hull(interval.Point(s)), cos.Hull(interval.Point(c))
			}
			for want, got := range map[interval.Interval]interval.Interval{sin: x.Sin(), cos: x.Cos()} {
				if math.Abs(got.Lo-want.Lo)+math.Abs(got.Hi-want.Hi) > 1e-4 {
					t.Errorf("over %v: got %v, want %v", x, got, want)
				}
			}
		}
	}
}

func TestElementaryFunctionsOfTheWholeLineHoldTheirRange(t *testing.T) {
	line := interval.Interval{Lo: math.Inf(-1), Hi: math.Inf(1)}
	for i, got := range []interval.Interval{
		line.Sqrt(), line.Log(), line.Log1p(), line.Expm1(), line.Tanh(), line.Atan(), line.Erf(), line.Sin(), line.Cos(),
		interval.Interval{Lo: 0.1, Hi: math.Inf(1)}.Log(),
	} {
		if !got.Contains(interval.Interval{Lo: -1, Hi: 1}) {
			t.Errorf("function %d gives %v", i, got)
		}
	}
}
