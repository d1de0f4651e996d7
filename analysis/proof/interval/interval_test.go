package interval_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/analysis/proof/internal/precise"
	"github.com/sumlab-go/sumlab/analysis/proof/interval"
	"github.com/sumlab-go/sumlab/internal/property"
)

// draw returns an interval and a float in it, often one of its ends.
func draw(t *rapid.T, floats *rapid.Generator[float64]) (interval.Interval, float64) {
	a, b := floats.Draw(t, "end"), floats.Draw(t, "end")
	if rapid.Bool().Draw(t, "thin") {
		b = a
	}
	x := interval.Interval{Lo: min(a, b), Hi: max(a, b)}
	return x, rapid.OneOf(rapid.Just(a), rapid.Just(b), rapid.Float64Range(x.Lo, x.Hi)).Draw(t, "member")
}

func rational(x float64) *big.Rat { return new(big.Rat).SetFloat64(x) }

func holds(x interval.Interval, r *big.Rat) bool {
	return (math.IsInf(x.Lo, -1) || rational(x.Lo).Cmp(r) <= 0) && (math.IsInf(x.Hi, 1) || r.Cmp(rational(x.Hi)) <= 0)
}

func TestArithmeticHoldsTheExactResult(t *testing.T) {
	floats := rapid.OneOf(rapid.Float64(), rapid.Float64Range(-10, 10),
		rapid.SampledFrom([]float64{0, 0.1, 1.0 / 3, math.MaxFloat64, -math.MaxFloat64, math.SmallestNonzeroFloat64}))
	property.Check(t, func(t *rapid.T) {
		for range 20 {
			x, a := draw(t, floats)
			y, b := draw(t, floats)
			check := func(name string, got interval.Interval, want *big.Rat) {
				if !holds(got, want) {
					t.Fatalf("%s of %g in %#v and %g in %#v is not in %#v", name, a, x, b, y, got)
				}
			}
			p, q := rational(a), rational(b)
			check("sum", x.Add(y), new(big.Rat).Add(p, q))
			check("difference", x.Sub(y), new(big.Rat).Sub(p, q))
			check("product", x.Mul(y), new(big.Rat).Mul(p, q))
			check("square", x.Square(), new(big.Rat).Mul(p, p))
			check("magnitude", x.Abs(), new(big.Rat).Abs(p))
			check("middle", x, rational(x.Mid()))
			if b != 0 {
				quotient := new(big.Rat).Quo(p, q)
				check("quotient", x.Div(y), quotient)
				check("rational", interval.Rational(quotient), quotient)
				check("chain", x.Div(y).Mul(y).Sub(x), new(big.Rat))
			}
		}
	})
}

func TestExpAndSigmoidHoldThePreciseValue(t *testing.T) {
	floats := rapid.OneOf(rapid.Float64Range(-2, 2), rapid.Float64Range(-900, 900),
		rapid.Float64Range(700, 712), rapid.Float64Range(-750, -700))
	property.Check(t, func(t *rapid.T) {
		for range 10 {
			x, a := draw(t, floats)
			if e := x.Exp(); !precise.Between(e.Lo, precise.Exp(precise.Float(a)), e.Hi) {
				t.Fatalf("exp(%v) is not in %#v", a, e)
			}
			if s := x.Sigmoid(); !precise.Between(s.Lo, precise.Sigmoid(precise.Float(a)), s.Hi) {
				t.Fatalf("σ(%v) is not in %#v", a, s)
			}
		}
	})
}

// floatsBetween counts the steps from one end of a positive interval to the other.
func floatsBetween(x interval.Interval) uint64 {
	return math.Float64bits(x.Hi) - math.Float64bits(x.Lo)
}

// The error of the sum is largest where the reduced argument is, which is half way between multiples of ln 2.
func TestExpIsRightAndAFewFloatsWide(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for k := -1080.0; k <= 1030; k++ {
		for _, offset := range []float64{0, 0.5, 0.5 - rng.Float64()/50, rng.Float64()/50 - 0.5, rng.Float64()} {
			x := (k + offset) * math.Ln2
			e := interval.Point(x).Exp()
			if !precise.Between(e.Lo, precise.Exp(precise.Float(x)), e.Hi) || floatsBetween(e) > 6 {
				t.Fatalf("exp(%v) is put in %#v, which is %d floats wide", x, e, floatsBetween(e))
			}
		}
	}
}

func TestASumMovesEachEndOneFloatOutwards(t *testing.T) {
	const tiny = math.SmallestNonzeroFloat64
	for _, c := range [][2]float64{{1, -1}, {1, 1}, {-3, 1}, {2 * tiny, -tiny}, {tiny, -2 * tiny}, {math.MaxFloat64, 1}} {
		sum := c[0] + c[1]
		want := interval.Interval{Lo: math.Nextafter(sum, math.Inf(-1)), Hi: math.Nextafter(sum, math.Inf(1))}
		if got := interval.Point(c[0]).Add(interval.Point(c[1])); got != want {
			t.Errorf("%v: got %#v, want %#v", c, got, want)
		}
	}
}

