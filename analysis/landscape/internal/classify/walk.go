package classify

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	// A level walk of this many sizes would show a term of the eighth order above rounding. A floor that
	// bends sharply needs less: it is enough that its Hessian has turned by as many radians. A Hessian
	// that only grows or shrinks does not count, since next to a pole it does so within no distance.
	evidence = 0.02

	// A stride goes at most this share of the way to where a pivot, falling as it does, would vanish.
	towardsEdge = 1.0 / 3

	// A walk stops at the floor's edge, where a pivot has fallen by fadeInWalk.
	// Once it has its evidence it keeps well away, and stops at fadeWhenFar.
	fadeInWalk  = 16
	fadeWhenFar = 1.5
)

// A course moves one box to another, which takes a walk about the given length.
// The first stride is at most the given share of the way.
type course struct {
	from, to      continuation.Box
	length, first float64
}

// A trail is what a walk from a site found.
type trail struct {
	course
	stops []continuation.Stop // of which the first is the site

	lower  bool          // the last stop is below the site, and no stop before it was above
	higher bool          // it is above the site
	uneven bool          // the profile had a slope at some stop, or another energy
	far    *sumnet.Point // the first stop, if any, by which a slope would have shown and none had
	atEdge bool          // the walk stopped because the curvature across the floor had faded
}

// end returns the last stop.
func (t trail) end() *sumnet.Point { return t.stops[len(t.stops)-1].Point.Point }

// walk follows the profile from the site along a course, until the energy rises or falls.
// A search between its stops costs more than the walk, so it is made here only for a way down, which a dam would void.
func (s *site) walk(c course) trail {
	t := s.follow(c, false)
	if t.lower {
		return s.searched(t)
	}
	return t
}

// searched returns a trail as it is, unless one of its strides has stepped over a dam or a well.
// The course is then followed again, with a search of each stride before it is taken.
func (s *site) searched(t trail) trail {
	pace := continuation.Pace{Accept: func(_, p continuation.Point, _ float64) bool {
		rise := s.riseOnWalk(p.Point)
		return rise == 0 || rise < 0 && t.lower
	}}
	for k, stop := range t.stops[1:] {
		if _, ok := s.solver.Search(t.stops[k], stop, pace); !ok {
			return s.follow(t.course, true)
		}
	}
	return t
}

// follow makes the stops of a walk.
//
// A floor can end: the curvature across it fades and changes sign, and past that edge its points are saddles. What lies
// there says nothing about the site. Another valley may cross at the edge, in a transcritical bifurcation, and a
// stride that lands in it looks like any other. So no stride is long enough to get there.
func (s *site) follow(c course, careful bool) trail {
	start, length, first := c.from.At(s.Point), c.length, c.first
	t, pivots := trail{course: c, stops: []continuation.Stop{{Point: start}}}, make([]float64, len(s.X))
	walked, faded, room := 0.0, 1.0, first
	for _, i := range s.reduced.Free { // Third derivatives of the scale's size would undo a pivot within this distance.
		pivots[i] = s.reduced.Row(i)[i]
		room = min(room, max(first/100, s.pivot(i)/s.unit/length))
	}
	var r continuation.Reduced
	var factored *sumnet.Point // whose Hessian r holds, which is mostly that of the next stop
	blocked := false           // since the last stop, a stride has met another level and could not explain it
	pace := continuation.Pace{First: first, Least: first / 1000, Longest: func() float64 { return room }, Careful: careful}
	pace.Accept = func(here, next continuation.Point, stride float64) bool {
		curvesUp := r.Factorize(next.Hessian, len(s.X), s.reduced.Free)
		factored = next.Point
		if !curvesUp || !(s.distance(next.X, here.X) <= 3*stride*length) {
			return false
		}
		// A stride to another level may have jumped a rise or a pole, unless it is short and its slopes explain it.
		// They must also explain the whole way there, or it may be rounding that no derivative shows, as in (a + b) − a.
		explained := stride <= max(walked/8, first/20) && s.isOneValley(here, next) &&
			unexplained(s.Point, next.Point) <= 0 || s.riseOnWalk(next.Point) == 0
		blocked = blocked || !explained
		return explained
	}
	for share, p := range s.solver.Follow(start, c.to, pace) {
		blocked = false
		if factored != p.Point {
			factored = p.Point
			r.Factorize(p.Hessian, len(s.X), s.reduced.Free)
		}
		fading := 0.0 // the largest factor by which a pivot has fallen
		for _, i := range r.Free {
			fading, pivots[i] = max(fading, pivots[i]/r.Row(i)[i]), r.Row(i)[i]
		}
		room, faded = towardsEdge*(share-walked)/max(0, fading-1), max(1, faded*fading/s.widening(t.end(), p.Point))
		rise, distance := s.riseOnWalk(p.Point), s.distance(p.X, s.X)
		t.stops, walked = append(t.stops, continuation.Stop{Point: p, Share: share}), share
		t.lower, t.higher, t.atEdge = rise < 0, rise > 0, faded > fadeInWalk

		// Once the walk has gone far enough, only its energy is watched.
		t.uneven = t.uneven || rise != 0 || t.far == nil && !s.isLevelOnWalk(p.Point, r)
		if t.far == nil && rise == 0 && (distance >= evidence || s.hasTurned(p.Point)) {
			t.far = p.Point
		}
		if rise != 0 || t.atEdge || t.far != nil && faded > fadeWhenFar {
			break
		}
	}
	t.uneven = t.uneven || blocked
	return t
}

