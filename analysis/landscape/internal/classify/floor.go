package classify

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

// walkFloor passes if the site lies in a manifold of stationary points, which together with a bowl across it makes
// a minimum in the sense of Morse and Bott. It walks both ways along random lines, and returns where the walks ended.
func (s *site) walkFloor() (ends []*sumnet.Point, v *Verdict) {
	if len(s.null) == 0 {
		return nil, nil
	}
	rng, far := newRand(), false
	for range min(s.lines, 2*len(s.null)-1) {
		heading := make([]float64, len(s.X))
		for _, i := range s.null {
			heading[i] = s.sizes[i] * rng.NormFloat64()
		}
		for range 2 {
			// Estimated sizes may all be tiny, and the reach also holds in the parameters' own units.
			t := s.walkAlong(heading, s.reach/min(1, slices.Max(s.sizes)))
			if t.lower {
				return nil, s.leadsDown(t.end, "a walk along a direction without curvature")
			}
			if t.uneven {
				v = verdict(Undecided, "nothing lower was found, but the gradient does not stay zero "+
					"along the %s without curvature", directions(len(s.null)))
			}
			far, ends = far || t.far, append(ends, t.end)
			floats.Scale(-1, heading)
		}
	}
	for _, i := range s.Relative {
		if v == nil && math.Abs(s.X[i]) > channelWeight && math.Abs(ends[0].X[i]-s.X[i]) > 1e-2*s.sizes[i] {
			v = s.checkLargeWeight(i)
		}
	}
	if v == nil && !far {
		v = verdict(Undecided, "the level set could not be followed far enough to tell it from a slope")
	}
	return ends, v
}

// checkLargeWeight guards against a channel so far out that its slope is too slight to count.
// The profile must stay level, to rounding, while the given parameter shrinks by a good part of itself.
func (s *site) checkLargeWeight(i int) *Verdict {
	axis, heading := make([]float64, len(s.X)), make([]float64, len(s.X))
	axis[i] = -s.X[i]
	for _, j := range s.null {
		heading[j] = s.reduced.Forward(axis)[j] * s.sizes[j] * s.sizes[j]
	}
	if end := s.walkAlong(heading, s.Large/2).end; s.rise(end) != 0 || s.length(displaced(end.X, -1, s.X)) < 1 {
		return verdict(Undecided, "%s is so large that the slope of a channel could be lost in rounding", s.params[i])
	}
	return nil
}
