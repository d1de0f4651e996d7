package landscape_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"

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

// Himmelblau's function has four minima, all at 0.
func TestMinimaAreCountedAlikeInAnyUnits(t *testing.T) {
	for _, unit := range []float64{1e-12, 1e-4, 1, 1e6, 1e12, 1e15} {
		s := inUnits(func(p []node) node {
			x, y := p[0], p[1]
			return add(square(plus(add(square(x), y), -11)), square(plus(add(x, square(y)), -7)))
		}, unit, unit)
		starts := descent.Starts{N: 40, Seed: 1, Transform: func(_ int, x []float64) { floats.Scale(unit, x) }}
		census := ok(landscape.TakeCensus(t.Context(), s, starts))
		if minima := census.Commonest(landscape.StrictMinimum); len(minima) != 4 {
			t.Errorf("in units of %g there are %d minima, want 4", unit, len(minima))
		}
	}
}

// The line a + (t − b) depends on a − b alone. Where both are large it rounds t, and in the same way all around.
func TestOneFloorIsOneGroupHoweverItsTermsAreRounded(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 7))
	for trial := range 20 {
		ts, ys := make([]float64, 9), make([]float64, 9)
		for i := range ts {
			ts[i], ys[i] = 3*rng.Float64(), rng.NormFloat64()
		}
		s := surfaceOf(2, func(p []node) node {
			return squaredError(add(p[0], sub(column(p, ts...), p[1])), column(p, ys...))
		})
		census := ok(landscape.TakeCensus(t.Context(), s, descent.Starts{N: 60, Seed: 1, Scales: []float64{1, 1e2, 1e4}}))
		if g := census.Groups; len(g) != 1 || g[0].Kind != landscape.FlatMinimum {
			t.Errorf("trial %d: there are %d groups, and the first is a %s", trial, len(g), g[0].Kind)
		}
	}
}
