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

func TestAUnitIsOnASeamWhereTwoPiecesMeet(t *testing.T) {
	type node = *graph.Node
	relu := func(x node) node { return graph.MaxScalar(x, 0) }
	elu := func(x node) node { return graph.Add(relu(x), graph.Exp(graph.MinScalar(x, 0))) }
	step := func(x node) node { return graph.Where(graph.LessThan(x, graph.OnesLike(x)), x, graph.OnePlus(x)) }
	for name, c := range map[string]struct {
		activation func(node) node
		kink       bool
		on, off    []float64
	}{
		"ReLU":         {relu, true, []float64{-1e-9, 0, 1e-9}, []float64{-1, 1e-3}},
		"hard tanh":    {func(x node) node { return graph.ClipScalar(x, -1, 1) }, true, []float64{-1, 1}, []float64{0, 2}},
		"absolute":     {graph.Abs, true, []float64{0}, []float64{-1, 1}},
		"a step":       {step, true, []float64{1}, []float64{0, 2}},
		"ELU":          {elu, false, []float64{-9e-7, 0, 9e-7}, []float64{-1, 1}},
		"squared ReLU": {func(x node) node { return graph.Square(relu(x)) }, false, []float64{-9e-7, 0, 9e-7}, []float64{1}},
		"sine":         {graph.Sin, false, nil, []float64{0, 1}},
	} {
		e := must(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Activation(c.activation)))
		for k, net := range append(c.on, c.off...) {
			states, on := must(e.States([]float64{0, 0, 0, 0, 0, 0, 0, -net, -net})), k < len(c.on)
			if u := states[0]; u.OnSeam != on || u.OnKink != (on && c.kink) || states[2].OnSeam {
				t.Errorf("%s at %v: the hidden unit is on a seam: %v, and on a kink: %v. The output is on a seam: %v",
					name, net, u.OnSeam, u.OnKink, states[2].OnSeam)
			}
		}
	}
}
