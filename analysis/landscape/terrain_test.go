package landscape_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/internal/property"
	"github.com/sumlab-go/sumlab/sumnet"
)

// brownTerms holds A, a, b, c, X and Y of each term (Müller and Brown, Theor. Chim. Acta 53, 1979).
var brownTerms = [][6]float64{
	{-200, -1, 0, -10, 1, 0}, {-100, -1, 0, -10, 0, 0.5},
	{-170, -6.5, 11, -6.5, -0.5, 1.5}, {15, 0.7, 0.6, 0.7, -1, 1},
}

var brownSurface = sync.OnceValue(func() sumnet.Surface {
	return ok(sumnet.NewSurface([]string{"x", "y"}, func(p []*graph.Node) *graph.Node {
		v := graph.ZerosLike(p[0])
		for _, t := range brownTerms {
			dx, dy := graph.AddScalar(p[0], -t[4]), graph.AddScalar(p[1], -t[5])
			q := graph.Add(graph.MulScalar(graph.Square(dx), t[1]), graph.MulScalar(graph.Square(dy), t[3]))
			v = graph.Add(v, graph.MulScalar(graph.Exp(graph.Add(q, graph.MulScalar(graph.Mul(dx, dy), t[2]))), t[0]))
		}
		return v
	}))
})

// brownByHand returns the same energy and its gradient without GoMLX.
func brownByHand(p []float64) (v float64, gradient []float64) {
	gradient = make([]float64, 2)
	for _, t := range brownTerms {
		dx, dy := p[0]-t[4], p[1]-t[5]
		term := t[0] * math.Exp(t[1]*dx*dx+t[2]*dx*dy+t[3]*dy*dy)
		v += term
		floats.AddScaled(gradient, term, []float64{2*t[1]*dx + t[2]*dy, t[2]*dx + 2*t[3]*dy})
	}
	return v, gradient
}

var (
	brownMinima = []float64{-146.699517, -108.166724, -80.767818}
	brownPasses = []float64{-72.248940, -40.664844}
)

func wantClose(t *testing.T, what string, have, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(have-want) <= tolerance) {
		t.Errorf("%s is %.10g, want %.10g", what, have, want)
	}
}

func brownTerrain(t *testing.T, seed uint64) landscape.Terrain {
	settings := landscape.ExploreSettings{Starts: descent.Starts{N: 50, Seed: seed}}
	return ok(landscape.Explore(t.Context(), brownSurface(), settings))
}

func TestExploreMuellerBrown(t *testing.T) {
	for seed := range uint64(8) {
		terrain := brownTerrain(t, seed)
		if len(terrain.Minima) != 3 || len(terrain.Passes) != 2 {
			t.Fatalf("seed %d: found %d minima and %d passes", seed, len(terrain.Minima), len(terrain.Passes))
		}
		for i, m := range terrain.Minima {
			wantClose(t, "a minimum", m.Energy, brownMinima[i], 1e-6)
		}
		for i, p := range terrain.Passes {
			_, gradient := brownByHand(p.X)
			wantClose(t, "a pass", p.Energy, brownPasses[i], 1e-6)
			wantClose(t, "the slope at a pass", floats.Norm(gradient, 2), 0, 1e-8)
			if p.From != 1-i || p.To != 2 {
				t.Errorf("pass %d joins %d and %d", i, p.From, p.To)
			}
		}
	}
}

func TestExploreReachesMinimaThatNoStartFound(t *testing.T) {
	settings := landscape.ExploreSettings{Starts: descent.Starts{N: 1, Scales: []float64{1}}}
	terrain := ok(landscape.Explore(t.Context(), brownSurface(), settings))
	if len(terrain.Minima) != 3 || terrain.Unexplored != 0 {
		t.Errorf("from one start: %d minima, %d unexplored", len(terrain.Minima), terrain.Unexplored)
	}
}

func TestExploreIgnoresTheNumberOfCores(t *testing.T) {
	many := brownTerrain(t, 1)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if one := brownTerrain(t, 1); !reflect.DeepEqual(one, many) {
		t.Errorf("one core gives %v, and several %v", one, many)
	}
}

