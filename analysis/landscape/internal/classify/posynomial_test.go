package classify

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/internal/property"
)

// The least of a·e^(p·v) + b·e^(−q·v) is where the two terms are as q to p, by the weighted AM–GM inequality.
// Here that place is hundreds of Newton steps on a plain exponential from where the search begins.
func TestAPosynomialReachesItsLeastValue(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		p, q := rapid.Float64Range(0.5, 4).Draw(t, "p"), rapid.Float64Range(0.5, 4).Draw(t, "q")
		at, least := rapid.Float64Range(-500, 500).Draw(t, "v"), math.Exp(rapid.Float64Range(-3, 6).Draw(t, "ln sum"))
		f := posynomial{
			offsets: []float64{math.Log(least*q/(p+q)) - p*at, math.Log(least*p/(p+q)) + q*at},
			slopes:  []float64{p, p, -q, -q}, // One direction is level.
		}
		if _, got := f.minimise(0); got > least*1.001+1e-3 || got < min(least, math.E)-1e-9 {
			t.Fatalf("the least sum is %v, want %v, or less if that is above e", got, least)
		}
	})
}
