package landscape

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/progress"
	"github.com/sumlab-go/sumlab/sumnet"
)

// ErrNoWay is wrapped by the error of a [LowestWay] that reaches no solution. There may be a way all the same.
var ErrNoWay = errors.New("no way to a solution was found")

// A Way is a path at finite weights, from a given point to a solution.
type Way struct {
	// Profile is the energy along it, in total and for each example. T is the share of its length.
	Profile
	Corners [][]float64 // the path is the broken line through them; proof.Joined takes them

	// Height is the highest energy among the profile's samples. It bounds the barrier from above, and nothing
	// here bounds it from below.
	Height float64
	Passes []Stop // those over which it was laid, in order, with their limiting energies
}

// Climb returns how far the way rises above its start.
func (w Way) Climb() float64 { return w.Height - w.Energies[0] }

// LowestWay returns the lowest way that it can find from x to a solution, on a network without decay.
// The point is usually the end of a descent, of any kind.
//
// It works as [Explore] does, but floods the landscape from x: it searches only around those minima that can be reached
// below the best way so far, lowest first. It ignores Same and keeps every copy, so that the pieces join up.
func LowestWay(ctx context.Context, s sumnet.Surface, x []float64, settings ExploreSettings) (Way, error) {
	if err := settings.check(s); err != nil {
		return Way{}, err
	}
	start, err := sumnet.At(s, x)
	if err != nil {
		return Way{}, err
	}
	a, err := newAtlas(s)
	if err != nil {
		return Way{}, err
	}
	if !a.classifier.Saturates() || a.tolerance == 0 {
		return Way{}, errors.New("only a network without decay has solutions to find a way to; " +
			"on another surface, use Explore and Terrain.Route")
	}
	entry, err := a.addEnds(ctx, x)
	if err == nil {
		err = a.examine(ctx)
	}
	if err != nil {
		return Way{}, err
	}
	if err := a.flood(percent(ctx, 0, 95), settings, start.Energy); err != nil {
		return Way{}, err
	}
	route, height := a.lowestRoute()
	if math.IsInf(height, 1) {
		return Way{}, fmt.Errorf("%w among %d minima and %d passes, with %d branches lost; more Searches or Minima may help",
			ErrNoWay, len(a.hollows), len(a.links), a.lost)
	}
	return a.way(ctx, entry[0], route)
}

// flood adds to the atlas the passes around the hollows that it has, and around those to which they lead.
// It stops at a route that is no higher than the start, since none can be lower.
func (a *atlas) flood(ctx context.Context, settings ExploreSettings, start float64) error {
	const batch = 4 // minima in a round: enough to keep the cores busy, and few that a lower way makes needless

	// Many ways lead past the origin, where the network has forgotten everything.
	// The passes there are too close together to be found from afar, so the flood has a second source.
	seeds := [][]float64{make([]float64, len(a.hollows[0].x))}
	for _, w := range a.hollows {
		seeds = append(seeds, w.x)
	}
	var failure error
	var searched []int
	settings.Same = func(_, _ []float64) bool { return false }
	_, err := a.search(ctx, settings, seeds, func(e *explorer) []int {
		failure = cmp.Or(a.addPasses(progress.With(ctx, nil), e.Passes[a.branches:]), a.examine(ctx))
		_, best := a.lowestRoute()
		if failure != nil || best <= start+levelRise*a.unit {
			return nil
		}
		waters := e.waters(e.below[:len(seeds)], searchDecay*a.unit)
		next := slices.DeleteFunc(e.byEnergy(), func(i int) bool { return waters[i] > best || slices.Contains(searched, i) })
		slices.SortStableFunc(next, func(i, j int) int { return cmp.Compare(waters[i], waters[j]) })
		next = next[:min(len(next), batch)]
		searched = append(searched, next...)
		return next
	})
	return cmp.Or(err, failure)
}

// waters returns for each minimum how high the water must rise at one of the sources to reach it, or +Inf
// if it never does. The heights are without the decay.
func (e *explorer) waters(sources []int, lambda float64) []float64 {
	bare := func(s Stop) float64 { return s.Energy - lambda*floats.Dot(s.X, s.X) }
	waters := slices.Repeat([]float64{math.Inf(1)}, len(e.Minima))
	for _, i := range sources {
		if i != leftOut {
			waters[i] = bare(e.Minima[i])
		}
	}
	for rising := true; rising; {
		rising = false
		for _, p := range e.Passes {
			water := max(min(waters[p.From], waters[p.To]), bare(p.Stop))
			for _, i := range []int{p.From, p.To} {
				if water < waters[i] {
					waters[i], rising = water, true
				}
			}
		}
	}
	return waters
}

// lowestRoute returns the links from the first hollow to a solution whose highest is lowest, each turned to
// point onwards, and that height. It is +Inf if the atlas has no such route.
func (a *atlas) lowestRoute() (route []link, height float64) {
	// The hollows' terrain gets one more minimum, to which every solution is joined.
	goal := len(a.hollows)
	t, links := Terrain{Minima: make([]Stop, goal+1)}, slices.Clone(a.links)
	for i, w := range a.hollows {
		if w.end.Kind == Solution {
			links = append(links, link{Pass: Pass{From: i, To: goal}, trail: w.onward})
		}
	}
	slices.SortStableFunc(links, func(k, l link) int { return cmp.Compare(k.Energy, l.Energy) })
	for _, l := range links {
		t.Passes = append(t.Passes, l.Pass)
	}
	passes, err := t.Route(0, goal)
	if err != nil {
		return nil, math.Inf(1)
	}
	for _, p := range passes {
		height = max(height, p.Energy)
	}
	// Copies of one pass differ by the error of their limits, and that is no reason for a detour.
	low := slices.DeleteFunc(t.Passes, func(p Pass) bool { return p.Energy > height+levelRise*a.unit })
	here := 0
	for _, p := range t.walk(low, 0, goal) {
		l := links[slices.IndexFunc(low, func(q Pass) bool { return q.From == p.From && q.To == p.To })]
		if l.From != here {
			l.trail = l.trail.reversed()
		}
		route, here = append(route, l), p.beyond(here)
	}
	return route, height
}

// way joins the trail from the start to those of a route, and measures the whole.
func (a *atlas) way(ctx context.Context, whole trail, route []link) (Way, error) {
	var w Way
	quiet := progress.With(ctx, nil)
	err := a.each(quiet, 1, func(_ int, h hiker) {
		ceiling := h.energy(whole[0], 0)
		for _, l := range route {
			if whole = append(whole, l.trail...); l.X != nil {
				w.Passes, ceiling = append(w.Passes, l.Stop), max(ceiling, h.energy(l.X, finalDecay*a.unit))
			}
		}
		// The links are below the ceiling already. Should a joint between them not be, the profile will show it.
		if kept := h.keptBelow(whole, ceiling+h.slack()); kept != nil {
			whole = kept
		}
		w.Corners = h.thinned(whole)
	})
	if err != nil {
		return Way{}, err
	}
	places := [][]float64{w.Corners[0]}
	for i, corner := range w.Corners[1:] {
		places = append(places, samples(w.Corners[i], corner)...)
	}
	if w.Profile, err = Along(quiet, a.surface, places...); err != nil {
		return Way{}, err
	}
	w.Name, w.Height = "lowest way found", w.Peak()
	progress.Report(ctx, 100, 100)
	return w, nil
}
