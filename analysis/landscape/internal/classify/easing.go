package classify

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A unit's margin on an example is m if its activity is about e^−m from fully on or off.
const (
	easedMargin     = 5  // easing goes no further back than this, so as to stay near the limit
	squareMargin    = 8  // up to here the square of a tail is well above the resolution
	saturatedMargin = 9  // past this a unit counts as saturated
	deepMargin      = 12 // a descent leaves every tail deeper than this, unless a finite margin is best
	tailMargin      = 18 // up to here a walk sees a tail for itself
	limitMargin     = 40 // past this a tail is lost in rounding

	jointSteps = 12 // enough for tails that gain together to show it, since each step changes their margins by about ½

	leeway = 4 // how far a margin may miss the one that is aimed at

	// A smaller share of the scale's energy is what an unfinished descent leaves of a cost that is zero.
	freeCost = 1e-6

	// Gains are harmless if together they come to less than this share of the
	// costs. The gap to 1 allows for the error of the geometric programmes.
	outweighed = 0.95
)

// deepened returns the site with its units pushed far into saturation, where descent would take them but never
// arrive. A group of units stays as it is if its tails add nothing to the energy, or cannot all be deepened.
func (s *site) deepened() *site {
	if !s.orderOne {
		return s
	}
	x := s.X
	for _, sat := range s.saturations(s.network.states(s.X), deepMargin) {
		excess := 0.0
		for _, t := range sat.tails {
			excess += t.cost * math.Exp(-t.margin)
		}
		if excess > s.Resolution/1e4 {
			if change, sum := saturating(sat.tails, limitMargin).minimise(1); 0 < sum && sum < 1 {
				x = sat.changed(x, change)
			}
		}
	}
	if slices.Equal(x, s.X) {
		return s
	}
	return s.siteAt(s.solver.At(x))
}

// ease decides a floor on which units are saturated. Near such a limit the energy exceeds it by Σ cost·exp(−margin),
// to first order. A tail of positive cost does no harm, and each of the others needs evidence of its own: these are
// the Karush–Kuhn–Tucker conditions for activities on their bounds. ease passes if no tail holds the site at infinity.
// The ends are other places on the floor.
func (s *site) ease(ends []*sumnet.Point) (v *Verdict) {
	if len(s.null) == 0 {
		return nil
	}
	states := s.network.states(s.X)
	all, infinite, together := s.saturations(states, saturatedMargin), false, s.X
	if len(all) > 0 && !s.orderOne || slices.ContainsFunc(states, func(u sumnet.UnitState) bool { return u.InTail }) {
		return verdict(Undecided, "the level set may slope by less than rounding, since units or their loss are "+
			"saturated, and only sigmoid-like units with weights of order 1 can be eased")
	}
	if len(all) == 0 {
		return nil
	}
	elsewhere := make([][]sumnet.UnitState, len(ends))
	for k, p := range ends {
		elsewhere[k] = s.network.states(p.X)
	}
	sloping := false
	for _, sat := range all {
		resisting, fall := s.easeFree(sat)
		v = worse(worse(v, fall), s.easeGains(sat))
		doubt, slopes := s.checkPinned(sat.pinned, states, elsewhere)
		if v, sloping = worse(v, doubt), sloping || slopes; v != nil && v.Lower != nil {
			return v
		}
		infinite = infinite || len(resisting) > 0 || slices.ContainsFunc(sat.tails, s.isCostly)
		if len(resisting) > 0 {
			change, _ := s.leadingSquares(sat.tails, resisting).minimise(1)
			together = sat.changed(together, change)
		}
		for k, p := range ends {
			v = worse(v, s.easeElsewhere(sat, p, elsewhere[k]))
		}
	}
	if v == nil && !slices.Equal(together, s.X) {
		v = s.easeTogether(together)
	}
	if v == nil && sloping && !infinite && len(s.fixed) == 0 { // Across a channel it only leads on to the limit.
		return verdict(Undecided, "the level set slopes, by less than rounding, towards deeper saturation")
	}
	if v != nil || !infinite {
		return v
	}
	return verdict(MinimumAtInfinity, "the energy tends to %.10g as saturation deepens, the limit curves up all round, "+
		"and easing any unit back costs energy", s.Energy).withLimit(s.Energy)
}

// easeGains deals with the gains, which are the tails of negative cost. Let Sₖ be the least ratio of what the other
// tails cost to what gain k gains, once that is large enough to see. Then gain k is at most 1/Sₖ of the costs, and all
// gains together are outweighed if Σ 1/Sₖ < 1. Otherwise easing the strongest should show a fall.
func (s *site) easeGains(sat saturation) *Verdict {
	var strongest tail
	var leading []float64 // the change after which it leads the other tails, while all are too slight to count
	total, largest := 0.0, 0.0
	for _, t := range sat.tails {
		if s.isGain(t) {
			change, sum := s.leadingGain(sat.tails, t, s.Resolution).minimise(0.2)
			if total += 1 / sum; 1/sum > largest {
				strongest, leading, largest = t, change, 1/sum
			}
		}
	}
	if total < outweighed {
		return nil
	}
	change, _ := s.leadingGain(sat.tails, strongest, 100*s.blur).minimise(0.1)
	// A gain leads where it exceeds the costs. Their ratio is convex, so one that leads at both ends of a straight way
	// leads all along it. If a costly tail has the smaller margin, the gain must first get the lead while both are
	// too slight to count, or the way would begin with a rise.
	from := *s
	if slices.ContainsFunc(sat.tails, func(t tail) bool { return s.isCostly(t) && t.margin < strongest.margin }) {
		if t := s.easeTo(sat.changed(s.X, leading)); s.riseOnWalk(t.end()) == 0 {
			from.Point = t.end()
		}
	}
	if t := from.easeTo(sat.changed(s.X, change)); t.lower {
		return s.fallsTo(Plateau, t.end(), "easing "+s.describe(strongest))
	}
	return verdict(Undecided, "easing %s may lower the energy, but no fall could be seen", s.describe(strongest))
}

