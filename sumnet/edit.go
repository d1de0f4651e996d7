package sumnet

import (
	"fmt"
	"slices"
)

// Cut returns the part of the network that feeds one output bit.
func (n *Network) Cut(bit int) (*Network, error) {
	top := slices.IndexFunc(n.units, func(u Unit) bool { return u.Output && u.Bit == bit })
	if top < 0 {
		return nil, fmt.Errorf("the network has no output for bit %d", bit)
	}
	needed := map[string]bool{n.units[top].Name: true}
	var kept []Unit
	for i, u := range slices.Backward(n.units) {
		if !needed[u.Name] {
			continue
		}
		for _, s := range u.Synapses {
			for _, from := range s.From {
				needed[from] = true
			}
		}
		u.Output = i == top
		kept = append(kept, u)
	}
	slices.Reverse(kept)
	cut, err := n.with(kept)
	if err != nil {
		return nil, err
	}
	cut.designed = n.designed
	return cut, nil
}

// WithUnit returns the network with one more unit, which feeds the unit named
// into through a new synapse with the given weight.
func (n *Network) WithUnit(u Unit, into, weight string) (*Network, error) {
	larger, err := n.with(append(n.Units(), u))
	if err != nil {
		return nil, err
	}
	return larger.WithSynapse(into, Synapse{Weight: weight, From: []string{u.Name}})
}

// WithSynapse returns the network with one more synapse on the unit named into.
func (n *Network) WithSynapse(into string, s Synapse) (*Network, error) {
	units := n.Units()
	i := slices.IndexFunc(units, func(u Unit) bool { return u.Name == into })
	if i < 0 {
		return nil, fmt.Errorf("the network has no unit %q", into)
	}
	units[i].Synapses = append(units[i].Synapses, s)
	return n.with(units)
}

// WithoutSynapse returns the network without the synapses that carry the named weight.
func (n *Network) WithoutSynapse(weight string) (*Network, error) {
	units := n.Units()
	for i := range units {
		units[i].Synapses = slices.DeleteFunc(units[i].Synapses, func(s Synapse) bool { return s.Weight == weight })
	}
	smaller, err := n.with(units)
	if err == nil && smaller.Synapses() == n.Synapses() {
		return nil, fmt.Errorf("no synapse has the weight %q; the parameters are %v", weight, n.params)
	}
	return smaller, err
}
