package formula

import (
	"fmt"
	"math/big"

	"github.com/sumlab-go/sumlab/analysis/proof/internal/extended"
	"github.com/sumlab-go/sumlab/analysis/proof/internal/jet"
	"github.com/sumlab-go/sumlab/analysis/proof/interval"
	"github.com/sumlab-go/sumlab/internal/tape"
)

// Limits on a formula that comes from a surface or a file. They keep one enclosure to a few seconds and a few hundred
// megabytes, and the certificate within the size that can be read back.
const (
	maxOperations = 80_000
	maxWork       = 2e8 // operations × inputs²
	maxMemory     = 4e7 // results that are needed at one time × inputs²
)

// A Formula is a function of some inputs. Its value is the result of its last step. It is safe for concurrent use.
type Formula struct {
	inputs int
	steps  []step // the inputs come first, in order
}

// A step is an instruction, with what is known of it before the formula is run.
type step struct {
	tape.Instruction
	constant extended.Number // of a Const that is finite; it need not be a float
	varies   bool            // the result depends on an input
	lastUse  int             // the last step that reads the result

	// written is the instruction as the formula spells it. It differs from the one that is run only if logAddExp is
	// set. The step then computes log(eᴬ + eᴮ); see [Builder.asLogAddExp].
	written   tape.Instruction
	logAddExp bool
}

// A Builder writes a formula down one operation at a time, and simplifies nothing.
type Builder struct{ Formula }

// NewBuilder starts a formula of n inputs, and returns them.
func NewBuilder(n int) (*Builder, []tape.Ref) {
	b, inputs := &Builder{Formula{inputs: n}}, make([]tape.Ref, n)
	for i := range inputs {
		inputs[i] = b.add(tape.Instruction{Op: tape.Input, A: tape.Ref(i)})
	}
	return b, inputs
}

func (b *Builder) add(in tape.Instruction) tape.Ref {
	s := step{Instruction: in, written: in, varies: in.Op == tape.Input}
	if x, y, ok := b.asLogAddExp(in); ok {
		s.A, s.B, s.logAddExp = x, y, true
	}
	for _, r := range s.Operands() {
		s.varies = s.varies || b.steps[r].varies
		b.steps[r].lastUse = len(b.steps)
	}
	if in.Op == tape.Const {
		s.constant = extended.Within(interval.Point(in.Value))
	}
	b.steps = append(b.steps, s)
	return tape.Ref(len(b.steps) - 1)
}

// Apply adds an operation on earlier results.
func (b *Builder) Apply(op tape.Op, operands ...tape.Ref) tape.Ref {
	var refs [3]tape.Ref
	copy(refs[:], operands)
	return b.add(tape.Instruction{Op: op, A: refs[0], B: refs[1], C: refs[2]})
}

// Rational adds an exact constant, which must be within the range of a float64.
func (b *Builder) Rational(r *big.Rat) tape.Ref {
	ref := b.add(tape.Instruction{Op: tape.Const})
	b.steps[ref].constant = extended.Rational(r)
	return ref
}

// FromProgram returns the formula for the first output of a program.
func FromProgram(p *tape.Program) (*Formula, error) {
	b, inputs := NewBuilder(p.Inputs)
	moved := make([]tape.Ref, len(p.Code))
	for i, needed := range tape.Needed(p.Code, p.Outputs[:1]) {
		switch in := p.Code[i]; {
		case !needed:
		case in.Op == tape.Input:
			moved[i] = inputs[in.A]
		case in.Op == tape.Const:
			moved[i] = b.add(tape.Instruction{Op: tape.Const, Value: in.Value})
		default:
			operands := in.Operands()
			for k, r := range operands {
				operands[k] = moved[r]
			}
			moved[i] = b.Apply(in.Op, operands...)
		}
	}
	if result := moved[p.Outputs[0]]; int(result) < p.Inputs { // the energy is a parameter, and needs a step to say so
		b.Apply(tape.Neg, b.Apply(tape.Neg, result))
	}
	return &b.Formula, b.checkSize()
}

// Operations returns the number of steps, apart from the inputs.
func (f *Formula) Operations() int { return len(f.steps) - f.inputs }

func (f *Formula) checkSize() error {
	square := float64(f.inputs * f.inputs)
	if f.inputs > jet.MaxVariables || f.Operations() > maxOperations || float64(f.Operations())*square > maxWork {
		return fmt.Errorf("%d operations on %d parameters are too many for a proof: the limits are %d operations, "+
			"%d parameters, and %g for operations × parameters²",
			f.Operations(), f.inputs, maxOperations, jet.MaxVariables, maxWork)
	}
	ending, held := make([]int, len(f.steps)), 0
	for i, s := range f.steps {
		if s.varies && s.lastUse > i {
			ending[s.lastUse]++
			held++
		}
		if held -= ending[i]; float64(held)*square > maxMemory {
			return fmt.Errorf("the formula holds too many results at one time for a proof: "+
				"the limit for %d parameters is %.0f", f.inputs, maxMemory/square)
		}
	}
	return nil
}
