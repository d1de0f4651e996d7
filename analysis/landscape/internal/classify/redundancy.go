package classify

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
	"github.com/sumlab-go/sumlab/sumnet"
)

// isRedundant reports whether the formula makes a floor of all the null coordinates, so that no walk need look for one.
// The energy must depend on invariants u, of which only as many are independent as there are free coordinates f, and
// ∂u/∂f must have full rank. By the implicit function theorem, f can then undo any small move of the other coordinates.
//
// Where that rank falls short, the last pivot of ∂u/∂f by finite differences is made of their step or of rounding.
// So the pivots must be the same for several steps, which are all longer than the way to the floor.
func (s *site) isRedundant() bool {
	if s.orderOne { // A network's easing needs the places at which a walk ends.
		return false
	}
	u, rank := sumnet.Invariants(s.surface)
	if rank == 0 || rank != len(s.reduced.Free) {
		return false
	}
	x, here, doubt := slices.Clone(s.X), u.Run(s.X), s.doubt(s.Point)
	jacobian := func(factor float64) []float64 { // It returns R of the QR factorisation.
		j := make([]float64, len(here)*rank)
		for k, i := range s.reduced.Free {
			x[i] += factor * (continuation.TypedDistance*s.sizes[i] + doubt[i])
			for row, there := range u.Run(x) {
				j[row*rank+k] = (there - here[row]) / (x[i] - s.X[i])
			}
			x[i] = s.X[i]
		}
		gonum.Implementation{}.Dgeqr2(len(here), rank, j, rank, make([]float64, rank), s.work)
		return j
	}
	first := jacobian(1)
	for _, other := range [][]float64{jacobian(-math.E), jacobian(math.Pi)} {
		for k := range rank {
			if ratio := math.Abs(other[k*rank+k] / first[k*rank+k]); !(math.Abs(ratio-1) < 0.01) {
				return false
			}
		}
	}
	return true
}
