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

// SmoothBetween reports whether the formula of a surface leaves no room for a narrow well or dam from x to y.
// Sums and products make none, so it looks at the operands of all else. On each of six legs of the line they may
// move by an eighth of the width of their operation's features. They may move freely away from a kink, such as that of
// a Max, or further out along a tail that is lost in rounding. Those of a power must agree to six digits.
// The answer is false for a surface that has no [Program], and for points of the wrong length.
func SmoothBetween(s Surface, x, y []float64) bool {
	f := formulaFor(s, x, y)
	if f == nil {
		return false
	}
	// The operand of a bump is nearly the same on both its sides. Each leg is at most twice as long as all before it,
	// so an operand that turns round within one has shown in an earlier leg that it was approaching.
	shares, n := []float64{0, 1.0 / 81, 1.0 / 27, 1.0 / 9, 1.0 / 3, 2.0 / 3, 1}, len(x)
	legs := make([][]float64, len(shares)-1)
	for k := range legs {
		legs[k] = make([]float64, 2*n)
		for i := range x {
			legs[k][i], legs[k][n+i] = x[i]+shares[k]*(y[i]-x[i]), x[i]+shares[k+1]*(y[i]-x[i])
		}
	}
	return f.Smooth(legs...)
}

// LevelBetween reports whether the formula of a surface is the same at x and y term by term: each one that changes,
// however slightly, is cancelled by another or multiplied by 0. Equal energies would not show that, since the far tail
// of a peak is lost in their rounding. The doubt says how closely each parameter is known.
// The formula counts as known if this package made the surface, and the points have the right length.
func LevelBetween(s Surface, x, y, doubt []float64) (level, known bool) {
	f := formulaFor(s, x, y, doubt)
	return f != nil && f.Level(x, y, doubt), f != nil
}

// Invariants returns a program for the terms that stay the same when a redundant parameter moves, such as a·c and b in
// a fit of a·c·exp(bt), and how many of them are independent. Near any point at which their Jacobian has that rank,
// the energy depends on these terms alone. If no parameter is found to be redundant, or the surface has no [Program],
// it returns nil and the number of parameters. All callers share the program, and must not change it.
func Invariants(s Surface) (p *tape.Program, rank int) {
	if f := wholeFormula(s); f != nil {
		return f.Invariants()
	}
	return nil, len(s.Params())
}

// formulaFor is [wholeFormula], but is also nil unless each vector has an entry for every parameter.
func formulaFor(s Surface, vectors ...[]float64) *autodiff.Function {
	n := len(s.Params())
	if slices.ContainsFunc(vectors, func(v []float64) bool { return len(v) != n }) {
		return nil
	}
	return wholeFormula(s)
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
