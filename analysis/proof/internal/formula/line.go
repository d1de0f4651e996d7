package formula

import "github.com/sumlab-go/sumlab/internal/tape"

// Along returns the formula of one input t whose value is that of f at from + t·(to − from).
// Its derivatives are those along the line, which are cheaper and tighter than any taken from a box around it.
func (f *Formula) Along(from, to []float64) *Formula {
	b, t := NewBuilder(1)
	constant := func(x float64) tape.Ref { return b.add(tape.Instruction{Op: tape.Const, Value: x}) }
	moved := make([]tape.Ref, len(f.steps))
	for i, s := range f.steps {
		switch s.Op {
		case tape.Input:
			start := constant(from[i])
			moved[i] = b.Apply(tape.Add, start, b.Apply(tape.Mul, t[0], b.Apply(tape.Sub, constant(to[i]), start)))
		case tape.Const:
			moved[i] = constant(s.Value)
			b.steps[moved[i]].constant = s.constant
		default:
			operands := s.Operands()
			for k, r := range operands {
				operands[k] = moved[r]
			}
			moved[i] = b.Apply(s.Op, operands...)
		}
	}
	return &b.Formula
}
