package linear

// SolveShifted solves (h + shift·I)·x = −g, and reports false if that matrix is not positive definite.
// It reads the lower triangle of h, which is stored row by row, and needs n² + n entries of work.
//
// The matrix is factorised as LDLᵀ, with L lower triangular and D diagonal. Descents spend a good part of their time
// here, on matrices too small for LAPACK's blocking and checks to pay.
func SolveShifted(x, h, g, work []float64, shift float64) bool {
	return solveDamped(x, h, g, nil, work, shift)
}

// solveDamped is [SolveShifted] with shift/sizes[j]² added to diagonal entry j. Nil sizes are all 1.
func solveDamped(x, h, g, sizes, work []float64, shift float64) bool {
	n := len(g)
	inverse := work[n*n : n*n+n] // of D
	for j := range n {
		// So far row j holds that row of L·D. Dividing by D gives the row of L, and with it
		// the next entry of D and the next entry of the solution of L·y = −g.
		row := work[j*n : j*n+j]
		pivot, y := h[j*n+j]+shift, -g[j]
		if sizes != nil {
			pivot = h[j*n+j] + shift/sizes[j]/sizes[j]
		}
		for k, v := range row {
			l := v * inverse[k]
			row[k] = l
			pivot -= v * l
			y -= l * x[k]
		}
		if !(pivot > 0) {
			return false
		}
		inverse[j], x[j] = 1/pivot, y
		fillColumn(work[:n*n], h, row, n)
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

// fillColumn computes column j of L·D below the diagonal, given the j entries of row j of L.
// Each entry is a sum whose steps wait for each other, so four entries are computed side by side.
func fillColumn(work, h, row []float64, n int) {
	j := len(row)
	at := (j + 1) * n // where the next row starts
	for ; at+3*n < len(work); at += 4 * n {
		a, b, c, d := work[at:][:j], work[at+n:][:j], work[at+2*n:][:j], work[at+3*n:][:j]
		va, vb, vc, vd := h[at+j], h[at+n+j], h[at+2*n+j], h[at+3*n+j]
		for k, l := range row {
			va -= a[k] * l
			vb -= b[k] * l
			vc -= c[k] * l
			vd -= d[k] * l
		}
		work[at+j], work[at+n+j], work[at+2*n+j], work[at+3*n+j] = va, vb, vc, vd
	}
	for ; at < len(work); at += n {
		a, v := work[at:][:j], h[at+j]
		for k, l := range row {
			v -= a[k] * l
		}
		work[at+j] = v
	}
}
