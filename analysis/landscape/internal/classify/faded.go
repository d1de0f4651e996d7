package classify

import (
	"math"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A valley shows its law from a section that is this many times the noise above its limit.
const plainFall = 100 * visibleFall

// fadedChannel recognises a level site so far along a channel that its fall is lost in rounding, as a fit of
// a·exp(−t/b) is at b = 1e17. A descent may well end there. The valley is then the site's one null direction, and
// nothing presses against a bound. So the law is read from further in, and its limit must be the site's energy.
func (s *site) fadedChannel() *Verdict {
	if len(s.null) != 1 || len(s.fixed) > 0 {
		return nil
	}
	heading := make([]float64, len(s.X))
	heading[s.null[0]] = 1
	tangent, runaway := s.reduced.Backward(nil, heading), 0
	for i, t := range tangent {
		if math.Abs(t) > math.Abs(tangent[runaway]) {
			runaway = i
		}
	}
	section := s.retreat(runaway)
	if section == nil {
		return nil
	}
	inner := s.examinerFor(s.probe).siteAt(section)
	inner.solver.Scale.Samples = 0 // A dam that lies behind the site does not matter.
	v := inner.channel(inner.floor())
	if v == nil || v.Kind != Channel || !slices.Contains(v.Diverging, runaway) ||
		math.Abs(*v.Limit-s.Energy) > v.Resolution+visibleFall*s.level() {
		return nil
	}
	if _, arrived := s.beyond([]int{runaway}, leastRungs-1); !arrived {
		return nil
	}
	return v
}

// retreat halves a runaway until the profile has plainly risen, and returns that section. It returns nil if the first
// halving already shows a fall to the site, since an ordinary ladder then sees it, or if the runaway gets to order 1.
func (s *site) retreat(runaway int) *sumnet.Point {
	section := continuation.Holding(s.X, []int{runaway}).At(s.Point)
	for k := 0; math.Abs(section.X[runaway]) > 2 && s.mayHaveRunAway(runaway, section.X[runaway]); k++ {
		next, arrived := s.halve(section)
		switch rise := (next.Energy - s.Energy) / s.level(); {
		case !arrived || rise < -visibleFall || k == 0 && rise > visibleFall:
			return nil
		case rise > plainFall:
			return next.Point
		}
		section = next
	}
	return nil
}

// beyond doubles the runaways of a site whose valley has no visible fall left. It reports whether it met a plain rise,
// fall or ridge, and whether it got all the way without one, which rounding may prevent in a stiff valley.
func (s *site) beyond(runaways []int, doublings int) (changes, arrived bool) {
	left := plainFall * max(s.level(), worstRounding(s.Point)) // A slow power has many hidden falls to add up.
	pace := continuation.Pace{Least: LeastStride, Careful: true}
	pace.Accept = func(from, to continuation.Point, _ float64) bool {
		rise := s.rise(to.Point)
		changes = changes || rise > 0 || rise < -left || s.solver.IsRidge(from, to)
		return !changes
	}
	section, arrived := continuation.Holding(s.X, runaways).At(s.Point), true
	for ; arrived && doublings > 0; doublings-- {
		section, arrived = s.solver.Along(section, 2, pace)
	}
	return changes, arrived
}