func TestExploreFigure1UnderDecay(t *testing.T) {
	if testing.Short() {
		t.Skip("-short skips the long search")
	}
	energy := ok(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Decay(1e-3)))
	settings := landscape.ExploreSettings{Starts: descent.Starts{N: 200}, Minima: 8}
	terrain := ok(landscape.Explore(t.Context(), energy, settings))
	wantClose(t, "the lowest minimum", terrain.Minima[0].Energy, 0.284525743, 1e-9)
	for _, p := range terrain.Passes {
		negative, zero, _ := ok(landscape.SpectrumAt(energy, p.X)).Inertia()
		if negative != 1 || zero != 0 || p.Energy <= terrain.Minima[p.To].Energy {
			t.Errorf("%+v is not a pass above both its minima", p)
		}
	}
	from, to := terrain.Minima[0].X, terrain.Minima[1].X
	band := ok(landscape.ElasticBand(t.Context(), energy, from, to, landscape.BandSettings{}))
	wantClose(t, "the band's saddle", band.Top.Energy, ok(terrain.Route(0, 1))[0].Energy, 1e-10)
}

func TestElasticBandMuellerBrown(t *testing.T) {
	minima := brownTerrain(t, 0).Minima
	for _, c := range []struct{ from, to, pass int }{{0, 1, 1}, {1, 0, 1}, {0, 2, 1}, {1, 2, 0}} {
		from, to := minima[c.from].X, minima[c.to].X
		band := ok(landscape.ElasticBand(t.Context(), brownSurface(), from, to, landscape.BandSettings{}))
		if band.Status != descent.Converged || band.Top.Index != 1 || band.Straight.Peak() <= band.Relaxed.Peak() {
			t.Errorf("%v: %s, top %+v, peaks %g and %g", c, band.Status, band.Top, band.Straight.Peak(), band.Relaxed.Peak())
		}
		wantClose(t, "the saddle", band.Top.Energy, brownPasses[c.pass], 1e-6)
		wantClose(t, "the band's peak", band.Relaxed.Peak(), brownPasses[c.pass], 1e-3)
	}
	hurried := landscape.BandSettings{Steps: 3}
	short := ok(landscape.ElasticBand(t.Context(), brownSurface(), minima[0].X, minima[1].X, hurried))
	if short.Status != descent.OutOfBudget || short.Relaxed.Peak() < brownPasses[1] {
		t.Errorf("after three steps: %s, with a peak of %g", short.Status, short.Relaxed.Peak())
	}
}

func TestFailedSearchesAreStatuses(t *testing.T) {
	far, near := []float64{100, 100}, []float64{0.2, 0.3}
	stops := ok(landscape.FindSaddles(t.Context(), brownSurface(), far, near, brownTerrain(t, 0).Minima[0].X))
	if stops[0].Status != descent.Diverged || stops[1].Status != descent.Converged ||
		stops[2].Status == descent.Converged && stops[2].Index != 1 {
		t.Errorf("got %+v", stops)
	}
	band := ok(landscape.ElasticBand(t.Context(), brownSurface(), []float64{0, 0}, far, landscape.BandSettings{}))
	if band.Status != descent.Diverged {
		t.Errorf("a band into overflow has the status %s", band.Status)
	}
	ramp := ok(sumnet.NewSurface([]string{"x", "y"}, func(p []*graph.Node) *graph.Node { return graph.Add(p[0], p[1]) }))
	if end := ok(landscape.SteepestDescent(t.Context(), ramp, []float64{0, 0}))[0].End; end.Status == descent.Converged {
		t.Errorf("descent on a ramp converged: %+v", end)
	}
}

