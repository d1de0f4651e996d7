package sumnet_test

import (
	"fmt"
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

func TestAnOperandMayMoveByLessThanItsFeaturesAreWide(t *testing.T) {
	type node = *graph.Node
	of := func(f func(node) node) func(x, y node) node {
		return func(x, y node) node { return graph.Mul(f(x), y) }
	}
	choice := func(x, y node) node { return graph.Where(graph.LessThan(x, graph.OnesLike(x)), y, graph.Square(y)) }
	rows := func(x node) node {
		return graph.ReduceAllSum(graph.Sin(graph.Mul(x, graph.Const(x.Graph(), counting(100)))))
	}
	cube := func(x, y node) node { return graph.PowScalar(graph.Sub(x, y), 3) }
	type width = func(v float64) float64
	kink := func(v float64) float64 { return min(v, 1) / 1e5 }
	fixed := func(w float64) width { return func(float64) float64 { return w } }
	pole := func(at float64) width { return func(v float64) float64 { return v - at } }
	for name, c := range map[string]struct {
		f      func(x, y node) node
		widths [2]width // of its features along x and y, or nil where it is a polynomial
	}{
		"cube": {cube, [2]width{}}, "quotient": {graph.Div, [2]width{nil, pole(0)}},
		"power": {graph.Pow, [2]width{kink, kink}}, "max": {graph.Max, [2]width{kink, kink}},
		"choice": {choice, [2]width{kink}}, "floor": {of(graph.Floor), [2]width{kink}},
		"rows": {of(rows), [2]width{fixed(0.01)}}, "exp": {of(graph.Exp), [2]width{fixed(1)}},
		"root": {of(graph.Sqrt), [2]width{pole(0)}}, "log1p": {of(graph.Log1p), [2]width{pole(-1)}},
	} {
		s := must(sumnet.NewSurface([]string{"x", "y"}, func(p []node) node { return c.f(p[0], p[1]) }))
		for _, v := range []float64{1e-20, 0.5, 1e9} {
			for i, width := range c.widths {
				moves := map[float64]bool{1e6: true}
				if width != nil {
					moves = map[float64]bool{width(v) / 20: true, width(v): false}
				}
				for move, want := range moves {
					to := []float64{v, v}
					if to[i] += move; sumnet.SmoothBetween(s, []float64{v, v}, to) != want {
						t.Errorf("%s at %v: smooth as far as %v: got %v", name, v, to, !want)
					}
				}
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
