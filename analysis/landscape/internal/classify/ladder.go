package classify

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
)

const (
	leastRungs = 7  // which span a factor of 64
	mostRungs  = 31 // and a factor of 1e9

	// A fall must be this many times the noise for the ratio of two falls to be good to a few parts in a hundred.
	visibleFall = 10

	// A parameter diverges if it gains at least leastGrowth with each doubling, and nearly as much as it did before.
	leastGrowth  = 0.01
	steadyGrowth = 0.9
)

// A ladder is a series of sections of a valley. Each is the lowest point in a box twice as large as the last.
type ladder []continuation.Point

// section returns the site of a rung, with the runaway parameters fixed.
func (s *site) section(rung continuation.Point) *site {
	e := s.examiner
	e.fixed = rung.Held()
	return e.siteAt(rung.Point)
}

// climb follows a valley outwards until it has enough rungs for a law, its falls are hidden by rounding, or it is lost.
// It returns nil if the valley rises, comes to rest, bends down again or turns into a ridge.
func (s *site) climb(floor continuation.Point) (l ladder, lost bool) {
	l, here := ladder{floor}, s.section(floor)
	downhill := continuation.Pace{First: 0.3, Least: 0.003}
	downhill.Accept = func(_, to continuation.Point, _ float64) bool { return here.rise(to.Point) <= 0 }
	for fall := 0.0; len(l) < mostRungs; {
		last, bounds := l[len(l)-1], slices.Clone(l[len(l)-1].Box.Upper)
		floats.Scale(2, bounds)
		reached, next := 0.0, last
		for reached, next = range s.solver.Follow(last, continuation.Within(bounds), downhill) {
			if next.Energy > last.Energy && here.rise(next.Point) > 0 {
				return nil, false
			}
		}
		there := s.section(next)
		drop, noise := last.Energy-next.Energy, visibleFall*max(here.level(), there.level())
		// In a stiff section rounding can hide the slope, so that the corrector stops short of the bound. A valley that
		// really comes to rest slows down first, and then has no power law.
		unseen := len(next.Free) == len(s.X) && len(l) > 1 && drop > max(noise, fall/20)
		switch {
		case reached < 1 || unseen:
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
		bounds := slices.Clone(l[0].Box.Upper)
		for _, i := range l[0].Held() {
			bounds[i] /= 2
		}
		reached, inner, pace := 0.0, l[0], continuation.Pace{First: 0.2, Least: 0.02}
		for share, p := range s.solver.Follow(l[0], continuation.Within(bounds), pace) {
			reached, inner = share, p
		}
		if reached < 1 || inner.Energy <= l[0].Energy {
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
