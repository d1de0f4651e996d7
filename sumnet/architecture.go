package sumnet

import (
	"fmt"
	"slices"
	"strings"
)

// An Architecture is one of four networks that can add. The zero value is the paper's.
type Architecture int

const (
	// TiedAdder is [Adder] with [Tied] weights.
	TiedAdder Architecture = iota
	// UntiedAdder is [Adder] with [Untied] weights.
	UntiedAdder
	// SpareAdder is the tied adder with one more hidden unit, X, which sees every column and feeds every output.
	SpareAdder
	// RippleAdder is one cell, with seven parameters, that all columns share. Hidden unit Hi sees column i and the
	// hidden unit before it, and output Si sees those and Hi. The top output has no column, and no hidden unit of its own.
	// The parameters are the same for every N ≥ 2, so weights that were learnt on short numbers can be run on long ones.
	RippleAdder
)

var architectureNames = []string{"tied", "untied", "spare", "ripple"}

// Architectures returns all four.
func Architectures() []Architecture {
	return []Architecture{TiedAdder, UntiedAdder, SpareAdder, RippleAdder}
}

// String returns "tied", "untied", "spare" or "ripple".
func (a Architecture) String() string {
	if !slices.Contains(Architectures(), a) {
		return fmt.Sprint(int(a))
	}
	return architectureNames[a]
}

// MarshalText writes the name.
func (a Architecture) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads the name.
func (a *Architecture) UnmarshalText(text []byte) error {
	i := slices.Index(architectureNames, strings.ToLower(string(text)))
	if i < 0 {
		return fmt.Errorf("%q is not one of %s", text, strings.Join(architectureNames, ", "))
	}
	*a = Architecture(i)
	return nil
}

// Network returns the architecture's network for numbers of the given length. It has [Network.Designed] weights.
func (a Architecture) Network(bits int) (*Network, error) {
	switch a {
	case TiedAdder:
		return Adder(bits, Tied)
	case UntiedAdder:
		return Adder(bits, Untied)
	case SpareAdder:
		return spareAdder(bits)
	case RippleAdder:
		return rippleAdder(bits)
	}
	return nil, fmt.Errorf("the architecture %v is not one of %s", a, strings.Join(architectureNames, ", "))
}

func columnSynapse(weight string, j int) Synapse {
	return Synapse{Weight: weight, From: []string{fmt.Sprint("x", j), fmt.Sprint("y", j)}}
}

func spareAdder(bits int) (*Network, error) {
	tied, err := Adder(bits, Tied)
	if err != nil {
		return nil, err
	}
	spare := Unit{Name: "X", Threshold: "X.h"}
	for j := range bits {
		spare.Synapses = append(spare.Synapses, columnSynapse(fmt.Sprint("X.s", j), j))
	}
	units := slices.Insert(tied.Units(), bits, spare)
	for i, u := range units {
		if u.Output {
			units[i].Synapses = append(u.Synapses, Synapse{Weight: u.Name + ".X", From: []string{"X"}})
		}
	}
	n, err := NewNetwork(bits, units...)
	if err != nil {
		return nil, err
	}
	n.designed = tied.designed // which leaves every parameter of the spare unit at 0
	return n, nil
}

func rippleAdder(bits int) (*Network, error) {
	if err := checkBits(bits, MaxBits); err != nil {
		return nil, err
	}
	var hidden, outputs []Unit
	for i := range bits + 1 {
		unit := func(role string) Unit {
			u := Unit{Name: fmt.Sprint(role, i), Threshold: role + ".h"}
			if i < bits {
				u.Synapses = append(u.Synapses, columnSynapse(role+".s", i))
			}
			if i > 0 {
				u.Synapses = append(u.Synapses, Synapse{Weight: role + ".c", From: []string{hidden[i-1].Name}})
			}
			return u
		}
		carry, out := unit("H"), unit("S")
		out.Output, out.Bit = true, i
		if i < bits {
			hidden = append(hidden, carry)
			out.Synapses = append(out.Synapses, Synapse{Weight: "S.H", From: []string{carry.Name}})
		}
		outputs = append(outputs, out)
	}
	n, err := NewNetwork(bits, append(hidden, outputs...)...)
	if err != nil {
		return nil, err
	}
	n.designed = map[string]float64{"H.s": 1, "H.c": 1, "H.h": 1.5, "S.s": 1, "S.c": 1, "S.H": -2, "S.h": 0.5}
	return n, nil
}
