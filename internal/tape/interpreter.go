package tape

// An arithmetic says how to compute with values of type T.
type arithmetic[T any] struct {
	input    func(index int) T
	constant func(v float64) T
	apply    func(op Op, operands *[3]T) T // for the operations from Neg to Select
}

// A place is one result of a tape, in one row of the data.
type place struct {
	ref Ref
	row int
}

// An interpreter runs a tape that may have rows in any arithmetic. It computes a result only when that is asked for,
// after its operands, and remembers it until another row is.
type interpreter[T any] struct {
	arithmetic[T]
	*Builder
	perRow   []bool // which results are not the same in every row
	values   []T
	rows     []int // one more than the row for which each value was computed, or 0
	operands [3]T  // the argument of apply, which would otherwise be allocated at every step
}

func newInterpreter[T any](t *Builder, a arithmetic[T]) *interpreter[T] {
	n := len(t.Code)
	e := &interpreter[T]{arithmetic: a, Builder: t, perRow: make([]bool, n), values: make([]T, n), rows: make([]int, n)}
	for i, in := range t.Code {
		e.perRow[i] = in.Op == Column
		for _, r := range in.Operands() {
			e.perRow[i] = e.perRow[i] || e.perRow[r] && in.Op != Sum
		}
	}
	return e
}

// at returns the value at a place.
func (e *interpreter[T]) at(p place) T {
	if !e.perRow[p.ref] {
		p.row = 0
	}
	in, z := &e.Code[p.ref], &e.values[p.ref]
	if e.rows[p.ref] == p.row+1 {
		return *z
	}
	switch in.Op {
	case Input:
		*z = e.input(int(in.A))
	case Const:
		*z = e.constant(in.Value)
	case Column:
		*z = e.constant(e.Columns[in.A][p.row])
	case Sum:
		*z = e.constant(0)
		for row := range int(in.B) {
			e.operands = [3]T{*z, e.at(place{in.A, row})}
			*z = e.apply(Add, &e.operands)
		}
	default:
		var operands [3]T
		for k, r := range in.Operands() {
			operands[k] = e.at(place{r, p.row})
		}
		e.operands = operands
		*z = e.apply(in.Op, &e.operands)
	}
	e.rows[p.ref] = p.row + 1
	return *z
}
