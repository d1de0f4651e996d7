package landscape_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/analysis/proof"
	"github.com/sumlab-go/sumlab/sumnet"
)

// noisySine returns the error of two tanh units on 40 rows of a sine of the given height.
func noisySine(seed uint64, height float64) (*sumnet.Energy, sumnet.Dataset) {
	rng, data := rand.New(rand.NewPCG(seed, 1)), sumnet.Dataset{InputNames: []string{"x"}, TargetNames: []string{"y"}}
	for range 40 {
		x := 2 * math.Pi * rng.Float64()
		data.Inputs = append(data.Inputs, []float64{x})
		data.Targets = append(data.Targets, []float64{height * (math.Sin(x) + 0.1*rng.NormFloat64())})
	}
	network := ok(sumnet.Dense(data.InputNames,
		sumnet.Layer{Units: 2, Transfer: sumnet.Tanh}, sumnet.Layer{Units: 1, Transfer: sumnet.Linear}))
	return ok(sumnet.NewEnergy(network, ok(data.Standardised()))), data
}

// Two units that merge make a unit and its derivatives by its two parameters. That is a model with finite
// parameters, and its best fit is the limit of the channel.
func TestUnitsThatMergeInAFitAreAChannel(t *testing.T) {
	for _, seed := range []uint64{1, 4, 5} {
		e, _ := noisySine(seed, 1)
		census := ok(landscape.TakeCensus(t.Context(), e, descent.Starts{N: 10, Seed: 1}))
		best := census.Groups[0]
		var xs, ys []float64
		for _, term := range e.Terms() {
			xs, ys = append(xs, term.ScaledInputs[0]), append(ys, term.ScaledTargets[0])
		}
		merged := ok(sumnet.NewLeastSquares([]string{"w", "h", "v", "a", "b", "c"}, func(p []node) []node {
			x := column(p, xs...)
			unit := graph.Tanh(sub(mul(p[0], x), p[1]))
			model := add(add(mul(p[2], unit), mul(graph.OneMinus(square(unit)), add(mul(p[3], x), p[4]))), p[5])
			return []node{sub(model, column(p, ys...))}
		}))
		limit := math.Inf(1)
		for _, end := range ok(descent.Descend(t.Context(), merged, ok(descent.Starts{N: 20}.All(6))...)) {
			limit = min(limit, end.Energy)
		}
		if best.Kind != landscape.Channel || math.Abs(best.Energy-limit) > 1e-7 {
			t.Errorf("seed %d: the best fit is a %s at %v, want a channel to %v: %s",
				seed, best.Kind, best.Energy, limit, best.Reason)
		}
		for _, g := range census.Groups[1:] {
			if g.Energy < limit+1e-4 {
				t.Errorf("seed %d: %d ends in that channel are called a %s: %s", seed, g.Count, g.Kind, g.Reason)
			}
		}
	}
}

func TestAFitHasTheSameKindsInAnyUnits(t *testing.T) {
	// In height·exp(−rate·t) + a·b only the product a·b matters, so the best fit is flat unless b is held.
	kinds := func(height, rate float64) (strict, flat, off landscape.Kind) {
		fit := func(names ...string) sumnet.Surface {
			return ok(sumnet.NewLeastSquares(names, func(p []node) (residuals []node) {
				for k := range 8 {
					offset, time := p[2], float64(k)/rate/3
					if len(p) > 3 {
						offset = mul(offset, p[3])
					}
					observed := height * (math.Exp(-rate*time) + 0.2 + 0.01*math.Sin(float64(7*k)))
					residuals = append(residuals, plus(add(mul(p[0], graph.Exp(times(p[1], -time))), offset), -observed))
				}
				return residuals
			}))
		}
		three := fit("height", "rate", "a")
		x := ok(descent.Descend(t.Context(), three, []float64{height, rate, height / 5}))[0].X
		return kindAt(t, three, x).Kind, kindAt(t, fit("height", "rate", "a", "b"), append(x[:3:3], 1)).Kind,
			kindAt(t, three, []float64{x[0], 1.01 * x[1], x[2]}).Kind
	}
	for _, units := range [][2]float64{{1, 1}, {1e-5, 1}, {1, 2.6e-16}, {1e-5, 2.6e-16}, {1e7, 1e9}} {
		strict, flat, off := kinds(units[0], units[1])
		if strict != landscape.StrictMinimum || flat != landscape.FlatMinimum || off != landscape.NotStationary {
			t.Errorf("with the height and rate %v, got %s, %s and %s", units, strict, flat, off)
		}
	}
}

func TestANetworkHasTheSameKindsInAnyUnits(t *testing.T) {
	shares := func(height float64) map[landscape.Kind]int {
		e, _ := noisySine(2, height)
		counts := map[landscape.Kind]int{}
		for _, g := range ok(landscape.TakeCensus(t.Context(), e, descent.Starts{N: 20, Seed: 1})).Groups {
			counts[g.Kind] += g.Count
		}
		return counts
	}
	for _, height := range []float64{1, 1e-5} {
		c := shares(height)
		if c[landscape.Channel] == 0 || c[landscape.StrictMinimum] == 0 || c[landscape.FlatMinimum]+c[landscape.Saddle] > 0 {
			t.Errorf("with targets of order %v, got %v", height, c)
		}
	}
}

