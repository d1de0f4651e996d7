package main

import "github.com/sumlab-go/sumlab/sumnet"

// energyFlags choose the energy of Figure 1's network.
type energyFlags struct {
	Weighting string  `default:"patterns" enum:"patterns,classes" help:"Count each of the 16 patterns once, or each of the 9 classes (${enum})."`
	Delta     float64 `default:"0.1" help:"The targets are δ and 1−δ."`
	Decay     float64 `default:"0" help:"Add this times the sum of the squared parameters."`
}

func (f energyFlags) energy() (*sumnet.Energy, error) {
	return sumnet.NewEnergy(sumnet.Figure1(), sumnet.Weighting(f.Weighting), sumnet.Delta(f.Delta), sumnet.Decay(f.Decay))
}
