package autodiff

import (
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/tensors"
	"gonum.org/v1/gonum/mat"
)

// A reference computes a mode on GoMLX's own backend, one point at a time, for the tests to compare the tape with.
type reference struct {
	mode   Mode
	dim    int
	traces []*trace // compiled, each with one output that lists its value and then what the mode needs
}

func newReference(f *Function, mode Mode) (e *reference, err error) {
	defer catch(&err)
	b := &reference{mode: mode, dim: f.dim}
	for _, part := range f.parts {
		t := newTrace(part)
		nodes := []*graph.Node{t.value}
		switch mode {
		case Gradient:
			nodes = append(nodes, t.gradient()...)
		case Hessian:
			gradient := t.gradient()
			nodes = append(nodes, gradient...)
			for j := range gradient {
				nodes = append(nodes, t.hessianColumn(gradient, j)...)
			}
		case GaussNewton, Jacobian:
			nodes = slices.Concat(nodes, t.rows, slices.Concat(t.jacobianColumns(t.rows)...))
		case Rows:
			nodes = append(nodes, t.rows...)
		}
		for i, n := range nodes {
			nodes[i] = graph.Reshape(n, n.Shape().Size())
		}
		if err := t.graph.Compile(graph.Concatenate(nodes, 0)); err != nil {
			return nil, err
		}
		b.traces = append(b.traces, t)
	}
	return b, nil
}

func (b *reference) evaluate(n int, result func(i int) *Result) {
	for i := range n {
		b.evaluateAt(result(i))
	}
}

func (b *reference) evaluateAt(r *Result) {
	sum := Result{X: r.X, Gradient: make([]float64, b.dim), Hessian: make([]float64, b.dim*b.dim)}
	for _, t := range b.traces {
		b.addPart(&sum, t)
	}
	if b.mode == GaussNewton || b.mode == Jacobian {
		rows := len(sum.Residuals)
		jacobian := mat.NewDense(rows, b.dim, sum.Jacobian)
		gradient, hessian := mat.NewDense(b.dim, 1, sum.Gradient), mat.NewSymDense(b.dim, nil)
		gradient.Mul(jacobian.T(), mat.NewDense(rows, 1, sum.Residuals))
		gradient.Scale(2, gradient)
		hessian.SymOuterK(2, jacobian.T())
		mat.NewDense(b.dim, b.dim, sum.Hessian).Copy(hessian)
	}
	r.Energy = sum.Energy
	keep := func(dst *[]float64, values []float64, modes ...Mode) {
		if slices.Contains(modes, b.mode) {
			copy(resize(dst, len(values)), values)
		}
	}
	keep(&r.Gradient, sum.Gradient, Gradient, Hessian, GaussNewton, Jacobian)
	keep(&r.Hessian, sum.Hessian, Hessian, GaussNewton)
	keep(&r.Residuals, sum.Residuals, Jacobian, Rows)
	keep(&r.Jacobian, sum.Jacobian, Jacobian)
}

// addPart runs one graph, and adds what it lists to the sum.
func (b *reference) addPart(sum *Result, t *trace) {
	var inputs []any
	for _, index := range t.Params {
		inputs = append(inputs, sum.X[index])
	}
	flat := tensors.MustCopyFlatData[float64](t.graph.Run(inputs...)[0])
	next := func() (v float64) {
		v, flat = flat[0], flat[1:]
		return v
	}
	sum.Energy += next()
	switch b.mode {
	case Gradient, Hessian:
		for _, i := range t.Params {
			sum.Gradient[i] += next()
		}
		for k := 0; len(flat) > 0; k++ {
			j := t.Params[k]
			for _, i := range t.Params[k:] {
				sum.Hessian[i*b.dim+j] += next()
				sum.Hessian[j*b.dim+i] = sum.Hessian[i*b.dim+j]
			}
		}
	case GaussNewton, Jacobian:
		rows := len(flat) / (1 + len(t.Params))
		for range rows {
			sum.Residuals = append(sum.Residuals, next())
		}
		block := make([]float64, rows*b.dim)
		for _, j := range t.Params {
			for row := range rows {
				block[row*b.dim+j] = next()
			}
		}
		sum.Jacobian = append(sum.Jacobian, block...)
	case Rows:
		sum.Residuals = append(sum.Residuals, flat...)
	}
}
