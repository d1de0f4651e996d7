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
			e.lanes = n.Shape().Size() / p.batch
			outputs, p.entries = append(outputs, n), append(p.entries, e)
		})
	}
	if only := f.parts[0]; mode == Hessian && len(f.parts) == 1 && only.Lanes == 1 && len(only.Params) == f.dim {
		p.hessianAt = make([]int, f.dim*f.dim)
		for k, e := range p.entries {
			if e.field == hessianField {
				p.hessianAt[e.at], p.hessianAt[e.at%f.dim*f.dim+e.at/f.dim] = k*p.batch, k*p.batch
			}
		}
	}
	return p, g.Compile(graph.Concatenate(outputs, 0))
}

// differentiate emits what the program's mode asks of one part.
func (p *program) differentiate(part Part, params []*graph.Node, value *graph.Node, rows []*graph.Node, emit func(*graph.Node, entry)) {
	if p.mode != Rows {
		emit(value, entry{field: energyField})
	}
	var gradient []*graph.Node
	if p.mode == Gradient || p.mode == Hessian || p.mode == Jacobian {
		gradient = derivatives(value, params)
		for i, d := range gradient {
			emit(d, entry{field: gradientField, at: part.Params[i]})
		}
	}
	switch p.mode {
	case Hessian: // the lower triangle
		for j, d := range gradient {
			for i, h := range derivatives(d, params[j:]) {
				emit(h, entry{field: hessianField, at: part.Params[j+i]*p.dim + part.Params[j]})
			}
		}
	case GaussNewton:
		for _, r := range rows {
			emit(r, entry{squares: part.Params})
			for _, d := range derivatives(r, params) {
				emit(d, entry{})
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
			p.rows += max(part.Lanes, r.Shape().Size()/p.batch)
		}
	}
}

// derivatives differentiates y entry by entry. Entries are independent, so the gradient of their sum does it.
func derivatives(y *graph.Node, params []*graph.Node) []*graph.Node {
	return graph.Gradient(graph.ReduceAllSum(y), params...)
}
