package sumnet

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/sumnet/internal/autodiff"
)

// MaxParams is the largest number of parameters that a surface may have.
const MaxParams = 128

// An Order says how much is computed at a point.
type Order int

const (
	// Value is the energy alone.
	Value Order = iota
	// Gradient adds its first derivatives.
	Gradient
	// Hessian adds the first and the second derivatives.
	Hessian
	// GaussNewton is like Hessian, with 2JᵀJ in the Hessian's place. It needs [LeastSquares].
	GaussNewton
	// Jacobian adds to Gradient the residuals and their first derivatives J. It needs [LeastSquares].
	Jacobian
)

// A Point is a place X on a surface, with what has been computed there.
// Matrices are stored row by row, as gonum's mat.NewDense takes them.
type Point struct {
	X                   []float64
	Energy              float64
	Gradient, Hessian   []float64
	Residuals, Jacobian []float64
}

// A Surface is an energy as a function of some parameters. Every analysis takes one.
type Surface interface {
	// Params returns the names of the parameters.
	Params() []string

	// Evaluate computes the given order at each point's X, and reuses the point's
	// slices. A result that is not finite is left for the caller to see, and does not
	// affect the other points. Evaluate is safe for concurrent use.
	Evaluate(points []*Point, order Order) error
}

// ErrNoResiduals is the error for asking what only a sum of squares has.
var ErrNoResiduals = errors.New("the surface has no residuals: it is not known to be a sum of squares")

// At returns the energy, gradient and Hessian at one point. It is an error if they are not finite.
// On a surface of [NewLeastSquares], the error names the first row that is to blame.
func At(s Surface, x []float64) (*Point, error) {
	if s == nil {
		return nil, errors.New("there is no surface")
	}
	if err := checkPoint(s.Params(), x); err != nil {
		return nil, err
	}
	p := &Point{X: slices.Clone(x)}
	if err := s.Evaluate([]*Point{p}, Hessian); err != nil {
		return nil, err
	}
	if !p.Finite() {
		err := fmt.Errorf("the energy or its derivatives are not finite at %v", x)
		if fit, ok := As[squares](s); ok {
			if row, found := fit.firstBadRow(x); found {
				err = fmt.Errorf("%w, first in row %d of the residuals, counting from 0", err, row)
			}
		}
		return nil, err
	}
	return p, nil
}

// Finite reports whether the place, the energy, the gradient and the Hessian are free of NaN and infinities.
func (p *Point) Finite() bool {
	for _, values := range [...][]float64{{p.Energy}, p.X, p.Gradient, p.Hessian} {
		for _, v := range values {
			if !(math.Abs(v) <= math.MaxFloat64) {
				return false
			}
		}
	}
	return true
}

// NewSurface makes a surface of a GoMLX function, which gets one float64 scalar
// node for each name and returns the energy as a scalar. GoMLX differentiates it.
//
// The function may use vectors and matrices, such as a column of data made by graph.Const. NewSurface refuses, by name,
// an operation that it cannot differentiate twice; docs/surfaces.md lists those that it can. The function is called
// again whenever another [Order] is first needed, so the data that it reads must not change.
//
// An index that depends on a parameter costs a comparison for each entry of its table.
func NewSurface(names []string, energy func(params []*graph.Node) *graph.Node) (Surface, error) {
	if energy == nil {
		return nil, errors.New("there is no energy function")
	}
	s, err := newFunction(names, func(params []*graph.Node) (*graph.Node, []*graph.Node) { return energy(params), nil })
	if err != nil {
		return nil, err
	}
	return s, nil
}

// newFunction makes a surface of a function that returns an energy, and perhaps its residuals.
func newFunction(names []string, build func([]*graph.Node) (*graph.Node, []*graph.Node)) (*function, error) {
	if err := checkDimension(len(names)); err != nil {
		return nil, err
	}
	for i, name := range names {
		if slices.Index(names, name) < i {
			return nil, fmt.Errorf("two parameters are named %q", name)
		}
	}
	part := autodiff.Part{Params: autodiff.All(len(names)), Build: build}
	if err := autodiff.Check(part); err != nil {
		return nil, err
	}
	return &function{names: slices.Clone(names), f: autodiff.New(len(names), part)}, nil
}

func checkDimension(n int) error {
	if n < 1 || n > MaxParams {
		return fmt.Errorf("a surface must have from 1 to %d parameters, not %d", MaxParams, n)
	}
	return nil
}

type function struct {
	names []string
	f     *autodiff.Function
}

func (s *function) Params() []string { return slices.Clone(s.names) }

func (s *function) Evaluate(points []*Point, order Order) error {
	if order == GaussNewton || order == Jacobian {
		return ErrNoResiduals
	}
	return evaluate(s.f, s.names, points, order)
}

func evaluate(f *autodiff.Function, names []string, points []*Point, order Order) error {
	if order < Value || order > Jacobian {
		return fmt.Errorf("there is no order %d", order)
	}
	for _, p := range points {
		if p == nil {
			return errors.New("a point is nil")
		}
		if len(p.X) != len(names) {
			return checkPoint(names, p.X)
		}
	}
	result := func(i int) *autodiff.Result { return (*autodiff.Result)(points[i]) }
	return f.Evaluate(autodiff.Mode(order), len(points), result)
}
