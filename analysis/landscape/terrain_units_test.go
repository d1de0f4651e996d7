package landscape_test

import (
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
)

// exploreThreeWells maps x²(x² − 4)² + x + y², with the parameters in another unit and x measured from another origin.
// From left to right its minima ascend, so the passes join minimum 0 to 1, and 1 to 2.
func exploreThreeWells(t *testing.T, unit, origin float64) (landscape.Terrain, error) {
	s := surfaceOf(2, func(p []node) node {
		x, y := graph.DivScalar(plus(p[0], -origin), unit), graph.DivScalar(p[1], unit)
		return add(add(square(mul(x, plus(square(x), -4))), x), square(y))
	})
	starts := descent.Starts{N: 30, Seed: 1, Scales: []float64{3 * unit}}
	starts.Transform = func(_ int, x []float64) { x[0] += origin }
	return landscape.Explore(t.Context(), s, landscape.ExploreSettings{Starts: starts})
}

func TestPassesJoinTheSameMinimaWhereFeaturesAreFine(t *testing.T) {
	for _, c := range [][2]float64{{1, 0}, {3e-5, 0}, {1e-5, 0}, {1, 3e4}, {1, 1e5}} {
		terrain := ok(exploreThreeWells(t, c[0], c[1]))
		if len(terrain.Minima) != 3 || len(terrain.Passes) != 2 {
			t.Fatalf("unit and origin %g: %d minima and %d passes", c, len(terrain.Minima), len(terrain.Passes))
		}
		for i, pass := range terrain.Passes {
			if pass.From != i || pass.To != i+1 {
				t.Errorf("unit and origin %g: pass %d joins %d to %d", c, i, pass.From, pass.To)
			}
		}
	}
}

func TestFeaturesTooFineToTellApartAreRefused(t *testing.T) {
	for _, c := range [][2]float64{{3.907e-7, 0}, {1e-7, 0}, {1e-10, 0}, {1, 1e7}} {
		if terrain, err := exploreThreeWells(t, c[0], c[1]); err == nil || !strings.Contains(err.Error(), "rescale") {
			t.Errorf("unit and origin %g: %d minima, and the error %v", c, len(terrain.Minima), err)
		}
	}
}

// The lower well of x⁴·((x − 2)² + 0.1) is no parabola at any distance, but that is no fault of its units.
func TestOneDegenerateWellIsNotRefused(t *testing.T) {
	s := surfaceOf(1, func(p []node) node { return mul(power(p[0], 4), plus(square(plus(p[0], -2)), 0.1)) })
	terrain, err := landscape.Explore(t.Context(), s, landscape.ExploreSettings{Starts: descent.Starts{N: 30, Seed: 1}})
	if err != nil || len(terrain.Minima) != 2 || len(terrain.Passes) != 1 {
		t.Errorf("%d minima and %d passes, and the error %v", len(terrain.Minima), len(terrain.Passes), err)
	}
}
