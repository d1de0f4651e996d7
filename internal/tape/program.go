package tape

// A Ref stands for the result of an instruction. It is that instruction's index on the tape.
type Ref int32

// An Instruction applies an operation to as many of A, B and C as it has operands.
type Instruction struct {
	Op      Op
	A, B, C Ref
	Value   float64 // of a Const
}

// Operands returns the results that the instruction reads.
func (in Instruction) Operands() []Ref {
	return []Ref{in.A, in.B, in.C}[:in.Op.Arity()]
}

// A Program is a finished tape: a function from some inputs to some outputs.
type Program struct {
	Inputs  int
	Code    []Instruction
	Outputs []Ref
}

// Run computes the outputs in floating point, in the plainest way. It defines what a program means, and
// faster ways are tested against it.
func (p *Program) Run(inputs []float64) []float64 {
	results := make([]float64, len(p.Code))
	for i, in := range p.Code {
		switch in.Op {
		case Input:
			results[i] = inputs[in.A]
		case Const:
			results[i] = in.Value
		default:
			var x [3]float64
			for k, r := range in.Operands() {
				x[k] = results[r]
			}
			results[i] = in.Op.Apply(x[0], x[1], x[2])
		}
	}
	outputs := make([]float64, len(p.Outputs))
	for i, r := range p.Outputs {
		outputs[i] = results[r]
	}
	return outputs
}

// Needed reports for each instruction whether one of the given results depends on it.
func Needed(code []Instruction, results []Ref) []bool {
	needed := make([]bool, len(code))
	for _, r := range results {
		needed[r] = true
	}
	for i := len(code) - 1; i >= 0; i-- {
		if needed[i] {
			for _, r := range code[i].Operands() {
				needed[r] = true
			}
		}
	}
	return needed
}
