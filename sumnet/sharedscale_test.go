package sumnet_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/sumnet"
)

func rowsOf(d sumnet.Dataset, from, to int) sumnet.Dataset {
	d.Inputs, d.Targets = d.Inputs[from:to], d.Targets[from:to]
	return d
}

func TestWeightsMeanTheSameToANetworkAndAllItsEnergies(t *testing.T) {
	data, x := reactor(40), []float64{380, 2.1e5}
	train := must(rowsOf(data, 0, 30).Standardised())
	net := regression(data.InputNames, sumnet.Tanh)
	early := must(net.Cut(0))
	e := must(sumnet.NewEnergy(net, train))
	w := someWeights(e)
	unnamed := sumnet.Dataset{Inputs: data.Inputs[30:], Targets: data.Targets[30:]}
	for _, test := range []sumnet.Dataset{rowsOf(data, 30, 40), rowsOf(data, 39, 40), unnamed} {
		got, want := must(sumnet.At(must(sumnet.NewEnergy(net, test)), w)), must(sumnet.At(must(e.Test(test)), w))
		if got.Energy != want.Energy {
			t.Errorf("%d test rows have the energy %g, want %g", len(test.Inputs), got.Energy, want.Energy)
		}
	}
	split, splitWeights, _ := net.Split(w, "H1", 0.3)
	var read sumnet.Network
	must(0, json.Unmarshal(must(json.Marshal(net)), &read))
	for name, m := range map[string]sumnet.Model{
		"itself": {Network: net, Weights: w}, "an earlier edit": {Network: early, Weights: w},
		"split": {Network: split, Weights: splitWeights}, "from JSON": {Network: &read, Weights: w},
		"split, in an energy": must(sumnet.NewEnergy(split, data)).Model(splitWeights),
	} {
		got, want := must(m.Network.Predict(m.Weights, x))[0], must(e.Model(w).Predict(x...))[0]
		if math.Abs(got/want-1) > 1e-12 {
			t.Errorf("%s predicts %g, want %g", name, got, want)
		}
	}
}

func TestALaterTableKeepsTheLabels(t *testing.T) {
	read := func(rows string) sumnet.Dataset { return must(readXY("x,y\n" + rows)) }
	net := must(sumnet.Dense([]string{"x=b", "x=c"}, sumnet.Layer{Units: 1, Transfer: sumnet.Linear}))
	must(sumnet.NewEnergy(net, read(strings.Repeat("a,10\nb,20\nc,30\n", 2))))
	always20 := []float64{0, 0, -20}
	for rows, want := range map[string]float64{"a,10\na,10\n": 0, "b,20\nc,30\n": 0.5} {
		if got := must(must(sumnet.NewEnergy(net, read(rows))).Accuracy(always20)); got != want {
			t.Errorf("%q has the accuracy %g, want %g", rows, got, want)
		}
	}
}

func TestAScaleInDoubtIsRefused(t *testing.T) {
	line := func(unit float64) sumnet.Dataset {
		return oneColumn([]float64{1, 2, 3, 4}, []float64{unit, 2 * unit, 3 * unit, 4 * unit})
	}
	after := func(options ...sumnet.Option) *sumnet.Network {
		net := regression([]string{"x"}, sumnet.Logistic)
		must(sumnet.NewEnergy(net, options...))
		return net
	}
	predict := func(net *sumnet.Network) error { return errorOf(net.Predict(make([]float64, 7), []float64{1})) }
	squared := sumnet.Loss(func(s, o *graph.Node) *graph.Node { return graph.Square(graph.Sub(s, o)) })
	fresh := regression([]string{"x"}, sumnet.Logistic)
	_, test, _ := line(100).Split(0.5, 1)
	wantError(t, predict(fresh), "met no training set")
	wantError(t, errorOf(sumnet.NewEnergy(fresh, test)), "test set of a split")
	wantError(t, predict(after(line(1), sumnet.Activation(graph.Sin))), "energy.Network()")
	wantError(t, errorOf(sumnet.NewEnergy(after(line(1)), line(1e-5))), "far from order 1")
	wantError(t, errorOf(sumnet.NewEnergy(after(line(1)), line(1e5))), "far from order 1")
	wantError(t, errorOf(sumnet.NewEnergy(after(must(rowsOf(line(100), 0, 1).Standardised())), line(100))), "far from")
	wantError(t, errorOf(sumnet.NewEnergy(after(must(line(9).Standardised())), line(9), squared)), "call Dense again")

	twice := after(must(line(1).Standardised()))
	if e := must(sumnet.NewEnergy(twice, must(line(1e5).Standardised()))); e.Terms()[0].ScaledTargets[0] > -1 {
		t.Errorf("a table that was standardised on purpose has the term %+v", e.Terms()[0])
	}
	wantError(t, predict(twice), "energy.Network()")
	wantError(t, errorOf(sumnet.NewEnergy(twice, line(2))), "several scales")
}
