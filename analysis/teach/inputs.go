package teach

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/sumlab-go/sumlab/sumnet"
)

// listInputs sorts the 4^N patterns into inputs. Two patterns are the same input if, in every unit, each parameter
// multiplies the same number of bits that are on.
func (c *circuit) listInputs() error {
	if c.bits > maxListedBits {
		return fmt.Errorf("for any network but the tied adder, the number of bits must be from 1 to %d, not %d",
			maxListedBits, c.bits)
	}
	c.patterns = map[class]class{}
	inputs, counts := map[string]class{}, make([]int64, len(c.params))
	var key []byte
	for i := range 1 << (2 * c.bits) {
		pattern := class{a: uint16(i % (1 << c.bits)), b: uint16(i >> c.bits)}
		key = key[:0]
		for _, g := range c.gates {
			for _, t := range g.terms {
				counts[t.param] += t.count(pattern.word(), 0)
			}
			for _, t := range g.terms {
				key, counts[t.param] = binary.AppendVarint(key, counts[t.param]), 0
			}
		}
		input, seen := inputs[string(key)]
		if !seen {
			input, inputs[string(key)], c.inputs = pattern, pattern, append(c.inputs, pattern)
		}
		if len(c.inputs) > MaxInputs {
			return fmt.Errorf("the network tells more than %d inputs apart, which is the limit", MaxInputs)
		}
		if c.target(input) != c.target(pattern) {
			return fmt.Errorf("%w: it cannot tell the inputs (%d, %d) and (%d, %d) apart, and their answers differ",
				ErrCannot, input.a, input.b, pattern.a, pattern.b)
		}
		c.patterns[pattern] = input
	}
	cases := 0
	for _, g := range c.gates {
		cases += len(c.inputs) << len(g.reads)
	}
	if cases > maxCases {
		return fmt.Errorf("the inputs, times the states that the units read, come to %d, and the limit is %d",
			cases, maxCases)
	}
	slices.SortStableFunc(c.inputs, func(x, y class) int {
		return cmp.Compare(x.example(c.bits).Class(), y.example(c.bits).Class())
	})
	return nil
}

// classesOf checks some examples, and returns their distinct inputs in the order given.
func (c *circuit) classesOf(examples []sumnet.Example) ([]class, error) {
	var classes []class
	seen := map[class]bool{}
	for _, e := range examples {
		if e.Bits != c.bits || e.A>>c.bits != 0 || e.B>>c.bits != 0 {
			return nil, fmt.Errorf("%v, given with %d bits, is not an addition of two %d-bit numbers", e, e.Bits, c.bits)
		}
		input := classOf(e)
		if c.known == nil {
			input = c.patterns[class{uint16(e.A), uint16(e.B)}]
		}
		if !seen[input] {
			seen[input], classes = true, append(classes, input)
		}
	}
	return classes, nil
}

// probes returns inputs that stand for all: if an observed gate is right on these, it is right everywhere.
func (c *circuit) probes(gate int) []class {
	if c.known == nil {
		return c.inputs
	}
	return probes(c.bits, c.gates[gate].bit)
}

// Names returns the examples as the network sees them: as column sums, such as "120", if in every synapse it reads
// the two bits of a column together, and otherwise as the two numbers, such as "6+2".
func (p Problem) Names(examples []sumnet.Example) []string {
	names := Classes(examples)
	c, err := wire(p)
	if err != nil || slices.ContainsFunc(c.gates, func(g gate) bool {
		return slices.ContainsFunc(g.terms, func(t term) bool { return uint16(t.inputs) != uint16(t.inputs>>sumnet.MaxBits) })
	}) {
		for i, e := range examples {
			names[i] = e.String()
		}
	}
	return names
}
