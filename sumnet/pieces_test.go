package sumnet_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/sumnet"
)

func ExamplePieces() {
	s, _ := sumnet.NewSurface([]string{"x"}, func(p []*graph.Node) *graph.Node { return graph.Abs(p[0]) })
	fmt.Println(sumnet.Pieces(s)([]float64{3}, []float64{1}, []float64{-1}))
	// Output: [3 -3] <nil>
}

func TestAPieceGoesOnPastItsSeam(t *testing.T) {
	type node = *graph.Node
	of := func(f func(node) node) func(x, _ node) node { return func(x, _ node) node { return f(x) } }
	choice := func(x, y node) node { return graph.Where(graph.LessThan(x, y), graph.Square(x), y) }
	overRows := func(x, _ node) node { // Σ |x − k| over 100 rows, which run as a loop
		return graph.ReduceAllSum(graph.Abs(graph.Sub(x, graph.Const(x.Graph(), counting(100)))))
	}
	logSoftmax := func(x, y node) node { return graph.ReduceAllSum(graph.LogSoftmax(graph.Stack([]node{x, y}, 0))) }
	for name, c := range map[string]struct {
		f        func(x, y node) node
		place, x []float64
		want     float64
	}{
		"min":         {graph.Min, []float64{0, 1}, []float64{5, 2}, 5},
		"max":         {graph.Max, []float64{0, 1}, []float64{5, 2}, 2},
		"floor":       {of(graph.Floor), []float64{-0.5, 0}, []float64{5, 0}, -1},
		"ceiling":     {of(graph.Ceil), []float64{1.5, 0}, []float64{5, 0}, 2},
		"sign":        {of(graph.Sign), []float64{-2, 0}, []float64{5, 0}, -1},
		"remainder":   {graph.Mod, []float64{7, 3}, []float64{1, 4}, 1 - 2*4},
		"angle":       {graph.Atan2, []float64{1, -1}, []float64{-1, -1}, 1.25 * math.Pi},
		"choice":      {choice, []float64{0, 1}, []float64{5, 2}, 25},
		"rows":        {overRows, []float64{0, 0}, []float64{60, 0}, 5050 - 6000},
		"softplus":    {of(graph.Softplus), []float64{-1, 0}, []float64{2, 0}, math.Log1p(math.Exp(2))},
		"log-softmax": {logSoftmax, []float64{0, 0}, []float64{0, 1}, 1 - 2*math.Log1p(math.E)},
	} {
		s := must(sumnet.NewSurface([]string{"x", "y"}, func(p []node) node { return c.f(p[0], p[1]) }))
		got := must(sumnet.Pieces(s)(c.x, c.place, c.x))
		if own := must(sumnet.At(s, c.x)).Energy; !(math.Abs(got[0]-c.want)+math.Abs(got[1]-own) < 1e-14) {
			t.Errorf("%s: the two pieces give %v, want %v and %v", name, got, c.want, own)
		}
	}
}

// counting returns 1, 2, …, n.
func counting(n int) (values []float64) {
	for k := range n {
		values = append(values, float64(k+1))
	}
	return values
}

func TestOnlyWhatDependsOnTheParametersMakesPieces(t *testing.T) {
	ofData := must(sumnet.NewSurface([]string{"x"}, func(p []*graph.Node) *graph.Node {
		return graph.ReduceAllSum(graph.Mul(graph.Sqrt(p[0]), graph.Abs(graph.Const(p[0].Graph(), counting(100)))))
	}))
	if sumnet.Pieces(ofData) != nil || sumnet.Pieces(must(sumnet.NewEnergy(sumnet.Figure1()))) != nil {
		t.Error("an analytic formula has pieces")
	}
	embedded := struct{ *sumnet.Energy }{must(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Activation(graph.Abs)))}
	pieces := sumnet.Pieces(embedded)
	if pieces == nil {
		t.Fatal("a type that embeds a network with kinks has no pieces")
	}
	if _, err := pieces(make([]float64, 9), make([]float64, 2)); err == nil {
		t.Error("a place of the wrong length is accepted")
	}
}
