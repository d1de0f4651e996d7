package classify

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/analysis/internal/spectral"
	"github.com/sumlab-go/sumlab/sumnet"
)

// settledNetwork is the step [settled] on a network. Large weights may stand for a limit that they only
// approach, so it follows the site to that limit, decides the limit, and says whether the site is near enough.
func settledNetwork(s site) *Verdict {
	saturated := deepestMargin(s.states) > easedMargin
	allowance := stationaryFall * max(s.unit, math.Abs(s.Energy))
	if saturated {
		allowance = approachFall * s.unit
	}
	// A descent might wander along the floor, and over its edge. So it is a last resort, after
	// asking whether the point is stationary as it stands, or once its saturation is deepened.
	if deepest := deepestMargin(s.states); deepest <= hiddenMargin {
		if at := s.polished(); at.Energy >= s.Energy-allowance && at.isLevel() {
			if v := s.seenFrom(stationary(at)); v.is(Saddle) || deepest <= saturatedMargin ||
				v.isMinimum() && deepest <= visibleMargin {
				return s.unlessSloping(v)
			}
		}
	}
	if at, ok := s.plainLimit(); ok && at.Energy >= s.Energy-allowance && !s.Solves(at.Energy) {
		return s.unlessSloping(s.seenFrom(stationary(at)))
	}
	limit := s.limitFrom(s.X, s.Energy-allowance, settleSteps)

	var v *Verdict
	switch negative, _, _ := spectral.Inertia(s.values); {
	case s.Solves(limit.Energy):
		return verdict(Solution, "the weights stand for a limit in which every example is learnt").withLimit(limit.Energy)
	case limit.Energy < s.Energy-allowance && negative > 0 && !saturated:
		v = s.fallsTo(Saddle, limit.Point, "following the negative curvature")
	case limit.Energy < s.Energy-allowance || limit.Energy < s.Energy-sameLimit*s.unit && s.travelsTo(limit.X):
		v = s.fallsTo(Plateau, limit.Point, "following the slight slope")
	default:
		at, failure := s.siteAt(limit.X)
		if failure != nil {
			return failure
		}
		v = s.seenFrom(stationary(at.polished()))
	}
	return s.unlessSloping(v)
}

// plainLimit deepens the site's saturation and polishes it, and reports whether that has made it stationary.
func (s site) plainLimit() (site, bool) {
	if s.network == nil {
		return s, false
	}
	deep, _ := s.deepened(s.X, s.states, saturatedMargin)
	at, failure := s.siteAt(deep)
	if failure != nil {
		return s, false
	}
	at = at.polished()
	return at, at.isLevel() && at.Energy <= s.Energy+s.level(0)
}

// travelsTo reports whether x is another network than the site's, and not the same one more deeply saturated.
// A sloping valley may lead to a minimum that is hardly lower, but its points do not stand for that minimum.
func (s site) travelsTo(x []float64) bool {
	if s.network == nil {
		return false
	}
	for _, i := range s.network.between {
		if math.Abs(x[i]-s.X[i]) > sameNetwork*max(1, math.Abs(s.X[i])) {
			return true
		}
	}
	states, err := s.network.surface.States(x)
	for i := 0; i < len(states) && err == nil; i++ {
		if floats.Distance(states[i].Activity, s.states[i].Activity, math.Inf(1)) > sameNetwork {
			return true
		}
	}
	return err != nil
}

// isLevel reports whether a polished site of a network has no slope left.
func (s site) isLevel() bool {
	return linear.Largest(s.Gradient) <= stationaryFall*s.unit && !s.slopesAlong(s.null())
}

// unlessSloping returns the verdict on what a site stands for, if the site is stationary or on its way to infinity.
func (s site) unlessSloping(v *Verdict) *Verdict {
	if linear.Largest(s.Gradient) > s.slopeLimit(false) && !v.is(MinimumAtInfinity) {
		return s.notStationary()
	}
	return v
}

// limitFrom descends from x to the limit that it stands for, or to the first energy below the target.
// Descent alone never arrives there, so saturated units are pushed on by hand until their tails are lost in rounding.
func (v view) limitFrom(x []float64, target float64, steps int) end {
	c := course{steps: steps, target: target, gain: settledGain * v.unit}
	here := v.descend(x, c)
	if v.network == nil {
		return here
	}
	// If deepening raises the energy then some of those margins are finite, and only deeper ones are tried.
	for _, threshold := range []float64{saturatedMargin, hiddenMargin} {
		states, err := v.network.surface.States(here.X)
		if err != nil || here.Energy < target {
			break
		}
		deep, moved := v.deepened(here.X, states, threshold)
		if !moved {
			continue
		}
		if there := v.descend(deep, c); there.Energy <= here.Energy+networkLevel*v.unit {
			here = there
		}
	}
	return here
}

// deepened returns x with every tail past the threshold pushed far into saturation, where its unit allows that.
func (v view) deepened(x []float64, states []sumnet.UnitState, threshold float64) (deep []float64, moved bool) {
	for i, u := range v.network.units {
		tails, _ := v.tails(states, i, threshold)
		if len(tails) == 0 || u.shared || tails[0].margin >= limitMargin-1 {
			continue
		}
		excess, change := 0.0, make([]float64, len(u.params))
		for _, t := range tails {
			excess += t.cost * math.Exp(-t.margin)
		}
		// A unit that gains from being where it is has found a finite margin, and is left there.
		if excess <= -networkLevel*v.unit {
			continue
		}
		ok := raise(tails, change, func(tail) float64 { return limitMargin })
		// In a section of a channel the unit's own parameters are mostly the held ones, and must stay.
		if !ok && len(v.springs) == 0 {
			change, ok = sharpening(tails, rejected(u.own(x), v.heldDirections(states, i, threshold)))
		}
		if ok {
			x, moved = u.change(x, change), true
		}
	}
	return x, moved
}

// sharpening returns the multiple of a unit's own parameters that takes every tail to the limit, if there is one.
// A unit that must tell many examples apart has only a narrow cone of ways deeper, which [raise] may not find.
// But its own parameters lie in that cone, since multiplying them multiplies every margin.
func sharpening(tails []tail, own []float64) ([]float64, bool) {
	factor := 0.0
	for _, t := range tails {
		gain := floats.Dot(t.direction, own)
		if !(gain > sharpenedShare*t.margin) {
			return nil, false
		}
		factor = max(factor, (limitMargin-t.margin)/gain)
	}
	return scaled(factor, own), true
}
