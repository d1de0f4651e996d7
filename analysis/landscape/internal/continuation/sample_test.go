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
		count := rapid.IntRange(60, 256).Draw(t, "count")
		coefficients := rapid.SliceOfN(rapid.Float64Range(-1, 1), 1, trendDegree+1).Draw(t, "coefficients")
		spike := rapid.IntRange(0, count-2).Draw(t, "spike")
		height := rapid.SampledFrom([]float64{1e-10, -1e-10, math.Inf(1), math.NaN()}).Draw(t, "height")
		nodes := chebyshev(trendDegree)
		p := pathThrough(nodes, slices.Repeat([][]float64{nil}, len(nodes)), count)
		values := make([]float64, len(p.shares))
		for _, c := range coefficients {
			floats.Mul(values, p.shares)
			floats.AddConst(c, values)
		}
		values[len(nodes)+spike] += height
		if got := p.outliers(values); !slices.Contains(got, len(nodes)+spike) {
			t.Fatalf("got the samples %v", got)
		}
	})
}
