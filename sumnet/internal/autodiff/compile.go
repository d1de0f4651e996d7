package autodiff

import (
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"
)

// newGraph starts a graph with dim parameters: vectors of the given size, or scalars for size 0.
func newGraph(dim, size int) (*graph.Graph, []*graph.Node) {
	g := graph.NewGraph(backend(), "")
	shape := shapes.Make(dtypes.Float64)
	if size > 0 {
		shape = shapes.Make(dtypes.Float64, size)
	}
	params := make([]*graph.Node, dim)
	for i := range params {
		params[i] = graph.Parameter(g, fmt.Sprint("p", i), shape)
	}
	return g, params
}

// compile builds the graph of one mode and batch size. All that it computes leaves in one vector.
func compile(f *Function, mode Mode, size int) (*program, error) {
	g, params := newGraph(f.dim, size)
	p := &program{graph: g, mode: mode, dim: f.dim, batch: max(size, 1), input: params[0].Shape()}
	var outputs []*graph.Node
	for _, part := range f.parts {
		own := make([]*graph.Node, len(part.Params))
		for i, index := range part.Params {
			own[i] = params[index]
			if part.Lanes > 1 {
				own[i] = graph.Concatenate(slices.Repeat(own[i:i+1], part.Lanes), 0)
			}
		}
		length := part.Lanes * p.batch
		value, rows := part.Build(own, p.batch)
		p.differentiate(part, own, value, rows, func(n *graph.Node, e entry) {
			if n.IsScalar() {
				n = graph.BroadcastToDims(n, length)
			}
			e.lanes = part.Lanes
			outputs, p.entries = append(outputs, n), append(p.entries, e)
		})
	}
	return p, g.Compile(graph.Concatenate(outputs, 0))
}

// differentiate emits what the program's mode asks of one part.
func (p *program) differentiate(part Part, params []*graph.Node, value *graph.Node, rows []*graph.Node, emit func(*graph.Node, entry)) {
	if p.mode != Rows {
		emit(value, entry{field: energyField})
	}
	var gradient []*graph.Node
	if p.mode != Rows && p.mode != Value {
		gradient = derivatives(value, params)
		for i, d := range gradient {
			emit(d, entry{field: gradientField, at: part.Params[i]})
		}
	}
	curvature := func(n *graph.Node, i, j int) {
		emit(n, entry{field: hessianField, at: part.Params[i]*p.dim + part.Params[j]})
	}
	switch p.mode {
	case Hessian:
		for i, d := range gradient {
			for j, h := range derivatives(d, params[:i+1]) {
				curvature(h, i, j)
			}
		}
	case GaussNewton:
		jacobian := make([][]*graph.Node, len(rows))
		for k, r := range rows {
			jacobian[k] = derivatives(r, params)
		}
		for i := range params {
			for j := range i + 1 {
				sum := graph.Mul(jacobian[0][i], jacobian[0][j])
				for _, row := range jacobian[1:] {
					sum = graph.Add(sum, graph.Mul(row[i], row[j]))
				}
				curvature(graph.MulScalar(sum, 2), i, j)
			}
		}
	case Jacobian, Rows:
		for _, r := range rows {
			emit(r, entry{field: residualsField, at: p.rows, stride: 1})
			if p.mode == Jacobian {
				for i, d := range derivatives(r, params) {
					emit(d, entry{field: jacobianField, at: p.rows*p.dim + part.Params[i], stride: p.dim})
				}
			}
			p.rows += part.Lanes
		}
	}
}

// derivatives differentiates y entry by entry. Entries are independent, so the gradient of their sum does it.
func derivatives(y *graph.Node, params []*graph.Node) []*graph.Node {
	return graph.Gradient(graph.ReduceAllSum(y), params...)
}
