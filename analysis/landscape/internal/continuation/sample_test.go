package continuation

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/internal/property"
	"github.com/sumlab-go/sumlab/sumnet"
)

func TestASpikeStandsOutOfAFarLargerTrend(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		count := rapid.IntRange(60, 256).Draw(t, "count")
		coefficients := rapid.SliceOfN(rapid.Float64Range(-1, 1), 1, trendDegree+1).Draw(t, "coefficients")
		spike := float64(rapid.IntRange(1, count-1).Draw(t, "spike")) / float64(count)
		height := rapid.SampledFrom([]float64{1e-10, -1e-10, math.Inf(1), math.NaN()}).Draw(t, "height")
		near := func(u float64) bool { return math.Abs(u-spike) < 1e-9 }
		nodes, line := chebyshev(trendDegree), [][]float64(nil)
		for _, u := range nodes {
			line = append(line, []float64{u})
		}
		solver := NewSolver(1, Scale{}, func(_ sumnet.Order, points ...*sumnet.Point) {
			for _, p := range points {
				p.Energy = 0
				for _, c := range coefficients {
					p.Energy = p.Energy*p.X[0] + c
				}
				if near(p.X[0]) {
					p.Energy += height
				}
			}
		})
		path, got := pathThrough(nodes, line, count), slices.Clone(nodes) // A search stops at the nodes in any case.
		for _, k := range solver.outliers(path, line[0]) {
			got = append(got, path.shares[k])
		}
		if !slices.ContainsFunc(got, near) {
			t.Fatalf("got the shares %v", got)
		}
	})
}
