package sumnet

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// A Recipe is an [Energy] as plain data, from which it can be built again. It can be saved as JSON.
type Recipe struct {
	Network *Network `json:"network"`
	Decay   float64  `json:"decay,omitempty"`

	// Data is the training set, if that is a table. The four fields after it are then not set.
	Data *Dataset `json:"data,omitempty"`

	Examples  [][2]int  `json:"examples,omitempty"` // pairs of addends; none means every pattern
	Answers   []int     `json:"answers,omitempty"`  // the task's answer to each example; none means their sums
	Weighting Weighting `json:"weighting,omitempty"`
	Delta     float64   `json:"delta,omitempty"`

	// A Go function cannot be saved. These say that the energy had an [Activation] or a [Loss] of its own.
	OwnActivation bool `json:"own_activation,omitempty"`
	OwnLoss       bool `json:"own_loss,omitempty"`
}

// Recipe returns the description of the energy. A [Task] is recorded by its answers on the training set.
func (e *Energy) Recipe() Recipe {
	r := Recipe{Network: e.network, Decay: e.decay, OwnActivation: e.activation != nil, OwnLoss: e.loss != nil}
	if e.data != nil {
		r.Data = new(e.data.clone())
		return r
	}
	r.Weighting, r.Delta = e.weighting, e.delta
	adds := true
	for _, example := range e.examples {
		answer := e.task(example.A, example.B)
		r.Examples, r.Answers = append(r.Examples, [2]int{example.A, example.B}), append(r.Answers, answer)
		adds = adds && answer == example.Sum()
	}
	if adds {
		r.Answers = nil
	}
	if bits := e.network.bits; bits <= maxTrainingBits {
		if all, _ := AllPatterns(bits); slices.Equal(all, e.examples) {
			r.Examples = nil
		}
	}
	return r
}

// Energy builds the energy. The options apply after the recipe's own, and must supply the activation or
// the loss if the energy had its own. Nothing can check that those are the functions that it had.
func (r Recipe) Energy(options ...Option) (*Energy, error) {
	if r.Network == nil {
		return nil, errors.New("the recipe has no network")
	}
	recorded, err := r.trainingSet()
	if err != nil {
		return nil, err
	}
	e, err := NewEnergy(r.Network, slices.Concat(recorded, []Option{Decay(r.Decay)}, options)...)
	switch {
	case err != nil:
		return nil, err
	case r.OwnActivation && e.activation == nil:
		return nil, errors.New("the energy had its own activation, which cannot be saved; pass that sumnet.Activation again")
	case r.OwnLoss && e.loss == nil:
		return nil, errors.New("the energy had its own loss, which cannot be saved; pass that sumnet.Loss again")
	}
	return e, nil
}

// trainingSet returns the options that say what is to be learnt.
func (r Recipe) trainingSet() ([]Option, error) {
	if r.Data != nil {
		return []Option{*r.Data}, nil
	}
	options := []Option{r.Weighting, Delta(r.Delta)}
	var examples []Example
	for _, pair := range r.Examples {
		examples = append(examples, Example{Bits: r.Network.bits, A: pair[0], B: pair[1]})
	}
	if examples != nil {
		options = append(options, Examples(examples...))
	}
	if r.Answers == nil {
		return options, nil
	}
	if examples == nil {
		examples, _ = AllPatterns(r.Network.bits) // If there are too many, the count below is wrong.
	}
	if len(r.Answers) != len(examples) {
		return nil, fmt.Errorf("the recipe has %d answers for %d examples", len(r.Answers), len(examples))
	}
	answers := map[[2]int]int{}
	for i, example := range examples {
		answers[[2]int{example.A, example.B}] = r.Answers[i]
	}
	return append(options, option(func(e *Energy) error {
		e.task = func(a, b int) int { return answers[[2]int{a, b}] }
		e.taskKnown = func(example Example) bool {
			_, ok := answers[[2]int{example.A, example.B}]
			return ok
		}
		return nil
	})), nil
}

// savedNetwork is a network as JSON holds it.
type savedNetwork struct {
	Bits     int                `json:"bits,omitempty"`
	Inputs   []string           `json:"inputs"`
	Params   []string           `json:"params"`
	Units    []savedUnit        `json:"units"`
	Designed map[string]float64 `json:"designed,omitempty"`
}

type savedUnit struct {
	Name      string         `json:"name"`
	Transfer  Transfer       `json:"transfer"`
	Synapses  []savedSynapse `json:"synapses"`
	Threshold string         `json:"threshold"`
	Output    bool           `json:"output,omitempty"`
	Bit       int            `json:"bit,omitempty"`
}

type savedSynapse struct {
	Weight string   `json:"weight"`
	From   []string `json:"from"`
}

// MarshalJSON writes the network's description.
func (n *Network) MarshalJSON() ([]byte, error) {
	saved := savedNetwork{Bits: n.bits, Inputs: n.inputs, Params: n.params, Designed: n.designed}
	for _, u := range n.units {
		unit := savedUnit{Name: u.Name, Transfer: u.Transfer, Threshold: u.Threshold, Output: u.Output, Bit: u.Bit}
		for _, s := range u.Synapses {
			unit.Synapses = append(unit.Synapses, savedSynapse(s))
		}
		saved.Units = append(saved.Units, unit)
	}
	return json.Marshal(saved)
}

// UnmarshalJSON reads what MarshalJSON writes, and checks it as [NewNetwork] would.
func (n *Network) UnmarshalJSON(data []byte) error {
	var saved savedNetwork
	if err := json.Unmarshal(data, &saved); err != nil {
		return fmt.Errorf("the network: %v", err) // Not wrapped, since its offset is not from the start of the file.
	}
	if err := checkInputs(saved.Inputs); err != nil {
		return err
	}
	if saved.Bits != 0 && (2*saved.Bits != len(saved.Inputs) || saved.Bits > MaxBits) {
		return fmt.Errorf("a network of %d bits cannot have %d inputs", saved.Bits, len(saved.Inputs))
	}
	var units []Unit
	for _, u := range saved.Units {
		unit := Unit{Name: u.Name, Transfer: u.Transfer, Threshold: u.Threshold, Output: u.Output, Bit: u.Bit}
		for _, s := range u.Synapses {
			unit.Synapses = append(unit.Synapses, Synapse(s))
		}
		units = append(units, unit)
	}
	read, err := (&Network{bits: saved.Bits, inputs: saved.Inputs, params: saved.Params}).with(units)
	if err != nil {
		return err
	}
	if !slices.Equal(read.params, saved.Params) {
		return fmt.Errorf("the network lists the parameters %v, but its units use %v", saved.Params, read.params)
	}
	*n = *read
	n.designed = saved.Designed
	return nil
}