// The tree and the routes are checked against the minimax form of Floyd and Warshall's algorithm.
func TestBasinsAndRoutesAreMinimax(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 8).Draw(t, "minima")
		terrain, least := landscape.Terrain{Minima: make([]landscape.Stop, n)}, make([][]float64, n)
		for i := range least {
			least[i] = slices.Repeat([]float64{math.Inf(1)}, n)
			least[i][i] = 0
		}
		for k := range rapid.IntRange(0, 12).Draw(t, "passes") {
			i, j, e := rapid.IntRange(0, n-1).Draw(t, "i"), rapid.IntRange(0, n-1).Draw(t, "j"), float64(k+1)
			pass := landscape.Pass{Stop: landscape.Stop{Energy: e}, From: min(i, j), To: max(i, j)}
			terrain.Passes = append(terrain.Passes, pass)
			least[i][j], least[j][i] = min(least[i][j], e), min(least[i][j], e)
		}
		for k := range n {
			for i := range n {
				for j := range n {
					least[i][j] = min(least[i][j], max(least[i][k], least[k][j]))
				}
			}
		}
		for i := range n {
			for j := range n {
				route, err := terrain.Route(i, j)
				highest, at := 0.0, i
				for _, p := range route {
					highest, at = max(highest, p.Energy), p.From+p.To-at
				}
				if math.IsInf(least[i][j], 1) != (err != nil) || err == nil && (highest != least[i][j] || at != j) {
					t.Fatalf("from %d to %d: %v, %v; want a height of %g", i, j, route, err, least[i][j])
				}
			}
		}
		tips := 0
		for basins := ok(terrain.Basins()); len(basins) > 0; basins = append(basins[1:], basins[0].Parts...) {
			if b := basins[0]; b.Parts == nil {
				tips++
			} else if b.Energy != least[b.Parts[0].Lowest][b.Parts[1].Lowest] {
				t.Fatalf("%+v joins at the wrong height", b)
			}
		}
		if tips != n {
			t.Fatalf("the trees have %d tips for %d minima", tips, n)
		}
	})
}

func TestProfileAddsUpItsExamples(t *testing.T) {
	energy := ok(sumnet.NewEnergy(sumnet.Figure1()))
	from, to := []float64{4, -9, 8, 4, 4, 4, 2, 14, 6}, []float64{0, 2, 0, 1, -2, 1, 0, 2, 2}
	p := ok(landscape.Along(t.Context(), energy, from, to))
	if !slices.IsSorted(p.T) || !slices.Equal(p.Points[0], from) || !slices.Equal(p.Points[len(p.T)-1], to) {
		t.Error("the line does not run from one end to the other")
	}
	for i, total := range p.Energies {
		sum := 0.0
		for k, term := range p.Terms {
			sum += term.Count * p.PerExample[k][i]
		}
		wantClose(t, "the sum over examples", sum, total, 1e-12)
		wantClose(t, "the place", p.Points[i][1], -9+11*p.T[i], 1e-12)
	}
}

func TestProfileFindsAPeakBetweenSamples(t *testing.T) {
	hill := formula(1, func(p []*graph.Node) *graph.Node { return graph.Neg(graph.Square(p[0])) })
	wantClose(t, "the peak", ok(landscape.Along(t.Context(), hill, []float64{-math.Pi}, []float64{20})).Peak(), 0, 1e-6)
}

func TestSlicesLieOnTheirPlanes(t *testing.T) {
	s, a, b, c := brownSurface(), []float64{-0.5, 1.4}, []float64{0.6, 0}, []float64{0, 0.2}
	for name, plane := range map[string]landscape.Plane{
		"parameters":   ok(landscape.ParamPlane(s, a, "y", "x", 1)),
		"eigenvectors": ok(landscape.EigenPlane(s, a, 0, 1, 1)),
		"three points": ok(landscape.PlaneThrough(a, b, c)),
		"principal":    ok(landscape.PrincipalPlane(landscape.Path{Points: [][]float64{a, b, c}})),
	} {
		_, _, off := plane.Project(c)
		wantClose(t, name+": the distance from the plane", off, 0, 1e-14)
		slice := ok(landscape.SliceOf(t.Context(), s, plane, 70))
		for j, v := range slice.Vs {
			for i, u := range slice.Us {
				want, _ := brownByHand(plane.At(u, v))
				wantClose(t, name, slice.Energies[j][i], want, 1e-10*max(1, want))
			}
		}
	}
}

