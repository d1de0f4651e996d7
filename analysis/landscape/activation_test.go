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

// Whole weights put many units on their kinks, where the energy may be level on most sides and fall on one.
func TestNoMinimumOnAKinkHasLowerPointsBesideIt(t *testing.T) {
	data := sumnet.Dataset{InputNames: []string{"a", "b"}, Targets: [][]float64{{0}, {1}, {1}, {0}}}
	data.Inputs = [][]float64{{0, 0}, {0, 1}, {1, 0}, {1, 1}}
	net := ok(sumnet.Dense(data.InputNames, sumnet.Layer{Units: 2}, sumnet.Layer{Units: 1}, sumnet.Layer{Units: 1}))
	rng, minima := rand.New(rand.NewPCG(1, 1)), 0
	e := ok(sumnet.NewEnergy(net, data, sumnet.Activation(func(x node) node { return square(graph.MaxScalar(x, 0)) })))
	for range 400 {
		x := make([]float64, len(e.Params()))
		for i := range len(x) - 1 { // The output's threshold stays 0, which is the best for a constant.
			x[i] = float64(rng.IntN(2) * (rng.IntN(5) - 2))
		}
		c := kindAt(t, e, x)
		if !c.Kind.IsLocalMinimum() {
			continue
		}
		minima++
		for _, near := range slices.Concat(lowestInBox(t, e, x, 0.02, rng), lowestInBox(t, e, x, 0.02, rng)) {
			if lower := ok(sumnet.At(e, near)).Energy; lower < c.Energy-1e-12 {
				t.Errorf("%v is called a %s, but %.3g is lower by %.2g", x, c.Kind, near, c.Energy-lower)
			}
		}
	}
	if minima == 0 {
		t.Error("no point was called a minimum")
	}
}

// A decay pulls idle units onto their kinks, where the Hessian of the dead piece is the decay's alone. A weak decay
// loses to waking a unit. ELU has the same Hessian on both sides there, so a strong decay makes a true bowl.
func TestADecayMakesNoBowlOnAKink(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 1))
	for _, decay := range []float64{1e-3, 1e-2, 0.1} {
		e := ok(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Activation(relu), sumnet.Decay(decay)))
		census := ok(landscape.TakeCensus(t.Context(), e, descent.Starts{N: 40, Seed: 1}))
		for _, g := range census.Commonest(landscape.StrictMinimum, landscape.FlatMinimum) {
			for range 2000 {
				near := slices.Clone(g.X)
				for i := range near {
					near[i] += 1e-3 * rng.NormFloat64()
				}
				if fall := g.Energy - ok(sumnet.At(e, near)).Energy; fall > 1e-10 {
					t.Fatalf("decay %v: %.2g is called a %s, but %.2g is lower by %.2g", decay, g.X, g.Kind, near, fall)
				}
			}
		}
	}
	elu := func(x node) node { return plus(total(relu(x), graph.Exp(graph.MinScalar(x, 0))), -1) }
	e := ok(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Activation(elu), sumnet.Decay(1)))
	if c := kindAt(t, e, make([]float64, 9)); c.Kind != landscape.StrictMinimum {
		t.Errorf("with ELU and a strong decay the origin is called %s: %s", c.Kind, c.Reason)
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
	// Only rounding decides which of the valleys are hard to follow, so it takes many to meet one.
	wantNearSolutionsSolved(t, figure1With(softsign), 300, 1e-5)
}
