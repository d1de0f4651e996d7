package landscape_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/internal/property"
)

// The energy a·(x − c)³ + b·y² has one stationary point, where the curvature along x is 0 and that along y is 2b.
// Every search stops a little to one side of it, where the curvature along x has a sign.
func TestAnInflectionHasNoCurvature(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		a, c := rapid.Float64Range(0.1, 10).Draw(t, "a"), rapid.Float64Range(0.5, 2).Draw(t, "c")
		b := rapid.SampledFrom([]float64{1, -1}).Draw(t, "b")
		s := surfaceOf(2, func(p []node) node {
			x := plus(p[0], -c)
			return add(times(mul(x, square(x)), a), times(square(p[1]), b))
		})
		want := landscape.Stop{Status: descent.Stalled, Index: 0, Flat: 1}
		if b < 0 {
			want.Status, want.Index = descent.Converged, 1
		}
		stop := ok(landscape.FindSaddles(t.Context(), s, []float64{c - b/100, 0.1}))[0]
		if stop.Status != want.Status || stop.Index != want.Index || stop.Flat != want.Flat {
			t.Fatalf("the search ends at %+v", stop)
		}
		if b < 0 {
			return // On a ridge a flow takes short steps, and does not arrive.
		}
		if end := ok(landscape.SteepestDescent(t.Context(), s, []float64{c + 0.5, 0}))[0].End; end.Flat != 1 {
			t.Fatalf("the flow ends at %+v", end)
		}
	})
}

func TestExploreDoesNotBlameTheUnitsForAFlatBottom(t *testing.T) {
	s := surfaceOf(1, func(p []node) node { return square(square(p[0])) })
	_, err := landscape.Explore(t.Context(), s, landscape.ExploreSettings{Starts: descent.Starts{N: 5}})
	if err == nil || !strings.Contains(err.Error(), "curves up in every direction") {
		t.Errorf("the error is %v", err)
	}
}
