package landscape_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/internal/property"
	"github.com/sumlab-go/sumlab/sumnet"
)

func TestSteepestDescentAgreesWithTinySteps(t *testing.T) {
	var starts [][]float64
	for x := -1.4; x < 1; x += 0.3 {
		for y := -0.2; y < 1.9; y += 0.3 {
			starts = append(starts, []float64{x, y})
		}
	}
	for i, flow := range ok(landscape.SteepestDescent(t.Context(), brownSurface(), starts...)) {
		x := slices.Clone(starts[i])
		for range 6000 {
			_, gradient := brownByHand(x)
			floats.AddScaled(x, -min(1e-4, 1e-3/floats.Norm(gradient, 2)), gradient)
		}
		if flow.End.Status != descent.Converged || floats.Distance(x, flow.End.X, 2) > 1e-6 {
			t.Errorf("from %v: %+v, but tiny steps reach %v", starts[i], flow.End, x)
		}
	}
}

// In one dimension the flow ends where the slope first changes sign. The bump is steep enough to change it.
func TestSteepestDescentStopsAtARidgeOrAWell(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		place := rapid.Float64Range(0.1, 0.8).Draw(t, "place")
		width := (1 - place) * rapid.SampledFrom([]float64{0.01, 0.03, 0.1}).Draw(t, "width")
		height := 2 * place * width * rapid.SampledFrom([]float64{-20, -6, 6, 20}).Draw(t, "steepness")
		unit := rapid.SampledFrom([]float64{1, 100, 1e-10, 1e6}).Draw(t, "unit")
		s := surfaceOf(1, func(p []node) node {
			x := times(p[0], 1/unit)
			return add(square(x), times(graph.Exp(times(square(plus(x, -place)), -0.5/width/width)), height))
		})
		want := 1.0
		for z := (want - place) / width; 2*want > height*z/width*math.Exp(-z*z/2); z = (want - place) / width {
			want -= width / 100
		}
		end := ok(landscape.SteepestDescent(t.Context(), s, []float64{unit}))[0].End
		if end.Status != descent.Converged || math.Abs(end.X[0]/unit-want) > width/50 {
			t.Fatalf("the flow ends at %+v, and not at %g", end, want*unit)
		}
	})
}

// On x⁴/4 + y²/2 the flow from (a, 1) is x = a/√(1 + 2a²t), y = e⁻ᵗ. A path that strays may cross into another basin.
func TestSteepestDescentKeepsToTheExactPath(t *testing.T) {
	s := surfaceOf(2, func(p []node) node { return add(times(square(square(p[0])), 0.25), times(square(p[1]), 0.5)) })
	for _, a := range []float64{0.5, 1, 3} {
		path := ok(landscape.SteepestDescent(t.Context(), s, []float64{a, 1}))[0].Points
		path = slices.DeleteFunc(path, func(x []float64) bool { return x[1] < 1e-3 })
		worst := 0.0
		for _, x := range path {
			worst = max(worst, math.Abs(x[0]*math.Sqrt(1-2*a*a*math.Log(x[1]))/a-1))
		}
		if len(path) < 10 || worst > 1e-3 {
			t.Errorf("from %g, the %d points stray from the flow by a share of %.2g", a, len(path), worst)
		}
	}
}

func TestSteepestDescentFollowsANetworkIntoSaturation(t *testing.T) {
	e := ok(sumnet.NewEnergy(sumnet.Figure1()))
	starts := ok(descent.Starts{N: 12, Scales: []float64{3}}.Filled())
	for i := range starts.N {
		end := ok(landscape.SteepestDescent(t.Context(), e, starts.At(i, len(e.Params()))))[0].End
		if kind := kindAt(t, e, end.X).Kind; end.Status != descent.Converged || kind == landscape.NotStationary {
			t.Errorf("start %d: %s at E = %g, where the kind is %s", i, end.Status, end.Energy, kind)
		}
	}
}
