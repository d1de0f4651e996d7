package landscape

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/progress"
	"github.com/sumlab-go/sumlab/sumnet"
)

// exploreLimit is [Explore] for a network without decay, some of whose descents run off to infinity.
func exploreLimit(ctx context.Context, s sumnet.Surface, census Census, settings ExploreSettings) (Terrain, error) {
	a, err := newAtlas(s)
	if err != nil {
		return Terrain{}, err
	}
	network, _ := sumnet.As[sumnet.Neural](s) // Only a network saturates.
	c := &limitCatalogue{answers: answersOf(network), same: settings.Same, unit: a.unit}
	t, ends := Terrain{Params: s.Params(), FailedStarts: settings.Starts.N}, [][]float64{}
	for _, g := range census.Commonest() {
		if g.endsDescent() {
			t.FailedStarts, ends = t.FailedStarts-g.Count, append(ends, g.X)
			c.add(Stop{X: g.X, Energy: g.Energy, Kind: g.Kind})
		}
	}
	ends = ends[:min(len(ends), cmp.Or(settings.Minima, defaultMinima))]
	if _, err := a.addEnds(ctx, ends...); err != nil {
		return Terrain{}, err
	}
	settings.Same = func(x, y []float64) bool { return c.copies(x, y, 1e-5) }
	e, err := a.search(percent(ctx, 0, 80), settings, ends, (*explorer).byEnergy)
	if err != nil {
		return Terrain{}, err
	}
	if err := cmp.Or(a.addPasses(progress.Stage(ctx, 4, 5), e.Passes), a.examine(ctx)); err != nil {
		return Terrain{}, err
	}
	t.Searches, t.Failed, t.Unexplored = e.Searches, e.Failed, e.Unexplored
	t.Branches, t.Lost, t.Unjoined = a.branches, a.lost, e.Unjoined+a.unjoined
	t.fill(a, c)
	return t, c.err
}

// fill gives the terrain one of each set of copies among the atlas's minima and passes.
func (t *Terrain) fill(a *atlas, minima *limitCatalogue) {
	minimumOf := make([]int, len(a.hollows))
	for i, w := range a.hollows {
		minimumOf[i] = leftOut
		if kind := Kind(w.verdict.Kind); (Group{Classification: Classification{Kind: kind}}).endsDescent() {
			minimumOf[i] = minima.add(Stop{X: w.onward.end(), Energy: w.level, Kind: kind})
		}
	}
	// The decay draws a flat minimum along its level floor, often to a place that has a way down. That hollow
	// stands for the minimum, and any other with a way down for the minimum to which the way leads.
	for _, l := range slices.Backward(a.links) {
		if l.Index == 0 {
			if minimumOf[l.From] = minima.find(l.Stop); minimumOf[l.From] == leftOut {
				minimumOf[l.From] = minimumOf[l.To]
			}
		}
	}
	t.Minima = minima.stops
	for _, l := range a.links {
		from, to := min(minimumOf[l.From], minimumOf[l.To]), max(minimumOf[l.From], minimumOf[l.To])
		known := func(p Pass) bool { return p.From == from && p.To == to && minima.oneLimit(p.Stop, l.Stop) }
		switch {
		case from == leftOut:
			t.Unjoined++
		case (l.Index == 1 || from != to) && !slices.ContainsFunc(t.Passes, known):
			l.Energy = max(l.Energy, t.Minima[from].Energy, t.Minima[to].Energy) // A level pass may be an error's width lower.
			t.Passes = append(t.Passes, Pass{l.Stop, from, to})
		}
	}
	t.sort()
}

// A limitCatalogue holds minima that may lie at infinity, one for each set of copies. It knows them less
// exactly than a [catalogue] does, and by points that are far apart.
type limitCatalogue struct {
	answers invariant
	same    func(a, b []float64) bool // the caller's rule, or nil
	unit    float64
	stops   []Stop
	err     error // the first that answers gave
}

// add returns the index of the minimum, or of its copy.
func (c *limitCatalogue) add(m Stop) int {
	if m.Status = descent.Converged; m.Kind == Solution {
		m.Energy = 0
	}
	if i := c.find(m); i != leftOut {
		return i
	}
	c.stops = append(c.stops, m)
	return len(c.stops) - 1
}

func (c *limitCatalogue) find(m Stop) int {
	return slices.IndexFunc(c.stops, func(old Stop) bool { return c.oneLimit(old, m) })
}

// oneLimit reports whether two points stand for one limit, or for copies of it.
func (c *limitCatalogue) oneLimit(a, b Stop) bool {
	tolerance := 0.01
	if a.Kind == Channel && b.Kind == Channel { // Their outputs approach the limit slowly, and may still be far from it.
		tolerance = 0.1
	}
	return math.Abs(a.Energy-b.Energy) <= 1e-6*c.unit && c.copies(a.X, b.X, tolerance)
}

// copies reports whether two points of one energy are copies. By default their outputs must agree to a tolerance.
func (c *limitCatalogue) copies(a, b []float64, tolerance float64) bool {
	if c.same != nil {
		return slices.Equal(a, b) || c.same(slices.Clone(a), slices.Clone(b))
	}
	ours, ourErr := c.answers(a)
	theirs, theirErr := c.answers(b)
	c.err = cmp.Or(c.err, ourErr, theirErr)
	return floats.EqualApprox(ours, theirs, tolerance)
}
