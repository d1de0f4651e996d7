package teach

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/sumlab-go/sumlab/sumnet"
)

// A circuit is a [Problem] laid out for the search. Weights are whole numbers, in the order of params.
type circuit struct {
	Problem
	bits    int
	params  []string
	gates   []gate // in the order of the network's units
	outputs []int  // the gates that are observed, least significant bit first
	mask    int    // their bits

	// start is where a search begins. Once [Problem.solved] has returned, these weights do the task.
	start []int64

	// Either the problem is one of the nine readings of the tied adder, or its inputs are listed.
	known    *Reading
	inputs   []class
	patterns map[class]class // the input to which each pattern belongs
}

// A gate is a unit whose sources are bit masks, so that counting bits gives its net input.
type gate struct {
	terms     []term
	threshold int
	reads     []int  // the gates among its sources
	cone      uint32 // the input bits that reach it, directly or not
	bit       int    // of the answer, if it is an output
}

// A term multiplies a parameter by the number of its sources that are on.
type term struct {
	param  int
	inputs uint32 // as in [class.word]
	gates  uint64
}

func (t term) count(input uint32, state uint64) int64 {
	return int64(bits.OnesCount32(input&t.inputs) + bits.OnesCount64(state&t.gates))
}

// compile checks a problem and lays it out.
func (p Problem) compile() (*circuit, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	if r, ok := p.reading(); ok {
		return r.circuit(p.Network.Bits())
	}
	c, err := wire(p)
	if err != nil {
		return nil, err
	}
	c.start = c.edited(designedWeights(p.Network))
	return c, c.listInputs()
}

// circuit lays out a reading of the tied adder, and starts it at the designed weights.
func (r Reading) circuit(bits int) (*circuit, error) {
	whole, err := sumnet.Adder(bits, sumnet.Tied)
	if err != nil {
		return nil, err
	}
	p, err := r.partOf(whole)
	if err != nil {
		return nil, err
	}
	c, err := wire(p)
	if err != nil {
		return nil, err
	}
	c.known, c.start = &r, c.edited(designedWeights(whole))
	return c, nil
}

func wire(p Problem) (*circuit, error) {
	n := p.Network
	c := &circuit{Problem: p, bits: n.Bits(), params: n.Params(), outputs: n.Outputs(), mask: p.observed()}
	c.start = make([]int64, len(c.params))
	sources, inputs := map[string]term{}, n.Inputs()
	for i, place := range n.Places() {
		sources[inputs[i]] = term{inputs: 1 << (place/2 + place%2*sumnet.MaxBits)}
	}
	for i, u := range n.Units() {
		g := gate{threshold: slices.Index(c.params, u.Threshold), bit: u.Bit}
		for _, s := range u.Synapses {
			t := term{param: slices.Index(c.params, s.Weight)}
			for _, name := range s.From {
				source := sources[name]
				if t.count(source.inputs, source.gates) > 0 { // A source that is named twice counts twice.
					g.terms, t = append(g.terms, t), term{param: t.param}
				}
				t.inputs, t.gates, g.cone = t.inputs|source.inputs, t.gates|source.gates, g.cone|source.inputs
				if j := bits.TrailingZeros64(source.gates); source.gates != 0 && !slices.Contains(g.reads, j) {
					g.reads, g.cone = append(g.reads, j), g.cone|c.gates[j].cone
				}
			}
			g.terms = append(g.terms, t)
		}
		if len(g.reads) > maxFanIn {
			return nil, fmt.Errorf("a unit may read up to %d other units, and %s reads %d", maxFanIn, u.Name, len(g.reads))
		}
		c.gates, sources[u.Name] = append(c.gates, g), term{gates: 1 << i}
	}
	return c, nil
}

// edited returns the starting weights with some of them changed, by name.
func (c *circuit) edited(changes map[string]int) []int64 {
	weights := slices.Clone(c.start)
	for i, name := range c.params {
		if value, ok := changes[name]; ok {
			weights[i] = int64(value)
		}
	}
	return weights
}

// target returns the observed bits of the right answer.
func (c *circuit) target(input class) int { return c.answer(input.example(c.bits)) & c.mask }

// firstWrong returns an observed gate that the weights get wrong on an input, or −1 if there is none.
func (c *circuit) firstWrong(weights []int64, input class) int {
	var state uint64
	word := input.word()
	for i := range c.gates {
		g := &c.gates[i]
		net := -weights[g.threshold]
		for _, t := range g.terms {
			net += weights[t.param] * t.count(word, state)
		}
		if net > 0 {
			state |= 1 << i
		}
	}
	target := c.target(input)
	for _, i := range c.outputs {
		if int(state>>i&1) != target>>c.gates[i].bit&1 {
			return i
		}
	}
	return -1
}
