package sumnet

import (
	"errors"
	"fmt"
	"slices"
)

// MaxBits is the length of the longest addends that a network or an example may have.
const MaxBits = 16

// maxBit is the highest bit that an output may stand for. It leaves room for the product of two addends.
const maxBit = 2 * MaxBits

// A Synapse multiplies the sum of its sources by one named weight. Two input
// bits in one synapse are what the paper calls symmetric weights.
type Synapse struct {
	Weight string
	From   []string // names of inputs or units
}

// A Unit is a neuron: it adds up its synapses, subtracts its threshold and
// applies its transfer function.
type Unit struct {
	Name      string
	Synapses  []Synapse
	Threshold string

	// Output says that the unit is compared with a target, and Bit with which
	// bit of the answer. Other units are hidden. With a [Dataset], the outputs
	// take its targets in the order of their bits.
	Output bool
	Bit    int

	Transfer Transfer `json:",omitzero"`
}

// A Network describes a feed-forward network whose inputs are the bits of two numbers or, if
// [Dense] made it, real numbers. It holds no weights, and edits return a new network.
//
// A Dense network takes its scale from the first table that [NewEnergy] gives it, and shares that with its edits.
// The network that [Energy.Network] returns has that energy's scale, labels and activation for good.
type Network struct {
	bits   int // 0 if the inputs are real numbers
	inputs []string
	units  []Unit // every unit after its sources
	params []string

	wiring   []wiredUnit
	designed map[string]float64
	places   []int // see [Network.Places]; nil if the inputs are in that order

	columns       *columns // nil until the network has met data
	ownActivation bool
	activation    *activation // nil for the sigmoid, or if the network was read from a file

	past *pastTables // shared by a Dense network and its edits; nil in any other, and in an energy's copy
}

// A wiredUnit is a Unit with indices for names. Sources count the inputs, then the units.
type wiredUnit struct {
	synapses  []wiredSynapse
	threshold int
}

type wiredSynapse struct {
	weight int
	from   []int
}

// NewNetwork returns the network of the given units, listed in any order. Its
// inputs are x0, y0, x1, y1, …: the bits of the two numbers, least significant first.
// Its parameters are the weights, then the thresholds; a name used twice is one parameter.
func NewNetwork(bits int, units ...Unit) (*Network, error) {
	if err := checkBits(bits, MaxBits); err != nil {
		return nil, err
	}
	var inputs []string
	for j := range bits {
		inputs = append(inputs, fmt.Sprint("x", j), fmt.Sprint("y", j))
	}
	return (&Network{bits: bits, inputs: inputs}).with(units)
}

func checkBits(bits, limit int) error {
	if bits < 1 || bits > limit {
		return fmt.Errorf("the number of bits must be from 1 to %d, not %d", limit, bits)
	}
	return nil
}

// with returns a network of other units on the same inputs. Parameters that stay keep their order.
func (n *Network) with(units []Unit) (*Network, error) {
	units, err := feedForwardOrder(n.inputs, cloneUnits(units))
	if err != nil {
		return nil, err
	}
	var used []string
	for _, u := range units {
		for _, s := range u.Synapses {
			used = append(used, s.Weight)
		}
	}
	for _, u := range units {
		used = append(used, u.Threshold)
	}
	if slices.Contains(used, "") {
		return nil, errors.New("every weight and threshold needs a name")
	}
	out := new(*n)
	out.units, out.params, out.wiring, out.designed = units, nil, nil, nil
	for _, p := range slices.Concat(n.params, used) {
		if slices.Contains(used, p) && !slices.Contains(out.params, p) {
			out.params = append(out.params, p)
		}
	}
	sources := slices.Clone(n.inputs)
	for _, u := range units {
		w := wiredUnit{threshold: slices.Index(out.params, u.Threshold)}
		for _, s := range u.Synapses {
			ws := wiredSynapse{weight: slices.Index(out.params, s.Weight)}
			for _, from := range s.From {
				ws.from = append(ws.from, slices.Index(sources, from))
			}
			w.synapses = append(w.synapses, ws)
		}
		out.wiring = append(out.wiring, w)
		sources = append(sources, u.Name)
	}
	if err := out.columns.check(out); err != nil {
		return nil, err
	}
	return out, nil
}

