package tape

import (
	"math"
	"math/rand/v2"
)

// Level reports whether a result is the same at x and y term by term: whatever changes between them is
// cancelled by another change, or has no say in the result. Comparing its two values would not show that, since
// 1 + exp(−u) rounds to 1 for every large u. So the change of each term is carried beside its value, with a running
// bound on its error (Higham, "Accuracy and Stability of Numerical Algorithms", 2002, section 3.3).
//
// Each input is known only to within its doubt. What that does to a term is measured, by a nudge of about that size.
func (t *Builder) Level(result Ref, x, y, doubt []float64) bool {
	c, rng := comparison{Builder: t, terms: make([]term, len(t.Code))}, rand.New(rand.NewPCG(1, 2))
	for i, needed := range Needed(t.Code, []Ref{result}) {
		in, z := t.Code[i], &c.terms[i]
		switch z.row = none; in.Op {
		case Const:
			z.row, z.difference = 0, constant(in.Value)
		case Input:
			nudge := math.Copysign(doubt[in.A]*(1+rng.Float64()), rng.NormFloat64())
			z.row, z.moves, z.difference = 0, true, input(x[in.A], y[in.A], nudge)
		}
		z.perRow = in.Op == Column
		for _, r := range in.Operands() {
			z.moves, z.perRow = z.moves || c.terms[r].moves, z.perRow || c.terms[r].perRow && in.Op != Sum
		}
		if needed && z.moves && !z.perRow {
			d := c.at(Ref(i), 0)
			z.moves = d.change != 0 || d.zero // What passes for 0 may yet swamp another term.
		}
	}
	return !c.swamped && c.terms[result].change == 0
}

// A comparison computes a term only if one that may change needs it. Where a redundant
// parameter cancels before it meets the data, that spares all the rows.
type comparison struct {
	*Builder
	terms   []term
	swamped bool // some sum has drowned one of its terms
}

type term struct {
	difference
	row    int  // the row for which the difference was last computed, or none
	perRow bool // it is not the same in every row
	moves  bool // it may change
}

const none = -1

// at returns a term in one row of the data.
func (c *comparison) at(r Ref, row int) difference {
	in, z := &c.Code[r], &c.terms[r]
	if !z.perRow {
		row = 0
	}
	if z.row == row {
		return z.difference
	}
	var u [3]difference
	switch in.Op {
	case Column:
		z.difference = constant(c.Columns[in.A][row])
	case Sum:
		z.difference = constant(0)
		for k := range int(in.B) {
			u[0], u[1] = z.difference, c.at(in.A, k)
			c.swamped = !z.apply(Add, &u) || c.swamped
		}
	default:
		for k, operand := range in.Operands() {
			u[k] = c.at(operand, row)
		}
		c.swamped = !z.apply(in.Op, &u) || c.swamped
	}
	z.row = row
	return z.difference
}
