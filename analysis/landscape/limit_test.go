package landscape_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

// The levels of Figure 1's network were computed at 80 digits, and its passes by an independent program.
const (
	commonestTrap, commonestByClasses = 0.8073273019148639, 0.8553896670298427
	lowestPassOut                     = 1.6143213
)

func TestExploreFigure1WithoutDecay(t *testing.T) {
	if testing.Short() {
		t.Skip("-short skips the long search")
	}
	for weighting, c := range map[sumnet.Weighting]struct {
		atInfinity []float64
		flat       float64
		passes     [][3]float64 // the height, and the two levels that it joins, the lower first
	}{
		sumnet.Patterns: {
			[]float64{commonestTrap, 1.6143062524538007, 2.3072746192419946, 2.3075644759670839, 2.4208038500682547}, 2.56,
			[][3]float64{
				{0.96, 0, 0}, {1.44, commonestTrap, commonestTrap}, {lowestPassOut, 0, commonestTrap}, {1.92, 0, commonestTrap},
				{2.3614077, 1.6143063, 1.6143063}, {2.4154581, commonestTrap, 1.6143063},
				{1.6519713, commonestTrap, 1.6134701}, // Under a decay of 1e-4 this one leads on to a solution.
			},
		},
		sumnet.Classes: {[]float64{commonestByClasses, 1.1410988576193104, 1.1519880269120349}, 1.28, nil},
	} {
		energy := ok(sumnet.NewEnergy(sumnet.Figure1(), weighting))
		terrain := ok(landscape.Explore(t.Context(), energy, landscape.ExploreSettings{}))
		near := func(a, b float64) bool { return math.Abs(a-b) < 2e-6 }
		want := map[float64]landscape.Kind{0: landscape.Solution, c.flat: landscape.FlatMinimum}
		for _, level := range c.atInfinity {
			want[level] = landscape.MinimumAtInfinity
		}
		for level, kind := range want {
			i := slices.IndexFunc(terrain.Minima, func(m landscape.Stop) bool { return near(m.Energy, level) && m.Kind == kind })
			if _, err := terrain.Route(i, 0); err != nil {
				t.Errorf("%s: the %s at %v: %v", weighting, kind, level, err)
			}
		}
		for _, pass := range c.passes {
			i := slices.IndexFunc(terrain.Passes, func(p landscape.Pass) bool {
				return near(p.Energy, pass[0]) && near(terrain.Minima[p.From].Energy, pass[1]) &&
					near(terrain.Minima[p.To].Energy, pass[2])
			})
			if i < 0 {
				t.Errorf("there is no pass %v", pass)
			} else if finite := pass[0] == 1.92; finite != (terrain.Passes[i].Kind == landscape.Saddle) {
				t.Errorf("the pass %v is a %s", pass, terrain.Passes[i].Kind)
			}
		}
		for _, p := range terrain.Passes {
			// Where the weights grow like a power of the decay, they are still some way from the limit.
			wantClose(t, "the energy at the weights of a pass", ok(sumnet.At(energy, p.X)).Energy, p.Energy, 1e-2)
		}
		if terrain.Branches < len(terrain.Passes) || 10*terrain.Lost > terrain.Branches {
			t.Errorf("%s: %d of %d branches were lost", weighting, terrain.Lost, terrain.Branches)
		}
	}
}

