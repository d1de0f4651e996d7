package landscape_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

// On a noisy disc, some valleys end at weights near 1,000, where one descent does not get. Many descents in a row do.
func TestAValleyThatEndsFarOutIsFollowedToItsEnd(t *testing.T) {
	rng, data := rand.New(rand.NewPCG(1, 1)), sumnet.Dataset{InputNames: []string{"x", "y"}, TargetNames: []string{"out"}}
	for range 150 {
		x, _, y := 4*rng.Float64()-2, rng.NormFloat64(), 4*rng.Float64()-2
		outside := math.Max(0, math.Copysign(1, math.Hypot(x, y)+rng.NormFloat64()/4-1.5))
		data.Inputs, data.Targets = append(data.Inputs, []float64{x, y}), append(data.Targets, []float64{outside})
	}
	net := ok(sumnet.Dense(data.InputNames, sumnet.Layer{Units: 3, Transfer: sumnet.Tanh}, sumnet.Layer{Units: 1}))
	e, starts, far := ok(sumnet.NewEnergy(net, data)), descent.Starts{N: 16, Seed: 1}, 0
	census := ok(landscape.TakeCensus(t.Context(), e, starts))
	for i, x := range ok(starts.All(len(e.Params()))) {
		end, descents := descent.End{X: x, Status: descent.OutOfBudget}, 0
		for ; end.Status == descent.OutOfBudget && descents < 20; descents++ {
			end = ok(descent.Descend(t.Context(), e, end.X))[0]
		}
		if descents == 1 || ok(landscape.Classify(t.Context(), e, end.X)).Kind != landscape.StrictMinimum {
			continue
		}
		far++
		g := census.Groups[census.Ends[i].Group]
		if g.Kind != landscape.StrictMinimum || math.Abs(g.Energy-end.Energy) > 1e-8 {
			t.Errorf("start %d ends on a %s at %.9g, but %d descents reach a strict minimum at %.9g",
				i, g.Kind, g.Energy, descents, end.Energy)
		}
	}
	if far == 0 {
		t.Error("no start needed several descents to reach a strict minimum")
	}
}
