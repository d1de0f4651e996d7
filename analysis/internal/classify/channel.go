package classify

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

// channel recognises a site in a valley that runs to infinity while its energy falls to a limit like a power.
//
// It holds the parameters that run away, and relaxes the rest: that is a section of the valley. It doubles the held
// parameters again and again, which gives a ladder of sections. The evidence is that the falls from rung to rung
// shrink by one ratio for as far as rounding lets them be seen, and that the sections are minima across the valley.
func channel(s site) *Verdict { return channelAfter(s, channelEscapes) }

// channelAfter is [channel] for a site that may still leave the given number of slight plateaus on its way.
func channelAfter(s site, escapes int) (doubt *Verdict) {
	for held := range s.guessHeld {
		l, ok := s.ladderFrom(held)
		if !ok {
			continue
		}
		if v := l.judge(s, escapes); v.is(Undecided) {
			doubt = cmp.Or(doubt, v)
		} else if v != nil {
			return v
		}
	}
	return doubt
}

// guessHeld yields sets of parameters that may be running away. That is mostly the largest one. But if two valleys
// run away at once, both must be held. And a saturated weight may be the largest, so then growth is the guide.
func (s site) guessHeld(yield func([]int) bool) {
	first := biggest(s.X)
	if !yield([]int{first}) {
		return
	}
	for _, held := range [][]int{{first}, nil} {
		for len(held) < channelParams {
			next, runs := s.runaway(held)
			if !runs || held == nil && next == first {
				break
			}
			if held = append(slices.Clone(held), next); !yield(held) {
				return
			}
		}
	}
}

// biggest returns the index of the entry of largest magnitude.
func biggest(x []float64) int {
	size := largest(x)
	return slices.IndexFunc(x, func(v float64) bool { return math.Abs(v) == size })
}

// runaway returns the parameter that grows fastest in a descent with some others held, unless that comes to rest.
func (s site) runaway(held []int) (param int, runs bool) {
	v := s.sectionAt(held, s.X)
	midway := v.limitFrom(s.X, math.Inf(-1), runawaySteps)
	last := v.descend(midway.X, course{steps: runawaySteps, target: math.Inf(-1), gain: settledGain * s.unit})
	if last.converged || !last.Finite() || s.Solves(last.Energy) {
		return 0, false
	}
	growth := make([]float64, len(s.X))
	for i, x := range last.X {
		if !slices.Contains(held, i) {
			growth[i] = math.Abs(x) - math.Abs(midway.X[i])
		}
	}
	return floats.MaxIdx(growth), floats.Max(growth) > 0
}

// sectionAt returns the view in which the given parameters are held at their values in x.
func (v view) sectionAt(held []int, x []float64) view {
	v.springs = nil
	if len(held) == 0 {
		return v
	}
	p, n := v.evaluate(sumnet.Hessian, x), len(x)
	for _, i := range held {
		// A spring in proportion to the parameter's own curvature holds it, and leaves the Hessian well scaled.
		stiffness := sectionSpring * (math.Abs(p.Hessian[i*n+i]) + math.Abs(p.Gradient[i]/x[i]))
		v.springs = append(v.springs, spring{[][]float64{axis(n, i)}, x, max(stiffness, v.unit)})
	}
	return v
}

// judge gives the verdict on a site at the foot of a ladder, or passes if the ladder is no channel.
func (l ladder) judge(s site, escapes int) *Verdict {
	floor, last := l.rungs[l.start], l.rungs[len(l.rungs)-1]
	if len(l.rungs) < 3 || s.Energy-floor.Energy > max(floor.Energy-last.Energy, valleyHeight*s.unit) {
		return nil
	}
	fit, ok := l.extrapolate()
	if !ok || l.lost {
		return l.unexplained(s)
	}
	if !l.pullsOutwards(l.start) || !l.pullsOutwards(fit.rung-2) {
		return nil
	}
	across := l.across(fit)
	switch {
	case across.Lower != nil:
		return wayOut(s, across, fit.limit, escapes)
	case !across.isMinimum():
		return verdict(Undecided, "the energy falls to %.7g along a valley to infinity, but across the valley %s",
			fit.limit, across.Reason)
	}
	v := verdict(Channel, "the energy falls to %.7g like the power −%.3g of weights that grow without bound, "+
		"and curves up across their valley", fit.limit, fit.rate).withLimit(fit.limit)
	v.Diverging, v.Rate, v.Resolution = l.diverging(fit.rung), fit.rate, max(channelResolution*s.unit, 10*fit.error)
	return v
}