func TestUndefinedResultsAreTheWholeLine(t *testing.T) {
	line := interval.Interval{Lo: math.Inf(-1), Hi: math.Inf(1)}
	for name, got := range map[string]interval.Interval{
		"1/[−1, 1]":     interval.Point(1).Div(interval.Interval{Lo: -1, Hi: 1}),
		"0/0":           interval.Point(0).Div(interval.Point(0)),
		"[0, 1]·line":   interval.Interval{Hi: 1}.Mul(line),
		"line − line":   line.Sub(line),
		"NaN plus one":  interval.Point(math.NaN()).Add(interval.Point(1)),
		"NaN times two": interval.Point(math.NaN()).Mul(interval.Point(2)),
	} {
		if got != line {
			t.Errorf("%s = %v", name, got)
		}
	}
	if got := line.Sigmoid(); got != (interval.Interval{Hi: 1}) {
		t.Errorf("σ of the whole line is %v", got)
	}
}

func TestTextRoundsOutwards(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		x, _ := draw(t, rapid.OneOf(rapid.Float64(), rapid.Float64Range(0.99, 1.01)))
		text := x.Text(rapid.IntRange(1, 15).Draw(t, "digits"))
		left, right, _ := strings.Cut(strings.Trim(text, "[]"), ", ")
		lo, okLo := new(big.Rat).SetString(left)
		hi, okHi := new(big.Rat).SetString(right)
		if !okLo || !okHi || lo.Cmp(rational(x.Lo)) > 0 || hi.Cmp(rational(x.Hi)) < 0 {
			t.Fatalf("%s does not hold %#v", text, x)
		}
	})
}

func TestTextKeepsItsDigitsNextToAPowerOfTen(t *testing.T) {
	if got := (interval.Interval{Lo: 0.99999, Hi: 1.00001}).Text(3); got != "[0.999, 1.01]" {
		t.Errorf("got %s", got)
	}
	if got := (interval.Interval{Lo: -100.001, Hi: -99.999}).Text(1); got != "[-2e+02, -9e+01]" {
		t.Errorf("got %s", got)
	}
}

// circle returns Krawczyk's image for x² + y² = 2, x = y, whose solutions are ±(1, 1).
func circle(box interval.Box) (interval.Box, error) {
	c, two := interval.Around(box.Mid(), 0), interval.Point(2)
	return interval.Krawczyk(box,
		[]interval.Interval{c[0].Square().Add(c[1].Square()).Sub(two), c[0].Sub(c[1])},
		interval.Matrix{{two.Mul(box[0]), two.Mul(box[1])}, {interval.Point(1), interval.Point(-1)}})
}

func TestKrawczykKeepsEveryZeroAndInventsNone(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		centre := rapid.SliceOfN(rapid.Float64Range(0.5, 1.5), 2, 2).Draw(t, "centre")
		box := interval.Around(centre, rapid.Float64Range(0, 3).Draw(t, "radius"))
		image, err := circle(box)
		if err != nil {
			t.Fatal(err)
		}
		zeros := 0
		for _, root := range []interval.Interval{interval.Point(-1), interval.Point(1)} {
			if box[0].Contains(root) && box[1].Contains(root) {
				zeros++
				if !image[0].Contains(root) || !image[1].Contains(root) {
					t.Fatalf("%v lost the zero %v", image, root)
				}
			}
		}
		if box.Surrounds(image) && zeros != 1 {
			t.Fatalf("%v passed with %d zeros", box, zeros)
		}
	})
	box := interval.Around([]float64{1.01, 0.98}, 0.1)
	if image, err := circle(box); err != nil || !box.Surrounds(image) {
		t.Errorf("a box round a simple zero did not pass: %v, %v", image, err)
	}
}

func TestInertiaOfMatricesWithKnownEigenvalues(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 8).Draw(t, "n")
		values := rapid.SliceOfN(rapid.SampledFrom([]float64{-50, -1, -1e-6, 0, 1e-6, 0.3, 2, 100}), n, n).Draw(t,
			"eigenvalues")
		var qr mat.QR
		qr.Factorize(mat.NewDense(n, n, rapid.SliceOfN(rapid.Float64Range(0.01, 1), n*n, n*n).Draw(t, "entries")))
		var q, a mat.Dense
		qr.QTo(&q)
		a.Product(&q, mat.NewDiagDense(n, values), q.T())
		m := make(interval.Matrix, n)
		want, singular := 0, false
		for i, v := range values {
			m[i] = interval.Around(a.RawRowView(i), 1e-11)
			singular = singular || v == 0
			if v < 0 {
				want++
			}
		}
		got, err := interval.Inertia(m)
		if singular != (err != nil) || err == nil && got != want {
			t.Fatalf("eigenvalues %v: got %d negative, %v", values, got, err)
		}
	})
}

// The middle of this matrix is the identity, but it also holds singular matrices.
func TestInertiaSpeaksForEveryMatrixAndNotOnlyTheMiddle(t *testing.T) {
	one, wide := interval.Point(1), interval.Interval{Lo: -1, Hi: 1}
	for _, diagonal := range []interval.Interval{one, one.Neg()} {
		if negative, err := interval.Inertia(interval.Matrix{{diagonal, wide}, {wide, diagonal}}); err == nil {
			t.Errorf("it was found to have %d negative eigenvalues", negative)
		}
	}
}

func TestMisshapenMatricesAreRefused(t *testing.T) {
	one := interval.Point(1)
	for _, m := range []interval.Matrix{nil, {{one, one}}, {{interval.Point(math.NaN())}}, {{interval.Point(0)}}} {
		if _, err := interval.Inertia(m); err == nil {
			t.Errorf("Inertia accepted %v", m)
		}
		if _, err := interval.Krawczyk(interval.Box{one}, []interval.Interval{one}, m); err == nil {
			t.Errorf("Krawczyk accepted %v", m)
		}
	}
}
