package sumnet

import (
	"errors"
	"fmt"
	"slices"
)

// A Layer is a row of units that all read the same sources.
type Layer struct {
	Units    int
	Transfer Transfer
}

// Dense returns a network in which every unit reads all the units of the layer before it. The first layer
// reads the named inputs, which may take any real values, and the last layer is the outputs. Its energy
// needs a [Dataset].
//
// Hidden units are named H1, H2, … through all the layers, and outputs S1, S2, …. Parameters are named
// after their unit and source, such as H1.x, or H1.h for a threshold. A name that is taken gets a prime.
// As everywhere in this package, a unit subtracts its threshold, which is thus the negative of a bias.
// The network may have up to [MaxParams] parameters.
func Dense(inputs []string, layers ...Layer) (*Network, error) {
	if err := checkLayers(len(inputs), layers); err != nil {
		return nil, err
	}
	var units []Unit
	sources, taken := inputs, nameSet(slices.Clone(inputs))
	for l, layer := range layers {
		var row []string
		for i := range layer.Units {
			u := Unit{Name: fmt.Sprint("H", len(units)+1), Transfer: layer.Transfer}
			if l == len(layers)-1 {
				u.Name, u.Output, u.Bit = fmt.Sprint("S", i+1), true, i
			}
			u.Name = taken.claim(u.Name)
			for _, source := range sources {
				u.Synapses = append(u.Synapses, Synapse{Weight: taken.claim(u.Name + "." + source), From: []string{source}})
			}
			u.Threshold = taken.claim(u.Name + ".h")
			units, row = append(units, u), append(row, u.Name)
		}
		sources = row
	}
	if err := checkInputs(inputs); err != nil {
		return nil, err
	}
	return (&Network{inputs: slices.Clone(inputs), past: new(pastTables)}).with(units)
}

func checkLayers(inputs int, layers []Layer) error {
	if len(layers) == 0 {
		return errors.New("a dense network needs at least one layer, for its outputs")
	}
	params, sources := 0.0, inputs // A float cannot overflow, whatever the sizes.
	for l, layer := range layers {
		if layer.Units < 1 {
			return fmt.Errorf("layer %d has %d units, and needs at least one", l+1, layer.Units)
		}
		params, sources = params+float64(layer.Units)*(float64(sources)+1), layer.Units
	}
	if params > MaxParams {
		return fmt.Errorf("these layers have %.0f weights and thresholds, and the limit is %d; use fewer units or inputs",
			params, MaxParams)
	}
	if sources > maxBit+1 {
		return fmt.Errorf("the last layer has %d outputs, and the limit is %d", sources, maxBit+1)
	}
	return nil
}

func checkInputs(inputs []string) error {
	if len(inputs) == 0 {
		return errors.New("the network has no inputs")
	}
	for i, name := range inputs {
		if name == "" || slices.Index(inputs, name) < i {
			return fmt.Errorf("every input needs a name of its own, and %q is not one", name)
		}
	}
	return nil
}

// A nameSet holds the names in use. Two parameters of one name would be one parameter, so new names go through it.
type nameSet []string

// claim adds the name to the set, with as many primes as make it new, and returns it.
func (s *nameSet) claim(name string) string {
	for slices.Contains(*s, name) {
		name += "′"
	}
	*s = append(*s, name)
	return name
}
