package landscape_test

import (
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

func formula(dim int, energy func(p []*graph.Node) *graph.Node) sumnet.Surface {
	names := make([]string, dim)
	for i := range names {
		names[i] = fmt.Sprint("p", i)
	}
	return ok(sumnet.NewSurface(names, energy))
}

// offBy returns (x − target)².
func offBy(x *graph.Node, target float64) *graph.Node {
	return graph.Square(graph.AddScalar(x, -target))
}

func radiusSquared(p []*graph.Node) *graph.Node {
	return graph.Add(graph.Square(p[0]), graph.Square(p[1]))
}

// lennardJones returns the energy of a cluster, in which coordinate k of atom i is parameter at(i, k).
func lennardJones(atoms, axes int, at func(i, k int) int) sumnet.Surface {
	return formula(atoms*axes, func(p []*graph.Node) *graph.Node {
		energy := graph.ZerosLike(p[0])
		for i := range atoms {
			for j := range i {
				r2 := graph.ZerosLike(p[0])
				for k := range axes {
					r2 = graph.Add(r2, graph.Square(graph.Sub(p[at(i, k)], p[at(j, k)])))
				}
				inverse6 := graph.Reciprocal(graph.Mul(r2, graph.Square(r2)))
				energy = graph.Add(energy, graph.MulScalar(graph.Sub(graph.Square(inverse6), inverse6), 4))
			}
		}
		return energy
	})
}

func sevenAtoms() sumnet.Surface { return lennardJones(7, 3, func(i, k int) int { return 3*i + k }) }

func wantTerrain(t *testing.T, terrain landscape.Terrain, minima, passes []float64, tolerance float64) {
	t.Helper()
	var haveMinima, havePasses []float64
	for _, m := range terrain.Minima {
		haveMinima = append(haveMinima, m.Energy)
	}
	for _, p := range terrain.Passes {
		havePasses = append(havePasses, p.Energy)
	}
	near := func(a, b float64) bool { return math.Abs(a-b) <= tolerance }
	if !slices.EqualFunc(haveMinima, minima, near) || !slices.EqualFunc(havePasses, passes, near) {
		t.Fatalf("found minima at %.6f and passes at %.6f; want %v and %v", haveMinima, havePasses, minima, passes)
	}
	if trees := ok(terrain.Basins()); len(trees) != 1 {
		t.Errorf("the disconnectivity graph has %d parts", len(trees))
	}
}

var parallelValleys = func(p []*graph.Node) *graph.Node { return offBy(graph.Square(graph.Sub(p[0], p[1])), 1) }

func TestExploreAcrossZeroModes(t *testing.T) {
	for name, c := range map[string]struct {
		dim            int
		energy         func(p []*graph.Node) *graph.Node
		minima, passes []float64
	}{
		"parallel valleys": {2, parallelValleys, []float64{0, 0}, []float64{1}},
		"an unused parameter": {2, func(p []*graph.Node) *graph.Node {
			return offBy(graph.Square(p[1]), 1)
		}, []float64{0, 0}, []float64{1}},
		"two rings": {3, func(p []*graph.Node) *graph.Node {
			return graph.Add(offBy(radiusSquared(p), 4), offBy(graph.Square(p[2]), 1))
		}, []float64{0, 0}, []float64{1}},
		// The curvature varies along these valleys, and the pass between them has no zero mode.
		"hyperbolas": {2, func(p []*graph.Node) *graph.Node {
			return offBy(graph.Mul(p[0], p[1]), 1)
		}, []float64{0, 0}, []float64{1}},
		"an ellipse": {2, func(p []*graph.Node) *graph.Node {
			return offBy(radiusSquared([]*graph.Node{p[0], graph.MulScalar(p[1], 3)}), 1)
		}, []float64{0}, nil},
		"a well inside a ring": {2, func(p []*graph.Node) *graph.Node {
			return graph.Mul(radiusSquared(p), offBy(radiusSquared(p), 1))
		}, []float64{0, 0}, []float64{4.0 / 27}},
		// Far from the well the surface is level to rounding, but that is no valley of minima.
		"a well with tails": {2, func(p []*graph.Node) *graph.Node {
			return graph.Sub(graph.Square(p[1]), graph.Exp(graph.MulScalar(offBy(p[0], 3), -20)))
		}, []float64{-1}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			s := formula(c.dim, c.energy)
			for seed := range uint64(3) {
				settings := landscape.ExploreSettings{Starts: descent.Starts{N: 100, Seed: seed}}
				wantTerrain(t, ok(landscape.Explore(t.Context(), s, settings)), c.minima, c.passes, 1e-9)
			}
		})
	}
}

