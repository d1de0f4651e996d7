package autodiff

import (
	"errors"
	"fmt"

	"github.com/gomlx/gomlx/pkg/core/graph"
)

// A trace is the GoMLX graph of one part. Its methods add derivatives to the graph.
type trace struct {
	Part
	graph  *graph.Graph
	params []*graph.Node
	value  *graph.Node
	rows   []*graph.Node

	// derived is the number of the first node that belongs to a derivative, and not to the part itself.
	derived graph.NodeId

	accurate map[*graph.Node]*graph.Node // a more accurate way to the value of some nodes; see idioms.go
	layout   uint64                      // equal for traces whose nodes have the same numbers
}

func newTrace(part Part) *trace {
	t := &trace{Part: part}
	t.graph, t.params = newGraph(len(part.Params))
	switch t.value, t.rows = part.Build(t.params); {
	case t.value == nil:
		panic(Mistake{errNoNode})
	case t.value.Graph() != t.graph:
		panic(Mistake{errors.New("the function returns a node of another graph; it must build its nodes anew")})
	case !t.value.Shape().Equal(t.params[0].Shape()):
		panic(Mistake{fmt.Errorf("the function must return a float64 scalar, not %s", t.value.Shape())})
	}
	t.accurate = accurateForms(t.graph)
	_, t.layout = recorderOf(t.value).digests()
	t.derived = graph.NodeId(len(t.graph.Nodes()))
	return t
}

// gradient returns the derivatives of the value.
func (t *trace) gradient() []*graph.Node { return graph.Gradient(t.value, t.params...) }

// hessianColumn returns column j of the Hessian, from the diagonal down.
func (t *trace) hessianColumn(gradient []*graph.Node, j int) []*graph.Node {
	return graph.Gradient(gradient[j], t.params[j:]...)
}

// jacobianRow returns the derivatives of one entry of a scalar or a vector.
func (t *trace) jacobianRow(r *graph.Node, entry int) []*graph.Node {
	if !r.IsScalar() {
		r = graph.Reshape(graph.Slice(r, graph.AxisElem(entry)))
	}
	return graph.Gradient(r, t.params...)
}

// jacobianColumns returns, for each parameter, the derivatives of the given rows, in the rows' own shapes.
//
// GoMLX differentiates only scalars, so the plain way to the Jacobian J takes a pass for each entry of a row. This one
// takes a pass for each parameter. The gradient of u·r is Jᵀu, whatever the vector u, and the gradient of its entry j
// with respect to u is column j of J.
func (t *trace) jacobianColumns(rows []*graph.Node) [][]*graph.Node {
	u := make([]*graph.Node, len(rows))
	product := graph.ZerosLike(t.value)
	for i, r := range rows {
		u[i] = graph.Identity(graph.OnesLike(r)) // GoMLX shares constants, and each u must be a node of its own
		product = graph.Add(product, graph.ReduceAllSum(graph.Mul(u[i], r)))
	}
	var columns [][]*graph.Node
	for _, entry := range graph.Gradient(product, t.params...) {
		columns = append(columns, graph.Gradient(entry, u...))
	}
	return columns
}
