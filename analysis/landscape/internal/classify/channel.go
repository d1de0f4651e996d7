package classify

import (
	"cmp"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
)

// channel recognises a site in a valley that runs to infinity while its energy falls to a limit like a power.
// It passes if the site is in no valley, or in one that comes to rest, bends down again or turns into a ridge.
func (s *site) channel(floor continuation.Point) *Verdict {
	slope := linear.Largest(s.Gradient)
	if !floor.Converged && slope <= s.stationary {
		return verdict(Undecided, "the energy still falls slowly, and the floor of its valley was not found")
	}
	if !floor.Converged || len(floor.Free) == len(s.X) || s.Solves(floor.Energy) {
		return nil
	}
	l, lost, lowest := s.climb(floor)
	if l == nil || s.Energy-floor.Energy > max(s.valleyHeight, floor.Energy-l[len(l)-1].Energy+s.level()) {
		return nil
	}
	s.solver.Budget, s.solver.Noise = s.budget, s.noise().energy
	ahead, l := l, s.extendInwards(l)
	law, ok := s.lawOf(l)
	within := max(s.sameLimit, errorMargin*law.error)
	if !ok || lost && len(l) < s.rungs || lowest < law.limit-within-s.level() {
		if len(ahead) == 1 && !lost || len(ahead) < leastRungs && slope > s.approaching {
			return nil // The valley is level, or it is an ordinary slope.
		}
		return verdict(Undecided, "the energy falls to %.7g as parameters grow %d-fold, as along a channel, "+
			"but no power law could be established", l[len(l)-1].Energy, 1<<(len(l)-1))
	}
	if across := s.across(ahead); !across.isMinimum() {
		v := verdict(Undecided, "the energy falls towards %.7g along a valley to infinity, but across the valley %s",
			law.limit, across.Reason)
		if v.Lower = across.Lower; v.Lower != nil {
			v.Kind = Plateau
		}
		return v
	}
	v := verdict(Channel, "the energy falls to %.7g, give or take %.0e, like the power −%.3g of weights that grow "+
		"without bound, and curves up across their valley", law.limit, within, law.rate).withLimit(law.limit)
	v.Diverging, v.Rate, v.Resolution = l.diverging(law.rung), law.rate, within
	return v
}

// across judges the sections below the site. Far ones are stiff, and rounding hides their weak curvatures, so the
// evidence comes from a near one. But a tail's cost may change its sign further out, so the last is eased too.
func (s *site) across(l ladder) *Verdict {
	if near := s.section(l.second()).polished(); near != nil {
		v := near.judge()
		if !v.isMinimum() || !s.orderOne {
			return v
		}
		if far := near.section(l[len(l)-1]).polished(); far != nil {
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