// feedForwardOrder checks the units and sorts them so that each follows its sources.
func feedForwardOrder(inputs []string, units []Unit) ([]Unit, error) {
	if err := checkUnits(inputs, units); err != nil {
		return nil, err
	}
	known := slices.Clone(inputs)
	waits := func(s Synapse) bool {
		return slices.ContainsFunc(s.From, func(from string) bool { return !slices.Contains(known, from) })
	}
	var sorted []Unit
	for len(units) > 0 {
		i := slices.IndexFunc(units, func(u Unit) bool { return !slices.ContainsFunc(u.Synapses, waits) })
		if i < 0 {
			return nil, fmt.Errorf("unit %q depends on a loop; the network must be feed-forward", units[0].Name)
		}
		sorted, known = append(sorted, units[i]), append(known, units[i].Name)
		units = slices.Delete(units, i, i+1)
	}
	return sorted, nil
}

func checkUnits(inputs []string, units []Unit) error {
	names := slices.Clone(inputs)
	var bits []int
	for _, u := range units {
		if u.Name == "" || slices.Contains(names, u.Name) {
			return fmt.Errorf("every unit needs a name of its own, and %q is not one", u.Name)
		}
		names = append(names, u.Name)
		if !u.Transfer.valid() {
			return fmt.Errorf("unit %q must be Logistic, Tanh or Linear, not %v", u.Name, u.Transfer)
		}
		if u.Output {
			if u.Bit < 0 || u.Bit > maxBit || slices.Contains(bits, u.Bit) {
				return fmt.Errorf("output %q needs a bit of its own from 0 to %d, not %d", u.Name, maxBit, u.Bit)
			}
			bits = append(bits, u.Bit)
		}
	}
	if len(bits) == 0 {
		return errors.New("the network has no output unit")
	}
	for _, u := range units {
		for _, s := range u.Synapses {
			if len(s.From) == 0 {
				return fmt.Errorf("synapse %q has no source", s.Weight)
			}
			for _, from := range s.From {
				if !slices.Contains(names, from) {
					return fmt.Errorf("synapse %q reads %q, which is none of %v", s.Weight, from, names)
				}
			}
		}
	}
	return nil
}

func cloneUnits(units []Unit) []Unit {
	units = slices.Clone(units)
	for i := range units {
		synapses := slices.Clone(units[i].Synapses)
		for j := range synapses {
			synapses[j].From = slices.Clone(synapses[j].From)
		}
		units[i].Synapses = synapses
	}
	return units
}

// Bits returns the length N of the two numbers, or 0 if the inputs are real numbers.
func (n *Network) Bits() int { return n.bits }

// Inputs returns the names of the inputs, in the order in which their values are passed.
func (n *Network) Inputs() []string { return slices.Clone(n.inputs) }

// Places says which bit each input is: 2j for bit j of the first number, and 2j + 1 for bit j of the second.
// They are 0, 1, 2, … in every network but [Figure1], which lists the higher column first.
func (n *Network) Places() []int {
	if n.places != nil {
		return slices.Clone(n.places)
	}
	places := make([]int, len(n.inputs))
	for i := range places {
		places[i] = i
	}
	return places
}

// Encode returns the value of each of [Network.Inputs] in an example, which should have the network's length.
func (n *Network) Encode(e Example) []float64 {
	inputs := make([]float64, len(n.inputs))
	for i, place := range n.Places() {
		inputs[i] = float64([2]int{e.A, e.B}[place%2] >> (place / 2) & 1)
	}
	return inputs
}

// Units returns the units, each after those that it reads.
func (n *Network) Units() []Unit { return cloneUnits(n.units) }

// Params returns the names of the weights and thresholds, in the order in which they are passed.
func (n *Network) Params() []string { return slices.Clone(n.params) }

// Outputs returns the indices in [Network.Units] of the output units, least significant bit first.
func (n *Network) Outputs() []int {
	var outputs []int
	for i, u := range n.units {
		if u.Output {
			outputs = append(outputs, i)
		}
	}
	slices.SortFunc(outputs, func(i, j int) int { return n.units[i].Bit - n.units[j].Bit })
	return outputs
}

// Synapses returns the number of weights, thresholds not included. A tied pair counts once.
func (n *Network) Synapses() int {
	weights := map[string]bool{}
	for _, u := range n.units {
		for _, s := range u.Synapses {
			weights[s.Weight] = true
		}
	}
	return len(weights)
}

// allLogistic reports whether every unit is of the paper's kind.
func (n *Network) allLogistic() bool {
	return !slices.ContainsFunc(n.units, func(u Unit) bool { return u.Transfer != Logistic })
}
