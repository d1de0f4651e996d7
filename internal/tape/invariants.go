package tape

import (
	"math/rand/v2"
	"slices"
)

// Invariants returns terms of a result that stay the same when a redundant input moves, such as a·c and b in a fit of
// a·c·exp(bt), and the generic rank of their Jacobian. Near any point at which it has that rank, the result is a
// function of these terms alone, by the constant rank theorem. If the rank is that of all n inputs, the program is nil.
//
// It is the rank of the result's summands, which is found without rounding
// (Sedoglavic, "A probabilistic algorithm to test local algebraic observability in polynomial time", 2002).
func (t *Builder) Invariants(result Ref, n int) (p *Program, rank int) {
	var span echelon
	var written Builder // the summands that make up the span
	terms := newInterpreter(t, genericArithmetic(n))
	writer := newInterpreter(t, arithmetic[Ref]{input: written.Input, constant: written.Const,
		apply: func(op Op, x *[3]Ref) Ref { return written.write(Instruction{Op: op, A: x[0], B: x[1], C: x[2]}) }})
	for _, summand := range t.summands(result) {
		if rest := span.reduce(terms.at(summand).gradient); rest != nil {
			if span = append(span, rest); len(span) == n {
				return nil, n
			}
			writer.at(summand)
		}
	}

	// Those summands would serve, but a square has no slope at its minimum. So their earliest terms in the span are taken.
	var outputs []Ref
	terms = newInterpreter(&written, genericArithmetic(n))
	varies := func(r Ref) bool { return span.reduce(terms.at(place{ref: r}).gradient) != nil }
	for r, in := range written.Code {
		if !varies(Ref(r)) && (in.Op == Input || slices.ContainsFunc(in.Operands(), varies)) {
			outputs = append(outputs, Ref(r))
		}
	}
	return written.Program(n, outputs), len(span)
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
