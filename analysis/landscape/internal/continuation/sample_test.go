package continuation

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/internal/property"
)

func TestASpikeStandsOutOfAFarLargerTrend(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		shares := floats.Span(make([]float64, rapid.IntRange(60, 257).Draw(t, "n")), 0, 1)
		values := make([]float64, len(shares))
		for _, c := range rapid.SliceOfN(rapid.Float64Range(-1, 1), 1, trendDegree+1).Draw(t, "coefficients") {
			floats.Mul(values, shares)
			floats.AddConst(c, values)
		}
		spike := rapid.IntRange(2, len(values)-3).Draw(t, "spike")
		values[spike] += rapid.SampledFrom([]float64{1e-10, -1e-10, math.Inf(1), math.NaN()}).Draw(t, "height")
		if got := extremes(values, shares); !slices.Contains(got, shares[spike]) {
			t.Fatalf("got the shares %v", got)
		}
	})
}
