package classify

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
)

// isRedundant reports whether the formula makes a floor of all the null coordinates, so that no walk need look for one.
// The energy must depend on only as many invariants u as there are free coordinates f, and ∂u/∂f must be invertible.
// By the implicit function theorem the free coordinates can then undo any small move of the others.
//
// Where ∂u/∂f is singular, its determinant by finite differences is made of their step or of rounding. So it must
// be the same for several steps, which are longer than the way to the floor.
func (s *site) isRedundant() bool {
	free := s.reduced.Free
	if len(free) == 0 || s.orderOne {
		return false
	}
	u := s.invariants()
	if u == nil || len(u.Outputs) != len(free) {
		return false
	}
	x, here, doubt := slices.Clone(s.X), u.Run(s.X), s.doubt(s.Point)
	jacobian := mat.NewDense(len(free), len(free), nil)
	determinant := func(factor float64) (log, sign float64) {
		for a, i := range free {
			x[i] += factor * (continuation.TypedDistance*s.sizes[i] + doubt[i])
			for b, there := range u.Run(x) {
				jacobian.Set(a, b, (there-here[b])/(x[i]-s.X[i]))
			}
			x[i] = s.X[i]
		}
		return mat.LogDet(jacobian)
	}
	first, sign := determinant(1)
	for _, factor := range []float64{-math.E, math.Pi} {
		if other, otherSign := determinant(factor); otherSign != sign || !(math.Abs(other-first) < 0.01) {
			return false
		}
	}
	return true
}
