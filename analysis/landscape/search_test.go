package landscape_test

import (
	"math"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

func TestACensusEndsWhereItsOptimiserDoes(t *testing.T) {
	e, starts := ok(sumnet.NewEnergy(sumnet.Figure1())), descent.Starts{N: 20, Seed: 3}
	rules := descent.Rules{Starts: starts, Budget: 1000, Target: 0.01}
	for _, o := range []descent.Optimiser{descent.Adam{}, descent.BasinHopping{}} {
		record := ok(descent.Race(t.Context(), e, rules, o))[0]
		c := ok(landscape.TakeCensusWith(t.Context(), e, starts, landscape.Search{Optimiser: o, Budget: 1000, Target: 0.01}))
		for i, trial := range record.Trials {
			if end := c.Ends[i]; !reflect.DeepEqual(end.X, trial.X) || end.Status != trial.Status {
				t.Errorf("%s from start %d ends as %+v, and in a race as %+v", o.Name(), i, end, trial.End)
			}
		}
		if got := c.Share(landscape.Solution); got != record.Success() || got.Value == 0 {
			t.Errorf("%s solves %v, and in a race %v", o.Name(), got, record.Success())
		}
	}
}

func TestSettlingNamesTheBasinThatARunIsIn(t *testing.T) {
	// Gradient descent never crosses the ridge of this tilted double well, which is at x = 0.
	well := ok(sumnet.NewSurface([]string{"x"}, func(p []*graph.Node) *graph.Node {
		square := graph.Square(p[0])
		return graph.Mul(square, graph.Add(graph.AddScalar(square, -2), graph.MulScalar(p[0], 0.4)))
	}))
	starts, left := descent.Starts{N: 30, Scales: []float64{0.5}}, 0
	for i := range starts.N {
		if starts.At(i, 1)[0] < 0 {
			left++
		}
	}
	search := landscape.Search{Optimiser: descent.GradientDescent{Rate: 0.01}, Budget: 20}
	if c := ok(landscape.TakeCensusWith(t.Context(), well, starts, search)); c.Share(landscape.NotStationary).Value != 1 {
		t.Errorf("ten short steps end as %+v", c.Groups)
	}
	search.Settle = true
	groups := ok(landscape.TakeCensusWith(t.Context(), well, starts, search)).Groups
	if len(groups) != 2 || groups[0].Count != left || math.Abs(groups[0].X[0]+0.15+math.Sqrt(1.0225)) > 1e-9 {
		t.Errorf("%d starts are on the left, and they settle as %+v", left, groups)
	}
}

func TestRoundedCountsTheEndsThatAreRight(t *testing.T) {
	// With a decay no energy is a solution by itself.
	e, starts := ok(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Decay(1e-3))), descent.Starts{N: 20, Seed: 1}
	plain := ok(landscape.TakeCensus(t.Context(), e, starts))
	c := ok(landscape.TakeCensusWith(t.Context(), e, starts, landscape.Search{Rounded: true}))
	if got := c.Share(landscape.Solution); got != *plain.Correct || got.Value == 0 || got.Value == 1 {
		t.Errorf("%v are solutions, and %v are right", got, plain.Correct)
	}
}

type idle struct{}

func (idle) Name() string                { return "adam" }
func (idle) Minimise(*descent.Run) error { return nil }

func TestASavedCensusGivesBackItsSearch(t *testing.T) {
	e, path := ok(sumnet.NewEnergy(sumnet.Figure1())), filepath.Join(t.TempDir(), "census.json")
	reload := func(search landscape.Search) (landscape.Search, error) {
		if err := ok(landscape.TakeCensusWith(t.Context(), e, descent.Starts{N: 2}, search)).Save(path); err != nil {
			t.Fatal(err)
		}
		return ok(landscape.LoadCensus(path)).Settings.Search()
	}
	for _, search := range []landscape.Search{
		{}, {Rounded: true}, {Optimiser: descent.Adam{Rate: 0.1}, Budget: 50, Batch: 2, Settle: true, Target: 0.5},
	} {
		if got := ok(reload(search)); got != search {
			t.Errorf("%+v comes back as %+v", search, got)
		}
	}
	_, err := reload(landscape.Search{Optimiser: idle{}})
	if err == nil || !strings.Contains(err.Error(), "not built in") {
		t.Errorf("an optimiser of one's own gives %v", err)
	}
}

// Gradient descent all but stops among small weights, where there are minima with tiny bowls.
// An end that is near one of them need not be in it, and the exact flow from there may still learn the task.
func TestAnOptimisersEndBesideAMinimumIsNotThatMinimum(t *testing.T) {
	search := landscape.Search{Optimiser: descent.GradientDescent{}, Budget: 20000}
	for _, decay := range []float64{0, 1e-6} {
		e := ok(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Decay(decay)))
		census, escapes := ok(landscape.TakeCensusWith(t.Context(), e, descent.Starts{N: 150, Seed: 1}, search)), 0
		for i, end := range census.Ends {
			kind := census.Groups[end.Group].Kind
			if kind == landscape.NotStationary || ok(landscape.SteepestDescent(t.Context(), e, end.X))[0].End.Energy > 1 {
				continue
			}
			if escapes++; kind.IsLocalMinimum() && end.Energy > 2 {
				t.Errorf("start %d ends in a %s at %v, from which the flow escapes", i, kind, end.Energy)
			}
		}
		if escapes == 0 {
			t.Error("no flow escapes")
		}
	}
}
