package classify

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

// ease decides a floor on which units are saturated so deeply that the derivatives no longer show their tails.
// Near such a limit the energy exceeds it by Σ cost·exp(−margin). A tail of positive cost does no harm, and each of
// the others needs evidence of its own. It passes if the floor is an ordinary one that is reached at finite weights.
func (f floor) ease() *Verdict {
	if deepestMargin(f.states) <= saturatedMargin {
		return nil
	}
	movable := make([][]tail, len(f.network.units))
	var pinned []tail
	var doubt *Verdict
	for i, u := range f.network.units {
		var held []tail
		movable[i], held = f.tails(f.states, i, hiddenMargin)
		pinned = append(pinned, held...)
		if u.shared && len(movable[i]) > 0 {
			doubt = verdict(Undecided, "%s is saturated, and shares parameters, so it cannot be eased alone", u.name)
		}
	}
	free, escapes := f.easeFreeTails(movable)
	checks := []func() *Verdict{
		func() *Verdict { return f.easeGains(f.X, movable) },
		func() *Verdict { return free },
		func() *Verdict { return f.easeAlongFloor(movable) },
		func() *Verdict { return f.followPinned(pinned) },
	}
	for _, check := range checks {
		if v := check(); v.is(Undecided) {
			doubt = v
		} else if v != nil {
			return v
		}
	}
	if doubt != nil || !escapes {
		return doubt
	}
	return verdict(MinimumAtInfinity, "the energy tends to %.10g as saturation deepens, the limit curves up all round, "+
		"and easing any unit back costs energy", f.Energy).withLimit(f.Energy)
}

func (c *Classifier) isCostly(t tail) bool { return t.cost > freeCost*c.unit }
func (c *Classifier) isGain(t tail) bool   { return t.cost < -freeCost*c.unit }
func (c *Classifier) isFree(t tail) bool   { return !c.isCostly(t) && !c.isGain(t) }

// anyTail reports whether a tail of any unit passes the test.
func anyTail(byUnit [][]tail, test func(tail) bool) bool {
	return slices.ContainsFunc(byUnit, func(tails []tail) bool { return slices.ContainsFunc(tails, test) })
}

// easeGains deals with the tails of negative cost at a point x of the floor. They are harmless if costly tails
// always leave saturation sooner, and outweigh all of them together. Otherwise easing them should show a fall.
func (f floor) easeGains(x []float64, movable [][]tail) (doubt *Verdict) {
	for _, tails := range movable {
		total := 0.0
		for k, t := range tails {
			if f.isGain(t) {
				total += greatestShare(tails, k, freeCost*f.unit)
			}
		}
		for k, t := range tails {
			if total < outweighed || !f.isGain(t) {
				continue
			}
			for _, margin := range gainMargins {
				change := cheapestEasing(tails, k, margin)
				if slices.ContainsFunc(tails, func(t tail) bool { return t.marginAfter(change) < easedMargin }) {
					break
				}
				if p := f.relaxEased(f.network.units[t.unit].change(x, change), 0); f.rise(p) < 0 {
					return f.fallsTo(Plateau, p, "easing "+f.network.describe(t))
				}
			}
			doubt = verdict(Undecided, "easing %s may lower the energy, but no fall could be seen", f.network.describe(t))
		}
	}
	return doubt
}

// easeFreeTails deals with the tails that cost nothing to first order, for which the second order decides. Each is
// eased alone, and then all are eased together, with the costly tails kept too deep to matter. It also reports whether
// the floor lies at infinity: some tail is costly, or descent pushes the free ones back into saturation.
func (f floor) easeFreeTails(movable [][]tail) (v *Verdict, infinite bool) {
	costly := anyTail(movable, f.isCostly)
	enough := 0.0
	if costly {
		enough = settledShare // all that is left to learn is whether the energy comes back from above
	}
	var eased []tail
	for i, tails := range movable {
		for k, t := range tails {
			if !f.isFree(t) {
				continue
			}
			change := cheapestEasing(tails, k, easedMargin+1)
			if !f.keepSaturated(tails, change) || t.marginAfter(change) > visibleMargin {
				continue // some other tail always leaves saturation first, and its own test covers this one
			}
			p := f.relaxEased(f.network.units[i].change(f.X, change), enough)
			if f.rise(p) < 0 {
				return f.fallsTo(Plateau, p, "easing "+f.network.describe(t)), false
			}
			f.scratch.recycle(p)
			eased = append(eased, t)
		}
	}
	if len(eased) == 0 {
		return nil, costly
	}
	rng, finite := newRand(), false
	for range jointEasings {
		x := f.easedTogether(rng, movable)
		p := f.relaxEased(x, enough)
		if f.rise(p) < 0 {
			return f.fallsTo(Plateau, p, "easing several examples out of saturation together"), false
		}
		finite = finite || !costly && !f.pushedBack(eased, x, p.X)
		f.scratch.recycle(p)
	}
	return nil, !finite
}

