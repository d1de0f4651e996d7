package landscape_test

import (
	"math"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
)

// A stiff penalty holds x to y, and leaves two floors, one in each well of z. How steep their walls are
// says nothing about how well their energies are known.
func TestStiffWallsDoNotMergeLevels(t *testing.T) {
	for _, stiffness := range []float64{1, 1e6, 1e10, 1e12, 1e14} {
		s := surfaceOf(3, func(p []node) node {
			wells := add(square(plus(square(p[2]), -1)), graph.MulScalar(p[2], 0.01))
			return add(graph.MulScalar(square(sub(p[0], p[1])), stiffness), wells)
		})
		census := ok(landscape.TakeCensus(t.Context(), s, descent.Starts{N: 40, Seed: 1}))
		for i, end := range census.Ends {
			if g := census.Groups[end.Group]; math.Abs(g.Energy-end.Energy) > 1e-3 {
				t.Errorf("stiffness %g: end %d, at %.4g, is a %s at %.4g", stiffness, i, end.Energy, g.Kind, g.Energy)
				break
			}
		}
		if floors := len(census.Commonest(landscape.FlatMinimum)); floors != 2 {
			t.Errorf("stiffness %g: %d floors, want one in each well", stiffness, floors)
		}
	}
}
