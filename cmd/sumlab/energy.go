package main

import "github.com/sumlab-go/sumlab/sumnet"

// energyFlags choose a network and its energy.
type energyFlags struct {
	Bits *int `placeholder:"N" help:"Take the whole tied adder of N bits, in place of Figure 1's network."`

	Weighting string  `default:"patterns" enum:"patterns,classes" help:"Count each pattern once, or each class (${enum})."`
	Delta     float64 `default:"0.1" help:"The targets are δ and 1−δ."`
	Decay     float64 `default:"0" help:"Add this times the sum of the squared parameters."`
}

func (f energyFlags) energy() (*sumnet.Energy, error) {
	network := sumnet.Figure1()
	if f.Bits != nil {
		var err error
		if network, err = sumnet.Adder(*f.Bits, sumnet.Tied); err != nil {
			return nil, err
		}
	}
	return sumnet.NewEnergy(network, sumnet.Weighting(f.Weighting), sumnet.Delta(f.Delta), sumnet.Decay(f.Decay))
}
