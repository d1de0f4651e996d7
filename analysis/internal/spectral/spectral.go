package spectral

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"
)

// Zero is the share of the largest eigenvalue below which another counts as zero. A stationary point
// found from its energy is off by about the square root of the rounding error, which is 1e-8, and its
// Hessian by as much. The rule is relative, so that it does not depend on the units of the energy.
const Zero = 1e-8

// Radius returns the largest magnitude among the eigenvalues.
func Radius(values []float64) float64 { return floats.Norm(values, math.Inf(1)) }

// Inertia counts the negative, zero and positive eigenvalues.
func Inertia(values []float64) (negative, zero, positive int) {
	tolerance := Zero * Radius(values)
	for _, v := range values {
		switch {
		case v < -tolerance:
			negative++
		case v > tolerance:
			positive++
		default:
			zero++
		}
	}
	return negative, zero, positive
}

// Decompose returns the eigenvalues of a symmetric n × n matrix in ascending order, and for each an
// eigenvector of length 1 whose largest entry is positive. It succeeds for any finite matrix.
func Decompose(matrix []float64, n int) (values []float64, vectors [][]float64, ok bool) {
	columns, work := slices.Clone(matrix), make([]float64, n*n+4*n)
	values, work = work[:n:n], work[n:]
	if !(gonum.Implementation{}).Dsyev(lapack.EVCompute, 'U', n, columns, n, values, work[n*n:], 3*n) {
		return nil, nil, false
	}
	vectors = make([][]float64, n)
	for k := range vectors {
		v := work[k*n : (k+1)*n : (k+1)*n]
		for i := range v {
			v[i] = columns[i*n+k]
		}
		if -floats.Min(v) > floats.Max(v) {
			floats.Scale(-1, v)
		}
		vectors[k] = v
	}
	return values, vectors, true
}
