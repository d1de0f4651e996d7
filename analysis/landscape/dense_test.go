package landscape_test

import (
	"math"
	"strings"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

// curveFit returns the error of a layer of tanh units on a curve that is the sum of three such units.
func curveFit(hidden int, options ...sumnet.Option) *sumnet.Energy {
	var data sumnet.Dataset
	for x := -2.0; x <= 2; x += 0.2 {
		y := math.Tanh(2*x+2) + 0.6*math.Tanh(3*x-3) + 0.3*math.Tanh(2*x)
		data.Inputs, data.Targets = append(data.Inputs, []float64{x}), append(data.Targets, []float64{y})
	}
	net := ok(sumnet.Dense([]string{"x"},
		sumnet.Layer{Units: hidden, Transfer: sumnet.Tanh}, sumnet.Layer{Units: 1, Transfer: sumnet.Linear}))
	return ok(sumnet.NewEnergy(net, append(options, data)...))
}

func TestExploreKeepsOneCopyOfPermutedAndNegatedUnits(t *testing.T) {
	energy := curveFit(2, sumnet.Decay(1e-3))
	settings := landscape.ExploreSettings{Starts: descent.Starts{N: 200}, Searches: 4}
	lowestCopies := func() (copies int) {
		minima := ok(landscape.Explore(t.Context(), energy, settings)).Minima
		for _, m := range minima {
			if m.Energy < minima[0].Energy+1e-9 {
				copies++
			}
		}
		return copies
	}
	if copies := lowestCopies(); copies != 1 {
		t.Errorf("the lowest minimum is there %d times", copies)
	}
	settings.Same = func(_, _ []float64) bool { return false }
	if copies := lowestCopies(); copies != 8 { // Two units come in 2 orders, and each in 2 signs.
		t.Errorf("with no rule the lowest minimum is there %d times", copies)
	}
}

// A linear network with one hidden unit learns the strongest direction of its targets, and the second strongest
// is a saddle (Baldi and Hornik, 1989). Scaling the unit, or shifting its threshold, is a continuous symmetry.
func TestExploreALinearNetwork(t *testing.T) {
	net := ok(sumnet.Dense([]string{"a", "b"},
		sumnet.Layer{Units: 1, Transfer: sumnet.Linear}, sumnet.Layer{Units: 2, Transfer: sumnet.Linear}))
	energy := ok(sumnet.NewEnergy(net, sumnet.Dataset{
		Inputs:  [][]float64{{1, 0}, {-1, 0}, {0, 1}, {0, -1}},
		Targets: [][]float64{{2, 0}, {-2, 0}, {0, 1}, {0, -1}},
	}))
	terrain := ok(landscape.Explore(t.Context(), energy, landscape.ExploreSettings{Starts: descent.Starts{N: 20}}))
	wantTerrain(t, terrain, []float64{2}, []float64{8}, 1e-9)
}

// Fukumizu and Amari show that the curvature which parts the twins is proportional to share·(1 − share).
// So if a split is no saddle for shares between 0 and 1, it is one for shares outside.
func TestSplittingAUnitTurnsAMinimumIntoASaddle(t *testing.T) {
	narrow := curveFit(1)
	minimum := ok(descent.Descend(t.Context(), narrow, []float64{0.5, 1, 0, 0}))[0]
	if c := ok(landscape.Classify(t.Context(), narrow, minimum.X)); c.Kind != landscape.StrictMinimum {
		t.Fatalf("the narrow network ends at a %s", c.Kind)
	}
	saddles := 0
	for _, share := range []float64{0.3, 1.5} {
		net, weights, err := narrow.Network().Split(minimum.X, "H1", share)
		if err != nil {
			t.Fatal(err)
		}
		c := ok(landscape.Classify(t.Context(), ok(narrow.WithNetwork(net)), weights))
		wantClose(t, "the energy after the split", c.Energy, minimum.Energy, 1e-12)
		wantClose(t, "the slope after the split", c.Slope, 0, 1e-6)
		if c.Kind == landscape.Saddle && c.Eigenvalues[0] < -1e-4 {
			saddles++
		}
	}
	if saddles == 0 {
		t.Error("neither split is a saddle")
	}
}

func TestEveryOptimiserTrainsADenseNetwork(t *testing.T) {
	energy := curveFit(2)
	rules := descent.Rules{Starts: descent.Starts{N: 4, Scales: []float64{0.5}}, Budget: 2000, Target: 1}
	slow := []descent.Optimiser{descent.Online{Rate: 0.01}, descent.Adam{}, descent.LevenbergMarquardt{}}
	for _, record := range ok(descent.Race(t.Context(), energy, rules, slow...)) {
		if record.Success().Value < 0.5 {
			t.Errorf("%+v", record)
		}
	}
}

func TestFailuresOnADenseNetwork(t *testing.T) {
	// One unit cannot learn exclusive or, so with one of its examples repeated it gives up another.
	data := sumnet.Dataset{
		Inputs:  [][]float64{{0, 0}, {0, 1}, {1, 0}, {1, 1}, {0, 0}, {0, 1}, {1, 0}},
		Targets: [][]float64{{-0.4}, {0.4}, {0.4}, {-0.4}, {-0.4}, {0.4}, {0.4}},
	}
	failures := func(output sumnet.Transfer) (landscape.Failures, error) {
		e := ok(sumnet.NewEnergy(ok(sumnet.Dense([]string{"a", "b"}, sumnet.Layer{Units: 1, Transfer: output})), data))
		c := ok(landscape.TakeCensus(t.Context(), e, descent.Starts{N: 3, Scales: []float64{0.1}}))
		return landscape.FindFailures(t.Context(), e, c)
	}
	for i, wrong := range ok(failures(sumnet.Tanh)).Wrong[0] {
		if wrong != (i == 3) {
			t.Errorf("row %d is wrong: %v", i+1, wrong)
		}
	}
	data.Targets[0][0] = -0.3
	if _, err := failures(sumnet.Tanh); err == nil || !strings.Contains(err.Error(), "measurements") {
		t.Errorf("with measurements: %v", err)
	}
}