// With noise in the data, no curve of weights gives one and the same fit, so nothing here is a flat minimum.
// In raw units the descents end far along channels and tails, where the energy is level to rounding.
func TestAFitFarAlongAChannelIsNoFlatMinimum(t *testing.T) {
	for _, c := range []struct {
		table, starts uint64 // their seeds
		units         int
		height        float64
	}{{2, 1, 2, 1}, {2, 1, 2, 1e-5}, {2, 1, 2, 1e3}, {8, 3, 3, 1e-5}, {8, 3, 3, 1e3}} {
		_, data := noisySine(c.table, c.height)
		e := ok(sumnet.NewEnergy(ok(sumnet.Dense(data.InputNames, sumnet.Layer{Units: c.units, Transfer: sumnet.Tanh},
			sumnet.Layer{Units: 1, Transfer: sumnet.Linear})), data, sumnet.Unscaled()))
		for _, g := range ok(landscape.TakeCensus(t.Context(), e, descent.Starts{N: 100, Seed: c.starts})).Groups {
			if g.Kind == landscape.FlatMinimum {
				t.Errorf("%+v: %d ends are called flat minima, as at %.3g", c, g.Count, g.X)
			}
		}
	}
}

// drawnFit returns the error of a small network on 30 noisy rows. Its number decides the network, and seeds the rows.
func drawnFit(number uint64) *sumnet.Energy {
	rng, inputs := rand.New(rand.NewPCG(number, 31)), 1+number%2
	data := sumnet.Dataset{InputNames: []string{"a", "b"}[:inputs], TargetNames: []string{"y"}}
	shape, noise := rng.IntN(4), math.Pow(10, -0.5-2*rng.Float64())
	for range 30 {
		x := []float64{4 * rng.Float64(), rng.NormFloat64()}[:inputs]
		y := []float64{math.Sin(x[0]), x[0], x[0] * x[0], math.Exp(-x[0])}[shape] + x[inputs-1]/3 + noise*rng.NormFloat64()
		data.Inputs, data.Targets = append(data.Inputs, x), append(data.Targets, []float64{y})
	}
	transfer := []sumnet.Transfer{sumnet.Tanh, sumnet.Logistic}[number/4%2]
	hidden := sumnet.Layer{Units: 1 + int(number/2%2), Transfer: transfer}
	network := ok(sumnet.Dense(data.InputNames, hidden, sumnet.Layer{Units: 1, Transfer: sumnet.Linear}))
	return ok(sumnet.NewEnergy(network, data))
}

// Two units merge in this fit, with so little left to gain that the curvature along their channel is lost in rounding.
func TestAChannelWhoseCurvatureIsLostIsNoPlateau(t *testing.T) {
	census := ok(landscape.TakeCensus(t.Context(), drawnFit(2), descent.Starts{N: 15, Seed: 1}))
	limit := census.Commonest(landscape.Channel)[0].Energy
	for _, g := range census.Groups {
		if g.WayDown != nil && math.Abs(g.Energy-limit) < 1e-6 {
			t.Errorf("%d ends in the channel are called a %s: %s", g.Count, g.Kind, g.Reason)
		}
	}
}

// Two logistic units fit a parabola with their tails, so that the least curvature of the best fit is below 1e-9.
func TestAMinimumWithAVeryWeakCurvatureIsStrict(t *testing.T) {
	e := drawnFit(38)
	best := ok(landscape.TakeCensus(t.Context(), e, descent.Starts{N: 15, Seed: 1})).Groups[0]
	if proved := ok(proof.IsolatedOn(e, best.X)); string(best.Kind) != string(proved.Kind) || best.Eigenvalues[0] > 1e-9 {
		t.Errorf("a proved %s, with the curvatures %.2g, is called a %s", proved.Kind, best.Eigenvalues, best.Kind)
	}
}

// In these fits a unit becomes a step that singles out two rows, and its height makes up for a change of its steepness.
// The other rows feel that change only in their tails. At 80 digits the energy still falls as the step steepens.
func TestAStepThatStillSteepensIsNoFlatMinimum(t *testing.T) {
	for _, number := range []uint64{192, 229, 436, 454, 506} {
		census := ok(landscape.TakeCensus(t.Context(), drawnFit(number), descent.Starts{N: 15, Seed: 1}))
		for _, g := range census.Commonest(landscape.FlatMinimum) {
			t.Errorf("fit %d: %d ends are called flat minima, as at %.4g", number, g.Count, g.X)
		}
	}
}

// One unit that cannot bend the way its data do becomes an exponential, a·exp(w·x) + c, as its threshold runs away.
// On nearly straight data w is tiny, and the valley is so curved that it is a bowl only very near its floor.
func TestAUnitThatStraightensIsAChannel(t *testing.T) {
	for _, number := range []uint64{208, 360} {
		e := drawnFit(number)
		g := ok(landscape.TakeCensus(t.Context(), e, descent.Starts{N: 15, Seed: 1})).Commonest()[0]
		if want := exponentialFit(e, g.X[0]); g.Kind != landscape.Channel || math.Abs(g.Energy-want) > 1e-6 {
			t.Errorf("fit %d: got a %s at %v, want a channel to %v", number, g.Kind, g.Energy, want)
		}
	}
}

// exponentialFit returns the least error of a·exp(w·x) + c, for a w within four times the given one of 0.
func exponentialFit(e *sumnet.Energy, w float64) float64 {
	least := math.Inf(1)
	for _, rate := range floats.Span(make([]float64, 2000), -4*w, 4*w) {
		var xs, ys []float64
		for _, term := range e.Terms() {
			xs, ys = append(xs, math.Expm1(rate*term.ScaledInputs[0])/rate), append(ys, term.ScaledTargets[0])
		}
		r := stat.Correlation(xs, ys, nil)
		least = min(least, (1-r*r)*stat.PopVariance(ys, nil)*float64(len(ys)))
	}
	return least
}
