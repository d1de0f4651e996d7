package classify

import (
	"cmp"
	"math"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
)

// channel recognises a site in a valley that runs to infinity while its energy falls to a limit like a power.
//
// It holds the parameters that run away, and relaxes the rest: that is a section of the valley. It doubles the held
// parameters again and again, which gives a ladder of sections. The evidence is that the falls from rung to rung
// shrink by one ratio for as far as rounding lets them be seen, and that the sections are minima across the valley.
func channel(s site) *Verdict {
	if s.network != nil {
		// Until the weights between its units are very large, a network's channel has a slope that shows.
		size := 1.0
		for _, i := range s.network.between {
			size = max(size, math.Abs(s.X[i]))
		}
		if size < channelWeight && size*linear.Largest(s.Gradient) < networkResolution*s.unit {
			return nil
		}
	}
	return channelAfter(s, channelEscapes)
}

// channelAfter is [channel] for a site that may still start afresh a number of times, from further down its valley.
func channelAfter(s site, escapes int) (doubt *Verdict) {
	for held := range s.guessHeld {
		if slices.ContainsFunc(held, func(i int) bool { return s.X[i] == 0 }) {
			continue
		}
		if v := channelAlong(s, valley{held, held}, escapes); v.is(Undecided) {
			doubt = cmp.Or(doubt, v)
		} else if v != nil {
			return v
		}
	}
	return doubt
}

// channelAlong gives the verdict on a site in one valley, or passes if that is no channel or the site is not in it.
func channelAlong(s site, along valley, escapes int) *Verdict {
	floor, ok := s.rungAt(along, s.X, settleSteps)
	if !ok || s.unit > 0 && s.Energy-floor.Energy > valleyHeight*s.unit {
		return nil
	}
	l, ok := ladderFrom(floor)
	if !ok || len(l.rungs) < 3 || s.unit == 0 && s.Energy-floor.Energy > floor.Energy-l.last().Energy {
		return nil
	}
	law, ok := l.measure()
	if !ok {
		if law, ok = l.measureInTurns(); !ok {
			return l.unexplained(s, escapes)
		}
	}
	across := l.across()
	switch {
	case across.Lower != nil:
		return wayOut(s, across, law.limit, escapes)
	case !across.isMinimum():
		return verdict(Undecided, "the energy falls to %.7g along a valley to infinity, but across the valley %s",
			law.limit, across.Reason)
	}
	v := verdict(Channel, "the energy falls to %.7g like the power −%.3g of weights that grow without bound, "+
		"and curves up across their valley", law.limit, law.rate).withLimit(law.limit)
	v.Diverging, v.Rate, v.Resolution = law.diverging, law.rate, max(channelResolution*s.unit, 10*law.error)
	return v
}

// across decides a section of the valley. The further out it is, the more surely its curvatures and costs have the
// signs of the limit's. But there rounding hides the weak ones, so if that settles nothing a nearer one is tried.
func (l ladder) across() *Verdict {
	k := min(l.start+sectionRung, len(l.rungs)-1)
	for k > 0 && l.rungs[k].beyond(sectionStiffness) {
		k--
	}
	v := l.rungs[k].decide()
	if !v.is(Undecided) {
		return v
	}
	if nearer, ok := l.rungs[k].scaledBy(math.Ldexp(1, -sectionRung)); ok {
		if again := nearer.decide(); again.isMinimum() {
			return again
		}
	}
	return v
}

// unexplained gives the verdict on a network's valley that goes on falling for as far as it can be followed, but by
// no steady power. It may well be a channel. On another surface such a slope is simply not stationary.
func (l ladder) unexplained(s site, escapes int) *Verdict {
	if s.unit == 0 || !l.lost && !l.last().unfinished && !l.last().beyond(sectionStiffness) {
		return nil
	}
	// A second unit may have begun to run away further down, and then it must be held too.
	for _, r := range l.rungs[l.start:] {
		if escapes > 0 && len(r.largestOfUnits(r.X)) > max(len(r.held), len(s.largestOfUnits(s.X))) {
			if further, failure := s.siteAt(r.X); failure == nil {
				if v := channelAfter(further, escapes-1); v.is(Channel) {
					return v
				}
			}
			break
		}
	}
	// Or one of the held units may have come to rest, and then it must be let go.
	if last := l.last(); escapes > 0 && len(last.held) > 1 && l.bottomsOut() {
		if further, failure := s.siteAt(last.X); failure == nil {
			for _, i := range last.pulling() {
				if v := channelAlong(further, valley{[]int{i}, []int{i}}, 0); v.is(Channel) {
					return v
				}
			}
		}
	}
	return verdict(Undecided, "the energy falls to %.7g as the weights grow %d-fold, as along a channel, "+
		"but no power law could be established", l.last().Energy, 1<<(len(l.rungs)-1-l.start))
}

// wayOut gives the verdict on a valley whose section has a way down. If that only leads a little deeper into
// a channel, as when a unit has overshot into saturation, then the site is in that channel. Otherwise nothing traps it.
func wayOut(s site, across *Verdict, limit float64, escapes int) *Verdict {
	if lower, failure := s.siteAt(across.Lower.X); failure == nil && escapes > 0 && s.unit > 0 {
		if v := channelAfter(lower, escapes-1); v.is(Channel) && *v.Limit > limit-approachFall*s.unit {
			return v
		}
	}
	if s.unit == 0 || linear.Largest(s.Gradient) > s.slopeLimit(true) || !(across.Lower.Energy < s.Energy) {
		return nil
	}
	v := verdict(Plateau, "the energy creeps towards %.7g along a valley, but across the valley %s", limit, across.Reason)
	v.Lower = across.Lower
	return v
}

// bottomsOut reports whether the last falls shrink ever faster, as they do when a held weight nears its best size.
func (l ladder) bottomsOut() bool {
	n := len(l.rungs)
	fall := func(k int) float64 { return l.rungs[k-1].Energy - l.rungs[k].Energy }
	return n > 4 && fall(n-1)/fall(n-2) < quickening*fall(n-2)/fall(n-3)
}
