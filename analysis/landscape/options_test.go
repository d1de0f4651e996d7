package landscape_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A class that a boundary only just separates needs large weights too.
func TestABarelySeparableTableIsFollowedToItsSolutions(t *testing.T) {
	rng, data := rand.New(rand.NewPCG(3, 4)), sumnet.Dataset{InputNames: []string{"a", "b"}, TargetNames: []string{"out"}}
	for range 60 {
		a, b := rng.NormFloat64(), rng.NormFloat64()
		outside := math.Max(0, math.Copysign(1, a*a+b*b+0.3*rng.NormFloat64()-1.3))
		data.Inputs, data.Targets = append(data.Inputs, []float64{a, b}), append(data.Targets, []float64{outside})
	}
	net := ok(sumnet.Dense(data.InputNames, sumnet.Layer{Units: 3, Transfer: sumnet.Tanh}, sumnet.Layer{Units: 1}))
	wantNearSolutionsSolved(t, ok(sumnet.NewEnergy(net, data)), 40, 1e-3)
}

// wantNearSolutionsSolved checks that each start whose descent runs out of steps below an energy ends on a solution.
func wantNearSolutionsSolved(t *testing.T, e *sumnet.Energy, n int, below float64) {
	t.Helper()
	starts, unfinished := descent.Starts{N: n, Seed: 1}, 0
	census := ok(landscape.TakeCensus(t.Context(), e, starts))
	for i, end := range ok(descent.Descend(t.Context(), e, ok(starts.All(len(e.Params())))...)) {
		if e.Tolerance() < end.Energy && end.Energy < below {
			unfinished++
			if reached := ok(sumnet.At(e, census.Ends[i].X)).Energy; reached >= e.Tolerance() {
				t.Errorf("start %d descends to %.2g, and the census leaves it at %.2g", i, end.Energy, reached)
			}
		}
	}
	if unfinished == 0 {
		t.Error("no descent ran out of steps near a solution")
	}
}

// A decay makes the energy grow in every direction, so there is no channel. And Figure 1 has no continuous symmetry,
// so there is no floor. Saturated ground looks like both if the decay is lost among the tolerances.
func TestTheWeakestDecayLeavesNoFloorAndNoChannel(t *testing.T) {
	for _, decay := range []float64{1e-10, 1e-12, 1e-14, 1e-20} {
		for _, net := range []*sumnet.Network{sumnet.Figure1(), ok(sumnet.Adder(2, sumnet.Tied))} {
			e := ok(sumnet.NewEnergy(net, sumnet.Decay(decay)))
			census := ok(landscape.TakeCensus(t.Context(), e, descent.Starts{N: 40, Seed: 1}))
			if wrong := census.Commonest(landscape.FlatMinimum, landscape.Channel); len(wrong) > 0 {
				t.Errorf("with the decay %g, %.3g is called a %s", decay, wrong[0].X, wrong[0].Kind)
			}
		}
	}
	census := ok(landscape.TakeCensus(t.Context(), ok(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Decay(1e-11))),
		descent.Starts{N: 40, Seed: 1}))
	if census.Share(landscape.StrictMinimum).Value == 0 {
		t.Error("a decay of 1e-11 is far above rounding, but no strict minimum was found")
	}
}

// Welsch's loss, 1 − exp(−50·d²), is level to 1e-14 for an output on the wrong side, yet falls towards the target.
func TestABoundedLossHasNoFloorWhereItLevelsOff(t *testing.T) {
	welsch := func(output, target node) node {
		return graph.OneMinus(graph.Exp(times(square(sub(output, target)), -50)))
	}
	e := ok(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Loss(welsch)))
	census := ok(landscape.TakeCensus(t.Context(), e, descent.Starts{N: 40, Seed: 1}))
	for _, g := range census.Commonest(landscape.FlatMinimum, landscape.MinimumAtInfinity) {
		if g.Energy > 0.5 && math.Abs(g.Energy-math.Round(g.Energy)) < 1e-6 { // a count of abandoned examples
			t.Errorf("%d ends at %.10g are called %s", g.Count, g.Energy, g.Kind)
		}
	}
}

// The absolute error of a linear fit is convex, so it has no saddle and no plateau. Descents stall on its kinks.
func TestAKinkWithAWayDownIsNoSaddle(t *testing.T) {
	rng, data := rand.New(rand.NewPCG(1, 2)), sumnet.Dataset{InputNames: []string{"a", "b"}, TargetNames: []string{"y"}}
	for range 40 {
		a, b := rng.NormFloat64(), rng.NormFloat64()
		data.Inputs = append(data.Inputs, []float64{a, b})
		data.Targets = append(data.Targets, []float64{a - b/2 + rng.NormFloat64()/5})
	}
	net := ok(sumnet.Dense(data.InputNames, sumnet.Layer{Units: 1, Transfer: sumnet.Linear}))
	absolute := func(output, target node) node { return graph.Abs(sub(output, target)) }
	e := ok(sumnet.NewEnergy(net, data, sumnet.Loss(absolute)))
	for _, s := range []sumnet.Surface{e, struct{ sumnet.Surface }{e}} {
		census := ok(landscape.TakeCensus(t.Context(), s, descent.Starts{N: 40, Seed: 1}))
		if share := census.Share(landscape.Saddle, landscape.Plateau).Value; share > 0 {
			t.Errorf("%T: %.0f%% of the ends are called saddles or plateaus", s, 100*share)
		}
	}
}
