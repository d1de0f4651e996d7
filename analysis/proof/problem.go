package proof

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"

	"github.com/sumlab-go/sumlab/sumnet"
)

// A Problem spells out an energy exactly, so that a certificate stands on its own:
//
//	E = Σ count·(S − O)² + λ·Σ p²
//
// over the terms and the output units, all of them sigmoid.
type Problem struct {
	Bits  int    `json:"bits"`
	Delta string `json:"delta"` // an exact decimal
	Decay string `json:"decay"` // an exact decimal
	Units []Unit `json:"units"`
	Terms []Term `json:"terms"`
}

// A Unit is a [sumnet.Unit] as a certificate writes it.
type Unit struct {
	Name      string    `json:"name"`
	Bit       *int      `json:"bit,omitempty"` // nil for a hidden unit
	Threshold string    `json:"threshold"`
	Synapses  []Synapse `json:"synapses"`
}

// A Synapse is a [sumnet.Synapse] as a certificate writes it. The inputs are always named x0, y0, x1, y1, ….
type Synapse struct {
	Weight string   `json:"weight"`
	From   []string `json:"from"`
}

// A Term is a [sumnet.Term] as a certificate writes it.
type Term struct {
	A     int    `json:"a"`
	B     int    `json:"b"`
	Count string `json:"count"` // a whole number, or a fraction in lowest terms
	On    []bool `json:"on"`    // for each output, least significant first
}

// describable reports whether a [Problem] can spell the energy out.
func describable(energy *sumnet.Energy) bool { return energy.Standard() && energy.Network().Bits() > 0 }

func describe(energy *sumnet.Energy) (Problem, error) {
	if energy == nil || energy.Network() == nil {
		return Problem{}, errors.New("there is no energy")
	}
	if !describable(energy) {
		return Problem{}, errors.New("this proof needs sigmoid units, the bits of two numbers as inputs and the " +
			"squared error, and this energy has its own data, activation or loss; Isolated takes any energy")
	}
	p := Problem{
		Bits: energy.Network().Bits(), Units: describeUnits(energy.Network()),
		Delta: decimal(energy.Delta()), Decay: decimal(energy.Decay()),
	}
	for _, t := range energy.Terms() {
		p.Terms = append(p.Terms, Term{A: t.Example.A, B: t.Example.B, Count: fraction(t.Count), On: t.On})
	}
	return p, nil
}

func describeUnits(network *sumnet.Network) []Unit {
	inputs, places := network.Inputs(), network.Places()
	var units []Unit
	for _, u := range network.Units() {
		unit := Unit{Name: u.Name, Threshold: u.Threshold}
		if u.Output {
			unit.Bit = &u.Bit
		}
		for _, s := range u.Synapses {
			for k, from := range s.From {
				if i := slices.Index(inputs, from); i >= 0 {
					s.From[k] = fmt.Sprintf("%c%d", "xy"[places[i]%2], places[i]/2)
				}
			}
			unit.Synapses = append(unit.Synapses, Synapse{Weight: s.Weight, From: s.From})
		}
		units = append(units, unit)
	}
	return units
}

// decimal returns the shortest decimal that rounds to x.
func decimal(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

// fraction recovers a count, which is a ratio of two numbers of patterns, from its float.
func fraction(count float64) string {
	for q := 1.0; q <= 1<<sumnet.MaxBits; q++ {
		if p := math.Round(count * q); p/q == count {
			return big.NewRat(int64(p), int64(q)).RatString()
		}
	}
	return new(big.Rat).SetFloat64(count).RatString()
}

// subject says which energy this is. It gives a familiar name only to a network
// or a training set that it has compared, entry by entry, with the real one.
func (m *model) subject() string {
	name := fmt.Sprintf("the certificate's own network of %d units", len(m.problem.Units))
	for known, network := range familiarNetworks(m.problem.Bits) {
		if reflect.DeepEqual(m.problem.Units, describeUnits(network)) {
			name = known
		}
	}
	examples := fmt.Sprintf("the certificate's own %d terms", len(m.problem.Terms))
	for _, weighting := range []sumnet.Weighting{sumnet.Classes, sumnet.Patterns} {
		energy, err := sumnet.NewEnergy(m.network, weighting)
		if err != nil {
			break // too many examples to be all there
		}
		if all, err := describe(energy); err == nil && reflect.DeepEqual(m.problem.Terms, all.Terms) {
			examples = fmt.Sprintf("all %s of the sum", weighting)
		}
	}
	return fmt.Sprintf("%s on %s, with δ = %s and λ = %s", name, examples, m.problem.Delta, m.problem.Decay)
}

func familiarNetworks(bits int) map[string]*sumnet.Network {
	networks := map[string]*sumnet.Network{"Figure 1's network": sumnet.Figure1()}
	if bits != 2 {
		clear(networks)
	}
	for word, tying := range map[string]sumnet.Tying{"tied": sumnet.Tied, "untied": sumnet.Untied} {
		adder, err := sumnet.Adder(bits, tying)
		if err != nil {
			continue
		}
		name := fmt.Sprintf("the %s %d-bit adder", word, bits)
		networks[name] = adder
		for bit := range bits + 1 {
			if cut, err := adder.Cut(bit); err == nil {
				networks[fmt.Sprintf("output %d of %s", bit, name)] = cut
			}
		}
	}
	return networks
}
