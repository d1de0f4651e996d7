package descent_test

import (
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/sumnet"
)

func train(t *testing.T, s sumnet.Surface, training descent.Training, start ...float64) descent.History {
	t.Helper()
	return must(descent.Train(t.Context(), s, training, start))[0]
}

func TestAHistoryHoldsEveryKthIterateAndTheLast(t *testing.T) {
	// On the bowl each step of rate 0.1 multiplies the energy by 0.8², and costs 2.
	var called []descent.Iterate
	h := train(t, bowl, descent.Training{
		Optimiser: descent.GradientDescent{Rate: 0.1}, Budget: 24, Every: 5, Test: rosenbrock,
		Callback: func(_ int, at descent.Iterate) { called = append(called, at) },
	}, 1, 1)
	var kept []int
	for _, at := range h.Iterates {
		k, x := float64(at.Iteration), math.Pow(0.8, float64(at.Iteration))
		got := []float64{at.X[0], at.Energy, at.Time, at.TestEnergy}
		if want := []float64{x, x * x, k / 10, (1-x)*(1-x) + 100*(1-x*x)*(1-x*x)}; !floats.EqualApprox(got, want, 1e-12) {
			t.Errorf("iteration %v has %v, want %v", k, got, want)
		}
		kept = append(kept, at.Iteration)
	}
	if !slices.Equal(kept, []int{0, 5, 10, 11}) || h.Final.Cost != 24 || h.Status != descent.OutOfBudget {
		t.Errorf("it keeps %v and is %s at %+v", kept, h.Status, h.Final)
	}
	if !reflect.DeepEqual(called, h.Iterates) {
		t.Errorf("the callback saw %v", called)
	}
}

func TestEveryOptimiserTrains(t *testing.T) {
	e := must(sumnet.NewEnergy(must(must(sumnet.Adder(1, sumnet.Tied)).Cut(1)))) // x AND y
	for _, o := range append(descent.Optimisers(e), descent.GradientFlow{}, descent.VariableProjection{WarmUp: 5}) {
		h := train(t, e, descent.Training{Optimiser: o, Target: 0.01}, 0.5, 0.5, 0, 0)
		if h.Status != descent.Succeeded || h.Final.Accuracy != 1 || h.Iterates[0].Accuracy != 0.25 || !h.Labelled {
			t.Errorf("%s is %s at %+v", o.Name(), h.Status, h.Final)
		}
		for _, at := range h.Iterates {
			if energy := must(sumnet.At(e, at.X)).Energy; math.Abs(energy-at.Energy) > 1e-12 {
				t.Fatalf("%s records %+v, where the energy is %v", o.Name(), at, energy)
			}
		}
	}
}

func TestTestAccuracyCountsRoundedAnswers(t *testing.T) {
	all := must(sumnet.AllPatterns(2))
	seen, unseen := adder(2, sumnet.Examples(all[:9]...)), adder(2, sumnet.Examples(all[9:]...))
	h := train(t, seen, descent.Training{Budget: 1000, Test: unseen}, descent.Starts{Seed: 1}.At(2, 14)...)
	for _, at := range h.Iterates {
		right := func(examples []sumnet.Example) (count float64) {
			for _, example := range examples {
				s := must(seen.Network().Sigmoid(at.X, example))
				if math.Round(s[0])+2*math.Round(s[1])+4*math.Round(s[2]) == float64(example.Sum()) {
					count++
				}
			}
			return count
		}
		if at.Accuracy != right(all[:9])/9 || at.TestAccuracy != right(all[9:])/7 {
			t.Fatalf("%v and %v examples are right at %+v", right(all[:9]), right(all[9:]), at)
		}
	}
	if h.Final.Accuracy <= h.Iterates[0].Accuracy {
		t.Errorf("it goes from %+v to %+v", h.Iterates[0], h.Final)
	}
}

func TestAStoppingRuleEndsTheRun(t *testing.T) {
	h := train(t, bowl, descent.Training{
		Optimiser: descent.GradientDescent{Rate: 0.1}, Every: 1,
		Stop: func(h descent.History) bool { return h.Final.X[0] < 0.5 },
	}, 1, 1)
	if h.Status != descent.Stopped || h.Final.Iteration != 4 || len(h.Iterates) != 5 { // 0.8⁴ is the first below ½.
		t.Errorf("it is %s at %+v", h.Status, h.Final)
	}
}

