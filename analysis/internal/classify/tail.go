package classify

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

// A tail is a set of examples on which a unit is saturated, and which leave saturation together.
// After the unit's parameters change by v, it adds cost·exp(−margin − direction·v) to the energy of the limit.
type tail struct {
	unit, term int // the term is the one with the least margin
	margin     float64
	cost       float64 // a Lagrange multiplier: negative if the energy falls as the tail leaves saturation

	// direction has no effect on the examples where the unit is not saturated.
	// It is nil if the tail is pinned: those examples leave the unit no freedom to move it.
	direction []float64
}

// marginAfter returns the tail's margin once the unit's parameters have changed by v.
func (t tail) marginAfter(v []float64) float64 { return t.margin + shortDot(t.direction, v) }

// tails returns the tails of one unit, taking it as saturated past the given margin.
func (v view) tails(states []sumnet.UnitState, unit int, threshold float64) (movable, pinned []tail) {
	n, state := v.network, states[unit]
	saturated := make([]int, 0, len(state.Net))
	for t := range state.Net {
		if marginOf(state, t) > threshold {
			saturated = append(saturated, t)
		}
	}
	if len(saturated) == 0 {
		return nil, nil
	}
	slices.SortStableFunc(saturated, func(s, t int) int { return cmp.Compare(marginOf(state, s), marginOf(state, t)) })
	held := v.heldDirections(states, unit, threshold)
	movable = make([]tail, 0, len(saturated))
	directions := vectors(len(saturated), len(n.units[unit].params))
	for k, t := range saturated {
		side := math.Copysign(1, state.Net[t])
		next := tail{unit: unit, term: t, margin: marginOf(state, t), cost: -side * state.Pull[t]}
		if free := rejected(n.signals(directions[k], states, unit, t), held); isSignal(free) {
			next.direction = floats.ScaleTo(free, side*state.Steepness, free)
			movable = joined(movable, next, func(t tail) bool {
				return floats.Distance(t.direction, next.direction, math.Inf(1)) < sameSignal
			})
		} else {
			pinned = joined(pinned, next, func(t tail) bool { return next.margin-t.margin < sameSignal })
		}
	}
	return movable, pinned
}

// isSignal reports whether v is more than what rounding, and saturation that is not quite complete, leave of a zero.
func isSignal(v []float64) bool { return shortDot(v, v) > sameSignal*sameSignal }

// joined adds a tail to a list, as part of the first one there that leaves saturation together with it.
func joined(tails []tail, next tail, together func(tail) bool) []tail {
	i := slices.IndexFunc(tails, together)
	if i < 0 {
		return append(tails, next)
	}
	tails[i].cost += next.cost * math.Exp(tails[i].margin-next.margin)
	return tails
}

// heldDirections returns an orthonormal basis of the changes to a unit's parameters that its tails may not make:
// those that would move an unsaturated example, or stretch a spring.
func (v view) heldDirections(states []sumnet.UnitState, unit int, threshold float64) [][]float64 {
	u := v.network.units[unit]
	var held [][]float64
	hold := func(direction []float64) {
		if rest := rejected(direction, held); isSignal(rest) {
			held = append(held, normalised(slices.Clone(rest)))
		}
	}
	for _, s := range v.springs {
		for _, direction := range s.directions {
			hold(u.own(direction))
		}
	}
	signals := make([]float64, len(u.params))
	for t := 0; t < len(v.network.terms) && len(held) < len(u.params); t++ {
		if marginOf(states[unit], t) <= threshold {
			hold(v.network.signals(signals, states, unit, t))
		}
	}
	return held
}

// raise moves the change v until every tail has at least its given margin, and reports whether it could.
// It steps past the bound that is missed by most, which is Motzkin's method for linear inequalities.
func raise(tails []tail, v []float64, least func(tail) float64) bool {
	first, bounds := 0.0, make([]float64, len(tails))
	for k, t := range tails {
		bounds[k] = least(t)
	}
	for step := range raiseSteps {
		worst, gap := -1, 0.0
		for k, bound := range bounds {
			if g := bound - tails[k].marginAfter(v); g > gap {
				worst, gap = k, g
			}
		}
		if worst < 0 {
			return true
		}
		if step == 0 {
			first = gap
		} else if step%raiseReview == 0 && gap > first {
			return false // the bounds contradict each other, and the steps only go to and fro
		}
		d := tails[worst].direction
		floats.AddScaled(v, (raiseOvershoot*gap+raiseSlack)/shortDot(d, d), d)
	}
	return false
}

func (n *network) describe(t tail) string {
	return n.units[t.unit].name + " out of saturation on " + n.terms[t.term].Name
}
