package classify

import (
	"math"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/sumnet"
)

// Neural is the capability that landscape.Neural documents.
type Neural interface {
	sumnet.Solvable
	Network() *sumnet.Network
	Terms() []sumnet.Term
	States(weights []float64) ([]sumnet.UnitState, error)
}

// A network is a network's description, with indices in place of names.
type network struct {
	surface  Neural
	terms    []sumnet.Term
	units    []unit
	between  []int // the weights from one unit to another
	analytic bool  // every unit is smooth, and either linear or known to saturate exponentially
}

type unit struct {
	name    string
	params  []int   // the weights, then the threshold
	sources [][]int // for each weight; inputs count first, then units
	shared  bool    // one of its parameters appears twice in the network
}

func newNetwork(s Neural) *network {
	n := &network{surface: s, terms: s.Terms()}
	for i, t := range n.terms {
		if t.ScaledInputs == nil { // a reader's own Neural may give only the example
			n.terms[i].ScaledInputs = s.Network().Encode(t.Example)
		}
	}
	params, names := s.Params(), s.Network().Inputs()
	states, err := s.States(make([]float64, len(params)))
	n.analytic = err == nil
	uses, inputs := make([]int, len(params)), len(names)
	for i, u := range s.Network().Units() {
		next := unit{name: u.Name}
		for _, synapse := range u.Synapses {
			var sources []int
			for _, from := range synapse.From {
				sources = append(sources, slices.Index(names, from))
			}
			next.params = append(next.params, slices.Index(params, synapse.Weight))
			next.sources = append(next.sources, sources)
			if slices.Max(sources) >= inputs {
				n.between = append(n.between, slices.Index(params, synapse.Weight))
			}
		}
		next.params = append(next.params, slices.Index(params, u.Threshold))
		for _, p := range next.params {
			uses[p]++
		}
		n.units, names = append(n.units, next), append(names, u.Name)
		n.analytic = n.analytic && (states[i].Steepness > 0 || u.Transfer == sumnet.Linear)
	}
	for i, u := range n.units {
		n.units[i].shared = slices.ContainsFunc(u.params, func(p int) bool { return uses[p] > 1 })
	}
	return n
}

// signals fills in and returns what each parameter of a unit multiplies, on one term.
func (n *network) signals(signals []float64, states []sumnet.UnitState, unit, term int) []float64 {
	u, inputs := &n.units[unit], n.terms[term].ScaledInputs
	clear(signals)
	for i, sources := range u.sources {
		for _, from := range sources {
			if from < len(inputs) {
				signals[i] += inputs[from]
			} else {
				signals[i] += states[from-len(inputs)].Activity[term]
			}
		}
	}
	signals[len(u.sources)] = -1
	return signals
}

// change returns x with the parameters of the unit changed by v.
func (u unit) change(x, v []float64) []float64 {
	x = slices.Clone(x)
	for i, p := range u.params {
		x[p] += v[i]
	}
	return x
}

// own returns the entries of x that belong to the unit.
func (u unit) own(x []float64) []float64 {
	v := make([]float64, len(u.params))
	for i, p := range u.params {
		v[i] = x[p]
	}
	return v
}

// marginOf returns the m for which a unit's activity on a term is about e^−m from fully on or off.
func marginOf(s sumnet.UnitState, term int) float64 { return s.Steepness * math.Abs(s.Net[term]) }

// Saturated reports whether a unit counts as fully on or off on a term.
func Saturated(s sumnet.UnitState, term int) bool { return marginOf(s, term) > saturatedMargin }

func deepestMargin(states []sumnet.UnitState) float64 {
	deepest := 0.0
	for _, s := range states {
		deepest = max(deepest, s.Steepness*linear.Largest(s.Net))
	}
	return deepest
}
