package sumnet_test

import (
	"math"
	"testing"

	"github.com/sumlab-go/sumlab/sumnet"
)

// A sum of these values overflows, or does not, by the order in which a processor adds them.
func TestAPointIsFiniteIfEachOfItsValuesIs(t *testing.T) {
	const large = math.MaxFloat64
	for i := range 7 {
		for value, want := range map[float64]bool{large: true, math.Inf(1): false, math.Inf(-1): false, math.NaN(): false} {
			v := []float64{large, large, large, large, large, large, large}
			v[i] = value
			if p := (sumnet.Point{Energy: v[0], X: v[1:3], Gradient: v[3:5], Hessian: v[5:]}); p.Finite() != want {
				t.Errorf("%+v is finite: got %v, want %v", p, !want, want)
			}
		}
	}
}
