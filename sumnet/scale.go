package sumnet

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
)

// MaxStep implements [StepLimited]. It is 2, which takes a sigmoid from ½ to 0.88, still short of saturation.
// One limit suits every weight only if the data are of order 1, so it is 0 if the energy is [Unscaled].
func (e *Energy) MaxStep() float64 {
	if e.unscaled && e.data != nil {
		return 0
	}
	return 2
}

// Unscaled lets [NewEnergy] take columns of any size as they are, so that the weights are in the table's own units.
// Descents and the classifier then treat the energy as any other surface, on which each parameter has a scale of
// its own. Random starts seldom suit such weights, so choose the starts yourself.
func Unscaled() Option {
	return option(func(e *Energy) error {
		e.unscaled = true
		return nil
	})
}

// checkOrderOne refuses a table that is far from order 1 on the network's scale. Random starts would saturate the
// units or leave them blind, and most descents would end on a network that gives the mean for every answer.
func (e *Energy) checkOrderOne() error {
	n := e.network
	for k, s := range n.columns.Inputs {
		if err := s.checkOrderOne("the input "+n.inputs[k], columnOf(e.table.Inputs, k)); err != nil {
			return err
		}
	}
	for k, unit := range n.Outputs() {
		// The targets of an output with bounds are within them, and a reader's own loss has a scale of its own.
		if u := n.units[unit]; u.Transfer == Linear && e.loss == nil {
			t := n.columns.Targets[u.Bit]
			if err := t.checkOrderOne("the target "+cmp.Or(t.Name, "of "+u.Name), columnOf(e.table.Targets, k)); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkOrderOne refuses values whose root mean square is above 50 on this scale, or that vary by less than 1/50.
func (s scale) checkOrderOne(what string, values []float64) error {
	const factor = 50
	own, low, high := scaleOf(values), floats.Min(values), floats.Max(values)
	far := math.Hypot(own.Mean-s.Mean, own.Deviation) > factor*s.Deviation+roundingNoise*math.Abs(s.Mean)
	if narrow := own.Deviation > 0 && high-low < s.Deviation/factor; far || narrow {
		return fmt.Errorf("%s runs from %.6g to %.6g", what, low, high)
	}
	return nil
}
