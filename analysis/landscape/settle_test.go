package landscape_test

import (
	"math"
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
		want := descendLong(t, e, starts.At(i, len(e.Params()))).Energy
		if g := census.Groups[census.Ends[i].Group]; g.Kind != landscape.Channel || math.Abs(g.Energy-want) > 1e-4 {
			t.Errorf("start %d descends to %v, but is counted in a %s at %v", i, want, g.Kind, g.Energy)
		}
	}
}

// descendLong descends from x with thirty times the usual budget.
func descendLong(t *testing.T, s sumnet.Surface, x []float64) descent.End {
	end := descent.End{X: x}
	for range 30 {
		end = ok(descent.Descend(t.Context(), s, end.X))[0]
	}
	return end
}