// keepSaturated adjusts a change so that no tail leaves saturation, and those with a cost stay out of the way.
func (f floor) keepSaturated(tails []tail, change []float64) bool {
	return raise(tails, change, func(t tail) float64 {
		if f.isFree(t) {
			return easedMargin
		}
		return secondOrderMargin
	})
}

// easedTogether returns a random point at which the free tails of all units are as near to the surface as they can be.
func (f floor) easedTogether(rng *rand.Rand, movable [][]tail) []float64 {
	x := f.X
	for i, tails := range movable {
		u := f.network.units[i]
		change := make([]float64, len(u.params))
		for range len(u.params) + 1 {
			for _, k := range rng.Perm(len(tails)) {
				if t := tails[k]; f.isFree(t) {
					miss := easedMargin + 1 + rng.Float64() - t.marginAfter(change)
					floats.AddScaled(change, miss/floats.Dot(t.direction, t.direction), t.direction)
				}
			}
		}
		if f.keepSaturated(tails, change) {
			x = u.change(x, change)
		}
	}
	return x
}

// pushedBack reports whether some tail that was well out of saturation at one point is out of sight at the other.
func (f floor) pushedBack(tails []tail, from, to []float64) bool {
	before, errBefore := f.network.surface.States(from)
	after, errAfter := f.network.surface.States(to)
	return errBefore != nil || errAfter != nil || slices.ContainsFunc(tails, func(t tail) bool {
		return marginOf(before[t.unit], t.term) < saturatedMargin && marginOf(after[t.unit], t.term) > visibleMargin
	})
}

// relaxEased descends from a point at which some tails were eased. It stops
// below the floor, or when a step promises less than the given share of a network's energies.
func (f floor) relaxEased(x []float64, share float64) *sumnet.Point {
	level := f.level(0)
	c := course{steps: easeSteps, target: f.Energy - searchFall*level, gain: max(level/100, share*f.unit)}
	return f.descend(x, c).Point
}

// easeAlongFloor looks at the costs elsewhere on the floor. A cost that is zero at the site but not
// along the floor, like that of a unit whose outgoing weight happens to be zero, is a gain on one side.
func (f floor) easeAlongFloor(movable [][]tail) *Verdict {
	if !anyTail(movable, f.isFree) {
		return nil
	}
	for _, x := range f.samples {
		states, err := f.network.surface.States(x)
		if err != nil {
			return verdict(Undecided, "%v", err)
		}
		changed := make([][]tail, len(movable))
		for i, before := range movable {
			after, _ := f.tails(states, i, hiddenMargin)
			for _, t := range after {
				wasSettled := func(b tail) bool { return !f.isFree(b) && floats.EqualApprox(b.direction, t.direction, 0.1) }
				if f.isGain(t) && !slices.ContainsFunc(before, wasSettled) {
					changed[i] = after
				}
			}
		}
		if v := f.easeGains(x, changed); v != nil {
			return v
		}
	}
	return nil
}

// followPinned deals with the tails that their own unit cannot ease. If moving along the floor changes the margin
// of such a tail, then the floor slopes by less than rounding. So it walks that way until the slope can be seen.
func (f floor) followPinned(pinned []tail) *Verdict {
	for _, t := range pinned {
		if f.isCostly(t) {
			continue
		}
		heading := f.easing(t)
		if heading == nil {
			continue
		}
		switch trail := f.walk(heading, pinnedReach*t.margin); {
		case trail.lower != nil:
			return f.fallsTo(Plateau, trail.lower, "a walk on the level, easing "+f.network.describe(t)+",")
		case f.isGain(t) && (!trail.uneven || !f.resists(t, trail.end)):
			return verdict(Undecided, "the level set slopes, by less than rounding, towards easing %s", f.network.describe(t))
		}
	}
	return nil
}

// resists reports whether a tail that was eased as far as the point x goes back into saturation when the network
// relaxes. That shows that easing it costs energy. An uneven walk alone does not, since it may
// have disturbed other tails that could have stayed where they were.
func (f floor) resists(t tail, x []float64) bool {
	limit := f.limitFrom(x, f.Energy-searchFall*f.level(0), easeSteps)
	eased, errEased := f.network.surface.States(x)
	relaxed, errRelaxed := f.network.surface.States(limit.X)
	if errEased != nil || errRelaxed != nil || f.rise(limit.Point) < 0 {
		return false
	}
	margin := marginOf(eased[t.unit], t.term)
	return marginOf(relaxed[t.unit], t.term)-margin > pinnedReturn*math.Abs(t.margin-margin)
}

// easing returns the direction along the floor in which a tail's margin falls fastest, or nil if none changes it.
func (f floor) easing(t tail) []float64 {
	heading := make([]float64, len(f.X))
	for _, tangent := range f.tangents {
		states, err := f.network.surface.States(displaced(f.X, marginStep, tangent))
		if err != nil {
			return nil
		}
		floats.AddScaled(heading, (t.margin-marginOf(states[t.unit], t.term))/marginStep, tangent)
	}
	if math.Sqrt(floats.Dot(heading, heading)) < sameSignal*10 {
		return nil
	}
	return normalised(heading)
}