// In the channel at 1.6143 several slow powers mix, so each of its points gives a slightly different limit.
// On this network two channels with one energy differ in the classes that they get wrong.
func TestExploreMapsEachLimitOnce(t *testing.T) {
	if testing.Short() {
		t.Skip("-short skips the long search")
	}
	energy := ok(sumnet.NewEnergy(sumnet.Figure1()))
	// Random starts miss that channel, and rounding decides whether a pass leads to it. So one start is put there.
	starts := descent.Starts{N: 1001, Transform: func(i int, x []float64) {
		if i == 1000 {
			copy(x, []float64{81.72, 513.26, -0.67827, 0.040251, -133.09, 12.14, 246.59, -0.98138, -3.3217})
		}
	}}
	terrain := ok(landscape.Explore(t.Context(), energy, landscape.ExploreSettings{Starts: starts, Searches: 60}))
	counts := map[string]int{}
	for _, m := range terrain.Minima {
		key := fmt.Sprintf("%s at %.3f", m.Kind, m.Energy)
		for k, e := range ok(energy.PerExample(m.X)) {
			if e > 0.5 {
				key += " " + energy.Terms()[k].Name
			}
		}
		if counts[key]++; m.Kind == landscape.Channel && counts[key] > 1 {
			t.Errorf("the %s is mapped again, with the limit %.7f", key, m.Energy)
		}
	}
	if counts["channel at 1.614 12"] != 1 {
		t.Errorf("the minima are %v", counts)
	}
	for i, p := range terrain.Passes {
		for _, q := range terrain.Passes[:i] {
			ours, theirs := ok(energy.PerExample(p.X)), ok(energy.PerExample(q.X))
			if p.From == q.From && p.To == q.To && floats.EqualApprox(ours, theirs, 1e-3) {
				t.Errorf("one pass is mapped at %.7f and at %.7f", q.Energy, p.Energy)
			}
		}
	}
}

func TestExploreWithoutDecayIgnoresTheNumberOfCores(t *testing.T) {
	energy := ok(sumnet.NewEnergy(sumnet.Figure1()))
	settings := landscape.ExploreSettings{Starts: descent.Starts{N: 20}, Minima: 4, Searches: 10}
	many := ok(landscape.Explore(t.Context(), energy, settings))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := ok(landscape.Explore(t.Context(), energy, settings))
	if len(one.Passes) == 0 || !reflect.DeepEqual(one, many) {
		t.Errorf("one core gives %v, and several %v", one, many)
	}
}

// checkWay walks a way in small steps of its own, and requires the height that it claims and a solution at its end.
func checkWay(t *testing.T, energy *sumnet.Energy, x []float64) landscape.Way {
	t.Helper()
	way := ok(landscape.LowestWay(t.Context(), energy, x, landscape.ExploreSettings{}))
	var places [][]float64
	for k, to := range way.Corners[1:] {
		for step := range 501 {
			place := slices.Clone(way.Corners[k])
			for i := range place {
				place[i] += float64(step) / 500 * (to[i] - place[i])
			}
			places = append(places, place)
		}
	}
	walk := ok(landscape.PathOf(t.Context(), energy, "", places))
	wantClose(t, "the highest energy on the way", walk.Peak(), way.Height, 1e-4)
	if end := walk.Energies[len(places)-1]; !slices.Equal(way.Corners[0], x) || end > energy.Tolerance() {
		t.Errorf("the way runs from %v to an energy of %g", way.Corners[0], end)
	}
	top, total := slices.Index(way.Energies, way.Height), 0.0
	for k, term := range way.Terms {
		total += term.Count * way.PerExample[k][top]
	}
	wantClose(t, "the examples' energies at the top", total, way.Height, 1e-12)
	return way
}

func TestLowestWayFromEveryKindOfEnd(t *testing.T) {
	energy := ok(sumnet.NewEnergy(sumnet.Figure1()))
	trap := ok(descent.Descend(t.Context(), energy, []float64{-4, 8, 20, 10, -8, 6, 2, 15, 12}))[0]
	for name, c := range map[string]struct {
		x      []float64
		height float64
	}{
		"the commonest trap": {trap.X, lowestPassOut},
		"a rare trap":        {[]float64{0.319, -5.006, 26.258, 79.373, 7.879, 25.997, 3.185, 52.011, 0.238}, 2.56},
		"the flat minimum":   {[]float64{0, 2, 0, 1, -2, 1, 0, 2, 2}, 2.56}, // A level path leads out of it.
		"the origin":         {make([]float64, 9), 2.56},
		"a solution":         {ok(descent.Solve(t.Context(), energy, 1)), 0},
	} {
		wantClose(t, "the height from "+name, checkWay(t, energy, c.x).Height, c.height, 2e-5)
	}
}

