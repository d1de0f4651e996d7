package landscape_test

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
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

func TestCensusFindsTheKnownLevels(t *testing.T) {
	if testing.Short() {
		t.Skip("10,000 descents")
	}
	// Computed at 80 digits. The first five of each are the commonest.
	for weighting, levels := range map[sumnet.Weighting][]float64{
		sumnet.Patterns: {0, 0.8073273019148639, 2.56, 2.3072746192419946, 1.6143062524538007, 2.3075644759670839,
			2.4208038500682547, 3.2265690057282896},
		sumnet.Classes: {0, 0.8553896670298427, 1.28, 1.1410988576193104, 1.1519880269120349},
	} {
		e := figure1[weighting]
		c := ok(landscape.TakeCensus(t.Context(), e, descent.Starts{N: 5000, Seed: 7}))
		listed, found := 0, map[int]bool{}
		for _, g := range c.Groups {
			if i := slices.IndexFunc(levels, func(level float64) bool { return math.Abs(g.Energy-level) < 1e-8 }); i >= 0 {
				listed += g.Count
				found[i] = found[i] || g.Kind.IsLocalMinimum() || g.Kind == landscape.Solution
			}
		}
		for i, level := range levels[:5] {
			if !found[i] {
				t.Errorf("%s: no minimum at %v", weighting, level)
			}
		}
		if listed <= 4750 || c.Share(landscape.Undecided).Value >= 0.02 {
			t.Errorf("%s: %d of 5000 on listed levels, %s undecided", weighting, listed, c.Share(landscape.Undecided).Percent())
		}
		for _, end := range c.Ends {
			g := c.Groups[end.Group]
			if q := criterion(end.X); weighting == sumnet.Patterns && math.Abs(g.Energy-2.56) < 1e-9 &&
				math.Abs(end.X[2]) < 1e-4 {
				if g.Kind.IsLocalMinimum() && q < 0 || g.Kind == landscape.Saddle && q > 1e-6 {
					t.Errorf("%v has Q = %.3g, but is a %s", end.X, q, g.Kind)
				}
			}
		}
	}
}

func TestCensusIsTheSameOnAnyNumberOfCores(t *testing.T) {
	take := func(cores, n int) landscape.Census {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		return ok(landscape.TakeCensus(t.Context(), figure1[sumnet.Classes], descent.Starts{N: n, Seed: 3}))
	}
	one := take(1, 120)
	if !reflect.DeepEqual(one, take(3, 120)) {
		t.Error("one core and three differ")
	}
	if !slices.Equal(take(2, 20).Ends[19].X, one.Ends[19].X) {
		t.Error("a start depends on the number of starts")
	}
}

func TestCensusKeepsEqualWellsApartAndCountsDivergence(t *testing.T) {
	wells := ok(sumnet.NewSurface([]string{"x"}, func(p []*graph.Node) *graph.Node {
		x2 := graph.Square(p[0])
		return graph.Sub(graph.Square(graph.AddScalar(x2, -1)), graph.Log(graph.AddScalar(graph.Neg(x2), 9))) // NaN past ±3
	}))
	starts := descent.Starts{N: 100, Scales: []float64{4}}
	c, outside := ok(landscape.TakeCensus(t.Context(), wells, starts)), 0
	for i := range 100 {
		if math.Abs(starts.At(i, 1)[0]) >= 3 {
			outside++
		}
	}
	if len(c.Commonest(landscape.StrictMinimum)) != 2 || c.Diverged != outside ||
		c.Groups[0].Count+c.Groups[1].Count != 100-outside {
		t.Errorf("got %+v with %d diverged, want two wells and %d", c.Groups, c.Diverged, outside)
	}
	if after, found := c.Discovery(); found[len(found)-1] != 2 || after[len(after)-1] != 100 || c.Unseen().Value != 0 {
		t.Errorf("discovery curve %v %v", after, found)
	}
	if _, err := landscape.FindFailures(t.Context(), wells, c); err == nil {
		t.Error("a surface without examples has failures")
	}
}

func TestDecayMakesMinimaStrict(t *testing.T) {
	c := ok(landscape.TakeCensus(t.Context(), ok(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Decay(1e-3))),
		descent.Starts{N: 400}))
	if lowest := c.Groups[0]; math.Abs(lowest.Energy-0.284525743) > 1e-9 || c.Share(landscape.StrictMinimum).Value < 0.98 {
		t.Errorf("lowest %v, strict %s", lowest.Energy, c.Share(landscape.StrictMinimum).Percent())
	}
}

