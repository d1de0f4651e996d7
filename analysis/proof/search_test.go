package proof_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	g "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/proof"
	"github.com/sumlab-go/sumlab/analysis/proof/interval"
	"github.com/sumlab-go/sumlab/sumnet"
)

func muellerBrown() sumnet.Surface {
	return plane(func(x, y *g.Node) *g.Node {
		column := func(values ...float64) *g.Node { return g.Const(x.Graph(), values) }
		dx, dy := g.Sub(x, column(1, 0, -0.5, -1)), g.Sub(y, column(0, 0.5, 1.5, 1))
		exponent := g.Add(g.Mul(column(-1, -1, -6.5, 0.7), g.Square(dx)), g.Mul(column(0, 0, 11, 0.6), g.Mul(dx, dy)))
		exponent = g.Add(exponent, g.Mul(column(-10, -10, -6.5, 0.7), g.Square(dy)))
		return g.ReduceAllSum(g.Mul(column(-200, -100, -170, 15), g.Exp(exponent)))
	})
}

func square(radius float64) interval.Box { return interval.Around([]float64{0, 0}, radius) }

func holds(box interval.Box, x ...float64) bool {
	return slices.EqualFunc(box, interval.Around(x, 0), interval.Interval.Contains)
}

func TestMuellerBrownHasItsFivePublishedPointsAndNoOther(t *testing.T) {
	published := []float64{-146.699517, -108.166724, -80.767818, -72.248940, -40.664844}
	for ceiling, count := range map[float64]int{math.Inf(1): 5, -72.2489: 4, -72.249: 3, -200: 0} {
		search := must(proof.FindAll(t.Context(), muellerBrown(), square(3), proof.SearchSettings{Ceiling: &ceiling}))
		if !search.Complete() || len(search.Points) != count {
			t.Fatalf("below %v: %d points, and %d boxes undecided", ceiling, len(search.Points), len(search.Undecided))
		}
		// A search that lost one of its ways to discard a box would still be right, but would halve many more.
		if search.Examined > 1000 {
			t.Errorf("below %v: it took %d boxes", ceiling, search.Examined)
		}
		for i, p := range search.Points {
			if math.Abs(must(p.Certificate.Verify()).Energy.Mid()-published[i]) > 1e-6 || p.Index != i/3 {
				t.Errorf("point %d has index %d and the energy %v", i, p.Index, p.Energy)
			}
		}
	}
}

// The energy is P(u) + Q(v) in turned coordinates, where P′ and Q′ are cubics with chosen roots. So it has nine
// stationary points, some of them close together.
func TestFindAllFindsGeneratedPoints(t *testing.T) {
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 4))
		sin, cos := math.Sincos(float64(seed)) // at seed 0 the points lie on the faces between boxes
		var roots [2][3]float64
		for k := range roots {
			roots[k] = [3]float64{-1, 0, math.Pow(2, -float64(rng.IntN(8)))}
		}
		quartic := func(u *g.Node, r [3]float64) *g.Node {
			inner := g.AddScalar(g.Mul(u, g.AddScalar(g.MulScalar(u, 3), -4*(r[0]+r[2]))), 6*r[0]*r[2])
			return g.Mul(g.Square(u), inner)
		}
		surface := plane(func(x, y *g.Node) *g.Node {
			u, v := g.Add(g.MulScalar(x, cos), g.MulScalar(y, sin)), g.Sub(g.MulScalar(y, cos), g.MulScalar(x, sin))
			return g.Add(quartic(u, roots[0]), quartic(v, roots[1]))
		})
		search := must(proof.FindAll(t.Context(), surface, square(2), proof.SearchSettings{}))
		if !search.Complete() || len(search.Points) != 9 {
			t.Fatalf("seed %d: %d points, and %d boxes undecided", seed, len(search.Points), len(search.Undecided))
		}
		for k := range 9 {
			u, v, index := roots[0][k/3], roots[1][k%3], k/3%2+k%3%2
			near := interval.Around([]float64{u*cos - v*sin, u*sin + v*cos}, 1e-12)
			if !slices.ContainsFunc(search.Points, func(p proof.StationaryPoint) bool {
				return near.Surrounds(p.Box) && p.Index == index
			}) {
				t.Errorf("seed %d: the point of index %d in %v is missing", seed, index, near)
			}
		}
	}
}

func TestFindAllListsPointsOnTheEdgeAndNoneBeyond(t *testing.T) {
	waves := plane(func(x, y *g.Node) *g.Node { return g.Add(g.Cos(x), g.Cos(y)) })
	for side, want := range map[interval.Interval]int{{Lo: 0, Hi: 10}: 16, {Lo: 1e-13, Hi: 10}: 9, {}: 1,
		{Lo: 1, Hi: 1}: 0} {
		search := must(proof.FindAll(t.Context(), waves, interval.Box{side, side}, proof.SearchSettings{}))
		if !search.Complete() || len(search.Points) != want {
			t.Errorf("in %v: %d points, want %d; %d boxes undecided", side, len(search.Points), want, len(search.Undecided))
		}
	}
}

