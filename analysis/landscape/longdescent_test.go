package landscape_test

import (
	"math"
	"slices"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

// These descents creep along a stiff channel that has lower ground next to it. A census takes long strides along
// that channel, and must still arrive where plain descent does if it is given the time.
func TestACensusLeavesADescentInItsChannel(t *testing.T) {
	e := ok(sumnet.NewEnergy(ok(sumnet.Adder(2, sumnet.Tied)), sumnet.Classes))
	starts := descent.Starts{N: 400, Seed: 1}
	census := ok(landscape.TakeCensus(t.Context(), e, starts))
	for _, i := range []int{89, 113, 249, 364} {
		want := descendLong(t, e, starts.At(i, len(e.Params())))[0].Energy
		if g := census.Groups[census.Ends[i].Group]; g.Kind != landscape.Channel || math.Abs(g.Energy-want) > 1e-4 {
			t.Errorf("start %d descends to %v, but is counted in a %s at %v", i, want, g.Kind, g.Energy)
		}
	}
}

// A channel is judged along its floor, and a descent keeps only near to that. So it may leave, but seldom does.
func TestChannelsHoldLongDescents(t *testing.T) {
	if testing.Short() {
		t.Skip("thousands of descents")
	}
	var all, left int
	for _, network := range []*sumnet.Network{
		ok(sumnet.Adder(2, sumnet.Tied)), ok(sumnet.Adder(2, sumnet.Untied)), ok(sumnet.Adder(3, sumnet.Tied)),
		ok(sumnet.SpareAdder.Network(2)), ok(sumnet.RippleAdder.Network(3)),
	} {
		e := ok(sumnet.NewEnergy(network))
		census := ok(landscape.TakeCensus(t.Context(), e, descent.Starts{N: *refuted, Seed: 2}))
		var places [][]float64
		var limits []float64
		for _, end := range census.Ends {
			if g := census.Groups[end.Group]; g.Kind == landscape.Channel {
				places, limits = append(places, end.X), append(limits, g.Energy)
			}
		}
		for i, end := range descendLong(t, e, places...) {
			if all++; end.Energy < limits[i]-1e-5 {
				left++
			}
		}
	}
	if t.Logf("%d of %d descents go below their channel's limit", left, all); 100*left >= all {
		t.Error("that is too many")
	}
}

// descendLong descends from each start with thirty times the usual budget.
func descendLong(t *testing.T, s sumnet.Surface, starts ...[]float64) (ends []descent.End) {
	starts = slices.Clone(starts)
	for range 30 {
		ends = ok(descent.Descend(t.Context(), s, starts...))
		for i, end := range ends {
			starts[i] = end.X
		}
	}
	return ends
}
