package descent_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/sumnet"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func plane(f func(x, y *graph.Node) *graph.Node) sumnet.Surface {
	return must(sumnet.NewSurface([]string{"x", "y"}, func(p []*graph.Node) *graph.Node { return f(p[0], p[1]) }))
}

var (
	rosenbrock = plane(func(x, y *graph.Node) *graph.Node {
		return graph.Add(graph.Square(graph.OneMinus(x)), graph.MulScalar(graph.Square(graph.Sub(y, graph.Square(x))), 100))
	})
	bowl = plane(func(x, y *graph.Node) *graph.Node { return graph.Add(graph.Square(x), graph.Square(graph.OneMinus(y))) })
)

func TestAFailedStartLeavesTheOthersAlone(t *testing.T) {
	starts := [][]float64{{-1.2, 1}, {math.NaN(), 0}, {1e200, 0}, {3, -4}}
	ends := must(descent.Descend(t.Context(), rosenbrock, starts...))
	for i, want := range []descent.Status{descent.Converged, descent.Diverged, descent.Diverged, descent.Converged} {
		if ends[i].Status != want || want == descent.Converged && !floats.EqualApprox(ends[i].X, []float64{1, 1}, 1e-7) {
			t.Errorf("start %d ends as %+v", i, ends[i])
		}
	}
	slope := plane(graph.Add)
	if end := must(descent.Descend(t.Context(), slope, []float64{0, 0}))[0]; end.Status != descent.OutOfBudget {
		t.Errorf("an endless slope ends as %+v", end)
	}
	if _, err := descent.Descend(t.Context(), bowl, []float64{1}); err == nil {
		t.Error("a short start was accepted")
	}
}

func TestEveryOptimiserSolvesEasyProblems(t *testing.T) {
	net := must(must(sumnet.Adder(1, sumnet.Tied)).Cut(1)) // x AND y
	for want, s := range map[int]sumnet.Surface{8: bowl, 10: must(sumnet.NewEnergy(net))} {
		rules := descent.Rules{Starts: descent.Starts{N: 8, Scales: []float64{1}}, Budget: 6000, Target: 0.01}
		records := must(descent.Race(t.Context(), s, rules, descent.Optimisers(s)...))
		if len(records) != want {
			t.Errorf("%d optimisers, want %d", len(records), want)
		}
		for _, r := range records {
			if r.Success().Value < 0.75 || r.CostPerSuccess() < r.MedianCost()/2 {
				t.Errorf("%s succeeds in %v, at a cost of %v", r.Name, r.Success(), r.CostPerSuccess())
			}
			for i, trial := range r.Trials {
				energy := must(sumnet.At(s, trial.X)).Energy
				if math.Abs(energy-trial.Energy) > 1e-12 || trial.Cost > rules.Budget ||
					(energy < rules.Target) != (trial.Status == descent.Succeeded) ||
					!floats.Equal(trial.Path[0].X, rules.Starts.At(i, len(trial.X))) {
					t.Errorf("%s: trial %d is %v at %+v, where the energy is %v", r.Name, i, trial.Status, trial.End, energy)
				}
			}
		}
	}
}

func TestGradientDescentMatchesItsClosedForm(t *testing.T) {
	// On the bowl each step of rate 0.1 multiplies the energy by 0.8², and costs 2.
	rules := descent.Rules{Starts: descent.Starts{N: 1}, Budget: 21}
	trial := must(descent.Race(t.Context(), bowl, rules, descent.GradientDescent{Rate: 0.1}))[0].Trials[0]
	want := trial.Path[0].Energy * math.Pow(0.64, 9)
	if math.Abs(trial.Energy-want) > 1e-14 || trial.Cost != 20 || trial.Status != descent.OutOfBudget {
		t.Errorf("got %+v, want the energy %v", trial.End, want)
	}
}

func TestAnEpochOfSmallOnlineStepsIsAGradientStep(t *testing.T) {
	e := must(sumnet.NewEnergy(must(sumnet.Adder(2, sumnet.Tied)), sumnet.Decay(0.1)))
	rules := descent.Rules{Starts: descent.Starts{N: 1, Scales: []float64{1}}, Budget: 400}
	records := must(descent.Race(t.Context(), e, rules, descent.Online{Rate: 1e-5}, descent.GradientDescent{Rate: 1e-5}))
	online, batch := records[0].Trials[0], records[1].Trials[0]
	if moved := floats.Distance(batch.X, batch.Path[0].X, 2); floats.Distance(online.X, batch.X, 2) > 0.02*moved {
		t.Errorf("online ends at %v, batch at %v", online.X, batch.X)
	}
}

func TestARaceIsTheSameOnAnyNumberOfCores(t *testing.T) {
	e := must(sumnet.NewEnergy(sumnet.Figure1()))
	race := func(cores int) []descent.Record {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		rules := descent.Rules{Starts: descent.Starts{N: 7, Seed: 2}, Budget: 100}
		return must(descent.Race(t.Context(), e, rules, descent.Optimisers(e)...))
	}
	if !reflect.DeepEqual(race(1), race(3)) {
		t.Error("one core and three differ")
	}
}

type careless func(*descent.Run)

func (careless) Name() string                    { return "careless" }
func (f careless) Minimise(r *descent.Run) error { f(r); return nil }

func TestMistakesInARace(t *testing.T) {
	rules := descent.Rules{Starts: descent.Starts{N: 3}, Budget: 1e4}
	r := must(descent.Race(t.Context(), bowl, rules, descent.GradientDescent{Rate: 5}))[0]
	if r.Count(descent.Diverged) != 3 || !math.IsInf(r.MedianCost(), 1) {
		t.Errorf("too high a rate gives %+v", r.Trials[0].Status)
	}
	for want, o := range map[string]descent.Optimiser{
		"no residuals": descent.LevenbergMarquardt{},
		"no examples":  descent.Online{},
		"inertia":      descent.Momentum{Inertia: 1},
		"out of range": careless(func(r *descent.Run) { r.Start[len(r.Start)] = 0 }),
		"got 1 values": careless(func(r *descent.Run) { r.Evaluate(sumnet.Value, &sumnet.Point{X: []float64{1}}) }),
	} {
		if _, err := descent.Race(t.Context(), bowl, rules, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	interrupted := careless(func(r *descent.Run) {
		for cancel(); ; {
			r.Evaluate(sumnet.Value, &sumnet.Point{X: r.Start})
		}
	})
	if _, err := descent.Race(ctx, bowl, rules, interrupted); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

func TestARaceWithoutATargetTakesTheNetworksTolerance(t *testing.T) {
	xor := must(sumnet.NewEnergy(must(must(sumnet.Adder(1, sumnet.Untied)).Cut(0))))
	rules := descent.Rules{Starts: descent.Starts{N: 10, Scales: []float64{1}}}
	if r := must(descent.Race(t.Context(), xor, rules, descent.LevenbergMarquardt{}))[0]; r.Count(descent.Succeeded) == 0 {
		t.Errorf("no trial succeeds, and the first ends as %+v", r.Trials[0].End)
	}
	// A formula has no tolerance, and its target is then an energy of 0.
	if r := must(descent.Race(t.Context(), plane(graph.Add), rules, descent.Adam{}))[0]; r.Count(descent.Succeeded) != 10 {
		t.Errorf("%v of the trials on a slope succeed", r.Success())
	}
}
