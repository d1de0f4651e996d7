package lanes

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/internal/property"
)

func TestBothKernelsAgreeWithOneExampleAtATime(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		terms := make([]Term, rapid.IntRange(1, 12).Draw(t, "terms"))
		// Small weights make ties, and the largest ones reach the ends of a lane.
		reach := rapid.SampledFrom([]int{1, 32767 / (2*len(terms) - 1)}).Draw(t, "reach")
		for k := range terms {
			terms[k] = Term{new(int16(reach * (rng.IntN(3) - 1))), new(Row)}
		}
		var reference, want Row
		differences := 0
		for i := range rapid.IntRange(0, 300).Draw(t, "examples") {
			terms[0].Source.Put(i, 1)
			net := -int(*terms[0].Weight)
			for _, term := range terms[1:] {
				value := rng.IntN(3)
				term.Source.Put(i, value)
				net += value * int(*term.Weight)
			}
			on, target := min(max(net, 0), 1), rng.IntN(2)
			want.Put(i, on)
			reference.Put(i, target)
			differences += on ^ target
		}
		for _, fire := range []func(Row, Row, []Term) int{Fire, fireGo} {
			out := make(Row, len(want))
			if got := fire(out, reference, terms); got != differences || !slices.Equal(out, want) {
				t.Fatalf("got %x with %d differences, want %x with %d", out, got, want, differences)
			}
		}
	})
}
