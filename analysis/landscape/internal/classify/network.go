package classify

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

// A network is a network's description, with indices in place of names. The zero value has no units.
type network struct {
	surface sumnet.Neural
	terms   []sumnet.Term
	units   []unit
	groups  []group

	// These may grow along a channel: the parameters of a unit that others feed, or
	// of one whose activation may near its limits like a power, and not exponentially.
	runaways []int
}

type unit struct {
	name     string
	params   []int   // the weights, then the threshold
	sources  [][]int // for each weight; inputs count first, then units
	outgoing []int   // the weights with which other units read it
}

// A group is the units that share parameters, directly or through others. Mostly it is one unit.
type group struct {
	units, params []int
}

func newNetwork(s sumnet.Neural) *network {
	n := &network{surface: s, terms: s.Terms()}
	params, names := s.Params(), s.Network().Inputs()
	states, err := s.States(make([]float64, len(params)))
	inputs := len(names)
	for i, u := range s.Network().Units() {
		next, fed := unit{name: u.Name}, false
		for _, synapse := range u.Synapses {
			weight, sources := slices.Index(params, synapse.Weight), []int(nil)
			for _, name := range synapse.From {
				from := slices.Index(names, name)
				if sources = append(sources, from); from >= inputs {
					n.units[from-inputs].outgoing, fed = append(n.units[from-inputs].outgoing, weight), true
				}
			}
			next.params, next.sources = append(next.params, weight), append(next.sources, sources)
		}
		next.params = append(next.params, slices.Index(params, u.Threshold))
		if fed || err != nil || states[i].Steepness == 0 && u.Transfer != sumnet.Linear {
			n.runaways = append(n.runaways, next.params...)
		}
		n.units, names = append(n.units, next), append(names, u.Name)
		n.join(group{[]int{i}, slices.Clone(next.params)})
	}
	return n
}

// join adds a group, and merges into it those with which it shares a parameter.
func (n *network) join(g group) {
	n.groups = slices.DeleteFunc(n.groups, func(other group) bool {
		shares := slices.ContainsFunc(other.params, func(p int) bool { return slices.Contains(g.params, p) })
		if shares {
			g.units, g.params = append(g.units, other.units...), append(g.params, other.params...)
		}
		return shares
	})
	slices.Sort(g.params)
	n.groups = append(n.groups, group{g.units, slices.Compact(g.params)})
}

// states returns the state of each unit at x. There are none on a surface without units, or where they are not defined.
func (n *network) states(x []float64) []sumnet.UnitState {
	if n.surface == nil {
		return nil
	}
	states, _ := n.surface.States(x) // It fails only on a NaN, and the energy is finite wherever this is called.
	return states
}

// signals fills in and returns the derivative of a unit's net input on one term, by each parameter of its group.
func (n *network) signals(signals []float64, states []sumnet.UnitState, g group, unit, term int) []float64 {
	u, inputs := &n.units[unit], n.terms[term].ScaledInputs
	clear(signals)
	for i, sources := range u.sources {
		signal := &signals[slices.Index(g.params, u.params[i])]
		for _, from := range sources {
			if from < len(inputs) {
				*signal += inputs[from]
			} else {
				*signal += states[from-len(inputs)].Activity[term]
			}
		}
	}
	signals[slices.Index(g.params, u.params[len(u.sources)])]--
	return signals
}

// margin returns the m for which a unit's activity on a term is about e^−m from fully on or off.
func margin(s sumnet.UnitState, term int) float64 { return s.Steepness * math.Abs(s.Net[term]) }

// Saturated reports whether a reader is told that a unit is fully on or off on a term.
func Saturated(s sumnet.UnitState, term int) bool { return margin(s, term) > saturatedMargin }

// plainChange is a change of an activity that no deepening of saturation brings.
const plainChange = 0.1

// switches reports whether some activity is plainly another at y than at x.
func (n *network) switches(x, y []float64) bool {
	return !slices.EqualFunc(n.states(x), n.states(y), func(a, b sumnet.UnitState) bool {
		return floats.Distance(a.Activity, b.Activity, math.Inf(1)) <= plainChange
	})
}

// differs reports whether y is another network than x, and not the same one more deeply saturated:
// an activity has switched, or a weight that multiplies one has changed by as large a share of itself.
func (n *network) differs(x, y []float64) bool {
	moved := func(p int) bool { return math.Abs(y[p]-x[p]) > plainChange*max(1, math.Abs(x[p])) }
	reweighted := func(u unit) bool { return slices.ContainsFunc(u.outgoing, moved) }
	return len(n.units) == 0 || slices.ContainsFunc(n.units, reweighted) || n.switches(x, y)
}
