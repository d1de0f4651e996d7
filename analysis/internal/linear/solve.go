package linear

// SolveShifted solves (h + shift·I)·x = −g by an LDLᵀ factorisation in work, which has n² + n entries. It
// reads the lower triangle of h, and reports false if that matrix is not positive definite. Descents spend a third of
// their time here, on matrices too small for LAPACK's blocking and checks to pay.
func SolveShifted(x, h, g, work []float64, shift float64) bool {
	n := len(g)
	inverse := work[n*n : n*n+n] // of D
	for i := range n {
		row := work[i*n : i*n+i]
		source := h[i*n : i*n+i+1]
		for j := range row {
			v := source[j]
			for k, l := range work[j*n : j*n+j] {
				v -= row[k] * l
			}
			row[j] = v // L·D for now
		}
		pivot, y := source[i]+shift, -g[i]
		for j, v := range row {
			l := v * inverse[j]
			row[j] = l
			pivot -= v * l
			y -= l * x[j]
		}
		if !(pivot > 0) {
			return false
		}
		inverse[i], x[i] = 1/pivot, y
	}
	for i := range x {
		x[i] *= inverse[i]
	}
	for i := n - 1; i > 0; i-- {
		v := x[i]
		for j, l := range work[i*n : i*n+i] {
			x[j] -= l * v
		}
	}
	return true
}
