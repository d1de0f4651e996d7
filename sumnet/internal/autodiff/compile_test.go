package autodiff

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"
	"gonum.org/v1/gonum/floats"
)

type node = graph.Node

// An expression builds random formulas of scalars and of vectors of one length, whose values stay moderate.
type expression struct {
	*rand.Rand
	params []*node
	length int
	shifts bool // whether rows may read their neighbours, which rules out a loop
}

func (e expression) data() []float64 {
	values := make([]float64, e.length)
	for i := range values {
		values[i] = float64(e.IntN(9)-4) / 2 // zeros and ones are common, since they are simplified
	}
	return values
}

func (e expression) build(depth int, vector bool) *node {
	g := e.params[0].Graph()
	if depth == 0 {
		switch {
		case vector:
			return graph.Mul(graph.Const(g, e.data()), e.build(0, false))
		case e.IntN(5) == 0:
			return graph.Const(g, e.data()[0])
		}
		return e.params[e.IntN(len(e.params))]
	}
	a := e.build(depth-1, vector)
	other := func() *node { return e.build(e.IntN(depth), vector && e.IntN(3) > 0) }
	positive := func(x *node) *node { return graph.OnePlus(graph.Square(x)) }
	switch e.IntN(18) {
	case 0:
		return graph.Add(other(), a)
	case 1:
		return graph.Sub(other(), a)
	case 2:
		return graph.Sub(graph.Neg(a), graph.Mul(a, other()))
	case 3:
		return graph.Mul(graph.Neg(a), other())
	case 4:
		return graph.Div(other(), graph.Neg(positive(a)))
	case 5:
		return graph.Exp(graph.Sin(a))
	case 6:
		return graph.Logistic(graph.Neg(a))
	case 7:
		return graph.Log(positive(a))
	case 8:
		return graph.PowScalar(positive(graph.Tanh(a)), float64(e.IntN(9)-4)/2)
	case 9:
		return graph.Where(graph.LessThan(a, graph.Const(g, 0.123)), graph.Cos(a), other())
	case 10:
		return graph.Add(a, graph.ReduceAllMean(e.build(depth-1, true)))
	case 11:
		// A matrix of data times a vector of three formulas.
		table := graph.Transpose(graph.Const(g, [][]float64{e.data(), e.data(), e.data()}), 0, 1)
		product := graph.MatMul(table, graph.Stack([]*node{e.build(0, false), e.build(depth-1, false), e.params[0]}, 0))
		if !vector {
			product = graph.DivScalar(graph.DotProduct(product, graph.Cos(product)), e.length)
		}
		return graph.Add(a, product)
	case 12:
		return graph.Mul(graph.Max(a, graph.Const(g, 0.123)), graph.Min(other(), graph.Const(g, -0.05)))
	case 13:
		return graph.Mul(graph.Where(graph.LessThan(a, graph.Const(g, 0.123)), a, graph.ZerosLike(a)), other())
	case 14:
		return graph.Softplus(graph.Div(a, graph.Sqrt(positive(other()))))
	case 15:
		return graph.Pow(positive(a), graph.Sin(other()))
	case 16:
		if vector && e.shifts {
			return graph.Sub(a, graph.Reverse(a, 0))
		}
	}
	return graph.Add(a, a)
}

func randomPart(seed uint64, params []int, length int) Part {
	return Part{Params: params, Build: func(p []*node) (*node, []*node) {
		e := expression{rand.New(rand.NewPCG(seed, 1)), p, length, seed%3 == 0}
		rows := []*node{e.build(3, true), e.build(2, false), e.build(2, true)}
		value := graph.ZerosLike(p[0])
		for _, r := range rows {
			value = graph.Add(value, graph.ReduceAllSum(graph.Square(r)))
		}
		return value, rows
	}}
}

func flatten(r *Result) []float64 {
	return slices.Concat([]float64{r.Energy}, r.Gradient, r.Hessian, r.Residuals, r.Jacobian)
}

func evaluateAt(t *testing.T, e interface{ evaluate(int, func(int) *Result) }, points ...[]float64) []Result {
	t.Helper()
	results := make([]Result, len(points))
	for i, x := range points {
		results[i].X = x
	}
	e.evaluate(len(points), func(i int) *Result { return &results[i] })
	return results
}

func TestTheTapeAgreesWithTheBackendOnRandomExpressions(t *testing.T) {
	points := [][]float64{{0.3, -0.8, 1.1, 0.6}, {-1.2, 0.45, 0.2, -0.35}}
	for seed := range uint64(30) {
		length := []int{2, 7, 20, 37, 64}[seed%5] // on both sides of shortAxis
		f := New(4, randomPart(seed, []int{0, 1, 3}, length), randomPart(seed+999, []int{1, 2}, 40))
		whole := Result{X: points[0]}
		err := f.Evaluate(Value, 1, func(int) *Result { return &whole })
		own := f.Pieces(points[0], points[0], points[:1])
		if err != nil || len(own) != 1 || !(math.Abs(own[0][0]-whole.Energy) <= 1e-12*math.Abs(whole.Energy)) {
			t.Errorf("seed %d: a point's own piece gives %v, and the value is %v (%v)", seed, own, whole.Energy, err)
		}
		for mode := range Rows + 1 {
			fast, err := f.compile(mode)
			if err != nil {
				t.Fatalf("seed %d, mode %d was not lowered: %v", seed, mode, err)
			}
			backend, err := newReference(f, mode)
			if err != nil {
				t.Fatal(err)
			}
			batch, want := evaluateAt(t, fast, points...), evaluateAt(t, backend, points...)
			for i, x := range points {
				got, want := flatten(&batch[i]), flatten(&want[i])
				if !floats.EqualApprox(got, want, 1e-12*max(1, floats.Norm(want, math.Inf(1)))) {
					t.Fatalf("seed %d, mode %d: the tape gives\n%v, and the backend\n%v", seed, mode, got, want)
				}
				if alone := evaluateAt(t, fast, x); !slices.Equal(flatten(&alone[0]), got) {
					t.Fatalf("seed %d, mode %d: a point differs in a batch", seed, mode)
				}
			}
		}
	}
}

// A fit to data must run as a loop, also if it keeps more parameters in a vector than a short axis holds.
func TestDataAreNotSpeltOut(t *testing.T) {
	const dim, rows = 40, 100_000
	f := New(dim, Part{Params: All(dim), Build: func(p []*node) (*node, []*node) {
		x := graph.Iota(p[0].Graph(), shapes.Make(dtypes.Float64, rows, dim), 0)
		r := graph.Tanh(graph.MatMul(x, graph.Stack(p, 0)))
		return graph.L2NormSquare(r), []*node{r}
	}})
	for _, mode := range []Mode{Hessian, GaussNewton} {
		// Spelt out, it would be far past the limit of a tape.
		if _, err := f.compile(mode); err != nil {
			t.Errorf("mode %d was not lowered: %v", mode, err)
		}
	}
}