// easeElsewhere looks for gains at another point of the floor. A cost that is zero at the site but not
// along the floor, like that of a unit whose outgoing weight happens to be zero, is a gain on one side.
func (s *site) easeElsewhere(sat saturation, p *sumnet.Point, states []sumnet.UnitState) *Verdict {
	pulled := func(t tail) bool { return s.isFree(t) && math.Abs(states[t.unit].Pull[t.term]) > freeCost*s.unit }
	if !slices.ContainsFunc(sat.tails, pulled) {
		return nil
	}
	there := s.siteAt(p)
	moved := there.saturationOf(sat.group, states, saturatedMargin)
	for _, t := range sat.tails {
		if i := slices.IndexFunc(moved.tails, t.isSame); i >= 0 {
			moved.tails[i].square = t.square
		}
	}
	return there.easeGains(moved)
}

// easeTo walks along the profile to an eased point.
func (s *site) easeTo(x []float64) trail { return s.walk(s.towards(x, s.distance(x, s.X), 0.1)) }

// easeFree deals with the tails that cost nothing to first order, for which the second order decides.
// It eases each that can get ahead of the others, and returns those that then raise the profile.
func (s *site) easeFree(sat saturation) (resisting []tail, v *Verdict) {
	tails := sat.tails
	for k, t := range tails {
		if !s.isFree(t) {
			continue
		}
		change, sum := s.leadingSquares(tails, tails[k:k+1]).minimise(0.5)
		if sum > float64(len(tails)) {
			continue // Some other tail always leaves saturation first, and its own test covers this one.
		}
		x := sat.changed(s.X, change)
		p := s.solver.Correct(x, continuation.Holding(x, s.reduced.Held))
		switch rise := s.rise(p.Point); {
		case rise < 0:
			if way := s.easeTo(x); way.lower {
				return nil, s.fallsTo(Plateau, way.end(), "easing "+s.describe(t))
			}
			fallthrough
		case !p.Converged || sum == 0:
			v = verdict(Undecided, "the energy could not be followed while easing %s", s.describe(t))
		case rise > 0:
			tails[k].square = rise * math.Exp(2*(t.margin+floats.Dot(t.direction, change)))
			resisting = append(resisting, tails[k])
		}
	}
	return resisting, v
}

// easeTogether descends from a point at which all the resisting tails are eased, in case they gain only together.
func (s *site) easeTogether(x []float64) *Verdict {
	// Only what was eased is let go, so that the descent cannot wander along the floor and over its edge.
	held := slices.DeleteFunc(slices.Clone(s.reduced.Held), func(i int) bool { return x[i] != s.X[i] })
	defer func(steps int) { s.solver.Steps = steps }(s.solver.Steps)
	s.solver.Steps = jointSteps
	p := s.solver.Correct(x, continuation.Holding(x, held))
	if s.rise(p.Point) >= 0 {
		return nil
	}
	if t := s.easeTo(p.X); t.lower {
		return s.fallsTo(Plateau, t.end(), "easing several examples out of saturation together")
	}
	return verdict(Undecided, "easing several examples together leads lower, but perhaps only after a climb")
}

// checkPinned deals with the tails that their own unit cannot move. If their margins change along the floor, then the
// floor slopes by less than rounding, which it reports. That is no way down if they cost energy, since the slope then
// leads deeper into saturation. A gain counts even if it is less at every end, because a walk may have passed its peak.
func (s *site) checkPinned(
	pinned []tail, here []sumnet.UnitState, elsewhere [][]sumnet.UnitState,
) (v *Verdict, slopes bool) {
	hidden := slices.DeleteFunc(slices.Clone(pinned), func(t tail) bool { return t.margin < tailMargin || s.isFree(t) })
	if len(hidden) == 0 {
		return nil, false
	}
	first := slices.MinFunc(hidden, func(a, b tail) int { return cmp.Compare(a.margin, b.margin) })
	for _, states := range elsewhere {
		// These are Σ cost·exp(−margin) here and there, over exp(−margin) of the first tail, which may underflow.
		var before, after, size float64
		for _, t := range hidden {
			change := margin(states[t.unit], t.term) - margin(here[t.unit], t.term)
			if math.Abs(change) > sameSignal {
				share := t.cost * math.Exp(first.margin-t.margin)
				before, after, size = before+share, after+share*math.Exp(-change), size+math.Abs(share)
			}
		}
		if min(before, after) < -sameSignal*size {
			return verdict(Undecided, "the level set slopes, by less than rounding, towards easing %s", s.describe(first)), true
		}
		slopes = slopes || max(before, after) > sameSignal*size
	}
	return nil, slopes
}