func TestFailuresAgreeWithRunningTheNetwork(t *testing.T) {
	e := figure1[sumnet.Patterns]
	c := ok(landscape.TakeCensus(t.Context(), e, descent.Starts{N: 60}))
	f, wrong, failed := ok(landscape.FindFailures(t.Context(), e, c)), 0.0, 0.0
	for _, end := range c.Ends {
		isWrong := func(example sumnet.Example) bool {
			output, bit := ok(e.Network().Sigmoid(end.X, example))[0], (example.A+example.B)>>1&1
			return math.Abs(output-float64(bit)) > 0.501
		}
		if slices.ContainsFunc(ok(sumnet.AllPatterns(2)), isWrong) {
			failed++
		}
		if isWrong(sumnet.Example{Bits: 2, A: 3, B: 3}) {
			wrong++
		}
	}
	if got := f.Rate(func(t sumnet.Term) bool { return t.Name == "22" }); wrong == 0 || got.Value != wrong/failed {
		t.Errorf("class 22 fails in %v, want %v of %v", got, wrong, failed)
	}
}

func TestSavedCensus(t *testing.T) {
	c := ok(landscape.TakeCensus(t.Context(), figure1[sumnet.Classes], descent.Starts{N: 40, Seed: math.MaxUint64}))
	path := filepath.Join(t.TempDir(), "census.json")
	if err := c.Save(path); err != nil || !reflect.DeepEqual(ok(landscape.LoadCensus(path)), c) {
		t.Fatal("the census does not come back as it was: ", err)
	}
	text := string(ok(os.ReadFile(path)))
	for want, damaged := range map[string]string{
		"truncated":        text[:len(text)/2],
		"newer":            strings.Replace(text, `"format":2`, `"format":3`, 1),
		"no format number": "{}",
		"does not fit":     strings.Replace(text, `"group":0`, `"group":99`, 1),
		"41 starts":        strings.Replace(text, `"n":40`, `"n":41`, 1),
	} {
		if err := os.WriteFile(path, []byte(damaged), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := landscape.LoadCensus(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCensusRefusesAndStops(t *testing.T) {
	e := figure1[sumnet.Patterns]
	for _, starts := range []descent.Starts{{N: -1}, {N: 1 << 40}, {Scales: []float64{0}},
		{Scales: []float64{math.NaN()}}} {
		if _, err := landscape.TakeCensus(t.Context(), e, starts); err == nil {
			t.Errorf("%+v was accepted", starts)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	stopAt := func(i int, _ []float64) {
		if i == 50 {
			cancel()
		}
	}
	many := descent.Starts{N: 100_000, Transform: stopAt}
	if _, err := landscape.TakeCensus(ctx, e, many); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

func BenchmarkCensus(b *testing.B) {
	for b.Loop() {
		ok(landscape.TakeCensus(b.Context(), figure1[sumnet.Patterns], descent.Starts{N: 5000, Scales: []float64{1}}))
	}
}

func TestUnseenDoesNotPromiseWhatItCannotKnow(t *testing.T) {
	c := landscape.Census{Settings: landscape.Settings{Starts: descent.Starts{N: 100}}}
	for kind, count := range map[landscape.Kind]int{
		landscape.Solution: 3, landscape.Channel: 1, landscape.NotStationary: 90, landscape.Undecided: 6,
	} {
		c.Groups = append(c.Groups, landscape.Group{Classification: landscape.Classification{Kind: kind}, Count: count})
	}
	if got := c.Unseen(); got.Value != 0.97 || got.High < 0.97 || got.Low > 0.01 {
		t.Errorf("with 96 ends of unknown kind and one seen once, got %v", got)
	}
}

// Few ends go without a kind. The bounds are the benchmark's aims.
func TestMostEndsOfAnAdderGetAKind(t *testing.T) {
	for network, most := range map[*sumnet.Network]float64{
		ok(sumnet.Adder(3, sumnet.Tied)): 0.2, ok(sumnet.RippleAdder.Network(3)): 0.1,
	} {
		c := ok(landscape.TakeCensus(t.Context(), ok(sumnet.NewEnergy(network)), descent.Starts{N: 200, Seed: 3}))
		if unknown := c.Share(landscape.NotStationary, landscape.Undecided); unknown.Low > most {
			t.Errorf("with %d parameters, %s of the ends have no kind", len(c.Settings.Params), unknown.Percent())
		}
	}
}
