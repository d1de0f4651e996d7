package classify

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

// sameSignal bounds what saturation that is not quite complete leaves of a zero, in a signal or a difference of two.
const sameSignal = 1e-3

// A tail is a set of examples on which a unit is saturated, and which leave saturation together.
// After a change v, it adds cost·exp(−margin − direction·v) to the energy of the limit.
type tail struct {
	unit, term int // of the example with the least margin
	margin     float64
	cost       float64 // a Lagrange multiplier: negative if the energy falls as the tail leaves saturation
	square     float64 // for a tail without cost, the coefficient of exp(−2·margin), if that has been measured
	direction  []float64
}

func (t tail) isSame(other tail) bool { return t.unit == other.unit && t.term == other.term }

// A saturation holds the tails of one group of units.
type saturation struct {
	group
	basis  [][]float64 // orthonormal, of the changes to its parameters that move tails and no other net input
	tails  []tail      // those that such changes move, with their directions in that basis
	pinned []tail      // and those that they cannot
}

// saturationOf finds the tails of a group. A large outgoing weight magnifies them by a factor a. They are stored
// with cost/a and margin − ln a, which leaves cost·exp(−margin) alone, so that a margin says what the next unit feels.
func (s *site) saturationOf(g group, states []sumnet.UnitState, threshold float64) saturation {
	sat, n := saturation{group: g}, len(g.params)
	all := make([]tail, 0, len(g.units)*len(s.network.terms))
	var basis [][]float64 // first of the changes that are forbidden, and then of the others too
	signals := make([]float64, n)
	extend := func(v []float64) {
		if length := floats.Norm(rejected(v, basis), 2); length > sameSignal {
			basis = append(basis, floats.ScaleTo(slices.Clone(v), 1/length, v))
		}
	}
	for k, p := range g.params {
		if clear(signals); slices.Contains(s.fixed, p) {
			signals[k] = 1
			extend(signals)
		}
	}
	for _, u := range g.units {
		a := 1.0
		for _, p := range s.network.units[u].outgoing {
			a = max(a, math.Abs(s.X[p])/s.Large)
		}
		for t, net := range states[u].Net {
			if m := margin(states[u], t) - math.Log(a); m > threshold {
				cost := -math.Copysign(1, net) * states[u].Pull[t]
				all = append(all, tail{unit: u, term: t, margin: m, cost: cost / a})
			} else if len(basis) < n {
				extend(s.network.signals(signals, states, g, u, t))
			}
		}
	}
	forbidden := len(basis)
	for k := 0; k < len(all) && len(basis) < n; k++ {
		extend(s.network.signals(signals, states, g, all[k].unit, all[k].term))
	}
	sat.basis, sat.tails = basis[forbidden:], all[:0] // Each tail is read before its place is written.
	for _, t := range all {
		t.direction = make([]float64, len(sat.basis))
		s.network.signals(signals, states, g, t.unit, t.term)
		for i, b := range sat.basis {
			t.direction[i] = math.Copysign(states[t.unit].Steepness, states[t.unit].Net[t.term]) * floats.Dot(b, signals)
		}
		sat.add(t)
	}
	return sat
}

// add adds a tail, as part of another if the two always move together.
func (sat *saturation) add(t tail) {
	if floats.Norm(t.direction, 1) < sameSignal {
		sat.pinned = append(sat.pinned, t)
		return
	}
	for i := range sat.tails {
		if other := &sat.tails[i]; floats.Distance(other.direction, t.direction, 1) < sameSignal {
			if t.margin < other.margin {
				t, *other = *other, t
			}
			other.cost += t.cost * math.Exp(other.margin-t.margin)
			return
		}
	}
	sat.tails = append(sat.tails, t)
}

// changed returns x after the change v.
func (sat *saturation) changed(x, v []float64) []float64 {
	x = slices.Clone(x)
	for i, b := range sat.basis {
		for k, p := range sat.params {
			x[p] += v[i] * b[k]
		}
	}
	return x
}

// rejected reduces v, in place, to its part that is at right angles to an orthonormal basis.
func rejected(v []float64, basis [][]float64) []float64 {
	for _, b := range basis {
		floats.AddScaled(v, -floats.Dot(v, b), b)
	}
	return v
}

// saturations returns the saturation of each group that has a saturated unit.
func (s *site) saturations(states []sumnet.UnitState, threshold float64) (all []saturation) {
	for _, g := range s.network.groups {
		if slices.ContainsFunc(g.units, func(u int) bool { return isSaturated(states[u]) }) {
			all = append(all, s.saturationOf(g, states, threshold))
		}
	}
	return all
}

func isSaturated(s sumnet.UnitState) bool {
	return slices.ContainsFunc(s.Net, func(net float64) bool { return s.Steepness*math.Abs(net) > saturatedMargin })
}

func (s *site) isCostly(t tail) bool { return t.cost > freeCost*s.unit }
func (s *site) isGain(t tail) bool   { return t.cost < -freeCost*s.unit }
func (s *site) isFree(t tail) bool   { return !s.isCostly(t) && !s.isGain(t) }

func (s *site) describe(t tail) string {
	return s.network.units[t.unit].name + " out of saturation on " + s.network.terms[t.term].Name
}
