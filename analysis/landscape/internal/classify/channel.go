package classify

import (
	"cmp"
	"math"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
)

// floor returns the section of the valley that the site is in.
func (s *site) floor() continuation.Point {
	s.solver.Budget, s.solver.Noise = s.budget, s.noise().energy
	return s.solver.Floor(s.Point)
}

// channel recognises a site in a valley to infinity that has a limit, and is a minimum across.
// A way down across the valley makes the site a plateau, unless it only leads to a channel with the same limit.
func (s *site) channel(floor continuation.Point) *Verdict {
	v, ahead := s.valley(floor)
	if ahead == nil {
		return v
	}
	across := s.across(ahead)
	if across.isMinimum() {
		return v
	}
	kind := Undecided
	if across.Lower != nil {
		below := s.siteAt(s.solver.At(across.Lower.X))
		w, onward := below.valley(below.floor())
		if onward != nil && math.Abs(*w.Limit-*v.Limit) < s.sameLimit && below.across(onward).isMinimum() {
			return w
		}
		kind = Plateau
	}
	v = verdict(kind, "the energy falls towards %.7g along a valley to infinity, but across the valley %s",
		*v.Limit, across.Reason)
	v.Lower = across.Lower
	return v
}

// valley follows the valley of a site. If the energy falls to a limit like a power, it returns the sections
// ahead, and the verdict that holds if they are minima. It passes if the site is in no valley, or in one
// that comes to rest, bends down again or turns into a ridge.
func (s *site) valley(floor continuation.Point) (v *Verdict, ahead ladder) {
	slope := linear.Largest(s.Gradient)
	if !floor.Converged && slope <= s.stationary {
		return verdict(Undecided, "the energy still falls slowly, and the floor of its valley was not found"), nil
	}
	if !floor.Converged || len(floor.Free) == len(s.X) || s.Solves(floor.Energy) {
		return nil, nil
	}
	ahead, lost, lowest := s.climb(floor)
	if ahead == nil || s.Energy-floor.Energy > max(s.valleyHeight, floor.Energy-ahead.last().Energy+s.level()) {
		return nil, nil
	}
	s.solver.Budget, s.solver.Noise = s.budget, s.noise().energy
	l := s.extendInwards(ahead)
	law, ok := s.lawOf(l)
	within := max(s.sameLimit, errorMargin*law.error)
	switch {
	case ok && lowest < law.limit-within-s.level():
		return verdict(Undecided, "the energy falls towards %.7g along a valley to infinity, "+
			"but a stride along it landed lower, at %.7g", law.limit, lowest), nil
	case ok && (!lost || len(l) >= s.rungs):
		v = verdict(Channel, "the energy falls to %.7g, give or take %.0e, like the power −%.3g of weights that grow "+
			"without bound, and curves up across their valley", law.limit, within, law.rate).withLimit(law.limit)
		v.Diverging, v.Rate, v.Resolution = l.diverging(law.rung), law.rate, within
		return v, ahead
	case len(ahead) == 1 && !lost || len(ahead) < leastRungs && slope > s.approaching:
		return nil, nil // The valley is level, or it is an ordinary slope.
	}
	return verdict(Undecided, "the energy falls to %.7g as parameters grow %d-fold, as along a channel, "+
		"but no power law could be established", l.last().Energy, 1<<(len(l)-1)), nil
}

// across judges the sections below the site. Far ones are stiff, and rounding hides their weak curvatures, so the
// evidence comes from a near one. But a tail's cost may change its sign further out, so the last is eased too.
func (s *site) across(l ladder) *Verdict {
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