func TestAPointJustBelowTheCeilingIsFoundInABoxWhoseMiddleIsAbove(t *testing.T) {
	bowl := plane(func(x, y *g.Node) *g.Node { return g.Add(g.Square(x), g.Square(y)) })
	box := interval.Around([]float64{0.7, 0.4}, 1)
	search := must(proof.FindAll(t.Context(), bowl, box, proof.SearchSettings{Ceiling: new(1e-9)}))
	if !search.Complete() || len(search.Points) != 1 {
		t.Errorf("%+v", search)
	}
}

func TestWhatCannotBeDecidedIsHandedBack(t *testing.T) {
	trough := func(f func(*g.Node) *g.Node) binary {
		return func(x, y *g.Node) *g.Node { return g.Add(f(x), g.Square(y)) }
	}
	for name, c := range map[string]struct {
		f      binary
		points int
		hard   []float64
	}{
		"a quartic minimum": {trough(func(x *g.Node) *g.Node { return g.PowScalar(x, 4) }), 0, []float64{0, 0}},
		"a kink":            {trough(g.Abs), 0, []float64{0, 0}},
		"a level plane":     {func(x, _ *g.Node) *g.Node { return g.OnesLike(x) }, 0, []float64{0.3, 1}},
		"a ring round a maximum": {func(x, y *g.Node) *g.Node {
			return g.Square(g.OneMinus(g.Add(g.Square(x), g.Square(y))))
		}, 1, []float64{0, -1}},
		"a domain's edge": {trough(func(x *g.Node) *g.Node { return g.Sub(x, g.Log(x)) }), 1, []float64{0, 0}},
	} {
		search := must(proof.FindAll(t.Context(), plane(c.f), square(2), proof.SearchSettings{Budget: 3000}))
		covered := slices.ContainsFunc(search.Undecided, func(box interval.Box) bool { return holds(box, c.hard...) })
		if search.Complete() || !covered || len(search.Points) != c.points || search.Examined > 3000 {
			t.Errorf("%s: %d points and %d boxes undecided after %d", name, len(search.Points), len(search.Undecided),
				search.Examined)
		}
	}
}

func TestASearchCutShortLosesNoPoint(t *testing.T) {
	all := must(proof.FindAll(t.Context(), muellerBrown(), square(3), proof.SearchSettings{}))
	for budget := 1; budget < all.Examined; budget = 3*budget/2 + 1 {
		short := must(proof.FindAll(t.Context(), muellerBrown(), square(3), proof.SearchSettings{Budget: budget}))
		for _, p := range short.Points {
			short.Undecided = append(short.Undecided, interval.Around(p.Box.Mid(), 1e-12))
		}
		for _, p := range all.Points {
			if !slices.ContainsFunc(short.Undecided, func(box interval.Box) bool { return holds(box, p.Box.Mid()...) }) {
				t.Errorf("after %d boxes the point in %v is lost", budget, p.Box)
			}
		}
	}
}

// oneBit returns the tied one-bit network with a decay, and the box and the ceiling for all points with E ≤ E(0).
func oneBit(decay float64) (*sumnet.Energy, interval.Box, *float64) {
	energy := must(sumnet.NewEnergy(must(must(sumnet.Adder(1, sumnet.Tied)).Cut(0)), sumnet.Decay(decay)))
	origin := make([]float64, 5)
	ceiling := must(proof.Enclose(energy, interval.Around(origin, 0))).Energy
	return energy, interval.Around(origin, ceiling.Div(interval.Point(decay)).Sqrt().Hi), &ceiling.Hi
}

func TestAStrongDecayLeavesOnlyTheOrigin(t *testing.T) {
	energy, box, ceiling := oneBit(0.2)
	search := must(proof.FindAll(t.Context(), energy, box, proof.SearchSettings{Ceiling: ceiling}))
	if !search.Complete() || len(search.Points) != 1 || fmt.Sprint(search.Points[0].Box.Mid()) != "[0 0 0 0 0]" {
		t.Errorf("%+v", search)
	}
}

func TestFindAllStopsAndRefuses(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := proof.FindAll(ctx, muellerBrown(), square(3), proof.SearchSettings{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled context gave %v", err)
	}
	for cause, c := range map[string]struct {
		box      interval.Box
		settings proof.SearchSettings
	}{
		"finite ends": {box: square(math.Inf(1))},
		"1 values":    {box: square(1)[:1]},
		"NaN":         {square(1), proof.SearchSettings{Ceiling: new(math.NaN())}},
		"negative":    {square(1), proof.SearchSettings{Budget: -1}},
	} {
		_, err := proof.FindAll(t.Context(), muellerBrown(), c.box, c.settings)
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error about %q", err, cause)
		}
	}
}

func BenchmarkFindAllOnOneBit(b *testing.B) {
	for _, decay := range []float64{0.1, 0.03, 0.01, 0.006} {
		b.Run(fmt.Sprint("decay=", decay), func(b *testing.B) {
			energy, box, ceiling := oneBit(decay)
			for b.Loop() {
				search := must(proof.FindAll(b.Context(), energy, box, proof.SearchSettings{Ceiling: ceiling, Budget: 1e7}))
				b.ReportMetric(float64(search.Examined), "boxes")
				b.ReportMetric(float64(len(search.Points)), "points")
				b.ReportMetric(float64(len(search.Undecided)), "undecided")
				for _, p := range search.Points {
					b.Logf("index %d at E = %.4f", p.Index, p.Energy.Mid())
				}
			}
		})
	}
}
