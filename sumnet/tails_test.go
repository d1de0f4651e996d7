package sumnet_test

import (
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/sumnet"
)

func TestAUnitIsInATailWhereItsActivationIsNearlyStraight(t *testing.T) {
	type node = *graph.Node
	relu := func(x node) node { return graph.MaxScalar(x, 0) }
	elu := func(x node) node { return graph.Add(relu(x), graph.Exp(graph.MinScalar(x, 0))) }
	wide := func(x node) node { return sumnet.Sigmoid(graph.DivScalar(x, 100)) }
	for name, c := range map[string]struct {
		activation func(node) node
		in, out    []float64
	}{
		"softplus":       {graph.Softplus, []float64{-900, -20, 20, 900}, []float64{-5, 0, 5}},
		"erf":            {graph.Erf, []float64{-5, 5, 100}, []float64{-2, 0, 2}},
		"a wide sigmoid": {wide, []float64{-2000, 2000}, []float64{-500, 0, 500}},
		"ELU":            {elu, []float64{-20}, []float64{-5, 20}},
		"ReLU":           {relu, nil, []float64{-900, 0, 900}},
		"sine":           {graph.Sin, nil, []float64{-900, 0, 900}},
		"tanh":           {graph.Tanh, nil, []float64{-20, 20}}, // It has a steepness instead.
	} {
		e := must(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Activation(c.activation)))
		for k, net := range append(c.in, c.out...) {
			states := must(e.States([]float64{0, 0, 0, 0, 0, 0, 0, -net, -net}))
			if states[0].InTail != (k < len(c.in)) || states[2].InTail {
				t.Errorf("%s at %v: the hidden unit is in a tail: %v, and the output: %v",
					name, net, states[0].InTail, states[2].InTail)
			}
		}
	}
}
