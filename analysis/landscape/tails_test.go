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

// peakFit returns the squared error of a model on 20 noisy rows of a peak, for t between 0 and 4.
func peakFit(dim int, model func(p []node, t node) node) sumnet.Surface {
	rng, ts, ys := rand.New(rand.NewPCG(1, 12)), make([]float64, 20), make([]float64, 20)
	for i := range ts {
		ts[i] = 4 * rng.Float64()
		ys[i] = 0.5 + 2*math.Exp(-2*(ts[i]-2)*(ts[i]-2)) + rng.NormFloat64()/10
	}
	return surfaceOf(dim, func(p []node) node { return squaredError(model(p, column(p, ts...)), column(p, ys...)) })
}

// Some descents narrow a peak, or steepen an exponential, until it fits one row alone. Its shape then matters only
// through its tails on the other rows, which are far below rounding. But they are not 0, so there is no floor.
func TestAModelThatSinglesOutOneRowIsNoFlatMinimum(t *testing.T) {
	peak := func(p []node, t node) node {
		return mul(p[0], graph.Exp(graph.Neg(square(graph.Div(sub(t, p[1]), p[2])))))
	}
	for name, s := range map[string]sumnet.Surface{
		"a peak":           peakFit(3, peak),
		"and a background": peakFit(4, func(p []node, t node) node { return add(peak(p, t), p[3]) }),
		"Weibull's curve": peakFit(3, func(p []node, t node) node {
			return mul(p[0], graph.Exp(mul(p[1], graph.Pow(t, p[2]))))
		}),
		"an exponential parabola": peakFit(3, func(p []node, t node) node {
			return mul(p[0], graph.Exp(mul(t, add(p[1], mul(p[2], t)))))
		}),
	} {
		starts := descent.Starts{N: 300, Seed: 1, Scales: []float64{1, 3, 10, 30}}
		for _, s := range []sumnet.Surface{s, struct{ sumnet.Surface }{s}} { // The second hides its formula.
			for _, g := range ok(landscape.TakeCensus(t.Context(), s, starts)).Commonest(landscape.FlatMinimum) {
				t.Errorf("%s, as a %T: %d ends are called flat minima, as at %v", name, s, g.Count, g.X)
			}
		}
	}
}

// The slope of a tail is nowhere 0, however slight it is. Here it is about as small as rounding. Half of the points
// lie at the foot of a steeper tail too, so that the energy rises behind them as it does behind an inflection.
func TestATailIsNoSaddle(t *testing.T) {
	rng, plateaus := rand.New(rand.NewPCG(5, 2)), 0
	for trial := range 400 {
		rate := math.Pow(10, 3*rng.Float64()-0.5)
		height, wall := 1e-14/rate*math.Exp(-rng.ExpFloat64()), float64(trial%2)
		s := surfaceOf(2, func(p []node) node {
			tails := sub(times(graph.Exp(times(p[1], -4*rate)), wall/100), graph.Exp(times(p[1], rate)))
			return add(plus(square(p[0]), 1), times(tails, height))
		})
		switch c := kindAt(t, s, []float64{0, 0}); c.Kind {
		case landscape.Saddle:
			t.Errorf("trial %d: −%v·exp(%v·y) has a saddle: %s", trial, height, rate, c.Reason)
		case landscape.Plateau:
			plateaus++
		}
	}
	if plateaus < 100 {
		t.Errorf("only %d of 400 tails are plateaus", plateaus)
	}
}

// A decay leaves a ring level. It tilts any other floor, however slightly, and it does not smooth a kink.
func TestADecayHidesNothingOfTheFormula(t *testing.T) {
	ring := func(p []node) node { return square(plus(radiusSquared(p), -1.5)) }
	for name, c := range map[string]struct {
		f      expression
		lambda float64
		x      []float64
		want   landscape.Kind
	}{
		"a ring": {ring, 1, []float64{0.6, 0.8}, landscape.FlatMinimum},
		"a ring with a tail": {func(p []node) node {
			return add(ring(p), graph.Exp(plus(p[0], -100)))
		}, 1, []float64{0.6, 0.8}, landscape.Undecided},
		"a line": {redundantFit, 1e-30, []float64{0.25, 0.75}, landscape.Undecided},
		"a wedge within typing distance": {func(p []node) node {
			return times(square(relu(sub(times(plus(p[0], -1e-9), 0.1), graph.Abs(p[1])))), -1e5)
		}, 1, []float64{0, 0}, landscape.Undecided},
	} {
		if got := kindAt(t, ok(landscape.Decays(surfaceOf(2, c.f)).At(c.lambda)), c.x); got.Kind != c.want {
			t.Errorf("%s is a %s: %s", name, got.Kind, got.Reason)
		}
	}
}

// A walk follows a·b = 1 far in one direction only. A well in the other still tilts the floor, by its tail.
func TestAFloorWithAFarWellIsNoMinimum(t *testing.T) {
	eachBump(0.7, 3, func(name string, at, _ float64, bump func(node) node) {
		for i := range 2 {
			s := surfaceOf(2, func(p []node) node { return sub(square(plus(mul(p[0], p[1]), -1)), bump(p[i])) })
			if c := kindAt(t, s, []float64{1.25, 0.8}); c.Kind.IsLocalMinimum() && name != "clipped" { // which has no tail
				t.Errorf("with a %s well where parameter %d is %v, got a %s: %s", name, i, at, c.Kind, c.Reason)
			}
		}
	})
}

// Along each of these floors the operand of an exponential, a quotient or the like changes, and to no effect.
func TestAFloorWhoseTermsCancelIsAMinimum(t *testing.T) {
	for name, c := range map[string]struct {
		s     sumnet.Surface
		start []float64
	}{
		"two amplitudes and a phase": {peakFit(3, func(p []node, t node) node {
			return add(mul(p[0], graph.Sin(add(t, p[1]))), mul(p[2], graph.Cos(t)))
		}), []float64{1, 0.5, 1}},
		"a softmax, which takes off its largest term": {peakFit(3, func(p []node, t node) node {
			shares := graph.Softmax(graph.Stack([]node{mul(p[0], t), mul(p[1], t)}, 0), 0)
			return mul(p[2], graph.Reshape(graph.Slice(shares, graph.AxisElem(0)), -1))
		}), []float64{300, 300.1, 2}},
		"a mixture of distant parts, whose weights are divided by their sum": {surfaceOf(4, func(p []node) node {
			u, v := graph.Exp(p[0]), graph.Exp(p[1])
			part := func(mean node) node { return graph.Exp(graph.Neg(square(sub(column(p, 0, 1, 9, 9.5, 10), mean)))) }
			return graph.Neg(graph.ReduceAllSum(graph.Log(graph.Div(add(mul(u, part(p[2])), mul(v, part(p[3]))), add(u, v)))))
		}), []float64{1, 1, 0, 9}},
		"a Lorentzian dip that shrinks to nothing, since all the data are positive": {peakFit(3, func(p []node, t node) node {
			return graph.Div(p[0], plus(square(graph.Div(sub(t, p[1]), p[2])), 1))
		}), []float64{-10, -12, 1}},
	} {
		end := ok(descent.Descend(t.Context(), c.s, c.start))[0]
		if got := kindAt(t, c.s, end.X); got.Kind != landscape.FlatMinimum {
			t.Errorf("%s: at %v, got a %s: %s", name, end.X, got.Kind, got.Reason)
		}
	}
}
