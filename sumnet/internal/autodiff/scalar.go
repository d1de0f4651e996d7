package autodiff

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"
)

// FromScalars returns the function that f builds from dim scalar parameters.
// If f treats them element by element it runs on whole batches; if it builds
// vectors of its own or reduces, it runs one point at a time.
func FromScalars(dim int, f func(params []*graph.Node) *graph.Node) (fn *Function, err error) {
	defer catch(&err)
	g, params := newGraph(dim, 0)
	defer g.Finalize()
	switch out := f(params); {
	case out == nil:
		return nil, errors.New("the function returns no node")
	case !out.Shape().Equal(params[0].Shape()):
		return nil, fmt.Errorf("the function must return a float64 scalar, not %s", out.Shape())
	}
	part := Part{Params: All(dim), Lanes: 1, Build: func(params []*graph.Node, _ int) (*graph.Node, []*graph.Node) {
		return f(params), nil
	}}
	scalars := !slices.ContainsFunc(g.Nodes(), func(n *graph.Node) bool { return !n.IsScalar() })
	if scalars && Elementwise(dim, f) == nil {
		return New(dim, part), nil
	}
	return newFunction(dim, []Part{part}, []int{0}), nil
}

// Elementwise returns an error unless f, given dim vectors, keeps their entries apart.
func Elementwise(dim int, f func(params []*graph.Node) *graph.Node) (err error) {
	defer catch(&err)
	const batch = 7
	g, params := newGraph(dim, batch)
	defer g.Finalize()
	if f(params) == nil {
		return errors.New("the function returns no node")
	}
	vector := func(n *graph.Node) bool { return !n.IsScalar() }
	for _, n := range g.Nodes() {
		if vector(n) && !slices.Equal(n.Shape().Dimensions, []int{batch}) || !vector(n) && slices.ContainsFunc(n.Inputs(), vector) {
			return fmt.Errorf("the function must work element by element, but it uses %s", n.Type())
		}
	}
	return nil
}

// All returns the indices of dim parameters.
func All(dim int) []int {
	all := make([]int, dim)
	for i := range all {
		all[i] = i
	}
	return all
}

// RowsFromScalars returns a function for the mode [Rows]. It lists the entries of the
// scalars and vectors that f builds from dim scalar parameters.
func RowsFromScalars(dim int, f func(params []*graph.Node) []*graph.Node) *Function {
	part := Part{Params: All(dim), Lanes: 1, Build: func(params []*graph.Node, _ int) (*graph.Node, []*graph.Node) {
		return nil, f(params)
	}}
	return newFunction(dim, []Part{part}, []int{0})
}