func TestExploreRefusesZeroModesThatDoNotStayZero(t *testing.T) {
	for name, s := range map[string]sumnet.Surface{
		"an inflection": formula(2, func(p []*graph.Node) *graph.Node {
			return graph.Add(graph.Square(p[1]), graph.Mul(p[0], graph.Square(p[0])))
		}),
		"an eighth power": formula(2, func(p []*graph.Node) *graph.Node {
			return graph.Add(graph.Square(p[1]), graph.Square(graph.Square(graph.Square(p[0]))))
		}),
		"a tail":     formula(2, func(p []*graph.Node) *graph.Node { return graph.Add(graph.Square(p[1]), graph.Exp(p[0])) }),
		"a constant": formula(2, func(p []*graph.Node) *graph.Node { return graph.MulScalar(p[0], 0) }),
	} {
		terrain, err := landscape.Explore(t.Context(), s, landscape.ExploreSettings{Starts: descent.Starts{N: 20}})
		if err == nil || strings.Contains(err.Error(), "decay") {
			t.Errorf("%s: got %v, %v", name, terrain.Minima, err)
		}
	}
}

// Each surface has one minimum, and at the origin a point where descents stop, with lower ground beside it.
func TestExploreMapsNoPointThatOnlyLooksLikeABowl(t *testing.T) {
	for name, c := range map[string]struct {
		energy  expression
		minimum float64
	}{
		"an inflection": {func(p []node) node { return total(power(p[0], 3), power(p[0], 4), square(p[1])) }, -27.0 / 256},
		"a bowl with a falling quadrant": {func(p []node) node {
			return total(radiusSquared(p), times(mul(relu(p[0]), relu(p[1])), -3), power(p[0], 4), power(p[1], 4))
		}, -0.125},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(3) {
				settings := landscape.ExploreSettings{Starts: descent.Starts{N: 40, Seed: seed}}
				terrain := ok(landscape.Explore(t.Context(), surfaceOf(2, c.energy), settings))
				wantTerrain(t, terrain, []float64{c.minimum}, nil, 1e-9)
			}
		})
	}
}

func TestExploreCountsTheStartsThatReachNoMinimum(t *testing.T) {
	s := formula(1, func(p []*graph.Node) *graph.Node { return offBy(graph.Log(p[0]), 0) }) // NaN below 0
	starts, negative := descent.Starts{N: 30, Scales: []float64{2}}, 0
	for i := range starts.N {
		if starts.At(i, 1)[0] < 0 {
			negative++
		}
	}
	failed := ok(landscape.Explore(t.Context(), s, landscape.ExploreSettings{Starts: starts})).FailedStarts
	if failed != negative {
		t.Errorf("%d starts reached no minimum, want %d", failed, negative)
	}
}

// The counts are those of Tsai and Jordan, J. Phys. Chem. 97, 11227 (1993).
func TestExploreSevenAtoms(t *testing.T) {
	if testing.Short() {
		t.Skip("-short skips the long search")
	}
	s := sevenAtoms()
	terrain := ok(landscape.Explore(t.Context(), s, landscape.ExploreSettings{}))
	wantTerrain(t, terrain, []float64{-16.505, -15.935, -15.593, -15.533}, []float64{
		-15.445, -15.320, -15.283, -15.098, -15.033, -15.026, -14.816, -14.811, -14.597, -14.568, -14.548, -12.549,
	}, 1e-3)
	for _, p := range terrain.Passes {
		if negative, zero, _ := ok(landscape.SpectrumAt(s, p.X)).Inertia(); negative != 1 || zero != 6 || p.Flat != 6 {
			t.Errorf("the pass at %g has %d negative and %d zero eigenvalues", p.Energy, negative, zero)
		}
	}
}

