package sumnet

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Accuracy returns the share of the examples on which every output is right once it is rounded to on or off.
// Examples count as they do in the energy. A network can be right on all of them while its energy is far from zero.
//
// A [Linear] output has no on and off, so it is rounded to the nearest of the targets that it has in the training set.
// That suits labels such as 0, 1 and 2. For a quantity that varies smoothly, the energy is the better measure.
func (e *Energy) Accuracy(weights []float64) (float64, error) {
	rows, err := e.unitRows(weights)
	if err != nil {
		return 0, err
	}
	wrong := make([]bool, len(e.terms))
	for k, unit := range e.network.Outputs() {
		nets := rows[1+3*unit]
		if floats.HasNaN(nets) {
			return 0, errUndefinedAt(weights)
		}
		// An output exactly half-way has given no answer, and is wrong for either target.
		isRight := func(t Term, net float64) bool { return net != 0 && (net > 0) == t.On[k] }
		if e.network.units[unit].Transfer == Linear {
			isRight = e.roundsToTarget(k)
		}
		for i, t := range e.terms {
			wrong[i] = wrong[i] || !isRight(t, nets[i])
		}
	}
	var right, all float64
	for i, t := range e.terms {
		if all += t.Count; !wrong[i] {
			right += t.Count
		}
	}
	return right / all, nil
}

// roundsToTarget returns a test of whether a value of output k is nearer to a term's target than to any other.
func (e *Energy) roundsToTarget(k int) func(Term, float64) bool {
	labels := []float64{math.Inf(-1), math.Inf(1)}
	for _, t := range e.terms {
		labels = append(labels, t.Targets[k])
	}
	slices.Sort(labels)
	labels = slices.Compact(labels)
	return func(t Term, value float64) bool {
		i, _ := slices.BinarySearch(labels, t.Targets[k])
		return (labels[i-1]+labels[i])/2 < value && value < (labels[i]+labels[i+1])/2
	}
}
