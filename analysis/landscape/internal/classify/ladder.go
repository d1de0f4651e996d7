package classify

import (
	"math"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
)

const (
	leastRungs = 7  // which span a factor of 64
	mostRungs  = 31 // and a factor of 1e9

	// At this size of a network's weight a channel is plain, and not yet stiff. Beyond it, its slope may be too
	// slight to count.
	channelWeight = 300

	// floorSteps limits the corrector from a point of a descent, which may be far from the floor.
	floorSteps = 200

	// A fall must be this many times the noise for the ratio of two falls to be good to a few parts in a hundred.
	visibleFall = 10

	// A parameter diverges if it gains at least leastGrowth with each doubling, and nearly as much as it did before.
	leastGrowth  = 0.01
	steadyGrowth = 0.9
)

// A ladder is a series of sections of a valley. Each is the lowest point in a box twice as large as the last.
type ladder []continuation.Point

// valleyFloor returns the first rung: the lowest point at which no parameter is much larger than it is at the site.
// The parameters that press against their bounds there are the ones that run away.
func (s *site) valleyFloor() continuation.Point {
	bounds := make([]float64, len(s.X))
	for i, x := range s.X {
		bounds[i] = 1.1 * max(math.Abs(x), s.Large*s.sizes[i])
	}
	defer func(steps int) { s.solver.Steps = steps }(s.solver.Steps)
	s.solver.Steps, s.solver.Budget, s.solver.Noise = floorSteps, s.budget, s.noise().energy
	return s.solver.Correct(s.X, continuation.Within(bounds))
}

// nextRung follows a valley while the bounds of the runaway parameters are multiplied by the factor, and those of the
// others keep out of their way. It returns the last stop and the highest, and reports whether it got all the way.
func (s *site) nextRung(from continuation.Point, factor float64) (last, highest continuation.Point, arrived bool) {
	bounds := slices.Clone(from.Box.Upper)
	for i := range bounds {
		if factor > 1 || !slices.Contains(from.Free, i) {
			bounds[i] *= factor
		}
	}
	last, highest = from, from
	s.solver.Noise = s.noise().energy
	pace := continuation.Pace{First: 0.3, Least: 0.01}
	pace.Accept = func(_, to continuation.Point, _ float64) bool { return factor < 1 || s.rise(to.Point) <= 0 }
	for share, p := range s.solver.Follow(from, continuation.Within(bounds), pace) {
		if last, arrived = p, share == 1; p.Energy > highest.Energy {
			highest = p
		}
	}
	return last, highest, arrived
}

// section returns the site of a rung, with the runaway parameters fixed.
func (e examiner) section(rung continuation.Point) *site {
	e.fixed = rung.Held()
	return e.siteAt(rung.Point)
}

// climb follows a valley outwards until it has enough rungs for a law, its falls are hidden by rounding, or it is lost.
// It returns nil if the valley rises, comes to rest, bends down again or turns into a ridge.
func (s *site) climb(floor continuation.Point) (l ladder, lost bool) {
	l, here := ladder{floor}, s.section(floor)
	for fall := 0.0; len(l) < mostRungs; {
		last := l[len(l)-1]
		next, highest, arrived := here.nextRung(last, 2)
		if here.rise(highest.Point) > 0 {
			return nil, false
		}
		there := s.section(next)
		drop, noise := last.Energy-next.Energy, visibleFall*max(here.level(), there.level())
		// In a stiff section rounding can hide the slope, so that the corrector stops short of the bound. A valley that
		// really comes to rest slows down first, and then has no power law.
		unseen := len(next.Free) == len(s.X) && len(l) > 1 && drop > max(noise, fall/20)
		switch {
		case !arrived || unseen:
			return l, true
		case drop <= noise && fall < 100*noise: // A more abrupt end is no power's.
			return l, false
		case drop <= noise || len(next.Free) == len(s.X) || len(l) > s.unsteady && drop > fall+noise || there.isRidge(drop):
			return nil, false
		}
		l, here, fall = append(l, next), there, drop
		if law, known := s.lawOf(l); known && len(l) >= s.rungs && law.error < max(s.sameLimit/100, noise) {
			break
		}
	}
	return l, false
}

// isRidge reports whether a section curves down by more than its valley falls.
func (s *site) isRidge(fall float64) bool {
	curvature, _ := s.lowestCurvature()
	return curvature < -fall && s.curvesDown() != nil
}

// extendInwards makes a short ladder long enough. A site that is far out has most of its visible falls behind it.
func (s *site) extendInwards(l ladder) ladder {
	for _, known := s.lawOf(l); !known && len(l) < leastRungs+2; _, known = s.lawOf(l) {
		inner, _, arrived := s.nextRung(l[0], 0.5)
		if !arrived || inner.Energy <= l[0].Energy {
			break
		}
		l = slices.Insert(l, 0, inner)
	}
	return l
}

// diverging lists the parameters that still grow at the given rung. One that converges has shrinking increments.
func (l ladder) diverging(rung int) []int {
	var params []int
	a, b, c := l[rung-2].X, l[rung-1].X, l[rung].X
	for i := range c {
		before, after := math.Abs(b[i])-math.Abs(a[i]), math.Abs(c[i])-math.Abs(b[i])
		if before > 0 && after > steadyGrowth*before && after > leastGrowth*min(1, math.Abs(c[i])) {
			params = append(params, i)
		}
	}
	return params
}