// across decides a section of the valley. The further out it is, the more surely its curvatures and costs have the
// signs of the limit's. But there rounding hides the weak ones, so if that settles nothing a nearer one is tried.
func (l ladder) across(fit powerLaw) (v *Verdict) {
	k := min(l.start+sectionRung, fit.rung)
	for k > 0 && l.rungs[k].beyond(sectionStiffness) {
		k--
	}
	r := l.rungs[k]
	if v = r.decide(); v.is(Undecided) {
		if nearer, ok := r.scaledBy(l.held, l.held, math.Ldexp(1, -sectionRung)); ok {
			if again := nearer.decide(); again.isMinimum() {
				return again
			}
		}
	}
	return v
}

func (r rung) decide() *Verdict {
	section, failure := r.siteAt(r.X)
	if failure != nil {
		return failure
	}
	return stationary(section.polished())
}

// unexplained gives the verdict on a network's valley that goes on falling for as far as it can be followed, but by
// no steady power. It may well be a channel. On another surface such a slope is simply not stationary.
func (l ladder) unexplained(s site) *Verdict {
	last := l.rungs[len(l.rungs)-1]
	if s.unit == 0 || !l.lost && !last.unfinished && !last.beyond(1e6) {
		return nil
	}
	return verdict(Undecided, "the energy falls to %.7g as the weights grow %d-fold, as along a channel, "+
		"but no power law could be established", last.Energy, 1<<(len(l.rungs)-1-l.start))
}

// pullsOutwards reports whether each held parameter, doubled alone from a rung, lowers the energy.
// If one does not, then holding it has made up a valley that descent would never follow.
func (l ladder) pullsOutwards(k int) bool {
	r := l.rungs[k]
	return len(l.held) == 1 || !slices.ContainsFunc(l.held, func(i int) bool {
		next, ok := r.scaledBy(l.held, []int{i}, 2)
		return !ok || !(next.Energy < r.Energy-noiseMargin*r.noise)
	})
}

// wayOut gives the verdict on a valley whose section has a way down. If that only leads a little deeper into
// a channel, as when a unit has overshot into saturation, then the site is in that channel. Otherwise nothing traps it.
func wayOut(s site, across *Verdict, limit float64, escapes int) *Verdict {
	if lower, failure := s.siteAt(across.Lower.X); failure == nil && escapes > 0 && s.unit > 0 {
		if v := channelAfter(lower, escapes-1); v.is(Channel) && *v.Limit > limit-approachFall*s.unit {
			return v
		}
	}
	if s.unit == 0 || largest(s.Gradient) > s.slopeLimit(true) || !(across.Lower.Energy < s.Energy) {
		return nil
	}
	v := verdict(Plateau, "the energy creeps towards %.7g along a valley, but across the valley %s", limit, across.Reason)
	v.Lower = across.Lower
	return v
}

// diverging lists the parameters that still grow at the given rung. One that converges has shrinking increments.
func (l ladder) diverging(rung int) []int {
	var params []int
	a, b, c := l.rungs[rung-2].X, l.rungs[rung-1].X, l.rungs[rung].X
	for i := range c {
		before, after := math.Abs(b[i])-math.Abs(a[i]), math.Abs(c[i])-math.Abs(b[i])
		if before > 0 && after > steadyGrowth*before && after > leastGrowth*min(1, largest(c)) {
			params = append(params, i)
		}
	}
	return params
}
