package classify

import (
	"math"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
)

// The hidden falls of a slow power can add up to many times the noise, but not to this many.
const plainFall = 100 * visibleFall

// fadedChannel recognises a level site so far along a channel that its fall is lost in rounding, as a fit of
// a·exp(−t/b) is at b = 1e17. A descent may well end there. The valley is then the site's one null direction, and
// nothing presses against a bound. So the coordinate that moves most along it is held, and the law is read further in.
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
	ahead := ladder{continuation.Holding(s.X, []int{runaway}).At(s.Point)}
	if !s.isFarOut(ahead[0]) {
		return nil
	}
	defer func(noise float64) { s.solver.Noise = noise }(s.solver.Noise)
	l, law, ok := s.findLaw(ahead)
	if !ok {
		return nil
	}
	if _, arrived := s.beyond([]int{runaway}, leastRungs-1); !arrived {
		return nil
	}
	if v := s.judgeValley(l, ahead, law); v.Kind == Channel && slices.Contains(v.Diverging, runaway) {
		return v
	}
	return nil
}

// beyond doubles the runaways of a site whose valley has no visible fall left. It reports whether it met a plain rise,
// fall or ridge, and whether it got all the way without one, which rounding may prevent in a stiff valley.
func (s *site) beyond(runaways []int, doublings int) (changes, arrived bool) {
	left := plainFall * max(s.level(), worstRounding(s.Point))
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
