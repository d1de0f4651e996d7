package continuation

import (
	"math"
	"slices"
)

// Reduced is a Hessian from which the free coordinates have been eliminated, by Cholesky's method. What is left is
// the reduced Hessian of the held ones. All vectors are indexed by coordinate, whatever the order of elimination.
type Reduced struct {
	Free, Held []int // the free ones in the order of elimination

	order  []int     // Free, then Held
	matrix []float64 // in that order; its upper triangle holds the pivots' rows, and then the Schur complement
}

// Reduce eliminates the free coordinates of an n × n Hessian in the given order.
// It reports false unless every pivot is positive, which is unless the Hessian is positive definite in them.
func Reduce(hessian []float64, free, held []int) (Reduced, bool) {
	r := permuted(hessian, slices.Concat(free, held))
	for k := range free {
		if !(r.at(k, k) > 0) {
			return r, false
		}
		r.eliminate(k)
	}
	r.Free, r.Held = r.order[:len(free)], r.order[len(free):]
	return r, true
}

// Split chooses the free coordinates too, by complete pivoting, which reveals the rank (Higham, "Accuracy and
// Stability of Numerical Algorithms", 2002, section 10.3). It always takes the largest pivot, measured in the
// sizes of the coordinates, but never one that is not above its least value.
func Split(hessian, sizes, least []float64) Reduced {
	n, rank := len(sizes), 0
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	r := permuted(hessian, order)
	for ; rank < n; rank++ {
		best, largest := -1, 0.0
		for k := rank; k < n; k++ {
			pivot, i := r.matrix[k*n+k], r.order[k]
			if scaled := pivot * sizes[i] * sizes[i]; pivot > least[i] && scaled > largest {
				best, largest = k, scaled
			}
		}
		if best < 0 {
			break
		}
		r.swap(rank, best)
		r.eliminate(rank)
	}
	r.Free, r.Held = r.order[:rank], r.order[rank:]
	return r
}

func permuted(hessian []float64, order []int) Reduced {
	n := len(order)
	r := Reduced{order: order, matrix: make([]float64, n*n)}
	for a, i := range order {
		for b := a; b < n; b++ {
			r.matrix[a*n+b] = hessian[i*n+order[b]]
		}
	}
	return r
}

func (r Reduced) index(a, b int) int  { return min(a, b)*len(r.order) + max(a, b) }
func (r Reduced) at(a, b int) float64 { return r.matrix[r.index(a, b)] }

// swap exchanges two places in the order, and with them two rows and columns of the symmetric matrix.
func (r Reduced) swap(a, b int) {
	m := r.matrix
	r.order[a], r.order[b] = r.order[b], r.order[a]
	for k := range r.order {
		if k != a && k != b {
			m[r.index(k, a)], m[r.index(k, b)] = m[r.index(k, b)], m[r.index(k, a)]
		}
	}
	m[r.index(a, a)], m[r.index(b, b)] = m[r.index(b, b)], m[r.index(a, a)]
}

func (r Reduced) eliminate(k int) {
	n := len(r.order)
	pivotRow := r.matrix[k*n:][:n]
	for a := k + 1; a < n; a++ {
		factor, row := pivotRow[a]/pivotRow[k], r.matrix[a*n:][:n]
		for b := a; b < n && factor != 0; b++ {
			row[b] -= factor * pivotRow[b]
		}
	}
}

// Pivot returns the curvature along Free[k], when the free coordinates before it are relaxed.
func (r Reduced) Pivot(k int) float64 { return r.at(k, k) }

// Hessian returns the entry of the reduced Hessian for Held[a] and Held[b].
func (r Reduced) Hessian(a, b int) float64 { return r.at(len(r.Free)+a, len(r.Free)+b) }

// Forward takes a gradient g. With H_ff = L·Lᵀ, it returns L⁻¹·g_f in the free coordinates,
// and the reduced gradient in the held ones.
func (r Reduced) Forward(gradient []float64) []float64 {
	n, v := len(r.order), slices.Clone(gradient)
	for k, i := range r.Free {
		row := r.matrix[k*n:][:n]
		factor := v[i] / row[k]
		for b := k + 1; b < n; b++ {
			v[r.order[b]] -= factor * row[b]
		}
		v[i] /= math.Sqrt(row[k])
	}
	return v
}

// Backward is the transpose of Forward. It returns the displacement that moves the held coordinates by their
// entries of z, and the free ones along the tangent and by L⁻ᵀ·z_f.
func (r Reduced) Backward(z []float64) []float64 {
	n, v := len(r.order), slices.Clone(z)
	for k, i := range slices.Backward(r.Free) {
		row := r.matrix[k*n:][:n]
		sum := v[i] * math.Sqrt(row[k])
		for b := k + 1; b < n; b++ {
			sum -= row[b] * v[r.order[b]]
		}
		v[i] = sum / row[k]
	}
	return v
}
