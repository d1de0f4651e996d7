package classify

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

// The least of a·e^(p·v) + b·e^(−q·v) is where the two terms are as q to p, by the weighted AM–GM inequality.
func TestAPosynomialReachesItsLeastValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, q := rapid.Float64Range(0.5, 4).Draw(t, "p"), rapid.Float64Range(0.5, 4).Draw(t, "q")
		logA, logB := rapid.Float64Range(-200, 200).Draw(t, "ln a"), rapid.Float64Range(-200, 200).Draw(t, "ln b")
		share := q / (p + q)
		want := share*(logA-math.Log(share)) + (1-share)*(logB-math.Log(1-share))
		f := posynomial{offsets: []float64{logA, logB}, slopes: []float64{p, p, -q, -q}} // One direction is level.
		if _, got := f.minimise(0); math.Abs(math.Log(got)-want) > 1e-3 {
			t.Fatalf("the logarithm of the least sum is %v, want %v", math.Log(got), want)
		}
	})
}
