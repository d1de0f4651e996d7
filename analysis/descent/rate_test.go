package descent_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/sumnet"
)

// table returns the energy of a network with tanh units and a linear output, on standardised, noisy measurements.
// Answering the mean gives an energy of 1 for each row, and the noise alone about 0.01.
func table(rows, hidden int) *sumnet.Energy {
	rng, data := rand.New(rand.NewPCG(1, 1)), sumnet.Dataset{InputNames: []string{"a", "b"}, TargetNames: []string{"y"}}
	for range rows {
		a, b := rng.NormFloat64(), rng.NormFloat64()
		data.Inputs = append(data.Inputs, []float64{300 + 20*a, 5 + b})
		data.Targets = append(data.Targets, []float64{math.Tanh(2*a) + b/2 + rng.NormFloat64()/10})
	}
	layers := []sumnet.Layer{{Units: hidden, Transfer: sumnet.Tanh}, {Units: 1, Transfer: sumnet.Linear}}
	if hidden == 0 {
		layers = layers[1:]
	}
	return must(sumnet.NewEnergy(must(sumnet.Dense([]string{"a", "b"}, layers...)), must(data.Standardised())))
}

var atDefaultRates = []descent.Training{
	{Optimiser: descent.GradientDescent{}}, {Optimiser: descent.Momentum{}}, {Optimiser: descent.Online{}},
	{Optimiser: descent.GradientDescent{}, Batch: 8}, {Optimiser: descent.Momentum{}, Batch: 8},
	{Optimiser: descent.Momentum{}, Batch: 1},
}

func TestDefaultRatesTrainAtAnyNumberOfRows(t *testing.T) {
	type size struct{ rows, hidden, starts int }
	for _, c := range []size{{20, 0, 5}, {20, 3, 5}, {20, 25, 5}, {500, 3, 5}, {50_000, 3, 1}} {
		e := table(c.rows, c.hidden)
		starts := must(descent.Starts{N: c.starts, Seed: 1}.All(len(e.Params())))
		for _, training := range atDefaultRates {
			training.Target, training.Every = 0.2*float64(c.rows), math.MaxInt
			for i, h := range must(descent.Train(t.Context(), e, training, starts...)) {
				if h.Status != descent.Succeeded {
					t.Errorf("%+v: %s with batches of %d is %s from start %d, at %g a row",
						c, h.Optimiser, training.Batch, h.Status, i, h.Final.Energy/float64(c.rows))
				}
			}
		}
	}
}

func TestDefaultRatesTrainOtherKindsOfNetwork(t *testing.T) {
	rng, data := rand.New(rand.NewPCG(1, 1)), sumnet.Dataset{InputNames: []string{"a", "b"}}
	for range 2000 {
		a, b := rng.NormFloat64(), rng.NormFloat64()
		data.Inputs = append(data.Inputs, []float64{300 + 20*a, 5 + b})
		data.Targets = append(data.Targets, []float64{0.5 + math.Copysign(0.5, a+b)})
	}
	data = must(data.Standardised("a", "b"))
	energy := func(hidden, output sumnet.Transfer, options ...sumnet.Option) *sumnet.Energy {
		layers := []sumnet.Layer{{Units: 4, Transfer: hidden}, {Units: 1, Transfer: output}}
		return must(sumnet.NewEnergy(must(sumnet.Dense([]string{"a", "b"}, layers...)), append(options, data)...))
	}
	relu := sumnet.Activation(func(x *graph.Node) *graph.Node { return graph.MaxScalar(x, 0) })
	for name, e := range map[string]*sumnet.Energy{
		"sigmoids":     energy(sumnet.Logistic, sumnet.Logistic),
		"tanh units":   energy(sumnet.Tanh, sumnet.Tanh),
		"linear units": energy(sumnet.Linear, sumnet.Linear),
		"ReLUs":        energy(sumnet.Logistic, sumnet.Linear, relu),
	} {
		starts := must(descent.Starts{N: 4, Seed: 1, Scales: []float64{0.1, 0.5, 1, 2}}.All(len(e.Params())))
		for _, training := range atDefaultRates {
			training.Target, training.Every = 0.125*2000, math.MaxInt // half the energy of answering ½
			for i, h := range must(descent.Train(t.Context(), e, training, starts...)) {
				if h.Status != descent.Succeeded {
					t.Errorf("on %s, %s with batches of %d is %s from start %d", name, h.Optimiser, training.Batch, h.Status, i)
				}
			}
		}
	}
}

func TestDefaultRatesTrainWholeAdders(t *testing.T) {
	for _, bits := range []int{2, 4, 5} {
		e := adder(bits)
		dim := len(e.Params())
		guess := must(sumnet.At(e, make([]float64, dim))).Energy // of answering ½ to everything
		for _, training := range atDefaultRates {
			training.Target, training.Every = 0.8*guess, math.MaxInt
			if h := train(t, e, training, descent.Starts{Seed: 1}.At(2, dim)...); h.Status != descent.Succeeded {
				t.Errorf("on %d bits %s with batches of %d is %s at %g, and guessing has %g",
					bits, h.Optimiser, training.Batch, h.Status, h.Final.Energy, guess)
			}
		}
	}
}

func TestTheDefaultRateSuitsASteepFormula(t *testing.T) {
	for _, o := range []descent.Optimiser{descent.GradientDescent{}, descent.Momentum{}} {
		if h := train(t, rosenbrock, descent.Training{Optimiser: o, Target: 0.01}, -1.2, 1); h.Status != descent.Succeeded {
			t.Errorf("%s is %s at %+v", o.Name(), h.Status, h.Final)
		}
	}
}

func TestTheDefaultRateOnFigure1IsAQuarter(t *testing.T) {
	e, rules := must(sumnet.NewEnergy(sumnet.Figure1())), descent.Rules{Starts: descent.Starts{N: 10}, Budget: 20}
	got := must(descent.Race(t.Context(), e, rules, descent.GradientDescent{}, descent.Momentum{}, descent.Online{}))
	want := must(descent.Race(t.Context(), e, rules,
		descent.GradientDescent{Rate: 0.25}, descent.Momentum{Rate: 0.25}, descent.Online{Rate: 0.25}))
	if !reflect.DeepEqual(got, want) {
		t.Error("the runs differ")
	}
}
