package threshold

import (
	"errors"
	"slices"
)

// maxEntry bounds every integer in the simplex, so that a·b − c·d fits in 64 bits.
// Entries are minors of the matrix of points, and stay far below it while the coordinates are few and small.
const maxEntry = 1 << 30

var errOverflow = errors.New("the exact simplex needs integers beyond 64 bits")

// A row is the inequality a·w > 0 that a true label asks for, or the inequality a·w ≥ 0 of a false one.
type row struct {
	a   []int64
	lit Lit
}

// strict is 1 if the inequality is strict, and otherwise 0.
func (r row) strict() int64 { return int64(1 - r.lit&1) }

// A simplex decides a system of rows. By Motzkin's transposition theorem either some w satisfies
// every row, or there are y ≥ 0 with Σ y·a = 0 whose sum over the strict rows is 1. Phase one of the revised
// simplex method looks for y, and if there is none its prices are w. Pivots are
// fraction-free (Edmonds, 1967), and the lexicographic rule prevents cycling.
type simplex struct {
	basis   []row     // a nil a marks an artificial variable
	inverse [][]int64 // det times the inverse basis, then a line of prices; the last column is det·y
	det     int64
	column  []int64
}

func newSimplex(dim int) *simplex {
	s := &simplex{basis: make([]row, dim+1), column: make([]int64, dim+2)}
	for range dim + 2 {
		s.inverse = append(s.inverse, make([]int64, dim+1))
	}
	s.reset()
	return s
}

func (s *simplex) reset() {
	clear(s.basis)
	s.det = 1
	for i := range s.basis {
		clear(s.inverse[i])
		s.inverse[i][i] = 1
		s.prices()[i] = 1
	}
}

func (s *simplex) prices() []int64 { return s.inverse[len(s.basis)] }

// solve reports whether some weights satisfy all rows. It goes on from the last
// basis, whose rows must be among them.
func (s *simplex) solve(rows []row) (feasible bool, pivots int, err error) {
	prices, dim := s.prices(), len(s.basis)-1
	for ; prices[dim] > 0; pivots++ {
		worst, most := -1, int64(0)
		for i := range rows {
			if v := dot(rows[i].a, prices) + rows[i].strict()*prices[dim]; v > most {
				worst, most = i, v
			}
		}
		if worst < 0 {
			return true, pivots, nil
		}
		if err := s.enter(rows[worst]); err != nil {
			return false, pivots, err
		}
	}
	return false, pivots, nil
}

// enter pivots a violated row into the basis.
func (s *simplex) enter(r row) error {
	leaving, dim := -1, len(r.a)
	for i, line := range s.inverse {
		s.column[i] = dot(r.a, line) + r.strict()*line[dim]
		if !small(s.column[i]) {
			return errOverflow
		}
		if i <= dim && s.column[i] > 0 && (leaving < 0 || s.leavesBefore(i, leaving)) {
			leaving = i
		}
	}
	pivot, pivotLine := s.column[leaving], s.inverse[leaving]
	for i, line := range s.inverse {
		factor := s.column[i]
		if i == leaving || factor == 0 && pivot == s.det {
			continue
		}
		for j, p := range pivotLine {
			v := line[j]*pivot - factor*p
			if s.det != 1 {
				v /= s.det
			}
			if !small(v) {
				return errOverflow
			}
			line[j] = v
		}
	}
	s.basis[leaving], s.det = r, pivot
	return nil
}

// leavesBefore is the ratio test, with ties broken by the rest of the two lines.
func (s *simplex) leavesBefore(i, k int) bool {
	for j, v := range slices.Backward(s.inverse[i]) {
		if left, right := v*s.column[k], s.inverse[k][j]*s.column[i]; left != right {
			return left < right
		}
	}
	return false
}

// weights writes the solution of a feasible system, in lowest terms.
func (s *simplex) weights(w []int64) {
	var divisor int64
	for _, p := range s.prices()[:len(w)] {
		for p != 0 {
			divisor, p = p, divisor%p
		}
	}
	for j := range w {
		w[j] = -s.prices()[j] / max(divisor, -divisor, 1)
	}
}

// farkas returns the rows and the multipliers that refute an infeasible system.
func (s *simplex) farkas() (rows []row, y []int64) {
	for i, r := range s.basis {
		if v := s.inverse[i][len(s.basis)-1]; v != 0 {
			rows, y = append(rows, r), append(y, v)
		}
	}
	return rows, y
}

// refutes checks a Farkas vector, trusting nothing of how it was found: positive
// multiples of the rows add up to zero, and one row is strict, so together they say that 0 > 0.
func refutes(rows []row, y []int64) bool {
	if !slices.ContainsFunc(rows, func(r row) bool { return r.strict() == 1 }) {
		return false
	}
	sum := make([]int64, len(rows[0].a))
	for i, r := range rows {
		if y[i] <= 0 || !small(y[i]) || len(r.a) != len(sum) || len(r.a) == 0 {
			return false
		}
		for j, v := range r.a {
			sum[j] += y[i] * v
		}
	}
	return !slices.ContainsFunc(sum, func(v int64) bool { return v != 0 })
}

func small(v int64) bool { return -maxEntry <= v && v <= maxEntry }

// dot multiplies a by the first len(a) entries of b.
func dot(a, b []int64) (sum int64) {
	b = b[:len(a)]
	for j, v := range a {
		sum += v * b[j]
	}
	return sum
}
