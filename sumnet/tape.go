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

// SmoothBetween reports whether the formula of a surface leaves no room for a narrow well or dam between x and y.
// Sums and products make none, so it looks at the operands of all else, such as a division, an exponential or a Max.
// Either those are the same at both places, to six digits, as along the floor that a redundant parameter makes.
// Or over each third of the line they move by no more than a quarter of the width of their operation's features.
// The answer is false for a surface that has no [Program], and for points of the wrong length.
func SmoothBetween(s Surface, x, y []float64) bool {
	f := wholeFormula(s)
	if f == nil || len(x) != len(s.Params()) || len(y) != len(x) {
		return false
	}
	if none(f, autodiff.Moved, x, y) {
		return true
	}
	// The ends alone would not do, since the operand of a bump is nearly the same on both its sides.
	a, b := make([]float64, len(x)), make([]float64, len(x))
	for i := range x {
		a[i], b[i] = x[i]+(y[i]-x[i])/3, y[i]-(y[i]-x[i])/3
	}
	return none(f, autodiff.Swept, x, a) && none(f, autodiff.Swept, a, b) && none(f, autodiff.Swept, b, y)
}

// HidesSlope reports whether the formula of a surface may slope between two places x and y whose energies are the same
// to rounding. It may if one of its terms changes, however slightly, and no other cancels that, as the far tail of a
// peak does. Sums and products have no tails, so it looks only if the operand of some other operation has moved.
// The doubt says how closely each parameter is known.
// The answer is false for a surface whose formula is not known, and for points of the wrong length.
func HidesSlope(s Surface, x, y, doubt []float64) bool {
	f := wholeFormula(s)
	if f == nil || len(x) != len(s.Params()) || len(y) != len(x) || len(doubt) != len(x) {
		return false
	}
	return !none(f, autodiff.Moved, x, y) && !f.Level(x, y, doubt)
}

// none reports whether a mode that counts operands finds none between two places.
func none(f *autodiff.Function, mode autodiff.Mode, from, to []float64) bool {
	r := autodiff.Result{X: slices.Concat(from, to)}
	return f.Evaluate(mode, 1, func(int) *autodiff.Result { return &r }) == nil && r.Energy == 0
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
