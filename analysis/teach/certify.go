package teach

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/teach/certificate"
	"github.com/sumlab-go/sumlab/analysis/teach/internal/threshold"
	"github.com/sumlab-go/sumlab/sumnet"
)

// maxPlainBits is the largest N at which the tied adder's certificate covers every input. Beyond it, one that
// stops at the probes is far smaller and quicker.
const maxPlainBits = 5

// Certify returns a proof that the examples teach, which package certificate checks without any of this package's code.
// It has passed that check once already. A set that does not teach is an error.
func (p Problem) Certify(ctx context.Context, examples []sumnet.Example) (*certificate.Certificate, error) {
	c, err := p.solved(ctx)
	if err != nil {
		return nil, err
	}
	if c.known != nil && c.bits <= maxPlainBits {
		c.known = nil
		if err := c.listInputs(); err != nil {
			return nil, err
		}
	}
	shown, err := c.classesOf(examples)
	if err != nil {
		return nil, err
	}
	proof := c.statement(shown)

	// This search breaks no symmetry, since the checker would have to take that on trust.
	s := &search{encoding: newEncoding(c), stop: ctx.Err, shown: shown}
	numbers := map[threshold.Lit]int{} // of the variables in the certificate
	s.solver.Log = func(clause []threshold.Lit, multipliers []int64) {
		var step certificate.Step
		for k, l := range clause {
			if slices.Contains(s.scales, l.Not()) {
				continue // The checker reads the scale of the fixed parameters as the number 1.
			}
			if numbers[l] == 0 {
				n := len(numbers)/2 + 1
				numbers[l.Variable()], numbers[l.Variable().Not()] = n, -n
			}
			if step.Clause = append(step.Clause, numbers[l]); multipliers != nil {
				step.Farkas = append(step.Farkas, multipliers[k])
			}
		}
		proof.Steps = append(proof.Steps, step)
	}
	if wrong, found, err := s.refute(); err != nil {
		return nil, err
	} else if found {
		return nil, c.notTaught(wrong.example(c.bits))
	}
	if _, err := s.find(s.truth); err != nil {
		return nil, err
	}
	for param, w := range s.found {
		proof.Solution = append(proof.Solution, certificate.Fraction{w, s.blocks[param].scale()})
	}
	proof.Variables = s.variables(numbers)
	if _, err := proof.Verify(ctx); err != nil {
		return nil, fmt.Errorf("the certificate failed its check: %w", err)
	}
	return proof, nil
}

// statement returns a certificate that has no proof yet.
func (c *circuit) statement(shown []class) *certificate.Certificate {
	proof := &certificate.Certificate{
		Kind: certificate.Kind, Format: certificate.Format, Network: c.Network,
		Fixed: maps.Clone(c.Fixed), Positive: slices.Clone(c.Positive), ProbeLemma: c.known != nil,
	}
	for _, input := range shown {
		proof.Examples = append(proof.Examples, [2]int{int(input.a), int(input.b)})
	}
	if c.Task != nil {
		for i := range 1 << (2 * c.bits) {
			proof.Answers = append(proof.Answers, c.Task(i%(1<<c.bits), i>>c.bits)&c.mask)
		}
	}
	return proof
}

// variables says what the numbered variables stand for.
func (e *encoding) variables(numbers map[threshold.Lit]int) []certificate.Variable {
	variables, units := make([]certificate.Variable, len(numbers)/2), e.Network.Units()
	for at, l := range e.states {
		if n := numbers[l]; n > 0 && len(e.gates[at.gate].reads) > 0 {
			input := [2]int{int(uint16(at.input)), int(at.input >> sumnet.MaxBits)}
			variables[n-1] = certificate.Variable{Unit: units[at.gate].Name, Input: input}
		}
	}
	for _, b := range e.blocks {
		for _, l := range b.labels {
			n := numbers[l]
			if n == 0 || variables[n-1].Form != nil {
				continue
			}
			v := &variables[n-1]
			v.Form = map[string]int64{}
			for j, times := range e.solver.Point(l) {
				if j == len(b.free) {
					v.Constant = times
				} else if times != 0 {
					v.Form[e.params[b.free[j]]] = times
				}
			}
		}
	}
	return variables
}
