package sumnet

import (
	"errors"
	"fmt"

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
	return squares{s}, nil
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
type squares struct{ *function }

func (squares) HasResiduals() bool { return true }

func (s squares) Evaluate(points []*Point, order Order) error {
	return evaluate(s.f, s.names, points, order)
}
