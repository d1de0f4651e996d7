package sumnet_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

func ExamplePieces() {
	s, _ := sumnet.NewSurface([]string{"x"}, func(p []*graph.Node) *graph.Node { return graph.Abs(p[0]) })
	pieces, _ := sumnet.Pieces(s)
	centre, rim, probe := []float64{0.001}, []float64{0.01}, []float64{3}
	fmt.Println(pieces(centre, rim, probe)) // The centre's own piece comes first, and then each side of the seam.
	// Output: [[3] [3] [-3]] <nil>
}

// distinct returns the different energies that some pieces give at their first probe, in order.
func distinct(pieces [][]float64) (energies []float64) {
	for _, p := range pieces {
		energies = append(energies, p[0])
	}
	slices.Sort(energies)
	return slices.CompactFunc(energies, func(a, b float64) bool { return math.Abs(a-b) < 1e-14 })
}

func TestEachPieceGoesOnPastItsSeam(t *testing.T) {
	type node = *graph.Node
	of := func(f func(node) node) func(x, _ node) node { return func(x, _ node) node { return f(x) } }
	choice := func(x, y node) node { return graph.Where(graph.LessThan(x, y), graph.Square(x), y) }
	logSoftmax := func(x, y node) node { return graph.ReduceAllSum(graph.LogSoftmax(graph.Stack([]node{x, y}, 0))) }
	both := func(x, y node) node { return graph.Add(graph.Abs(x), graph.Abs(y)) }
	twice := func(x, _ node) node { return graph.Add(graph.MaxScalar(x, 0), graph.MaxScalar(graph.Neg(x), 0)) }
	outside := func(x, y node) node { // At the probe, the quantity that decides its case is not a number.
		return graph.Square(graph.Floor(graph.Mul(x, graph.Sqrt(graph.OneMinus(y)))))
	}
	for name, c := range map[string]struct {
		f                   func(x, y node) node
		centre, probe, want []float64
	}{
		"min":         {graph.Min, []float64{1, 1}, []float64{5, 2}, []float64{2, 5}},
		"max":         {graph.Max, []float64{1, 1}, []float64{5, 2}, []float64{2, 5}},
		"floor":       {of(graph.Floor), []float64{-1, 0}, []float64{5, 0}, []float64{-2, -1}},
		"ceiling":     {of(graph.Ceil), []float64{1, 0}, []float64{5, 0}, []float64{1, 2}},
		"round":       {of(graph.Round), []float64{2.5, 0}, []float64{5, 0}, []float64{2, 3}},
		"sign":        {of(graph.Sign), []float64{0, 0}, []float64{5, 0}, []float64{-1, 0, 1}},
		"remainder":   {graph.Mod, []float64{6, 3}, []float64{1, 4}, []float64{1 - 2*4, 1 - 4}},
		"angle":       {graph.Atan2, []float64{0, -1}, []float64{-1, -1}, []float64{-0.75 * math.Pi, 1.25 * math.Pi}},
		"no cut":      {graph.Atan2, []float64{0, 1}, []float64{-1, 1}, []float64{-0.25 * math.Pi}},
		"choice":      {choice, []float64{1, 1}, []float64{5, 2}, []float64{2, 25}},
		"two seams":   {both, []float64{0, 0}, []float64{5, 2}, []float64{-7, -3, 3, 7}},
		"one, twice":  {twice, []float64{1e-9, 0}, []float64{5, 2}, []float64{-5, 5}},
		"outside":     {outside, []float64{0, 0}, []float64{5, 2}, []float64{0, 1}},
		"rows":        {of(overRows), []float64{1, 0}, []float64{60, 0}, []float64{5050 - 6000, 5050 - 6000 + 2*59}},
		"softplus":    {of(graph.Softplus), []float64{0, 0}, []float64{2, 0}, []float64{math.Log1p(math.Exp(2))}},
		"log-softmax": {logSoftmax, []float64{0, 0}, []float64{0, 1}, []float64{1 - 2*math.Log1p(math.E)}},
	} {
		s := must(sumnet.NewSurface([]string{"x", "y"}, func(p []node) node { return c.f(p[0], p[1]) }))
		pieces, _ := sumnet.Pieces(s)
		got := distinct(must(pieces(c.centre, []float64{c.centre[0] + 1e-8, c.centre[1] - 3e-9}, c.probe)))
		if !floats.EqualApprox(got, c.want, 1e-14) {
			t.Errorf("%s: the pieces give %v, want %v", name, got, c.want)
		}
	}
}

func TestASeamIsNearIfItIsNearerThanTheRim(t *testing.T) {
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
		for _, offset := range []float64{-0.2, -0.05, 0, 0.05, 0.2} {
			for _, way := range []float64{-0.1, 0.1} { // The rim may lie away from the seam.
				x := c.seam + offset
				if near := len(must(pieces([]float64{x}, []float64{x + way}, []float64{9}))) > 1; near != (math.Abs(offset) < 0.1) {
					t.Errorf("%s: at %v a seam is near: %v", name, x, near)
				}
			}
		}
	}
}

func TestTooManyPiecesAreRefused(t *testing.T) {
	pieces, _ := sumnet.Pieces(must(sumnet.NewSurface([]string{"x"}, func(p []*graph.Node) *graph.Node {
		return overRows(p[0])
	})))
	got, err := pieces([]float64{50}, []float64{100}, []float64{0})
	if err == nil || !strings.Contains(err.Error(), "more than 100 pieces") {
		t.Errorf("within reach of 100 seams there are %d pieces (%v)", len(got), err)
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
	if _, err := pieces(make([]float64, 9), make([]float64, 9), make([]float64, 2)); err == nil {
		t.Error("a probe of the wrong length is accepted")
	}
}
