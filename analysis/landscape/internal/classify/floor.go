package classify

import (
	"cmp"
	"math"
	"slices"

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
	trails := s.walkLines()
	refuted := slices.ContainsFunc(trails, func(t trail) bool { return t.lower || t.higher })
	for _, t := range trails {
		if !refuted { // Only ground that would otherwise pass for a floor is searched for wells.
			t = s.searched(t)
		}
		if t.lower {
			return nil, s.leadsDown(t, "a walk along a direction without curvature")
		}
		if t.uneven {
			v = verdict(Undecided, "nothing lower was found, but the gradient does not stay zero "+
				"along the %s without curvature", directions(len(s.null)))
		}
		far, ends = cmp.Or(far, t.far), append(ends, t.end)
	}
	// A profile that was level along one line has no wedge: what a search found would lie past the floor's edge.
	if far == nil {
		return nil, cmp.Or(s.searchWedge(), v,
			verdict(Undecided, "the level set could not be followed far enough to tell it from a slope"))
	}
	if r, e := worstRounding(s.Point), math.Abs(s.Energy); v == nil && visibleFall*r < e && floorPrecision*e < r {
		v = verdict(Undecided, "the walls of the level set are so steep that rounding could hide a slope along it")
	}
	// The tails of a network are left to easing, which can also tell which way they slope.
	if v != nil || s.orderOne {
		return ends, v
	}
	switch level, known := sumnet.LevelBetween(s.formula, s.X, far.X, s.doubt(s.Point, far)); {
	case !known:
		return ends, verdict(Undecided, "the energy is level to rounding along %s, but only a formula can tell "+
			"a floor from a far tail, and this surface's is not known (see sumnet.NewSurface)", directions(len(s.null)))
	case !level:
		return ends, verdict(Undecided, "the level set may slope by less than rounding, "+
			"since a term of the formula that nothing cancels may change along it, as a far tail does")
	}
	return ends, nil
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
			t := s.walkAlong(heading, s.reach/min(1, slices.Max(s.sizes)))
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
