package sumnet

import (
	"fmt"
	"slices"

	"github.com/sumlab-go/sumlab/internal/tape"
	"github.com/sumlab-go/sumlab/sumnet/internal/autodiff"
)

// Program returns the energy of a surface as a list of elementary operations, in which nothing has been rounded.
// Its inputs are the parameters, and its one output is the energy. It is what analysis/proof works on.
// Only the surfaces that this package makes have one.
func Program(s Surface) (*tape.Program, error) {
	if f := wholeFormula(s); f != nil {
		return f.Exact()
	}
	return nil, fmt.Errorf("the formula of a surface of type %T is not known; "+
		"NewSurface, NewLeastSquares and NewEnergy make surfaces whose formula is", s)
}

// PolynomialBetween reports whether the formula of a surface changes from x to y through sums and products alone.
// Every other operation, such as a division, an exponential or a Max, then gets the same operands at both, to six
// digits. That is so along the floor that a redundant parameter makes, and it leaves no room for a narrow well or dam.
// The answer is false for a surface that has no [Program], and for points of the wrong length.
func PolynomialBetween(s Surface, x, y []float64) bool {
	f, r := wholeFormula(s), autodiff.Result{X: slices.Concat(x, y)}
	return f != nil && len(x) == len(s.Params()) && len(y) == len(x) &&
		f.Evaluate(autodiff.Moved, 1, func(int) *autodiff.Result { return &r }) == nil && r.Energy == 0
}

// wholeFormula returns the function that a surface computes, or nil. A type that embeds one of this package's surfaces
// inherits its methods, but may well compute another energy. So it looks for the concrete types, and not for a method.
func wholeFormula(s Surface) *autodiff.Function {
	if e, ok := As[*Energy](s); ok {
		return e.total
	}
	if f, ok := As[*function](s); ok {
		return f.f
	}
	if f, ok := As[squares](s); ok {
		return f.f
	}
	return nil
}
