package landscape

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape/internal/classify"
	"github.com/sumlab-go/sumlab/analysis/progress"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A decay brings a network's minima and passes in from infinity, where they can be searched for.
// An atlas takes them back out, and records what each pass joins once the decay has all but vanished.

// These decays are shares of the size of the network's energies.
const (
	searchDecay = 1e-4 // With less, searches for saddles get lost on level ground.
	finalDecay  = 1e-8 // With less, the curvature along a channel would drown in the rounding of that across it.
)

// An atlas is the map of a network under the final decay. It keeps every copy, so its trails join up.
type atlas struct {
	surface    sumnet.Surface
	classifier *classify.Classifier
	unit       float64 // the size of the network's energies
	tolerance  float64 // the energy below which its task is learnt, or 0
	hollows    []*hollow
	links      []link

	branches, lost, unjoined int
}

// A hollow is a minimum under the final decay. Without the decay it may be none: the origin is a hollow, and a saddle.
type hollow struct {
	x      []float64
	onward trail // from x to where descent ends without the decay
	end    limit // what that end stands for
}

// A limit is what a point stands for without the decay. Its Energy may be one that growing weights only approach.
type limit struct {
	Stop
	resolution float64       // how closely that energy is known
	excess     float64       // how far above it the point still is
	lower      *sumnet.Point // the way down, if there is one
}

func (a *atlas) limitAt(h hiker, x []float64) limit {
	v := a.classifier.Classify(h.Probe, x)
	l := limit{resolution: v.Resolution, lower: v.Lower}
	l.Stop = Stop{X: x, Energy: h.energy(x, 0), Status: descent.Converged, Kind: Kind(v.Kind)}
	if v.Limit != nil {
		l.Energy, l.excess = *v.Limit, max(0, l.Energy-*v.Limit)
	}
	return l
}

// A link is a trail from one hollow to another.
type link struct {
	Pass  // its highest point, with the indices of the hollows at its start and end, in that order
	trail trail

	resolution float64 // how closely the energy of that point is known, if it is extrapolated
}

func newAtlas(s sumnet.Surface) (*atlas, error) {
	// At the origin a network gives one answer to everything. For Figure 1's that costs 2.56, and the unit is 1.
	origin, err := sumnet.At(s, make([]float64, len(s.Params())))
	if err != nil {
		return nil, err
	}
	a := &atlas{surface: s, classifier: classify.New(s), unit: max(origin.Energy/2.56, 1e-12)}
	if task, ok := sumnet.As[sumnet.Solvable](s); ok {
		a.tolerance = task.Tolerance()
	}
	return a, nil
}

// search explores the network under the search decay. The seeds come before at most 200 of the random starts.
func (a *atlas) search(
	ctx context.Context, settings ExploreSettings, seeds [][]float64, wanted func(*explorer) []int,
) (*explorer, error) {
	settings.Searches = cmp.Or(settings.Searches, 2*defaultSearches) // On ground so level, two in three fail.
	random := settings.Starts
	settings.Starts.N = len(seeds) + min(random.N, 200)
	settings.Starts.Transform = func(i int, x []float64) {
		if i < len(seeds) {
			copy(x, seeds[i])
		} else {
			copy(x, random.At(i-len(seeds), len(x)))
		}
	}
	return explore(ctx, decayed{a.surface, searchDecay * a.unit}, settings, wanted)
}

// each runs jobs on all cores, each with a hiker of its own.
func (a *atlas) each(ctx context.Context, n int, job func(i int, h hiker)) error {
	return descent.Each(ctx, a.surface, n, func(i int, p *descent.Probe) error {
		job(i, hiker{p, a.unit})
		return nil
	})
}

// addPasses follows passes from the search decay to the final one, and links the hollows on both sides of each.
func (a *atlas) addPasses(ctx context.Context, passes []Pass) error {
	links := make([]link, len(passes))
	err := a.each(ctx, len(passes), func(i int, h hiker) { links[i] = h.linkAlong(passes[i].X, searchDecay, finalDecay) })
	for _, l := range links {
		switch a.branches++; {
		case l.X == nil:
			a.lost++
		case l.trail == nil:
			a.unjoined++
		default:
			a.addLink(l)
		}
	}
	return err
}

func (a *atlas) addLink(l link) {
	l.From, l.To = a.hollowAt(l.trail[0]), a.hollowAt(l.trail.end())
	a.links = append(a.links, l)
}

// sameHollow reports whether two descents have ended in one hollow, whose floor is so level that they stop well apart.
func sameHollow(x, y []float64) bool { return floats.Distance(x, y, 2) < 1e-3*(1+floats.Norm(y, 2)) }

// hollowAt returns the index of the hollow at x, and adds one if it is new.
func (a *atlas) hollowAt(x []float64) int {
	i := slices.IndexFunc(a.hollows, func(h *hollow) bool { return sameHollow(h.x, x) })
	if i < 0 {
		i, a.hollows = len(a.hollows), append(a.hollows, &hollow{x: x})
	}
	return i
}

// examine finds out what each new hollow becomes without the decay, and looks for two more ways out of it.
// One is the classifier's way down. The other is for a hollow too shallow to exist under the search decay:
// as the decay grows it merges with a pass, and its branch comes back from that fold as the pass.
func (a *atlas) examine(ctx context.Context) error {
	const rounds = 10 // A way out may lead to a new hollow, but three rounds usually find no more.
	for range rounds {
		fresh := slices.DeleteFunc(slices.Clone(a.hollows), func(w *hollow) bool { return w.end.Kind != "" })
		exits := make([]link, 2*len(fresh))
		err := a.each(progress.With(ctx, nil), len(fresh), func(i int, h hiker) {
			exits[2*i] = a.classifyHollow(fresh[i], h)
			exits[2*i+1] = h.linkAlong(fresh[i].x, finalDecay, searchDecay)
		})
		if err != nil {
			return err
		}
		for _, exit := range exits {
			if exit.trail != nil {
				a.addLink(exit)
			}
		}
	}
	return nil
}

// classifyHollow descends from a hollow without the decay, and classifies the end.
// If that has a way down, it returns the link to the next hollow.
func (a *atlas) classifyHollow(w *hollow, h hiker) link {
	const steps = 150 // Saturating units come to rest in fewer, and a channel never does.
	w.onward = h.down(trail{w.x}, 0, a.tolerance/10, steps)
	if w.end = a.limitAt(h, w.onward.end()); w.end.lower == nil {
		return link{}
	}
	ceiling := h.energy(w.x, finalDecay*a.unit) + h.slack()
	down := h.toHollow(append(slices.Clip(w.onward), w.end.lower.X))
	return link{Pass: Pass{Stop: w.end.Stop}, trail: h.keptBelow(down, ceiling)}
}

// addEnds descends from each point to a hollow, and returns the trails.
func (a *atlas) addEnds(ctx context.Context, ends ...[]float64) ([]trail, error) {
	trails := make([]trail, len(ends))
	err := a.each(progress.With(ctx, nil), len(ends), func(i int, h hiker) { trails[i] = h.toHollow(trail{ends[i]}) })
	if err != nil {
		return nil, err
	}
	for _, t := range trails {
		a.hollowAt(t.end())
	}
	return trails, nil
}
