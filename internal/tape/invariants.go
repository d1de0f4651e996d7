package tape

import (
	"math/rand/v2"
	"slices"
)

// Invariants returns fewer than n functions of the n inputs, through which alone a result depends on them,
// or nil if it finds none. For a fit of a·c·exp(bt) they are a·c and b. They are independent, and wherever their
// Jacobian has full rank the result is locally a function of them, by the constant rank theorem.
//
// Their number is the generic rank of the Jacobian of the result's summands, which is found without rounding
// (Sedoglavic, "A probabilistic algorithm to test local algebraic observability in polynomial time", 2002).
func (t *Builder) Invariants(result Ref, n int) *Program {
	var span echelon
	var leading []place
	terms := newInterpreter(t, genericArithmetic(n))
	for _, p := range t.summands(result) {
		if wider, grew := span.with(terms.at(p).gradient); grew {
			span, leading = wider, append(leading, p)
		}
		if len(span) == n {
			return nil
		}
	}

	// The leading summands are such functions. But a square has no slope at its minimum, so the earliest of their terms
	// that are in the same span take their place.
	var written Builder
	writer := newInterpreter(t, arithmetic[Ref]{input: written.Input, constant: written.Const,
		apply: func(op Op, x *[3]Ref) Ref { return written.write(Instruction{Op: op, A: x[0], B: x[1], C: x[2]}) }})
	for _, p := range leading {
		writer.at(p)
	}
	var found echelon
	var outputs []Ref
	terms = newInterpreter(&written, genericArithmetic(n))
	for r := range Ref(len(written.Code)) {
		gradient := terms.at(place{ref: r}).gradient
		if _, outside := span.with(gradient); !outside {
			if wider, grew := found.with(gradient); grew {
				found, outputs = wider, append(outputs, r)
			}
		}
	}
	return written.Program(n, outputs)
}

// summands returns the terms that a result adds up, whatever it then does with their sums over the rows. They
// come in random order, since neighbouring rows of a table may be so alike that floats could not tell them apart.
func (t *Builder) summands(result Ref) (all []place) {
	summed := make([]bool, len(t.Code)) // which results read a sum over the rows
	for i, in := range t.Code {
		summed[i] = in.Op == Sum || slices.ContainsFunc(in.Operands(), func(r Ref) bool { return summed[r] })
	}
	constant := func(r Ref) bool { return t.Code[r].Op == Const }
	reached := make([]bool, len(t.Code))
	reached[result] = true
	for r := result; r >= 0; r-- {
		switch in := t.Code[r]; {
		case !reached[r]:
		case in.Op == Sum:
			for row := range int(in.B) {
				all = append(all, place{in.A, row})
			}
		case summed[r] || in.Op == Add || in.Op == Neg ||
			(in.Op == Sub || in.Op == Mul || in.Op == Div) && slices.ContainsFunc(in.Operands(), constant):
			for _, operand := range in.Operands() {
				reached[operand] = true
			}
		default:
			all = append(all, place{ref: r})
		}
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}