func TestMinibatchesAddUpToTheEnergy(t *testing.T) {
	e, start := adder(2, sumnet.Decay(0.1)), descent.Starts{Seed: 1}.At(2, 14)
	end := func(batch int, seed uint64, budget float64) []float64 {
		training := descent.Training{Optimiser: descent.GradientDescent{Rate: 1e-5}, Batch: batch, Seed: seed, Budget: budget}
		return train(t, e, training, start...).Final.X
	}
	whole := end(0, 0, 42) // Its last gradient only measures the energy, so it also takes 20 steps.
	moved := floats.Distance(whole, start, 2)
	for batch, tolerance := range map[int]float64{1: 1e-3, 4: 1e-3, 9: 1e-9, 100: 1e-9} {
		if off := floats.Distance(end(batch, 1, 40), whole, 2) / moved; off > tolerance {
			t.Errorf("minibatches of %d end %g of the way from where full steps do", batch, off)
		}
	}
	if floats.EqualApprox(end(4, 1, 40), end(4, 2, 40), 1e-12) {
		t.Error("two seeds give the same minibatches")
	}
}

func TestTrainingIsTheSameOnAnyNumberOfCores(t *testing.T) {
	e, starts := adder(2), must(descent.Starts{N: 5}.All(14))
	on := func(cores int) []descent.History {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		return must(descent.Train(t.Context(), e, descent.Training{Batch: 2, Budget: 20}, starts...))
	}
	if !reflect.DeepEqual(on(1), on(3)) {
		t.Error("one core and three differ")
	}
}

func TestARunThatDivergesKeepsItsHistory(t *testing.T) {
	training := descent.Training{Optimiser: descent.GradientDescent{Rate: 5}}
	runs := must(descent.Train(t.Context(), bowl, training, []float64{1, 1}, []float64{math.NaN(), 1}))
	if h := runs[0]; h.Status != descent.Diverged || !(h.Final.Energy > 1e300) || math.IsInf(h.Final.Energy, 0) {
		t.Errorf("too high a rate is %s at %+v", h.Status, h.Final)
	}
	if lowest := runs[0].End; lowest.Energy != 1 || lowest.X[0] != 1 {
		t.Errorf("its lowest place is %+v, want the start", lowest)
	}
	if h := runs[1]; h.Status != descent.Diverged || len(h.Iterates) != 0 {
		t.Errorf("a start that is not a number gives %+v", h)
	}
}

func TestMistakesInTraining(t *testing.T) {
	for want, training := range map[string]descent.Training{
		"does not take minibatches": {Optimiser: descent.BFGS{}, Batch: 2},
		"one term at a time":        {Optimiser: descent.Online{}, Batch: 2},
		"-1 terms":                  {Batch: -1},
		"every -1":                  {Every: -1},
		"budget":                    {Budget: math.Inf(1)},
		"test surface":              {Test: bowl},
		"end of the flow":           {Optimiser: descent.GradientFlow{Until: -1}},
		"a slip":                    {Callback: func(int, descent.Iterate) { panic("a slip") }},
	} {
		_, err := descent.Train(t.Context(), adder(2), training, make([]float64, 14), make([]float64, 14))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for _, starts := range [][][]float64{nil, {{1}}} {
		if _, err := descent.Train(t.Context(), bowl, descent.Training{}, starts...); err == nil {
			t.Errorf("the starts %v were accepted", starts)
		}
	}
}

// Weights this large overflow in the units' derivatives, while the energy and the answers are still defined.
func TestARunThatOverflowsDoesNotSpoilTheOthers(t *testing.T) {
	e := must(sumnet.NewEnergy(sumnet.Figure1()))
	training := descent.Training{Optimiser: descent.GradientDescent{Rate: 1e308}, Test: e, Budget: 20}
	runs, err := descent.Train(t.Context(), e, training, must(descent.Starts{N: 20, Seed: 1}.All(9))...)
	if err != nil || !slices.ContainsFunc(runs, func(h descent.History) bool { return h.Final.X[0] > 1e308 }) {
		t.Errorf("no run records such weights, and the error is %v", err)
	}
}

func TestATestEnergyThatIsNotDefinedDoesNotEndTheRun(t *testing.T) {
	net := must(sumnet.Dense([]string{"x"}, sumnet.Layer{Units: 1}, sumnet.Layer{Units: 1}))
	energyAt := func(x float64) *sumnet.Energy {
		data := sumnet.Dataset{Inputs: [][]float64{{x}}, Targets: [][]float64{{0.9}}}
		return must(sumnet.NewEnergy(net, data, sumnet.Activation(graph.Sqrt)))
	}
	h := train(t, energyAt(1), descent.Training{Test: energyAt(-5), Budget: 6}, 1, 1, 0, 0)
	if h.Status != descent.OutOfBudget || !math.IsNaN(h.Final.TestEnergy) || h.Final.TestAccuracy != 0 {
		t.Errorf("it is %s at %+v", h.Status, h.Final)
	}
}
