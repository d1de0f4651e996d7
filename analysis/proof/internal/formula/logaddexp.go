package formula

import (
	"maps"

	"github.com/sumlab-go/sumlab/internal/tape"
)

// asLogAddExp reports whether an instruction completes max(x, y) + log1p(exp(−|x − y|)), which is how GoMLX spells
// LogAddExp and Softplus. That sum equals log(eˣ + eʸ) for all real x and y. The kinks of its two terms cancel, but
// enclosures of the terms cannot show it, so the sum is enclosed as one smooth function.
//
// A formula from a file may be made to look like this, so every part is checked.
func (b *Builder) asLogAddExp(in tape.Instruction) (x, y tape.Ref, ok bool) {
	if in.Op != tape.Add {
		return 0, 0, false
	}
	larger, excess := b.steps[in.A].written, in.B
	if larger.Op != tape.Max {
		larger, excess = b.steps[in.B].written, in.A
	}
	for _, op := range []tape.Op{tape.Log1p, tape.Exp, tape.Neg, tape.Abs} {
		if b.steps[excess].Op != op {
			return 0, 0, false
		}
		excess = b.steps[excess].A
	}
	// GoMLX puts something else in the place of a difference that is not finite. A real number always is.
	guard := b.steps[excess]
	if larger.Op != tape.Max || guard.Op != tape.Select ||
		b.steps[guard.A].Op != tape.Finite || b.steps[guard.A].A != guard.B {
		return 0, 0, false
	}
	return larger.A, larger.B, b.isDifference(guard.B, larger.A, larger.B)
}

// isDifference reports whether d is x − y, in one of the spellings that simplifying a tape gives it.
func (b *Builder) isDifference(d, x, y tape.Ref) bool {
	// A term is a result without its sign. Constants are told apart by their size, which is their Value:
	// a formula with rational constants is a network's, and holds no Max.
	type term struct {
		ref  tape.Ref
		size float64
	}
	unsigned := func(r tape.Ref, sign int) (term, int) {
		for ; b.steps[r].Op == tape.Neg; r = b.steps[r].A {
			sign = -sign
		}
		switch s := b.steps[r]; {
		case s.Op != tape.Const:
			return term{ref: r}, sign
		case s.Value == 0:
			return term{}, 0
		case s.Value < 0:
			return term{-1, -s.Value}, -sign
		default:
			return term{-1, s.Value}, sign
		}
	}
	// cancels reports whether the given terms add up to x − y.
	cancels := func(p tape.Ref, signP int, q tape.Ref, signQ int) bool {
		sum := map[term]int{}
		for i, r := range []tape.Ref{p, q, x, y} {
			t, sign := unsigned(r, []int{signP, signQ, -1, 1}[i])
			sum[t] += sign
		}
		maps.DeleteFunc(sum, func(_ term, count int) bool { return count == 0 })
		return len(sum) == 0
	}
	if cancels(d, 1, d, 0) { // x or y is 0
		return true
	}
	t, sign := unsigned(d, 1)
	if t.ref < 0 || b.steps[t.ref].logAddExp {
		return false
	}
	s := b.steps[t.ref]
	return s.Op == tape.Add && cancels(s.A, sign, s.B, sign) || s.Op == tape.Sub && cancels(s.A, sign, s.B, -sign)
}