// widening returns the factor by which curvatures fall between two stops merely because some parameter has grown, and
// its size with it. That is no sign of an edge: the walls of (a/b − 1)² fall like 1/b² all along its floor.
// The factor is the square of the growth, but at most the fall of the Hessian's norm, since those of (a − b)² stay.
func (s *site) widening(from, to *sumnet.Point) float64 {
	before, after, growth := s.work, make([]float64, len(s.X)), 1.0
	s.solver.Scale.At(from, before)
	s.solver.Scale.At(to, after)
	for i, x := range to.X {
		if math.Abs(x) > growth*math.Abs(from.X[i]) {
			growth = max(growth, min(math.Abs(x/from.X[i]), after[i]/before[i]))
		}
	}
	if growth == 1 {
		return 1
	}
	return min(growth*growth, max(1, floats.Norm(from.Hessian, 2)/floats.Norm(to.Hessian, 2)))
}

// hasTurned reports whether the Hessian at p is at an angle to the site's that counts as evidence.
// On saturated ground that spares many a search for a wedge.
func (s *site) hasTurned(p *sumnet.Point) bool {
	cosine := floats.Dot(p.Hessian, s.Hessian) / floats.Norm(p.Hessian, 2) / floats.Norm(s.Hessian, 2)
	return cosine <= math.Cos(evidence)
}

// isLevelOnWalk is [site.isLevelAt] for a stop. The reduced gradient is exact only to first order,
// so it errs by about gᵀ·H⁻¹·g in the free coordinates, which the corrector has left.
func (s *site) isLevelOnWalk(p *sumnet.Point, r continuation.Reduced) bool {
	left := r.Whiten(s.work, p.Gradient)
	return s.isLevelAt(p, r, s.slight+slopeMargin*floats.Dot(left, left))
}

// riseOnWalk is [site.rise], but is also 0 if a slope too slight to count explains the difference. In doubt there is
// neither a floor nor a way down: a slope that rounding might hide excuses a fall, but never a rise.
func (s *site) riseOnWalk(p *sumnet.Point) float64 {
	rise, run := p.Energy-s.Energy, min(1, s.distance(p.X, s.X))
	if -s.blur*run <= rise && rise <= s.slight*run {
		return 0
	}
	return s.rise(p)
}

// along returns the course of the given length on which the held coordinates move in the direction of the heading.
func (s *site) along(heading []float64, length float64) course {
	to := displaced(s.X, length/s.length(s.reduced.Backward(nil, heading)), heading)
	return s.towards(to, length, s.firstStride/length)
}

// towards returns the course on which the held coordinates move to their values in x.
func (s *site) towards(x []float64, length, first float64) course {
	return course{continuation.Holding(s.X, s.reduced.Held), continuation.Holding(x, s.reduced.Held), length, first}
}
