package continuation

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Reduced is a Hessian from which the free coordinates have been eliminated, by Cholesky's method. What is left is
// the reduced Hessian of the held ones. All vectors are indexed by coordinate, whatever the order of elimination.
type Reduced struct {
	Free, Held []int // the free ones in the order of elimination, and the held ones ascending

	matrix []float64 // a free coordinate's row as it was when it was eliminated, and the Schur complement in the others
}

// Factorize eliminates the free coordinates of an n × n Hessian in the given order, and reuses the memory of r.
// It reports false unless every pivot is positive, which is unless the Hessian is positive definite in them.
func (r *Reduced) Factorize(hessian []float64, n int, free []int) bool {
	r.Free, r.Held, r.matrix = slices.Grow(r.Free[:0], n), slices.Grow(r.Held[:0], n), append(r.matrix[:0], hessian...)
	for i := range n {
		r.Held = append(r.Held, i)
	}
	for _, i := range free {
		if !(r.Row(i)[i] > 0) {
			return false
		}
		r.eliminate(i)
	}
	return true
}

// Split chooses the free coordinates too, by complete pivoting, which reveals the rank (Higham, "Accuracy and
// Stability of Numerical Algorithms", 2002, section 10.3). It always takes the largest pivot, measured in the
// sizes of the coordinates, but never one that is not above its least value.
func Split(hessian, sizes, least []float64) (r Reduced) {
	r.Factorize(hessian, len(sizes), nil)
	for {
		best, largest := -1, 0.0
		for _, i := range r.Held {
			if pivot := r.Row(i)[i]; pivot > least[i] && pivot*sizes[i]*sizes[i] > largest {
				best, largest = i, pivot*sizes[i]*sizes[i]
			}
		}
		if best < 0 {
			return r
		}
		r.eliminate(best)
	}
}

func (r *Reduced) eliminate(i int) {
	r.Free, r.Held = append(r.Free, i), slices.DeleteFunc(r.Held, func(j int) bool { return j == i })
	pivot := r.Row(i)
	for _, j := range r.Held {
		row := r.Row(j)
		floats.AddScaled(row, -pivot[j]/pivot[i], pivot)
		row[i] = 0
	}
}

// Row returns a held coordinate's row of the reduced Hessian. For a free coordinate i, Row(i)[i] is its pivot:
// the curvature along it, when the free coordinates before it are relaxed.
func (r Reduced) Row(i int) []float64 {
	n := len(r.Free) + len(r.Held)
	return r.matrix[i*n:][:n]
}

// Forward is the first half of a solution by Cholesky's method, with H_ff = L·Lᵀ. It copies a gradient g to dst, and
// returns that with L⁻¹·g_f in the free coordinates and the reduced gradient in the held ones. A nil dst is made.
func (r Reduced) Forward(dst, gradient []float64) []float64 {
	dst = append(dst[:0], gradient...)
	for _, i := range r.Free {
		row, g := r.Row(i), dst[i]
		floats.AddScaled(dst, -g/row[i], row)
		dst[i] = g / math.Sqrt(row[i])
	}
	return dst
}

// Whiten is Forward with 0 in the held coordinates. That is the gradient in the coordinates z = Lᵀ·x of the bowl,
// whose Hessian there is the identity. Backward turns it into Newton's step, but for the sign.
func (r Reduced) Whiten(dst, gradient []float64) []float64 {
	dst = r.Forward(dst, gradient)
	for _, i := range r.Held {
		dst[i] = 0
	}
	return dst
}

// Backward is the transpose of Forward, and uses dst in the same way. It returns the displacement that moves the held
// coordinates by their entries of z, and the free ones along the tangent and by L⁻ᵀ·z_f.
func (r Reduced) Backward(dst, z []float64) []float64 {
	dst = append(dst[:0], z...)
	for _, i := range slices.Backward(r.Free) {
		row, entry := r.Row(i), dst[i]
		dst[i] = 0
		dst[i] = (entry*math.Sqrt(row[i]) - floats.Dot(row, dst)) / row[i]
	}
	return dst
}
