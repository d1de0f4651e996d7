package landscape_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

func figure1With(activation func(node) node) *sumnet.Energy {
	return ok(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Activation(activation)))
}

// Where w3 is 0 the hidden units ignore column 1, and any activation has floors like that of the paper's Figure 4.
// The other level ground that these descents reach rests on a unit's tail, and slopes by less than rounding.
func TestAnActivationsTailIsNoFloor(t *testing.T) {
	floors := 0
	for name, activation := range map[string]func(node) node{
		"softplus": graph.Softplus,
		"swish":    func(x node) node { return mul(x, sumnet.Sigmoid(x)) },
		"Gaussian": func(x node) node { return graph.Exp(graph.Neg(square(x))) },
		"erf":      graph.Erf,
	} {
		census := ok(landscape.TakeCensus(t.Context(), figure1With(activation), descent.Starts{N: 80, Seed: 1}))
		for _, g := range census.Commonest(landscape.FlatMinimum) {
			if floors++; math.Abs(g.X[2]) > 1e-4 {
				t.Errorf("%s: %d ends are called flat minima at %.7g, as at %.3g", name, g.Count, g.Energy, g.X)
			}
		}
	}
	if floors == 0 {
		t.Error("no true floor was recognised")
	}
}

// With its hidden units dead on every example, a ReLU network is a constant, and stays one nearby. So the best constant
// is a local minimum, however it falls once a unit wakes.
func TestDeadUnitsMakeNoSaddle(t *testing.T) {
	e, rng := figure1With(func(x node) node { return graph.MaxScalar(x, 0) }), rand.New(rand.NewPCG(2, 7))
	census := ok(landscape.TakeCensus(t.Context(), e, descent.Starts{N: 100, Seed: 1}))
	minima := 0
	for i, end := range census.Ends {
		margin := math.Inf(1)
		for _, unit := range ok(e.States(end.X))[:2] {
			margin = min(margin, -slices.Max(unit.Net))
		}
		if margin < 0.1 {
			continue
		}
		for _, near := range lowestInBox(t, e, end.X, 0.01, rng) {
			if ok(sumnet.At(e, near)).Energy < end.Energy-1e-12 {
				t.Fatalf("start %d does not end in a minimum", i)
			}
		}
		// A step of 0.2 in the weights changes a net input by at most 0.2·√(2² + 2² + 1).
		kind := census.Groups[end.Group].Kind
		if minima++; kind == landscape.Saddle || margin > 0.6 && kind != landscape.FlatMinimum {
			t.Errorf("start %d, whose units are dead by a margin of %.2f, is called a %s", i, margin, kind)
		}
	}
	if minima < 10 {
		t.Errorf("only %d ends have dead units", minima)
	}
}

// A sine whose frequency goes to 0 as its height goes to infinity leaves a parabola. So a channel of two sine units
// has the limit of a model with finite parameters: one sine and a parabola.
func TestASineUnitThatTendsToAParabolaIsAChannel(t *testing.T) {
	rng, data := rand.New(rand.NewPCG(0, 78)), sumnet.Dataset{InputNames: []string{"x"}}
	for range 16 {
		x := 4 * rng.Float64()
		data.Inputs = append(data.Inputs, []float64{x})
		data.Targets = append(data.Targets, []float64{math.Sin(x) + rng.NormFloat64()/10})
	}
	net := ok(sumnet.Dense(data.InputNames, sumnet.Layer{Units: 2}, sumnet.Layer{Units: 1, Transfer: sumnet.Linear}))
	e := ok(sumnet.NewEnergy(net, data, sumnet.Activation(graph.Sin)))
	var xs, ys []float64
	for _, term := range e.Terms() {
		xs, ys = append(xs, term.ScaledInputs[0]), append(ys, term.ScaledTargets[0])
	}
	limit := ok(sumnet.NewLeastSquares([]string{"w", "h", "v", "a", "b", "c"}, func(p []node) []node {
		x := column(p, xs...)
		sine := mul(p[2], graph.Sin(sub(mul(p[0], x), p[1])))
		return []node{sub(total(sine, mul(p[3], square(x)), mul(p[4], x), p[5]), column(p, ys...))}
	}))
	channels := 0
	for _, g := range ok(landscape.TakeCensus(t.Context(), e, descent.Starts{N: 25, Seed: 1})).Groups {
		finite := floats.MaxIdx([]float64{math.Abs(g.X[0]), math.Abs(g.X[1])})
		if math.Abs(g.X[1-finite]) > 0.1 || math.Abs(g.X[finite]) < 1 {
			continue
		}
		start := []float64{g.X[finite], g.X[4+finite], g.X[2+finite], 0, 0, 0}
		want := ok(descent.Descend(t.Context(), limit, start))[0].Energy
		if channels++; g.Kind != landscape.Channel || math.Abs(g.Energy-want) > 1e-6 {
			t.Errorf("got a %s at %v, want a channel to %v", g.Kind, g.Energy, want)
		}
	}
	if channels == 0 {
		t.Error("no unit tends to a parabola")
	}
}

// Softsign nears its limits like a power, so the weights of a solution are in the thousands.
// A descent runs out of steps on the way, and the census must not take that for a failure.
func TestASlowlySaturatingActivationIsFollowedToItsSolutions(t *testing.T) {
	softsign := func(x node) node { return graph.Div(x, plus(graph.Abs(x), 1)) }
	wantNearSolutionsSolved(t, figure1With(softsign), 1e-6)
}

// A class that a boundary only just separates needs large weights too.
func TestABarelySeparableTableIsFollowedToItsSolutions(t *testing.T) {
	rng, data := rand.New(rand.NewPCG(3, 4)), sumnet.Dataset{InputNames: []string{"a", "b"}, TargetNames: []string{"out"}}
	for range 60 {
		a, b := rng.NormFloat64(), rng.NormFloat64()
		outside := math.Max(0, math.Copysign(1, a*a+b*b+0.3*rng.NormFloat64()-1.3))
		data.Inputs, data.Targets = append(data.Inputs, []float64{a, b}), append(data.Targets, []float64{outside})
	}
	net := ok(sumnet.Dense(data.InputNames, sumnet.Layer{Units: 3, Transfer: sumnet.Tanh}, sumnet.Layer{Units: 1}))
	wantNearSolutionsSolved(t, ok(sumnet.NewEnergy(net, data)), 1e-3)
}

// wantNearSolutionsSolved checks that each start whose descent runs out of steps below an energy ends on a solution.
func wantNearSolutionsSolved(t *testing.T, e *sumnet.Energy, below float64) {
	t.Helper()
	starts, unfinished := descent.Starts{N: 40, Seed: 1}, 0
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
