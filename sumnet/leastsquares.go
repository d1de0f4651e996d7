package sumnet

import (
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/gomlx/gomlx/pkg/core/graph"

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
	s, err := newFunction(names, func(params []*graph.Node) (*graph.Node, []*graph.Node) {
		rows := residuals(params)
		if err := checkResiduals(rows, params[0]); err != nil {
			panic(autodiff.Mistake{Err: err})
		}
		sum := graph.ZerosLike(params[0])
		for _, r := range rows {
			sum = graph.Add(sum, graph.ReduceAllSum(graph.Square(r)))
		}
		return sum, rows
	})
	if err != nil {
		return nil, err
	}
	return squares{s, firstRows(len(names), residuals)}, nil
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

// squares is the surface of [NewLeastSquares].
type squares struct {
	*function
	firstRows *autodiff.Function
}

// firstRows returns the sum of the squares of the first few residuals. Its last parameter says how many.
// A row that is left out adds nothing to the derivatives, even if its own are NaN.
func firstRows(dim int, residuals func([]*graph.Node) []*graph.Node) *autodiff.Function {
	build := func(p []*graph.Node) (*graph.Node, []*graph.Node) {
		sum, first := graph.ZerosLike(p[0]), 0
		for _, r := range residuals(p[:dim:dim]) {
			r = graph.Reshape(r, r.Shape().Size())
			counts := graph.LessThan(graph.AddScalar(graph.IotaFull(r.Graph(), r.Shape()), first), p[dim])
			sum = graph.Add(sum, graph.ReduceAllSum(graph.Where(counts, graph.Square(r), graph.ZerosLike(r))))
			first += r.Shape().Size()
		}
		return sum, nil
	}
	return autodiff.New(dim+1, autodiff.Part{Params: autodiff.All(dim + 1), Build: build})
}

// firstBadRow finds, by bisection, the first residual with which the energy or a derivative stops being finite at x.
func (s squares) firstBadRow(x []float64) (row int, found bool) {
	all := autodiff.Result{X: x}
	err := s.f.Evaluate(autodiff.Rows, 1, func(int) *autodiff.Result { return &all })
	row = sort.Search(len(all.Residuals), func(last int) bool {
		p := &Point{X: append(slices.Clone(x), float64(last+1))}
		if err == nil {
			err = s.firstRows.Evaluate(autodiff.Hessian, 1, func(int) *autodiff.Result { return (*autodiff.Result)(p) })
		}
		return !p.Finite()
	})
	return row, err == nil && row < len(all.Residuals)
}

func (squares) HasResiduals() bool { return true }

func (s squares) Evaluate(points []*Point, order Order) error {
	return evaluate(s.f, s.names, points, order)
}
