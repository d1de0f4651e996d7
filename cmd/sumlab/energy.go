package main

import (
	"fmt"

	"github.com/sumlab-go/sumlab/sumnet"
)

// networkFlag chooses the architecture of an adder, for every command that takes one.
type networkFlag struct {
	Network sumnet.Architecture `default:"tied" placeholder:"tied|untied|spare|ripple" help:"The adder: the paper's (the default), with a weight for each input bit, with a spare hidden unit, or with one cell for all columns."`
}

// energyFlags choose a network and its energy.
type energyFlags struct {
	Bits *int `placeholder:"N" help:"Take the whole adder of N bits, in place of Figure 1's network."`
	networkFlag

	Weighting string  `default:"patterns" enum:"patterns,classes" help:"Count each pattern once, or each class (${enum})."`
	Delta     float64 `default:"0.1" help:"The targets are δ and 1−δ."`
	Decay     float64 `default:"0" help:"Add this times the sum of the squared parameters."`
}

func (f energyFlags) energy() (*sumnet.Energy, error) {
	network := sumnet.Figure1()
	if f.Bits != nil {
		var err error
		if network, err = f.Network.Network(*f.Bits); err != nil {
			return nil, err
		}
	} else if f.Network != sumnet.TiedAdder {
		return nil, fmt.Errorf("--network %v needs --bits, since Figure 1's network is part of the tied adder", f.Network)
	}
	return sumnet.NewEnergy(network, sumnet.Weighting(f.Weighting), sumnet.Delta(f.Delta), sumnet.Decay(f.Decay))
}
