package classify

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	// A level walk of this length would show a term of the eighth order above rounding. A floor that
	// bends sharply needs less: it is enough that its Hessian has changed by this share.
	evidence = 0.02

	// A pivot may change by fadeInStride in one stride. A walk stops at the floor's edge, where one has fallen by
	// fadeInWalk. Once it has its evidence it keeps well away, and stops at fadeWhenFar.
	fadeInStride = 3
	fadeInWalk   = 16
	fadeWhenFar  = 1.5
)

// A trail is what a walk from a site found.
type trail struct {
	end    *sumnet.Point // the last stop
	lower  bool          // it is below the site, and no stop before it was above
	uneven bool          // the profile had a slope at some stop, or another energy
	far    bool          // the profile was level for long enough that a slope would have shown
}

// walk follows the profile from the site while one box moves to another, which takes it about the given length.
// It stops as soon as the energy rises or falls. The first stride is the given share of the way.
//
// A floor can end: the curvature across it fades and changes sign, and past that edge its points are saddles.
// What lies there says nothing about the site. So the walk slows down as a pivot fades, and stops short.
func (s *site) walk(from, to continuation.Box, length, first float64) trail {
	t, last := trail{end: s.Point}, s.reduced
	walked, faded, unevenAt := 0.0, 1.0, math.Inf(1)
	pace := continuation.Pace{First: first, Least: first / 1000}
	pace.Accept = func(here, next continuation.Point, stride float64) bool {
		r, ok := continuation.Reduce(next.Hessian, last.Free, last.Held)
		sameValley := ok && max(fading(last, r), fading(r, last)) < fadeInStride &&
			s.length(displaced(next.X, -1, here.X)) <= 3*stride*length

		// A long stride to another level may have jumped a rise or an edge, so that is approached in short ones.
		return sameValley && (stride <= max(walked/8, first/20) || s.riseOnWalk(next.Point) == 0)
	}
	for share, p := range s.solver.Follow(from.At(s.Point), to, pace) {
		r, ok := continuation.Reduce(p.Hessian, last.Free, last.Held)
		if !ok {
			break
		}
		rise, distance := s.riseOnWalk(p.Point), s.length(displaced(p.X, -1, s.X))
		t.end, t.lower, walked, faded, last = p.Point, rise < 0, share, max(1, faded*fading(last, r)), r

		// Once the profile has been level for long enough, only its energy is watched.
		if t.uneven = t.uneven || rise != 0 || !t.far && !s.isLevelAt(p.Point, r, 0); t.uneven {
			unevenAt = min(unevenAt, distance)
		} else if distance >= evidence || floats.Distance(p.Hessian, s.Hessian, 2) >= evidence*floats.Norm(s.Hessian, 2) {
			t.far = true
		}
		if rise != 0 || faded > fadeInWalk || t.far && faded > fadeWhenFar || distance > 4*unevenAt && s.isFar(p.X) {
			break
		}
	}
	return t
}

// riseOnWalk is [site.rise], but is also 0 if a slope too slight to count explains the difference.
func (s *site) riseOnWalk(p *sumnet.Point) float64 {
	if math.Abs(p.Energy-s.Energy) <= s.slight*min(1, s.length(displaced(p.X, -1, s.X))) {
		return 0
	}
	return s.rise(p)
}

// fading returns the largest factor by which a pivot has fallen from one Hessian to another.
func fading(from, to continuation.Reduced) float64 {
	factor := 0.0
	for k := range from.Free {
		factor = max(factor, from.Pivot(k)/to.Pivot(k))
	}
	return factor
}

// walkAlong walks the given distance, with the held coordinates moving in the direction of the heading.
func (s *site) walkAlong(heading []float64, distance float64) trail {
	to := displaced(s.X, distance/s.length(s.reduced.Backward(heading)), heading)
	held := s.reduced.Held
	return s.walk(continuation.Holding(s.X, held), continuation.Holding(to, held), distance, s.firstStride/distance)
}
