package sumnet

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// savedNetwork is a network as JSON holds it.
type savedNetwork struct {
	Bits     int                `json:"bits,omitempty"`
	Inputs   []string           `json:"inputs"`
	Params   []string           `json:"params"`
	Units    []savedUnit        `json:"units"`
	Designed map[string]float64 `json:"designed,omitempty"`

	Places        []int    `json:"places,omitempty"`
	Columns       *columns `json:"columns,omitempty"`
	OwnActivation bool     `json:"own_activation,omitempty"`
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
	if n.past != nil {
		settled, err := n.settled()
		if err != nil && !errors.Is(err, errNoScale) {
			return nil, err
		}
		n = cmp.Or(settled, n)
	}
	saved := savedNetwork{Bits: n.bits, Inputs: n.inputs, Params: n.params, Designed: n.designed}
	saved.Places, saved.Columns, saved.OwnActivation = n.places, n.columns, n.ownActivation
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
	frame := Network{bits: saved.Bits, inputs: saved.Inputs, params: saved.Params}
	if saved.Places != nil && !slices.Equal(slices.Sorted(slices.Values(saved.Places)), frame.Places()) {
		return errors.New("the network's places are not one for each input")
	}
	frame.places, frame.columns, frame.ownActivation = saved.Places, saved.Columns, saved.OwnActivation
	read, err := frame.with(units)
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
