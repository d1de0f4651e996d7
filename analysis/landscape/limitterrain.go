package landscape

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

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
		if g.Kind.endsDescent() {
			t.FailedStarts, ends = t.FailedStarts-g.Count, append(ends, g.X)
		}
	}
	limits := make([]limit, len(ends))
	err = a.each(progress.With(ctx, nil), len(ends), func(i int, h hiker) { limits[i] = a.limitAt(h, ends[i]) })
	if err != nil {
		return Terrain{}, err
	}
	for _, l := range limits {
		c.add(l)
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
		if w.end.Kind.endsDescent() {
			minimumOf[i] = minima.add(w.end)
		}
	}
	// The decay draws a flat minimum along its level floor, often to a place that has a way down. That hollow
	// stands for the minimum, and any other with a way down for the minimum to which the way leads.
	for _, l := range slices.Backward(a.links) {
		if l.Index == 0 {
			if minimumOf[l.From] = minima.find(limit{Stop: l.Stop}); minimumOf[l.From] == leftOut {
				minimumOf[l.From] = minimumOf[l.To]
			}
		}
	}
	for _, m := range minima.limits {
		t.Minima = append(t.Minima, m.Stop)
	}
	for _, l := range a.links {
		from, to := min(minimumOf[l.From], minimumOf[l.To]), max(minimumOf[l.From], minimumOf[l.To])
		known := func(p Pass) bool {
			return p.From == from && p.To == to &&
				minima.oneLimit(limit{Stop: p.Stop}, limit{Stop: l.Stop, resolution: l.resolution})
		}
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
	limits  []limit
	err     error // the first that answers gave
}

// add returns the index of the minimum, or of its copy.
func (c *limitCatalogue) add(m limit) int {
	if m.Kind == Solution {
		m.Energy = 0
	}
	if i := c.find(m); i != leftOut {
		return i
	}
	c.limits = append(c.limits, m)
	return len(c.limits) - 1
}

func (c *limitCatalogue) find(m limit) int {
	return slices.IndexFunc(c.limits, func(old limit) bool { return c.oneLimit(old, m) })
}

// oneLimit reports whether two points stand for one limit, or for copies of it. In a channel the outputs approach
// theirs slowly. The energy is a sum of squares, so an output may still be off by about the root of its excess.
func (c *limitCatalogue) oneLimit(a, b limit) bool {
	energies, outputs := 1e-6*c.unit, 0.01
	if a.Kind == b.Kind {
		energies, outputs = max(energies, a.resolution, b.resolution), outputs+math.Sqrt(a.excess)+math.Sqrt(b.excess)
	}
	return math.Abs(a.Energy-b.Energy) <= energies && c.copies(a.X, b.X, outputs)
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