func TestExploreKnowsAtomsInAnyLayout(t *testing.T) {
	// Four atoms in a plane make a rhombus, and change places through a square. In space they make a tetrahedron.
	for _, axes := range []int{2, 3} {
		settings := landscape.ExploreSettings{Starts: descent.Starts{N: 20}, Searches: 20, Minima: 3}
		s := lennardJones(4, axes, func(i, k int) int { return 4*k + i })
		terrain := ok(landscape.Explore(t.Context(), s, settings))
		if len(terrain.Minima) != 1 || len(terrain.Passes) == 0 {
			t.Errorf("%d axes: %d minima and %d passes", axes, len(terrain.Minima), len(terrain.Passes))
		}
		cores := runtime.GOMAXPROCS(1)
		if !reflect.DeepEqual(terrain, ok(landscape.Explore(t.Context(), s, settings))) {
			t.Errorf("%d axes: one core and %d differ", axes, cores)
		}
		runtime.GOMAXPROCS(cores)
	}
}

func TestTheCallerSaysWhatIsTheSame(t *testing.T) {
	// Two angles have a minimum wherever they differ by a whole number of turns.
	s := formula(2, func(p []*graph.Node) *graph.Node { return graph.Neg(graph.Cos(graph.Sub(p[0], p[1]))) })
	settings := landscape.ExploreSettings{Starts: descent.Starts{N: 20}, Minima: 12}
	turns := map[float64]bool{}
	all := ok(landscape.Explore(t.Context(), s, settings)).Minima
	for _, m := range all {
		turns[math.Round((m.X[0]-m.X[1])/(2*math.Pi))] = true
	}
	if len(all) < 12 || len(turns) != len(all) {
		t.Errorf("with no rule there are %d minima in %d valleys", len(all), len(turns))
	}
	settings.Same = func(a, b []float64) bool { return math.Abs(math.Remainder(a[0]-a[1]-b[0]+b[1], 2*math.Pi)) < 1e-6 }
	wantTerrain(t, ok(landscape.Explore(t.Context(), s, settings)), []float64{-1}, []float64{1}, 1e-9)
}

func TestSaddleSearchesAndBandsCrossZeroModes(t *testing.T) {
	s := formula(2, parallelValleys)
	// At these starts the zero mode is the lowest, so a search that climbed it would stay in the valley.
	for _, stop := range ok(landscape.FindSaddles(t.Context(), s, []float64{3.9, 3}, []float64{-0.8, 0})) {
		if stop.Status != descent.Converged || stop.Index != 1 || stop.Flat != 1 {
			t.Errorf("got %+v", stop)
		}
		wantClose(t, "the saddle", stop.Energy, 1, 1e-12)
	}
	band := ok(landscape.ElasticBand(t.Context(), s, []float64{1, 0}, []float64{2, 3}, landscape.BandSettings{}))
	if band.Top.Status != descent.Converged || math.Abs(band.Top.Energy-1) > 1e-12 {
		t.Errorf("the band's top is %+v", band.Top)
	}
}

func BenchmarkExploreSevenAtoms(b *testing.B) {
	s, seed, complete := sevenAtoms(), uint64(0), 0.0
	for ; b.Loop(); seed++ {
		terrain := ok(landscape.Explore(b.Context(), s, landscape.ExploreSettings{Starts: descent.Starts{Seed: seed}}))
		if len(terrain.Minima) == 4 && len(terrain.Passes) == 12 {
			complete++
		}
	}
	b.ReportMetric(complete/float64(seed), "complete/op")
}