// A level path leads out of each of these minima. The way is laid under a decay of 1e-8,
// so from large weights it may climb by what that decay costs at its start.
func TestLowestWayOutOfEveryFlatMinimumIsLevel(t *testing.T) {
	energy := ok(sumnet.NewEnergy(sumnet.Figure1()))
	census := ok(landscape.TakeCensus(t.Context(), energy, descent.Starts{N: 1000, Seed: 1}))
	ends := slices.DeleteFunc(census.Ends, func(e landscape.End) bool {
		return census.Groups[e.Group].Kind != landscape.FlatMinimum
	})
	if len(ends) < 10 {
		t.Fatalf("only %d ends are such minima", len(ends))
	}
	for _, end := range ends {
		way, err := landscape.LowestWay(t.Context(), energy, end.X, landscape.ExploreSettings{})
		allowed := 2e-5
		if floats.Norm(end.X, 2) > 2 {
			allowed += 1e-8 * floats.Dot(end.X, end.X)
		}
		if err != nil || way.Climb() > allowed {
			t.Errorf("from %v: the way climbs to %v, with the error %v", end.X, way.Height, err)
		}
	}
}

// Every way must cross the wall of the bad basin, on which an independent search found no energy below 2.6223.
func TestLowestWayOutOfAChannel(t *testing.T) {
	if testing.Short() {
		t.Skip("-short skips the long search")
	}
	energy := ok(sumnet.NewEnergy(ok(sumnet.Adder(2, sumnet.Tied))))
	channels := ok(landscape.TakeCensus(t.Context(), energy, descent.Starts{N: 12})).Commonest(landscape.Channel)
	lowest := slices.MinFunc(channels, func(a, b landscape.Group) int { return cmp.Compare(a.Energy, b.Energy) })
	wantClose(t, "the height", checkWay(t, energy, lowest.X).Height, 2.6223, 2e-4)
}

func TestLowestWaySaysWhyThereIsNone(t *testing.T) {
	way := func(ctx context.Context, s sumnet.Surface, x ...float64) error {
		_, err := landscape.LowestWay(ctx, s, x, landscape.ExploreSettings{Starts: descent.Starts{N: 10}, Searches: 4})
		return err
	}
	// One unit cannot learn XOR.
	xor := ok(sumnet.NewEnergy(ok(sumnet.Dense([]string{"a", "b"}, sumnet.Layer{Units: 1})), sumnet.Dataset{
		Inputs: [][]float64{{0, 0}, {0, 1}, {1, 0}, {1, 1}}, Targets: [][]float64{{0.1}, {0.9}, {0.9}, {0.1}},
	}))
	if err := way(t.Context(), xor, 1, 1, 1); !errors.Is(err, landscape.ErrNoWay) {
		t.Errorf("on a task with no solution: %v", err)
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	decayed := ok(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Decay(1e-3)))
	for want, err := range map[string]error{
		"no surface":    way(t.Context(), nil, 1),
		"3 parameters":  way(t.Context(), xor, 1),
		"Terrain.Route": way(t.Context(), brownSurface(), 0, 0),
		"without decay": way(t.Context(), decayed, make([]float64, 9)...),
		"canceled":      way(stopped, xor, 1, 1, 1),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
}

func ExampleLowestWay() {
	energy, _ := sumnet.NewEnergy(sumnet.Figure1())
	ends, _ := descent.Descend(context.Background(), energy, []float64{-4, 8, 20, 10, -8, 6, 2, 15, 12})
	way, err := landscape.LowestWay(context.Background(), energy, ends[0].X, landscape.ExploreSettings{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("from %.4f over %.4f\n", way.Energies[0], way.Height)
	// Output: from 0.8073 over 1.6143
}

func BenchmarkExploreWithoutDecay(b *testing.B) {
	energy := ok(sumnet.NewEnergy(sumnet.Figure1()))
	for b.Loop() {
		terrain := ok(landscape.Explore(b.Context(), energy, landscape.ExploreSettings{}))
		b.ReportMetric(float64(terrain.Branches), "branches")
		b.ReportMetric(float64(terrain.Lost), "lost")
	}
}
