package sumnet_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/sumnet"
)

// The exponential sees only the sum of the parameters.
func ExampleSmoothBetween() {
	s, _ := sumnet.NewSurface([]string{"a", "b"}, func(p []*graph.Node) *graph.Node {
		return graph.Mul(p[0], graph.Exp(graph.Add(p[0], p[1])))
	})
	fmt.Println(sumnet.SmoothBetween(s, []float64{1, 2}, []float64{10, -7}))
	fmt.Println(sumnet.SmoothBetween(s, []float64{1, 2}, []float64{10, 2}))
	// Output:
	// true
	// false
}

func TestAnOperandMovesFreelyOnlyAwayFromAKinkOrAlongAFarTail(t *testing.T) {
	type node = *graph.Node
	rows := func(x node) node {
		return graph.ReduceAllSum(graph.Sin(graph.Mul(x, graph.Const(x.Graph(), counting(100)))))
	}
	for name, c := range map[string]struct {
		f           func(x node) node
		from        float64
		near, swept []float64 // the places to which the way is smooth, and those to which it is not
	}{
		"cube":       {func(x node) node { return graph.PowScalar(x, 3) }, 5, []float64{-1e6, 1e6}, nil},
		"reciprocal": {graph.Reciprocal, -1e-20, []float64{-0.9e-20, -1.1e-20}, []float64{-0.5e-20, -2e-20}},
		"root":       {graph.Sqrt, 1e9, []float64{0.9e9, 1.1e9}, []float64{0.5e9, 2e9}},
		"log1p":      {graph.Log1p, -0.99, []float64{-0.991}, []float64{-0.995, -0.98}},
		"exp":        {graph.Exp, 50, []float64{50.1, 49.9}, []float64{51, 49}},
		"its tail":   {graph.Exp, -500, []float64{-450, -1e6}, []float64{-250}},
		"tanh":       {graph.Tanh, -40, []float64{-36, -1e6}, []float64{-20, 40}},
		"its rise":   {graph.Tanh, 3, []float64{2.9, 3.1}, []float64{2, 4}},
		"max":        {func(x node) node { return graph.MaxScalar(x, 7) }, 8, []float64{7.9, 1e6}, []float64{7.5, 0}},
		"choice": {func(x node) node { return graph.Where(graph.LessThan(x, graph.OnesLike(x)), x, graph.Square(x)) },
			0, []float64{0.1, -1e6}, []float64{0.5, 2}},
		"floor":    {graph.Floor, 0.5, []float64{0.45, 0.55}, []float64{0.3, 0.7}},
		"its step": {graph.Floor, 1, nil, []float64{1 - 1e-9}},
		"round":    {graph.Round, 1, []float64{0.95, 1.05}, []float64{0.8, 1.2}},
		"remainder": {func(x node) node { return graph.Mod(x, graph.Scalar(x.Graph(), x.DType(), 10)) },
			15, []float64{14.5, 15.5}, []float64{13, 17}},
		"angle": {func(x node) node { return graph.Atan2(x, graph.Neg(graph.OnesLike(x))) },
			1e-9, []float64{0.9e-9, 1.1e-9}, []float64{-1e-9, 1e-8}},
		"its other side": {func(x node) node { return graph.Atan2(graph.OnesLike(x), x) },
			0, []float64{-0.1, 0.1}, []float64{-1, 1}},
		"power": {func(x node) node { return graph.Pow(x, x) }, 3, []float64{3 + 1e-7}, []float64{2.9999, 3.0001}},
		"rows":  {rows, 1e3, []float64{1e3 - 1e-3, 1e3 + 1e-3}, []float64{1e3 - 0.01, 1e3 + 0.01}},
	} {
		s := must(sumnet.NewSurface([]string{"x"}, func(p []node) node { return c.f(p[0]) }))
		for k, to := range slices.Concat(c.near, c.swept) {
			if got := sumnet.SmoothBetween(s, []float64{c.from}, []float64{to}); got != (k < len(c.near)) {
				t.Errorf("%s: smooth from %v to %v: got %v", name, c.from, to, got)
			}
		}
	}
}

// The bump is anywhere past the first hundredth of the line, and is lost in rounding at both its ends.
func TestNoLineAcrossAHiddenBumpIsSmooth(t *testing.T) {
	type node = *graph.Node
	rng := rand.New(rand.NewPCG(1, 2))
	for name, c := range map[string]struct {
		f     func(u node) node
		width float64
	}{
		"Gaussian":     {func(u node) node { return graph.Exp(graph.Neg(graph.Square(u))) }, 6},
		"clipped":      {func(u node) node { return graph.MaxScalar(graph.OneMinus(graph.Square(u)), 0) }, 1},
		"sech²":        {func(u node) node { return graph.OneMinus(graph.Square(graph.Tanh(u))) }, 19},
		"a high power": {func(u node) node { return graph.PowScalar(graph.OnePlus(graph.Square(u)), -64) }, 0.87},
	} {
		s := must(sumnet.NewSurface([]string{"u"}, func(p []node) node { return c.f(p[0]) }))
		for range 2000 {
			from := -c.width * math.Exp(rng.ExpFloat64())
			if to := -from * math.Pow(99, rng.Float64()); sumnet.SmoothBetween(s, []float64{from}, []float64{to}) {
				t.Fatalf("%s: the line from %v to %v is called smooth", name, from, to)
			}
		}
	}
}

func TestALineAcrossABumpIsNotSmooth(t *testing.T) {
	s := must(sumnet.NewSurface([]string{"x"}, func(p []*graph.Node) *graph.Node {
		return graph.Reciprocal(graph.AddScalar(graph.Square(p[0]), 1))
	}))
	for from := -30.05; from < 0; from++ {
		if sumnet.SmoothBetween(s, []float64{from}, []float64{from + 30}) {
			t.Errorf("the line from %v is called smooth", from)
		}
	}
}

func TestAHiddenFormulaIsNotKnownToBeSmooth(t *testing.T) {
	e, x := must(sumnet.NewEnergy(sumnet.Figure1())), make([]float64, 9)
	if !sumnet.SmoothBetween(e, x, x) {
		t.Error("something moves between a point and itself")
	}
	if sumnet.SmoothBetween(struct{ *sumnet.Energy }{e}, x, x) {
		t.Error("a type that embeds an energy, and may add a well to it, is vouched for")
	}
	if _, known := sumnet.LevelBetween(struct{ *sumnet.Energy }{e}, x, x, x); known {
		t.Error("the formula of that type is taken for known")
	}
	read, _ := sumnet.Invariants(e)
	if hidden, rank := sumnet.Invariants(struct{ *sumnet.Energy }{e}); read == nil || hidden != nil || rank != 9 {
		t.Error("nine weights for a few examples are redundant, but only if the formula is known")
	}
	if _, known := sumnet.LevelBetween(e, x, x, x[:8]); known || sumnet.SmoothBetween(e, x[:8], append(x, 0)) {
		t.Error("points of the wrong length are accepted")
	}
}

// Both energies are 1 to rounding, wherever a = 0 and b is large. Only the second is exactly so.
func ExampleLevelBetween() {
	for _, join := range []func(x, y *graph.Node) *graph.Node{graph.Add, graph.Mul} {
		s, _ := sumnet.NewSurface([]string{"a", "b"}, func(p []*graph.Node) *graph.Node {
			return graph.OnePlus(join(graph.Square(p[0]), graph.Exp(graph.Neg(p[1]))))
		})
		fmt.Println(sumnet.LevelBetween(s, []float64{0, 100}, []float64{0, 101}, []float64{1e-12, 1e-12}))
	}
	// Output:
	// false true
	// true true
}
