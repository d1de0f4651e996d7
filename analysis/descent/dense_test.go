package descent_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/sumnet"
)

// curve returns the energy of a network with three tanh units, on data that one such unit made.
// The inputs and the targets are multiplied by the given units.
func curve(inputUnit, targetUnit float64, options ...sumnet.Option) *sumnet.Energy {
	var data sumnet.Dataset
	for i := range 40 {
		x := float64(i)/10 - 2
		data.Inputs = append(data.Inputs, []float64{inputUnit * x})
		data.Targets = append(data.Targets, []float64{targetUnit * (1 + 2*math.Tanh(1.5*x-0.5))})
	}
	layers := []sumnet.Layer{{Units: 3, Transfer: sumnet.Tanh}, {Units: 1, Transfer: sumnet.Linear}}
	return must(sumnet.NewEnergy(must(sumnet.Dense([]string{"x"}, layers...)), append(options, data)...))
}

func TestADenseNetworkTrainsOnMeasurements(t *testing.T) {
	e, start := curve(1, 1), descent.Starts{Seed: 1}.At(2, 10)
	for _, training := range []descent.Training{
		{Batch: 8}, {Optimiser: descent.Online{Rate: 0.01}}, {Optimiser: descent.GradientFlow{}},
		{Optimiser: descent.VariableProjection{}},
	} {
		training.Target = 0.02
		if h := train(t, e, training, start...); h.Status != descent.Succeeded || h.Labelled {
			t.Errorf("%s is %s at %+v, and labelled: %v", h.Optimiser, h.Status, h.Final, h.Labelled)
		}
	}
}

// opaque hides that a surface is a network's energy, and keeps its examples and residuals.
type opaque struct{ sumnet.Neural }

func (opaque) HasResiduals() bool { return true }

func TestMinibatchGradientsAgreeWithTheJacobian(t *testing.T) {
	quartic := sumnet.Loss(func(s, o *graph.Node) *graph.Node { return graph.Square(graph.Square(graph.Sub(s, o))) })
	end := func(s sumnet.Surface, batch int, budget float64) []float64 {
		training := descent.Training{Optimiser: descent.Momentum{Rate: 1e-3}, Batch: batch, Budget: budget}
		return train(t, s, training, descent.Starts{Seed: 1}.At(2, len(s.Params()))...).Final.X
	}
	for _, e := range []*sumnet.Energy{curve(1, 1, sumnet.Decay(0.3)), adder(2, sumnet.Activation(graph.Tanh))} {
		if got, want := end(e, 4, 6), end(opaque{e}, 4, 6); !floats.EqualApprox(got, want, 1e-12) {
			t.Errorf("minibatches end at %v, and by the Jacobian at %v", got, want)
		}
	}
	// Another loss has no Jacobian, but one minibatch of everything must give the full gradient.
	e := adder(2, quartic)
	if got, want := end(e, 9, 6), end(e, 0, 8); !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("one large minibatch ends at %v, and full steps at %v", got, want)
	}
}

func TestADenseNetworkFitsDataInAnyUnits(t *testing.T) {
	for _, units := range [][2]float64{{1, 1}, {1, 1e3}, {1e3, 1}, {1e-3, 1}, {1e3, 1e5}} {
		e := curve(units[0], units[1], sumnet.Unscaled())
		ends := must(descent.Descend(t.Context(), e, must(descent.Starts{N: 10}.All(10))...))
		fits := 0
		for _, end := range ends {
			if end.Energy < 1e-5*units[1]*units[1] {
				fits++
			}
		}
		if fits < 7 {
			t.Errorf("with inputs times %g and targets times %g, %d of 10 descents fit", units[0], units[1], fits)
		}
	}
}

func TestTheRulesOfDescentDoNotDependOnTheSizeOfAColumn(t *testing.T) {
	// The largest input is 49.99998 in one table and 50.00002 in the other. Only an option changes the rules.
	start := descent.Starts{Seed: 1}.At(0, 10)
	for _, options := range [][]sumnet.Option{nil, {sumnet.Unscaled()}} {
		path := func(unit float64) []descent.Iterate {
			training := descent.Training{Optimiser: descent.LevenbergMarquardt{}, Budget: 60, Every: 1}
			return train(t, curve(unit, 1, options...), training, start...).Iterates
		}
		below, above := path(24.99999), path(25.00001)
		if len(below) < 2 || len(above) < 2 || !floats.EqualApprox(below[1].X, above[1].X, 1e-4) {
			t.Errorf("one descent passes %v, and the other %v", below, above)
		}
	}
}

func TestTrainingAndTestErrorsAreOneQuantityInNaturalUnits(t *testing.T) {
	rows := func(from, to int) (data sumnet.Dataset) {
		data.InputNames, data.TargetNames = []string{"heat", "pressure"}, []string{"yield"}
		for i := from; i < to; i++ {
			heat, pressure := 300+3*float64(i), 5+math.Sin(float64(i))
			data.Inputs = append(data.Inputs, []float64{heat, pressure})
			data.Targets = append(data.Targets, []float64{heat + 20*pressure})
		}
		return data
	}
	energy := func(data sumnet.Dataset, options ...sumnet.Option) *sumnet.Energy {
		layers := []sumnet.Layer{{Units: 2, Transfer: sumnet.Tanh}, {Units: 1, Transfer: sumnet.Linear}}
		return must(sumnet.NewEnergy(must(sumnet.Dense(data.InputNames, layers...)), append(options, data)...))
	}
	seen, unseen, swapped := rows(0, 20), rows(20, 26), rows(20, 26)
	slices.Reverse(swapped.InputNames)
	for _, row := range swapped.Inputs {
		slices.Reverse(row)
	}
	e := energy(must(seen.Standardised()), sumnet.Decay(0.5))
	sharing := func(data sumnet.Dataset, decay float64) *sumnet.Energy {
		return must(sumnet.NewEnergy(e.Network(), data, sumnet.Decay(decay)))
	}
	meanSquare := func(x []float64, data sumnet.Dataset) (mean float64) {
		for i, row := range data.Inputs {
			miss := must(e.Network().Predict(x, row))[0] - data.Targets[i][0]
			mean += miss * miss / float64(len(data.Inputs))
		}
		return mean
	}
	for name, test := range map[string]*sumnet.Energy{
		"as it is": sharing(unseen, 0), "with a decay": sharing(unseen, 3), "with columns swapped": sharing(swapped, 0),
		"standardised by itself": energy(must(unseen.Standardised())), "unscaled": energy(unseen, sumnet.Unscaled()),
	} {
		h := train(t, e, descent.Training{Test: test, Budget: 100}, descent.Starts{Seed: 1}.At(1, 9)...)
		got := []float64{h.Final.Error, h.Final.TestError}
		want := []float64{meanSquare(h.Final.X, seen), meanSquare(h.Final.X, unseen)}
		if !floats.EqualApprox(got, want, 1e-9) || h.Labelled || h.Measure != "mean squared error of yield" {
			t.Errorf("with the test set %s, the %s is %v, want %v; labelled: %v", name, h.Measure, got, want, h.Labelled)
		}
	}
}
