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
	pieces, _ := sumnet.Pieces(s)
	fmt.Println(pieces([]float64{3}, []float64{1}, []float64{-1}))
	// Output: [3 -3] true <nil>
}

func TestAPieceGoesOnPastItsSeam(t *testing.T) {
	type node = *graph.Node
	of := func(f func(node) node) func(x, _ node) node { return func(x, _ node) node { return f(x) } }
	choice := func(x, y node) node { return graph.Where(graph.LessThan(x, y), graph.Square(x), y) }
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
		"rows":        {of(overRows), []float64{0, 0}, []float64{60, 0}, 5050 - 6000},
		"softplus":    {of(graph.Softplus), []float64{-1, 0}, []float64{2, 0}, math.Log1p(math.Exp(2))},
		"log-softmax": {logSoftmax, []float64{0, 0}, []float64{0, 1}, 1 - 2*math.Log1p(math.E)},
	} {
		s := must(sumnet.NewSurface([]string{"x", "y"}, func(p []node) node { return c.f(p[0], p[1]) }))
		pieces, _ := sumnet.Pieces(s)
		got, _, err := pieces(c.x, c.place, c.x)
		if err != nil {
			t.Fatal(err)
		}
		if own := must(sumnet.At(s, c.x)).Energy; !(math.Abs(got[0]-c.want)+math.Abs(got[1]-own) < 1e-14) {
			t.Errorf("%s: the two pieces give %v, want %v and %v", name, got, c.want, own)
		}
	}
}

func TestASeamIsNearIfItIsNearerThanAPlace(t *testing.T) {
	type node = *graph.Node
	of := func(f func(a, b node) node, b float64) func(node) node {
		return func(x node) node { return f(x, graph.Scalar(x.Graph(), x.DType(), b)) }
	}
	for name, c := range map[string]struct {
		f    func(node) node
		seam float64
	}{
		"magnitude": {graph.Abs, 0}, "sign": {graph.Sign, 0}, "floor": {graph.Floor, -2}, "round": {graph.Round, 2.5},
		"min": {of(graph.Min, 3), 3}, "max": {of(graph.Max, 3), 3}, "remainder": {of(graph.Mod, 2.5), 5},
		"angle": {of(graph.Atan2, -1), 0}, "rows": {overRows, 77},
	} {
		pieces, _ := sumnet.Pieces(must(sumnet.NewSurface([]string{"x"}, func(p []node) node { return c.f(p[0]) })))
		for _, offset := range []float64{-0.2, -0.05, 0, 0.05, 0.2} { // The place is 0.1 further from the seam.
			x := c.seam + offset
			_, near, err := pieces([]float64{x}, []float64{x + math.Copysign(0.1, offset)})
			if err != nil || near != (math.Abs(offset) < 0.1) {
				t.Errorf("%s: at %v a seam is near: %v (%v)", name, x, near, err)
			}
		}
	}
}

// overRows is Σ |x − k| over 100 rows, which run as a loop.
func overRows(x *graph.Node) *graph.Node {
	return graph.ReduceAllSum(graph.Abs(graph.Sub(x, graph.Const(x.Graph(), counting(100)))))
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
	for _, s := range []sumnet.Surface{ofData, must(sumnet.NewEnergy(sumnet.Figure1()))} {
		if pieces, known := sumnet.Pieces(s); pieces != nil || !known {
			t.Errorf("the analytic formula of a %T has pieces, or is not known", s)
		}
	}
	if _, known := sumnet.Pieces(struct{ sumnet.Surface }{ofData}); known {
		t.Error("the formula of a type that hides its surface is known")
	}
	embedded := struct{ *sumnet.Energy }{must(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Activation(graph.Abs)))}
	pieces, _ := sumnet.Pieces(embedded)
	if pieces == nil {
		t.Fatal("a type that embeds a network with kinks has no pieces")
	}
	if _, _, err := pieces(make([]float64, 9), make([]float64, 2)); err == nil {
		t.Error("a place of the wrong length is accepted")
	}
}
