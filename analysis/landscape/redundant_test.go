package landscape_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/analysis/proof"
	"github.com/sumlab-go/sumlab/sumnet"
)

// readAndWalked runs a test twice. The second time each parameter meets a wall at 1e200.
// That leaves none redundant, so that every floor is walked.
func readAndWalked(t *testing.T, test func(t *testing.T, surfaceOf func(int, expression) sumnet.Surface)) {
	t.Run("read", func(t *testing.T) { test(t, surfaceOf) })
	t.Run("walked", func(t *testing.T) {
		test(t, func(dim int, f expression) sumnet.Surface {
			s := surfaceOf(dim, func(p []node) node {
				energy := f(p)
				for _, x := range p {
					energy = add(energy, relu(plus(x, -1e200)))
				}
				return energy
			})
			if _, rank := sumnet.Invariants(s); rank < dim {
				t.Fatalf("only %d of %d parameters count", rank, dim)
			}
			return s
		})
	})
}

// redundantFit is least wherever a + b = 1, since its rows lie in pairs either side of that.
func redundantFit(p []node) node {
	residuals := sub(add(p[0], p[1]), column(p, 0.5, 1.5, -1, 3))
	return graph.ReduceAllSum(graph.Sqrt(plus(square(residuals), 1)))
}

// twoAmplitudes is a fit that is least wherever a·eᶜ = 1.
func twoAmplitudes(p []node) node {
	return squaredError(mul(mul(p[0], graph.Exp(p[1])), column(p, 1, 2, 3)), column(p, 1.1, 2.1, 2.9))
}

// A walk along such a floor takes hundreds of points, and could not tell the last two from a tail.
func TestTheFloorOfARedundantParameterNeedsNoWalk(t *testing.T) {
	for name, c := range map[string]struct {
		f expression
		x []float64
	}{
		"a + b": {redundantFit, []float64{0.25, 0.75}},
		"a·eᶜ":  {twoAmplitudes, []float64{math.Exp(-0.5), 0.5}},
		"a/b":   {func(p []node) node { return square(plus(graph.Div(p[0], p[1]), -1)) }, []float64{0.7, 0.7}},
		"a·tanh(c), saturated": {func(p []node) node {
			return squaredError(mul(p[0], graph.Tanh(p[1])), column(p, 1, 3))
		}, []float64{2, 25}},
		"a·log(b²) + c, next to its pole": {func(p []node) node {
			return squaredError(add(mul(p[0], graph.Log(mul(square(p[1]), column(p, 1, math.E)))), p[2]), column(p, 0, 2))
		}, []float64{2, math.Exp(-200), 800}},
	} {
		s := counted{surfaceOf(len(c.x), c.f), new(atomic.Int64)}
		got := kindAt(t, s, c.x)
		if n := s.points.Load(); got.Kind != landscape.FlatMinimum || n > 100 {
			t.Errorf("%s: after %d points, got a %s: %s", name, n, got.Kind, got.Reason)
		}
	}
}

// A spare parameter turns each strict minimum of a fit into a floor. It must not do so to a tail or a far valley,
// in which many of these descents end. Intervals say which is which, on the fit without that parameter.
func TestASpareParameterMakesFloorsOfMinimaAlone(t *testing.T) {
	logistic := func(p []node, t node) node { return mul(p[0], graph.Sigmoid(mul(p[1], sub(t, p[2])))) }
	rise := func(p []node, t node) node { return add(p[2], graph.Div(mul(p[0], t), add(p[1], t))) }
	for name, model := range map[string]func(p []node, t node) node{"a logistic curve": logistic, "a hyperbola": rise} {
		floors := 0
		for k := range 3 {
			spare := peakFit(4, func(p []node, t node) node {
				q := slices.Clone(p)
				q[k] = mul(p[k], p[3])
				return model(q, t)
			})
			starts := descent.Starts{N: 60, Seed: 1, Scales: []float64{1, 10, 1e6}}
			for _, g := range ok(landscape.TakeCensus(t.Context(), spare, starts)).Commonest(landscape.FlatMinimum) {
				x := slices.Clone(g.X[:3])
				x[k], floors = x[k]*g.X[3], floors+g.Count
				if c, err := proof.IsolatedOn(peakFit(3, model), x); err != nil || c.Kind != proof.StrictMinimum {
					t.Errorf("%s: %v is called a flat minimum, and intervals do not agree (%v)", name, g.X, err)
				}
			}
		}
		if floors < 30 {
			t.Errorf("%s: only %d ends are flat minima", name, floors)
		}
	}
}

// Any energy is a function of one invariant, which is itself. That makes no floor, since it has no slope at the point.
func TestAnInvariantWithoutSlopeMakesNoFloor(t *testing.T) {
	for name, c := range map[string]struct {
		f expression
		x []float64
	}{
		"a saddle":            {func(p []node) node { return add(square(p[0]), power(p[1], 3)) }, []float64{0, 0}},
		"an isolated minimum": {func(p []node) node { return add(square(p[0]), power(p[1], 4)) }, []float64{0, 0}},
		"a channel":           {runaway, onRunaway(1e9)},
	} {
		rng := rand.New(rand.NewPCG(1, 1))
		for trial := range 100 {
			constant, weight := math.Pow(10, 8*rng.Float64()), math.Pow(10, 4*rng.Float64()-2)
			s := surfaceOf(2, func(p []node) node { return graph.Log(plus(times(c.f(p), weight), constant)) })
			if got := kindAt(t, s, c.x); got.Kind == landscape.FlatMinimum {
				t.Fatalf("%s, trial %d, is called a flat minimum", name, trial)
			}
		}
	}
}
