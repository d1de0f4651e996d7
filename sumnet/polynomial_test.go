package sumnet_test

import (
	"fmt"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/sumnet"
)

// The exponential sees only the sum of the parameters.
func ExamplePolynomialBetween() {
	s, _ := sumnet.NewSurface([]string{"a", "b"}, func(p []*graph.Node) *graph.Node {
		return graph.Mul(p[0], graph.Exp(graph.Add(p[0], p[1])))
	})
	fmt.Println(sumnet.PolynomialBetween(s, []float64{1, 2}, []float64{10, -7}))
	fmt.Println(sumnet.PolynomialBetween(s, []float64{1, 2}, []float64{10, 2}))
	// Output:
	// true
	// false
}

func TestOnlySumsAndProductsMayHaveOtherOperands(t *testing.T) {
	type node = *graph.Node
	of := func(f func(node) node) func(x, y node) node {
		return func(x, y node) node { return graph.Mul(f(x), y) }
	}
	choice := func(x, y node) node { return graph.Where(graph.LessThan(x, graph.OnesLike(x)), y, graph.Square(y)) }
	rows := func(x node) node {
		return graph.ReduceAllSum(graph.Sin(graph.Mul(x, graph.Const(x.Graph(), counting(100)))))
	}
	cube := func(x, y node) node { return graph.PowScalar(graph.Sub(x, y), 3) }
	for name, c := range map[string]struct {
		f        func(x, y node) node
		inX, inY bool // whether it is a polynomial in each
	}{
		"cube": {cube, true, true}, "quotient": {graph.Div, true, false}, "power": {graph.Pow, false, false},
		"max": {graph.Max, false, false}, "choice": {choice, false, true}, "rows": {of(rows), false, true},
		"exp": {of(graph.Exp), false, true}, "root": {of(graph.Sqrt), false, true}, "floor": {of(graph.Floor), false, true},
	} {
		s := must(sumnet.NewSurface([]string{"x", "y"}, func(p []node) node { return c.f(p[0], p[1]) }))
		for _, v := range []float64{1e-20, 0.5, 1e9} { // A tiny operand moves by its own size, and a huge one by 1.
			from, to := []float64{v, v}, v+min(v, 1)/100
			inX, inY := sumnet.PolynomialBetween(s, from, []float64{to, v}), sumnet.PolynomialBetween(s, from, []float64{v, to})
			if inX != c.inX || inY != c.inY {
				t.Errorf("%s at %v: a polynomial in x: %v, and in y: %v", name, v, inX, inY)
			}
		}
	}
}

func TestAHiddenFormulaIsNoPolynomial(t *testing.T) {
	e, x := must(sumnet.NewEnergy(sumnet.Figure1())), make([]float64, 9)
	if !sumnet.PolynomialBetween(e, x, x) {
		t.Error("something moves between a point and itself")
	}
	if sumnet.PolynomialBetween(struct{ *sumnet.Energy }{e}, x, x) {
		t.Error("a type that embeds an energy, and may add a well to it, is vouched for")
	}
	if sumnet.PolynomialBetween(e, x[:8], append(x, 0)) {
		t.Error("points of the wrong length are accepted")
	}
}
