package sumnet

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet/internal/autodiff"
)

// NewLeastSquares makes a surface whose energy is the sum of some squared residuals, such as the
// differences between a model and its data. Descents on it use Levenberg–Marquardt, which is
// more reliable far from a fit than anything that sees only the sum.
//
// The function gets one float64 scalar node for each name. Each node that it returns is either
// one residual or a vector of them, usually with one entry for each data point: graph.Const makes
// a vector of a []float64. [Point.Residuals] lists them all in the order in which they are returned.
// The limits of [NewSurface] apply here too.
func NewLeastSquares(names []string, residuals func(params []*graph.Node) []*graph.Node) (LeastSquares, error) {
	if residuals == nil {
		return nil, errors.New("there is no residual function")
	}
	// A graph function cannot return an error, so a mistake in the residuals is kept for afterwards.
	// It always shows in the first call, which NewSurface makes before it returns.
	var mistake error
	sum, err := NewSurface(names, func(params []*graph.Node) *graph.Node {
		rows := residuals(params)
		if err := checkResiduals(rows, params[0]); err != nil {
			mistake = err
			return nil
		}
		return sumOver(rows, func(_ int, r *graph.Node) *graph.Node { return graph.Square(r) })
	})
	if mistake != nil {
		return nil, mistake
	}
	if err != nil {
		return nil, err
	}
	columns := autodiff.RowsFromScalars(len(names), func(params []*graph.Node) []*graph.Node {
		return withDerivatives(residuals(params), params)
	})
	return &squares{sum: sum, names: slices.Clone(names), columns: columns}, nil
}

func checkResiduals(rows []*graph.Node, param *graph.Node) error {
	if len(rows) == 0 {
		return errors.New("the function returns no residuals")
	}
	for i, r := range rows {
		if r == nil {
			return fmt.Errorf("residual %d is nil", i)
		}
		if r.DType() != param.DType() || r.Rank() > 1 {
			return fmt.Errorf("residual %d must be a float64 scalar or vector, not %s", i, r.Shape())
		}
	}
	return nil
}

// sumOver adds up all the entries of term(i, rows[i]).
func sumOver(rows []*graph.Node, term func(i int, r *graph.Node) *graph.Node) (sum *graph.Node) {
	for i, r := range rows {
		t := term(i, r)
		if !t.IsScalar() {
			t = graph.ReduceAllSum(t)
		}
		if i > 0 {
			t = graph.Add(sum, t)
		}
		sum = t
	}
	return sum
}

// withDerivatives returns the residuals r, followed by their derivatives by each parameter in turn.
//
// GoMLX differentiates only scalars, so the plain way to the Jacobian J takes a pass for each
// residual. This one takes a pass for each parameter. The gradient of u·r is Jᵀu, whatever the
// vector u, and the gradient of its entry j with respect to u is column j of J.
func withDerivatives(rows, params []*graph.Node) []*graph.Node {
	u := make([]*graph.Node, len(rows))
	for i, r := range rows {
		// GoMLX shares equal nodes, but never those with a gradient rule, and each u must be a node of its own.
		u[i] = graph.IdentityWithCustomGradient(graph.OnesLike(r), func(_, v *graph.Node) *graph.Node { return v })
	}
	product := sumOver(rows, func(i int, r *graph.Node) *graph.Node { return graph.Mul(u[i], r) })
	all := slices.Clone(rows)
	for _, entry := range graph.Gradient(product, params...) {
		all = append(all, graph.Gradient(entry, u...)...)
	}
	return all
}

// squares is the surface of [NewLeastSquares].
type squares struct {
	sum     Surface // gives the energy, its gradient and its Hessian
	names   []string
	columns *autodiff.Function // gives the residuals, then each column of their Jacobian
}

func (s *squares) Params() []string { return slices.Clone(s.names) }

func (s *squares) HasResiduals() bool { return true }

func (s *squares) Evaluate(points []*Point, order Order) error {
	if order != GaussNewton && order != Jacobian {
		return s.sum.Evaluate(points, order)
	}
	var result autodiff.Result
	for _, p := range points {
		if p == nil {
			return errors.New("a point is nil")
		}
		if len(p.X) != len(s.names) {
			return checkPoint(s.names, p.X)
		}
		result.X = p.X
		if err := s.columns.Evaluate(autodiff.Rows, 1, func(int) *autodiff.Result { return &result }); err != nil {
			return err
		}
		fillFromColumns(p, order, result.Residuals)
	}
	return nil
}

// fillFromColumns computes the order GaussNewton or Jacobian from what [withDerivatives] lists.
func fillFromColumns(p *Point, order Order, flat []float64) {
	dim := len(p.X)
	rows := len(flat) / (dim + 1)
	residuals := flat[:rows]
	column := func(j int) []float64 { return flat[(j+1)*rows : (j+2)*rows] }

	p.Energy = floats.Dot(residuals, residuals)
	p.Gradient = p.Gradient[:0]
	for j := range dim {
		p.Gradient = append(p.Gradient, 2*floats.Dot(column(j), residuals))
	}
	if order == Jacobian {
		p.Residuals, p.Jacobian = append(p.Residuals[:0], residuals...), p.Jacobian[:0]
		for i := range rows {
			for j := range dim {
				p.Jacobian = append(p.Jacobian, column(j)[i])
			}
		}
		return
	}
	p.Hessian = slices.Grow(p.Hessian[:0], dim*dim)[:dim*dim]
	for i := range dim {
		for j := range i + 1 {
			v := 2 * floats.Dot(column(i), column(j))
			p.Hessian[i*dim+j], p.Hessian[j*dim+i] = v, v
		}
	}
}
