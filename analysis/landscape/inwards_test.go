package landscape_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

// With small targets, a start of order 1 is far out along a valley: the logistic curve is all but straight, the sine
// has hardly begun to rise, and two huge exponentials nearly cancel. Such a valley slopes by less than rounding.
// The only floors of these models are where the frequency is 0, or the two rates are equal.
func TestAFitToSmallTargetsHasNoFalseFloor(t *testing.T) {
	for name, c := range map[string]struct {
		model        func(p []node, t node) node
		curve        func(t float64) float64
		time, height float64 // the units
		isFloor      func(x []float64) bool
	}{
		"a logistic curve": {func(p []node, t node) node {
			return add(p[3], graph.Div(p[0], plus(graph.Exp(mul(p[1], sub(p[2], t))), 1)))
		}, func(t float64) float64 { return 1.5 + math.Tanh(1.5*t-3) }, 1e-2, 1e-6, func([]float64) bool { return false }},
		"a damped sine": {func(p []node, t node) node {
			return mul(mul(p[0], graph.Exp(mul(p[1], t))), graph.Sin(add(mul(p[2], t), p[3])))
		}, func(t float64) float64 { return 2 * math.Exp(-t/2) * math.Sin(3*t+1) }, 1e-2, 3e-6,
			func(x []float64) bool { return math.Abs(x[2]) < 1e-9 }},
		"two exponentials": {func(p []node, t node) node {
			return add(mul(p[0], graph.Exp(mul(p[1], t))), mul(p[2], graph.Exp(mul(p[3], t))))
		}, func(t float64) float64 { return (2 + t) * math.Exp(-t) }, 1e-3, 1e-5,
			func(x []float64) bool { return math.Abs(x[1]/x[3]-1) < 1e-7 }},
	} {
		for seed := range uint64(6) {
			if seed >= 4 { // In these units no walk gets far enough in, and only the formula shows the slope.
				c.time, c.height = 1e-9, 1e-10
			}
			rng, ts, ys := rand.New(rand.NewPCG(seed, 1)), make([]float64, 20), make([]float64, 20)
			for i := range ts {
				at := float64(i+1) / 5
				ts[i], ys[i] = at*c.time, (c.curve(at)+rng.NormFloat64()/10)*c.height
			}
			s := ok(sumnet.NewLeastSquares([]string{"a", "b", "c", "d"}, func(p []node) []node {
				return []node{sub(c.model(p, column(p, ts...)), column(p, ys...))}
			}))
			census := ok(landscape.TakeCensus(t.Context(), s, descent.Starts{N: 50, Seed: 1}))
			for _, end := range census.Ends {
				if end.Group >= 0 && census.Groups[end.Group].Kind == landscape.FlatMinimum && !c.isFloor(end.X) {
					t.Errorf("%s, seed %d: %v is called a flat minimum", name, seed, end.X)
					break
				}
			}
		}
	}
}

// Each model tends to the line h·t as its amplitude grows, and then bends by the first or the second power of a tiny
// rate. The data are bent, so the valley slopes. But with a tiny h the way to the origin does not lead out of it.
func TestAValleyInWhichAModelIsAllButStraightIsNoFloor(t *testing.T) {
	for name, c := range map[string]struct {
		model func(p []node, t node) node
		far   func(a, h float64) []float64
	}{
		"a logistic curve": {func(p []node, t node) node {
			return add(p[3], graph.Div(p[0], plus(graph.Exp(mul(p[1], sub(p[2], t))), 1)))
		}, func(a, h float64) []float64 { return []float64{a, 4 * h / a, -1, -a / 2} }},
		"an exponential": {func(p []node, t node) node { return add(p[2], mul(p[0], graph.Exp(mul(p[1], t)))) },
			func(a, h float64) []float64 { return []float64{a, h / a, -a} }},
	} {
		for h := 1e-13; h < 1e-8; h *= 3 {
			ts, ys := make([]float64, 20), make([]float64, 20)
			for i := range ts {
				ts[i] = float64(i+1) / 5
				ys[i] = h * (ts[i] + math.Sin(ts[i]*ts[i])/2)
			}
			s := ok(sumnet.NewLeastSquares([]string{"a", "b", "c", "d"}[:len(c.far(1, 1))], func(p []node) []node {
				return []node{sub(c.model(p, column(p, ts...)), column(p, ys...))}
			}))
			for a := 1e-4; a < 10; a *= 2 {
				end := ok(descent.Descend(t.Context(), s, c.far(a, h)))[0]
				if got := kindAt(t, s, end.X); got.Kind == landscape.FlatMinimum {
					t.Errorf("%s, h = %v: %v is called a flat minimum", name, h, end.X)
				}
			}
		}
	}
}

// Far out, t − b is −b to rounding, so the line (t − b)/c seems to depend on b/c alone. But the data slope, and so
// does this valley. A factor sin(a²) folds it, so that no walk towards the origin gets far.
func TestAValleyInWhichAParameterAbsorbsTheDataIsNoFloor(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	s := surfaceOf(3, func(p []node) node {
		line := graph.Div(sub(column(p, 0.3, 1.1, 1.9, 2.7), p[1]), p[2])
		return squaredError(mul(graph.Sin(square(p[0])), line), column(p, 1, 1.5, 2.5, 3))
	})
	for range 200 {
		a, b := 2+8*rng.Float64(), math.Copysign(math.Pow(10, 12+8*rng.Float64()), rng.NormFloat64())
		x := []float64{a, b, math.Sin(a*a) * (1.5 - b) / 2}
		if c := kindAt(t, s, x); c.Kind.IsLocalMinimum() {
			t.Errorf("%v is called a %s", x, c.Kind)
		}
	}
}

// The slope a of the line is fixed by the data, and its intercept is shared by b and c. But the sigmoid of t + a
// differs from 1 by a tail, which b multiplies and c does not. So the valley slopes, although the tail stays the same.
func TestATailThatStaysTheSameCanStillTiltAValley(t *testing.T) {
	sigmoids := map[string]func(node) node{"logistic": graph.Sigmoid, "tanh": graph.Tanh, "erf": graph.Erf}
	for name, sigmoid := range sigmoids {
		for a := 35.0; a < 60; a++ {
			s := surfaceOf(3, func(p []node) node {
				ts := column(p, 0, 1, 2, 3)
				line := mul(sigmoid(add(ts, p[0])), add(mul(p[0], ts), p[1]))
				return squaredError(add(line, p[2]), add(times(ts, a), column(p, 1, -1, -1, 1)))
			})
			if c := kindAt(t, s, []float64{a, 0.5, -0.5}); c.Kind.IsLocalMinimum() {
				t.Errorf("%s: with a = %v the valley is called a %s", name, a, c.Kind)
			}
		}
	}
}
