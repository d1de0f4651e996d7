package teach

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sumlab-go/sumlab/sumnet"
)

// Outputs says which bits of the sum the learner is shown and must get right.
type Outputs int

const (
	// All is the whole sum, N+1 bits.
	All Outputs = iota
	// Low is the sum without its top bit, N bits.
	Low
	// Single is bit N−1 alone, as in the paper's Figure 1.
	Single
)

// Readout says what the output units may be. Hidden units are always learnt.
type Readout int

const (
	// Free output units may have any weights.
	Free Readout = iota
	// Positive output units are free, but the direct weight from their column is above zero.
	Positive
	// Fixed output units are the designed ones.
	Fixed
)

var (
	outputsNames = []string{"all", "low", "single"}
	readoutNames = []string{"free", "positive", "fixed"}
)

func nameOf(names []string, i int) string {
	if i < 0 || i >= len(names) {
		return fmt.Sprint(i)
	}
	return names[i]
}

func setByName[T ~int](value *T, names []string, text []byte) error {
	i := slices.Index(names, string(text))
	if i < 0 {
		return fmt.Errorf("%q is not one of %s", text, strings.Join(names, ", "))
	}
	*value = T(i)
	return nil
}

// String returns "all", "low" or "single".
func (o Outputs) String() string { return nameOf(outputsNames, int(o)) }

// MarshalText writes the name.
func (o Outputs) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// UnmarshalText reads the name.
func (o *Outputs) UnmarshalText(text []byte) error { return setByName(o, outputsNames, text) }

// String returns "free", "positive" or "fixed".
func (r Readout) String() string { return nameOf(readoutNames, int(r)) }

// MarshalText writes the name.
func (r Readout) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads the name.
func (r *Readout) UnmarshalText(text []byte) error { return setByName(r, readoutNames, text) }

// A Reading settles what the paper leaves open: what is observed, and what is learnt.
// The zero value, all outputs with a free readout, is the whole network.
type Reading struct {
	Outputs Outputs `json:"outputs"`
	Readout Readout `json:"readout"`
}

// Readings returns all nine readings.
func Readings() []Reading {
	var all []Reading
	for _, o := range []Outputs{All, Low, Single} {
		for _, r := range []Readout{Free, Positive, Fixed} {
			all = append(all, Reading{o, r})
		}
	}
	return all
}

// String returns a name such as "all, free".
func (r Reading) String() string { return r.Outputs.String() + ", " + r.Readout.String() }

func checkBits(bits, limit int) error {
	if bits < 1 || bits > limit {
		return fmt.Errorf("the number of bits must be from 1 to %d, not %d", limit, bits)
	}
	return nil
}

func (r Reading) check(bits int) error {
	if !slices.Contains(Readings(), r) {
		return fmt.Errorf("(%v) is none of the nine readings", r)
	}
	return checkBits(bits, sumnet.MaxBits)
}

// observed returns the lowest and the highest output bit that the learner is shown.
func (r Reading) observed(bits int) (first, last int) {
	switch r.Outputs {
	case Low:
		return 0, bits - 1
	case Single:
		return bits - 1, bits - 1
	default:
		return 0, bits
	}
}

// Target returns the right answer to an example: its sum, with the bits that are not observed set to 0.
func (r Reading) Target(e sumnet.Example) int {
	first, last := r.observed(max(e.Bits, 1))
	return e.Sum() & (2<<last - 1<<first)
}

// Problem returns the problem of teaching an architecture to add under the reading. Its network is the part that
// feeds the observed outputs.
func (r Reading) Problem(a sumnet.Architecture, bits int) (Problem, error) {
	whole, err := a.Network(bits)
	if err != nil {
		return Problem{}, err
	}
	return r.partOf(whole)
}

func (r Reading) partOf(whole *sumnet.Network) (p Problem, err error) {
	bits := whole.Bits()
	if err := r.check(bits); err != nil {
		return Problem{}, err
	}
	p.Network = whole
	switch r.Outputs {
	case Single:
		p.Network, err = whole.Cut(bits - 1)
	case Low:
		top := func(u sumnet.Unit) bool { return u.Output && u.Bit == bits }
		p.Network, err = sumnet.NewNetwork(bits, slices.DeleteFunc(whole.Units(), top)...)
	}
	if err != nil || r.Readout == Free {
		return p, err
	}
	designed, inputs := designedWeights(whole), whole.Inputs()
	if r.Readout == Fixed {
		p.Fixed = map[string]int{}
	}
	for _, u := range p.Network.Units() {
		if !u.Output {
			continue
		}
		for _, s := range u.Synapses {
			if r.Readout == Fixed {
				p.Fixed[s.Weight], p.Fixed[u.Threshold] = designed[s.Weight], designed[u.Threshold]
			} else if slices.Contains(inputs, s.From[0]) && !slices.Contains(p.Positive, s.Weight) {
				p.Positive = append(p.Positive, s.Weight)
			}
		}
	}
	return p, nil
}

// designedWeights returns a network's designed weights by name, doubled to make them whole. It may have none.
func designedWeights(n *sumnet.Network) map[string]int {
	named := map[string]int{}
	if weights, err := n.Designed(); err == nil {
		for i, name := range n.Params() {
			named[name] = int(2 * weights[i])
		}
	}
	return named
}

// Network returns the part of the tied adder that feeds the observed outputs.
func (r Reading) Network(bits int) (*sumnet.Network, error) {
	p, err := r.Problem(sumnet.TiedAdder, bits)
	return p.Network, err
}

// Mistakes is [Problem.Mistakes] for the tied adder. It lists all 3^N classes, so N is at most 13.
func (r Reading) Mistakes(bits int, weights []float64) ([]sumnet.Example, error) {
	p, err := r.Problem(sumnet.TiedAdder, bits)
	if err != nil {
		return nil, err
	}
	return p.Mistakes(weights)
}
