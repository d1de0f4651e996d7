package classify

import (
	"cmp"
	"math"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
)

// firstSection returns the section of the valley that the site is in.
func (s *site) firstSection() continuation.Point {
	s.solver.Budget, s.solver.Noise = s.budget, s.noise().energy
	return s.solver.Section(s.Point)
}

// channel recognises a site in a valley to infinity that has a limit, and is a minimum across.
//
// If there is a way down across the valley, the site is a plateau, provided that a descent from there gets below the
// limit. On a network that descent takes too many steps, and is not made. A way down that only leads into another
// channel with the same limit gains nothing, so the site then gets that channel's verdict.
func (s *site) channel(first continuation.Point) *Verdict {
	v, law := s.valley(first, false)
	if v == nil || v.Lower == nil {
		return v
	}
	below := s.siteAt(s.solver.At(v.Lower.X))
	w, other := below.valley(below.firstSection(), false)
	if w != nil && w.Kind == Channel && math.Abs(other.limit-law.limit) < s.sameLimit {
		return w
	}
	if !s.orderOne && !(s.probe.Descend(v.Lower.X).Energy < law.limit-law.error) {
		return verdict(Undecided, "%s, which was not seen to lead below that limit", v.Reason)
	}
	return v
}

// valley follows the valley of a site, and judges it. If the energy falls like a power, it also returns that law.
// It passes if the site is in no valley, or in one that comes to rest, bends down again or turns into a ridge.
// A search for dams costs far more than the ladder, so it is made in a second, careful pass, once there is a law.
func (s *site) valley(first continuation.Point, careful bool) (v *Verdict, law powerLaw) {
	slope := linear.Largest(s.Gradient)
	if !first.Converged && slope <= s.stationary {
		return verdict(Undecided, "the energy still falls slowly, and the floor of its valley was not found"), law
	}
	if first.Converged && len(first.Free) == len(s.X) {
		s.rest = first.Point
	}
	if !first.Converged || len(first.Free) == len(s.X) || s.Solves(first.Energy) || s.decay > 0 {
		return nil, law
	}
	ahead, lost := s.followOutwards(first, careful)
	// The site is in the valley if it is above its section by less than half of what that has yet to fall.
	if ahead == nil || s.Energy-first.Energy > max(s.valleyHeight, (first.Energy-ahead.last().Energy)/2+s.level()) {
		return nil, law
	}
	if !s.drainsInto(ahead) {
		return nil, law
	}
	// If the valley was lost, and even the shortest stride ended below its limit, it may drain into another valley.
	landed := s.solver.Landed
	l, law, ok := s.findLaw(ahead)
	if !ok || lost && len(l) < s.rungs {
		if len(ahead) == 1 && !lost || len(ahead) < leastRungs && slope > s.approaching {
			return nil, law // The valley is level, or it is an ordinary slope.
		}
		return verdict(Undecided, "the energy falls to %.7g as parameters grow %d-fold, as along a channel, "+
			"but no power law could be established", l.last().Energy, 1<<(len(l)-1)), law
	}
	if !careful && s.Samples > 0 {
		return s.valley(s.firstSection(), true)
	}
	if last := ahead.last(); careful {
		if changes, _ := s.section(last).beyond(last.Held(), mostRungs-len(ahead)); changes {
			return nil, law
		}
	}
	v = s.judgeValley(l, ahead, law)
	if v.Kind == Channel && lost && landed < law.limit-law.error {
		v = verdict(Undecided, fallsBut+"a stride along it landed lower, at %.7g", law.limit, landed)
	}
	return v, law
}

const fallsBut = "the energy falls towards %.7g along a valley to infinity, but "

// judgeValley names a valley whose ladder has a power law, by those of its sections that lie ahead of the site.
func (s *site) judgeValley(l, ahead ladder, law powerLaw) *Verdict {
	if across := s.across(ahead); !across.isMinimum() {
		v := verdict(Undecided, fallsBut+"across the valley %s", law.limit, across.Reason)
		if v.Lower = across.Lower; v.Lower != nil {
			v.Kind = Plateau
		}
		return v
	}
	v := verdict(Channel, "the energy falls to %.7g, give or take %.0e, like the power −%.3g of weights that grow "+
		"without bound, and curves up across their valley", law.limit, law.error, law.rate).withLimit(law.limit)
	v.Diverging, v.Rate, v.Resolution = s.diverging(l, law.rung), law.rate, law.error
	return v
}

// drainsInto reports whether a descent from the site arrives in the valley of a ladder. On an open hillside the
// first boxes hold nearly everything, and the ladder follows their corner to a valley that descent may never see.
// Steep walls leave descent no choice, and would only make it crawl.
func (s *site) drainsInto(l ladder) bool {
	wall := 0.0 // how far the energy would rise if a runaway doubled and nothing else moved
	for _, i := range l[0].Held() {
		if !slices.Contains(l.second().Free, i) { // What the next section lets go was no runaway.
			wall = max(wall, l[0].Hessian[i*s.dim+i]*l[0].X[i]*l[0].X[i]/2)
		}
	}
	if len(l) == 1 || wall/(l[0].Energy-l[1].Energy) >= s.steepWalls {
		return true
	}
	k := min(len(l), leastRungs) - 1
	// A doubling takes over a hundred short steps, so these stall while up to a hundred roundings are left to gain.
	return math.Abs(s.creep(l[k].Box, math.Inf(-1)).Energy-l[k].Energy) < l[k-1].Energy-l[k].Energy+100*s.level()
}

// across judges the sections below the site. Far ones are stiff, and rounding hides their weak curvatures, so the
// evidence comes from a near one. But a tail's cost may change its sign further out, so the last is eased too.
func (s *site) across(l ladder) *Verdict {
	if s.dim == 1 {
		return verdict(StrictMinimum, "there is no other parameter")
	}
	if near := s.section(l.second()).polished(); near != nil {
		v := near.judge()
		if !v.isMinimum() || !s.orderOne {
			return v
		}
		if far := near.section(l.last()).polished(); far != nil {
			return cmp.Or(far.ease(nil), v)
		}
	}
	return verdict(Undecided, "there is a slope")
}

// findLaw extends a ladder inwards until it has a power law, and returns both, with the error that a reader is told.
// If the law had to be read wholly behind the site, the site must be at its limit. Otherwise it may be on a terrace.
func (s *site) findLaw(ahead ladder) (l ladder, law powerLaw, ok bool) {
	s.solver.Budget, s.solver.Noise = s.budget, s.noise().energy
	l = s.extendInwards(ahead)
	law, ok = s.lawOf(l)
	law.error = max(s.sameLimit, errorMargin*law.error, s.level())
	behind := l.last().Point != ahead.last().Point
	return l, law, ok && (!behind || math.Abs(ahead[0].Energy-law.limit) <= law.error+visibleFall*s.level())
}

// lawOf returns the power law of a ladder, and reports whether its limit is known well enough.
func (s *site) lawOf(l ladder) (powerLaw, bool) {
	energies := make([]float64, len(l))
	for k, rung := range l {
		energies[k] = rung.Energy
	}
	law, ok := fitPowerLaw(energies)
	if s.tolerance > 0 {
		law.limit = max(law.limit, 0) // The error of a task is never negative, but an extrapolation may be.
	}
	return law, ok && law.error <= max(10*s.sameLimit, 1e-6*(energies[0]-law.limit), s.level())
}