// The three points are at (0, 0), (4, 0) and (−1, 2) on their plane. The margin is 30% of their width, which is 5.
func TestAPlaneThroughPointsFramesThem(t *testing.T) {
	plane := ok(landscape.PlaneThrough([]float64{1, 1, 1}, []float64{1, 5, 1}, []float64{1, 0, 3}))
	for i, edge := range []float64{plane.U.Min, plane.U.Max, plane.V.Min, plane.V.Max} {
		wantClose(t, "an edge of the frame", edge, []float64{-2.5, 5.5, -1.5, 3.5}[i], 1e-12)
	}
}

func TestPrincipalPlaneFindsTheWidestDirections(t *testing.T) {
	points := [][]float64{{0, 0, 9}, {0, 0, -9}, {3, 0, 0}, {-3, 0, 0}, {0, 1, 0}, {0, -1, 0}}
	plane := ok(landscape.PrincipalPlane(landscape.Path{Points: points}))
	u, v, off := plane.Project([]float64{1, 2, 3})
	if !floats.EqualApprox([]float64{u, v, off}, []float64{-3, 1, 2}, 1e-12) { // the path starts on the left
		t.Errorf("(1, 2, 3) lies at %g, %g, and %g off", u, v, off)
	}
}

func TestTerrainToolsRefuseBadInput(t *testing.T) {
	ctx, s, x, y := t.Context(), brownSurface(), []float64{0, 0}, []float64{1, 1}
	why := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		"3 values for 2":       why(landscape.Along(ctx, s, x, []float64{1, 2, 3})),
		"not finite":           why(landscape.Along(ctx, s, x, []float64{1, math.NaN()})),
		"two different points": why(landscape.ElasticBand(ctx, s, x, x, landscape.BandSettings{})),
		"images":               why(landscape.ElasticBand(ctx, s, x, y, landscape.BandSettings{Images: 1e9})),
		"no curve":             why(landscape.AlongCurve(ctx, s, 0, 1, nil)),
		"not from 1 to 1":      why(landscape.AlongCurve(ctx, s, 1, 1, func(float64) []float64 { return x })),
		"no surface":           why(landscape.FindSaddles(ctx, nil, x)),
		`"z"`:                  why(landscape.ParamPlane(s, x, "x", "z", 1)),
		"extent":               why(landscape.ParamPlane(s, x, "x", "y", -1)),
		"eigenvectors":         why(landscape.EigenPlane(s, x, 0, 2, 1)),
		"one line":             why(landscape.PlaneThrough(x, y, []float64{2, 2})),
		"two points":           why(landscape.PrincipalPlane()),
		"origin":               why(landscape.SliceOf(ctx, s, landscape.Plane{}, 10)),
		"resolution":           why(landscape.SliceOf(ctx, s, landscape.Plane{}, 1e6)),
		"searches":             why(landscape.Explore(ctx, s, landscape.ExploreSettings{Searches: -1})),
		"cannot join":          why(landscape.Terrain{}.Route(0, 1)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
	stopped, stop := context.WithCancel(ctx)
	stop()
	for _, err := range []error{
		why(landscape.Along(stopped, s, x, y)),
		why(landscape.ElasticBand(stopped, s, x, y, landscape.BandSettings{})),
		why(landscape.Explore(stopped, s, landscape.ExploreSettings{})),
	} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("after cancelling: %v", err)
		}
	}
}

func BenchmarkExplore(b *testing.B) {
	energy := ok(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Decay(1e-3)))
	for b.Loop() {
		terrain := ok(landscape.Explore(b.Context(), energy, landscape.ExploreSettings{}))
		b.ReportMetric(float64(len(terrain.Minima)), "minima")
		b.ReportMetric(float64(len(terrain.Passes)), "passes")
	}
}
