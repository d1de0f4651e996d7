package sumnet

import (
	"errors"
	"fmt"
	"math"
)

// Tying says whether the two bits of a column share their weights.
type Tying int

const (
	// Tied is the paper's symmetric case: a unit sees only column sums.
	Tied Tying = iota
	// Untied gives every input bit its own weights.
	Untied
)

// Adder returns the paper's network for adding two numbers of the given length N.
//
// Hidden unit Hi sees columns 0 to i. Output Si sees column i, Hi and the hidden
// unit before it, and the top output SN sees the last hidden unit alone.
// Parameters are named after their unit and source: H1.s0 (H1.x0 and H1.y0 if
// untied), S1.H0, and H1.h for a threshold.
func Adder(bits int, tying Tying) (*Network, error) {
	if err := checkBits(bits, MaxBits); err != nil {
		return nil, err
	}
	if tying != Tied && tying != Untied {
		return nil, fmt.Errorf("the tying must be Tied or Untied, not %d", tying)
	}
	designed := map[string]float64{}
	unit := func(name string, threshold float64) Unit {
		designed[name+".h"] = threshold
		return Unit{Name: name, Threshold: name + ".h"}
	}
	connect := func(u *Unit, source string, weight float64, from ...string) {
		designed[u.Name+"."+source] = weight
		u.Synapses = append(u.Synapses, Synapse{Weight: u.Name + "." + source, From: from})
	}
	column := func(u *Unit, j int, weight float64) {
		x, y := fmt.Sprint("x", j), fmt.Sprint("y", j)
		if tying == Tied {
			connect(u, fmt.Sprint("s", j), weight, x, y)
			return
		}
		connect(u, x, weight, x)
		connect(u, y, weight, y)
	}

	var units []Unit
	for i := range bits {
		carry := unit(fmt.Sprint("H", i), math.Ldexp(2, i)-0.5)
		for j := range i + 1 {
			column(&carry, j, math.Ldexp(1, j))
		}
		units = append(units, carry)
	}
	for i := range bits + 1 {
		out := unit(fmt.Sprint("S", i), 0.5)
		out.Output, out.Bit = true, i
		if i < bits {
			column(&out, i, 1)
			connect(&out, units[i].Name, -2, units[i].Name)
		}
		if i > 0 {
			connect(&out, units[i-1].Name, 1, units[i-1].Name)
		}
		units = append(units, out)
	}
	n, err := NewNetwork(bits, units...)
	if err != nil {
		return nil, err
	}
	n.designed = designed
	return n, nil
}

// Figure1 returns the network of the paper's Figure 1: the tied 2-bit adder cut
// down to output bit 1, with the paper's names.
//
//	S = σ(w1·a + w2·H1 + w5·H2 − h0),  H1 = σ(w3·a + w4·b − h1),  H2 = σ(w6·b − h2)
//
// Here a = x1 + x2 and b = x3 + x4 are the sums of columns 1 and 0. The inputs come in the
// order x1 x2 x3 x4, and the parameters in the order w1 w2 w3 w4 w5 w6 h0 h1 h2.
func Figure1() *Network {
	must := func(n *Network, err error) *Network {
		if err != nil {
			panic(err) // nothing here depends on the caller
		}
		return n
	}
	cut := must(must(Adder(2, Tied)).Cut(1))
	paper := map[string]string{
		"x1": "x1", "y1": "x2", "x0": "x3", "y0": "x4", "S1": "S", "H1": "H1", "H0": "H2",
		"S1.s1": "w1", "S1.H1": "w2", "H1.s1": "w3", "H1.s0": "w4", "S1.H0": "w5", "H0.s0": "w6",
		"S1.h": "h0", "H1.h": "h1", "H0.h": "h2",
	}
	rename := func(names []string) []string {
		for i, name := range names {
			names[i] = paper[name]
		}
		return names
	}
	units := cut.Units()
	for i := range units {
		u := &units[i]
		u.Name, u.Threshold = paper[u.Name], paper[u.Threshold]
		for j, s := range u.Synapses {
			u.Synapses[j] = Synapse{Weight: paper[s.Weight], From: rename(s.From)}
		}
	}
	params := []string{"w1", "w2", "w3", "w4", "w5", "w6", "h0", "h1", "h2"}
	frame := Network{bits: 2, inputs: []string{"x1", "x2", "x3", "x4"}, places: []int{2, 3, 0, 1}, params: params}
	n := must(frame.with(units))
	n.designed = map[string]float64{}
	for _, p := range cut.params {
		n.designed[paper[p]] = cut.designed[p]
	}
	return n
}

// Designed returns the weights with which binary neurons add: each hidden unit
// is the carry out of its column. Only adders and their cuts have them.
func (n *Network) Designed() ([]float64, error) {
	if n.designed == nil {
		return nil, errors.New("only an adder or a cut of one has designed weights")
	}
	weights := make([]float64, len(n.params))
	for i, p := range n.params {
		weights[i] = n.designed[p]
	}
	return weights, nil
}

// Sharpen returns the weights with the parameters of every hidden unit multiplied
// by hidden, and those of every output unit by output. Positive factors leave
// binary neurons as they are, and bring sigmoid neurons closer to them.
func (n *Network) Sharpen(weights []float64, hidden, output float64) ([]float64, error) {
	factors := checkPoint([]string{"hidden", "output"}, []float64{hidden, output})
	if err := errors.Join(checkPoint(n.params, weights), factors); err != nil {
		return nil, err
	}
	sharp := make([]float64, len(weights))
	for i, u := range n.wiring {
		factor := hidden
		if n.units[i].Output {
			factor = output
		}
		sharp[u.threshold] = factor * weights[u.threshold]
		for _, s := range u.synapses {
			sharp[s.weight] = factor * weights[s.weight]
		}
	}
	return sharp, nil
}
