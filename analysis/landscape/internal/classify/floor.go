package classify

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A level walk shows little unless the energy is known to this share of itself, or is 0 to rounding.
const floorPrecision = 1e-6

// walkFloor passes if the site lies in a manifold of stationary points, which together with a bowl across it makes
// a minimum in the sense of Morse and Bott. It returns where the walks ended.
func (s *site) walkFloor() (ends []*sumnet.Point, v *Verdict) {
	var far *sumnet.Point
	trails, refuted := s.walkLines(), false
	for _, t := range trails {
		far, refuted = cmp.Or(far, t.far), refuted || t.lower || t.higher
	}
	hidden := sync.OnceValue(func() *Verdict { return s.checkHiddenSlope(far) })
	// Ground that rises along some walk is no floor, so it is not searched for wells. Nor is a formula of one piece in
	// which no term changes uncancelled: an analytic function that is constant here is constant all along the floor.
	search := !refuted && (far == nil || s.pieces != nil || hidden() != nil)
	for _, t := range trails {
		if search {
			t = s.searched(t)
		}
		if t.lower {
			return nil, s.leadsDown(t, "a walk along a direction without curvature")
		}
		if t.uneven {
			v = verdict(Undecided, "nothing lower was found, but the gradient does not stay zero "+
				"along the %s without curvature", directions(len(s.null)))
		}
		ends = append(ends, t.end())
	}
	// A profile that was level along one line has no wedge: what a search found would lie past the floor's edge.
	if far == nil {
		return nil, cmp.Or(s.searchWedge(), v,
			verdict(Undecided, "the level set could not be followed far enough to tell it from a slope"))
	}
	if v != nil {
		return ends, v
	}
	return ends, hidden()
}

// checkHiddenSlope passes unless rounding could hide a slope between the site and another stop on its level set.
func (s *site) checkHiddenSlope(far *sumnet.Point) *Verdict {
	if r, e := worstRounding(s.Point), math.Abs(s.Energy); visibleFall*r < e && floorPrecision*e < r {
		return verdict(Undecided, "the walls of the level set are so steep that rounding could hide a slope along it")
	}
	if s.orderOne { // The tails of a network are left to easing, which can also tell which way they slope.
		return nil
	}
	switch level, known := sumnet.LevelBetween(s.formula, s.X, far.X, s.doubt(s.Point, far)); {
	case !known:
		return verdict(Undecided, "the energy is level to rounding along %s, but only a formula can tell "+
			"a floor from a far tail, and this surface's is not known (see sumnet.NewSurface)", directions(len(s.null)))
	case !level:
		return verdict(Undecided, "the level set may slope by less than rounding, "+
			"since a term of the formula that nothing cancels may change along it, as a far tail does")
	}
	return nil
}

// walkLines walks both ways along random lines among the null coordinates, until a walk leads down.
func (s *site) walkLines() (trails []trail) {
	rng := newRand()
	for range min(s.lines, 2*len(s.null)-1) {
		heading := make([]float64, len(s.X))
		for _, i := range s.null { // No entry is near 0, which would hide every term of the profile that it multiplies.
			heading[i] = s.sizes[i] * math.Copysign(1+rng.Float64(), rng.NormFloat64())
		}
		for range 2 {
			// Estimated sizes may all be tiny, and the reach also holds in the parameters' own units.
			t := s.walk(s.along(heading, s.reach/min(1, slices.Max(s.sizes))))
			if trails = append(trails, t); t.lower {
				return trails
			}
			floats.Scale(-1, heading)
		}
	}
	return trails
}

// doubt returns how far each coordinate of some points may be from the floor: a nudge, and Newton's step to it.
func (s *site) doubt(points ...*sumnet.Point) []float64 {
	doubt := floats.ScaleTo(make([]float64, len(s.X)), nudge, s.sizes)
	var r continuation.Reduced
	for _, p := range points {
		r.Factorize(p.Hessian, len(s.X), s.reduced.Free)
		z := r.Whiten(s.work, p.Gradient)
		for i, step := range r.Backward(z, z) {
			doubt[i] += math.Abs(step)
		}
	}
	return doubt
}
