package linear

import "math"

// A Cholesky is the factorisation A = L·Lᵀ of a positive definite matrix, for solving with it many times.
type Cholesky struct {
	n int
	l []float64 // row by row, with the reciprocal of each diagonal entry in its place

	// Pivot is the least share of a diagonal entry of A that elimination left. It is 1 for a
	// diagonal matrix and near 0 for a singular one, and does not depend on the units of the unknowns.
	Pivot float64
}

// Factorise factorises a + shift·I, where a is n × n, and reports whether that matrix is positive definite.
func (c *Cholesky) Factorise(a []float64, n int, shift float64) bool {
	if c.n != n {
		c.n, c.l = n, make([]float64, n*n)
	}
	c.Pivot = 1
	for i := range n {
		row, diagonal := c.l[i*n:i*n+i], a[i*n+i]+shift
		pivot := diagonal
		for j := range row {
			v := a[i*n+j]
			for k, l := range c.l[j*n : j*n+j] {
				v -= row[k] * l
			}
			row[j] = v * c.l[j*n+j]
			pivot -= row[j] * row[j]
		}
		if !(pivot > 0) {
			return false
		}
		c.l[i*n+i], c.Pivot = 1/math.Sqrt(pivot), min(c.Pivot, pivot/diagonal)
	}
	return true
}

// Forward replaces v by L⁻¹·v, and returns it.
func (c *Cholesky) Forward(v []float64) []float64 {
	for i := range v {
		sum := v[i]
		for j, l := range c.l[i*c.n : i*c.n+i] {
			sum -= l * v[j]
		}
		v[i] = sum * c.l[i*c.n+i]
	}
	return v
}

// Backward replaces v by L⁻ᵀ·v, and returns it.
func (c *Cholesky) Backward(v []float64) []float64 {
	for i := len(v) - 1; i >= 0; i-- {
		v[i] *= c.l[i*c.n+i]
		for j, l := range c.l[i*c.n : i*c.n+i] {
			v[j] -= l * v[i]
		}
	}
	return v
}

// Solve replaces v by A⁻¹·v, and returns it.
func (c *Cholesky) Solve(v []float64) []float64 { return c.Backward(c.Forward(v)) }
