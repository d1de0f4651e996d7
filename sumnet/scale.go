package sumnet

import "math"

// A column of data is of order 1 if its largest magnitude is within this factor of 1.
const ordinaryScale = 50

// MaxStep implements [StepLimited]. It is 2, which takes a sigmoid from ½ to 0.88, still short of saturation.
//
// That holds for data of order 1. With [Unscaled] inputs in the thousands, say, or a [Linear] output whose
// targets are in the millionths, the weights differ as much in size, and no one limit suits them all. It is then 0.
func (e *Energy) MaxStep() float64 {
	if e.data == nil {
		return 2
	}
	unusual := func(value func(Term) float64) bool {
		size := 0.0
		for _, t := range e.terms {
			size = max(size, math.Abs(value(t)))
		}
		return size > ordinaryScale || size > 0 && size < 1.0/ordinaryScale
	}
	for i := range e.network.inputs {
		if unusual(func(t Term) float64 { return t.Inputs[i] }) {
			return 0
		}
	}
	for k, unit := range e.network.Outputs() {
		if e.network.units[unit].Transfer == Linear && unusual(func(t Term) float64 { return t.Targets[k] }) {
			return 0
		}
	}
	return 2
}
