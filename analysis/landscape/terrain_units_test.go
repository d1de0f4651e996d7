package landscape_test

import (
	"math"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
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
// The bottom of x⁴ is undecided, and left out. That is no reason to refuse the other well, near x = 2.
func TestOneDegenerateWellIsNotRefused(t *testing.T) {
	s := surfaceOf(1, func(p []node) node { return mul(power(p[0], 4), plus(square(plus(p[0], -2)), 0.1)) })
	terrain, err := landscape.Explore(t.Context(), s, landscape.ExploreSettings{Starts: descent.Starts{N: 30, Seed: 1}})
	if err != nil || len(terrain.Minima) != 1 || terrain.Minima[0].X[0] < 1 || terrain.Unjoined != 1 {
		t.Errorf("the minima %v, %d passes unjoined, and the error %v", terrain.Minima, terrain.Unjoined, err)
	}
}

// tiltedEggBox is 0.2·x − cos x − cos y, whose stationary points are where sin x = −0.2 and sin y = 0.
// A flow keeps to its cell, in any units.
func tiltedEggBox(p []node) node { return sub(sub(times(p[0], 0.2), graph.Cos(p[0])), graph.Cos(p[1])) }

func TestSearchesConvergeOnlyOnStationaryPointsInAnyUnits(t *testing.T) {
	bottom := math.Asin(-0.2)
	for _, units := range [][]float64{{1, 1}, {1e-10, 1e-10}, {1e-16, 1e-16}, {1, 1e-7}, {1e7, 1}, {1e4, 1e-4}} {
		s, starts := inUnits(tiltedEggBox, units...), ok(descent.Starts{N: 30, Seed: 1, Scales: []float64{2.9}}.All(2))
		for _, x := range starts { // They fill the cell around (bottom, 2π).
			x[0], x[1] = x[0]*units[0], (x[1]+2*math.Pi)*units[1]
		}
		for _, flow := range ok(landscape.SteepestDescent(t.Context(), s, starts...)) {
			x, y := flow.End.X[0]/units[0], flow.End.X[1]/units[1]
			if flow.End.Status != descent.Converged || math.Hypot(x-bottom, y-2*math.Pi) > 1e-6 {
				t.Errorf("units %g: a flow ends %s at (%v, %v)", units, flow.End.Status, x, y)
			}
		}
		for _, stop := range ok(landscape.FindSaddles(t.Context(), s, starts...)) {
			x, y := stop.X[0]/units[0], stop.X[1]/units[1]
			stationary := math.Hypot(math.Sin(x)+0.2, math.Sin(y)) < 1e-6
			if stop.Status == descent.Converged && (!stationary || math.Cos(x)*math.Cos(y) > 0) {
				t.Errorf("units %g: (%v, %v) is taken for a saddle, of index %d", units, x, y, stop.Index)
			}
		}
	}
}

// As the tilt a grows, the minimum at sin x = a meets the pass beside it at a = 1, and comes back as that pass.
func TestABranchHasTheSameFoldInAnyUnits(t *testing.T) {
	for _, units := range [][]float64{{1, 1}, {1e-5, 1}, {1, 1e-10}, {1e3, 1e-3}, {1e-10, 1e-10}, {1e-16, 1e-16}} {
		family := landscape.Family{Setting: "a", At: func(a float64) (sumnet.Surface, error) {
			return inUnits(func(p []node) node {
				return graph.Neg(total(times(p[0], a), graph.Cos(p[0]), graph.Cos(sub(p[1], times(p[0], 0.5)))))
			}, units...), nil
		}}
		x := math.Asin(0.2)
		b := ok(landscape.FollowBranch(t.Context(), family, []float64{x * units[0], x / 2 * units[1]}, 0.2, 1.5))
		if b.Status != descent.Converged || len(b.Events) != 1 || b.Events[0].Kind != landscape.Fold ||
			math.Abs(b.Events[0].Value-1) > 1e-4 {
			t.Errorf("units %g: the branch has %s, with %d events", units, b.Status, len(b.Events))
		}
		if end := b.Points[len(b.Points)-1]; end.Index != 1 || math.Abs(end.X[0]/units[0]-(math.Pi-x)) > 1e-8 {
			t.Errorf("units %g: the branch ends at %+v", units, end)
		}
	}
}

// The minimum at (0, a²) begins within 1e-8 of the origin, on a surface whose units are not small.
func TestABranchMayBeginNextToZero(t *testing.T) {
	family := landscape.Family{Setting: "a", At: func(a float64) (sumnet.Surface, error) {
		return surfaceOf(2, func(p []node) node {
			return total(power(p[0], 4), times(square(p[0]), -a), square(plus(p[1], -a*a)))
		}), nil
	}}
	b := ok(landscape.FollowBranch(t.Context(), family, []float64{0, 1e-8}, -1e-4, 1))
	if b.Status != descent.Converged || len(b.Events) != 1 || b.Events[0].Kind != landscape.Split {
		t.Errorf("the branch has %s, with %d events", b.Status, len(b.Events))
	}
}

// Two wells 2e-8 apart lie in a plain, on which the far starts stay. Such ends must not vouch for the units.
func TestFineWellsInAPlainAreRefused(t *testing.T) {
	s := surfaceOf(2, func(p []node) node {
		x, y := times(p[0], 1e8), times(p[1], 1e8)
		well := func(at float64) node { return graph.Exp(times(add(square(plus(x, -at)), square(y)), -4)) }
		return graph.Neg(add(well(-1), well(1)))
	})
	settings := landscape.ExploreSettings{Starts: descent.Starts{N: 40, Scales: []float64{2e-8, 1e-4}}}
	terrain, err := landscape.Explore(t.Context(), s, settings)
	if err == nil || !strings.Contains(err.Error(), "rescale") {
		t.Errorf("%d minima, and the error %v", len(terrain.Minima), err)
	}
}
