package landscape

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

// A unit's margin on an example is m if its activity is about e^−m from fully on or off.
const (
	saturatedMargin = 9
	easedMargin     = 5 // easing goes no further back than this, so as to stay near the limit
)

// An anatomy is a network's description, indexed for the classifier.
type anatomy struct {
	surface Neural
	terms   []sumnet.Term
	inputs  [][]float64 // by term
	units   []unitAnatomy
}

type unitAnatomy struct {
	name    string
	params  []int   // the weights, then the threshold
	sources [][]int // for each weight; inputs count first, then units
	shared  bool    // some parameter appears twice in the network
}

func newAnatomy(s Neural) *anatomy {
	a := &anatomy{surface: s, terms: s.Terms()}
	for _, t := range a.terms {
		a.inputs = append(a.inputs, t.Example.Inputs())
	}
	params, names := s.Params(), s.Network().Inputs()
	uses := make([]int, len(params))
	for _, u := range s.Network().Units() {
		unit := unitAnatomy{name: u.Name}
		for _, synapse := range u.Synapses {
			var sources []int
			for _, from := range synapse.From {
				sources = append(sources, slices.Index(names, from))
			}
			unit.params, unit.sources = append(unit.params, slices.Index(params, synapse.Weight)), append(unit.sources, sources)
		}
		unit.params = append(unit.params, slices.Index(params, u.Threshold))
		for _, p := range unit.params {
			uses[p]++
		}
		a.units, names = append(a.units, unit), append(names, u.Name)
	}
	for i, u := range a.units {
		a.units[i].shared = slices.ContainsFunc(u.params, func(p int) bool { return uses[p] > 1 })
	}
	return a
}

func marginOf(s sumnet.UnitState, term int) float64 { return s.Steepness * math.Abs(s.Net[term]) }

// costOf returns the energy that each unit of distance from saturation costs: the Lagrange multiplier.
func costOf(s sumnet.UnitState, term int) float64 {
	return -math.Copysign(1, s.Net[term]) * s.Pull[term]
}

func deepestMargin(states []sumnet.UnitState) float64 {
	deepest := 0.0
	for _, s := range states {
		for t := range s.Net {
			deepest = max(deepest, marginOf(s, t))
		}
	}
	return deepest
}

// nearlySaturated reports whether some margin falls just short of saturation.
func nearlySaturated(states []sumnet.UnitState) bool {
	for _, s := range states {
		for t := range s.Net {
			if m := marginOf(s, t); m > easedMargin+1 && m <= saturatedMargin {
				return true
			}
		}
	}
	return false
}

func (a *anatomy) saturations(states []sumnet.UnitState) []Saturation {
	var all []Saturation
	for u, state := range states {
		s := Saturation{Unit: a.units[u].name}
		for t, net := range state.Net {
			switch {
			case marginOf(state, t) <= saturatedMargin:
			case net > 0:
				s.On = append(s.On, a.terms[t].Name)
			default:
				s.Off = append(s.Off, a.terms[t].Name)
			}
		}
		if len(s.On)+len(s.Off) > 0 {
			all = append(all, s)
		}
	}
	return all
}

// signals returns what each parameter of a unit multiplies, on one term.
func (a *anatomy) signals(states []sumnet.UnitState, unit, term int) []float64 {
	u, inputs := a.units[unit], a.inputs[term]
	signals := make([]float64, len(u.params))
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

// A tail is a set of examples on which a unit is saturated, and which leave saturation together.
// Changing the unit's parameters by v adds cost·exp(−margin − direction·v) to the limit's energy.
type tail struct {
	unit, term   int // the term with the least margin
	margin, cost float64
	gain         float64   // the part of the cost that is negative, as a positive number
	direction    []float64 // has no effect where the unit is not saturated; nil if that leaves no freedom
}

// tails returns the tails of one unit, taking it as saturated past the given margin.
func (a *anatomy) tails(states []sumnet.UnitState, unit int, threshold float64) []tail {
	const tolerance = 1e-3 // signals from saturated units are 0 or 1 to better than this
	state := states[unit]
	var held [][]float64 // an orthonormal basis of the signals of unsaturated examples
	free := func(term int) ([]float64, float64) {
		v := a.signals(states, unit, term)
		for _, b := range held {
			floats.AddScaled(v, -floats.Dot(v, b), b)
		}
		return v, floats.Norm(v, 2)
	}
	var saturated []int
	for t := range state.Net {
		if marginOf(state, t) > threshold {
			saturated = append(saturated, t)
		}
	}
	for t := range state.Net {
		if len(saturated) > 0 && marginOf(state, t) <= threshold && len(held) < len(a.units[unit].params) {
			if v, length := free(t); length > tolerance {
				floats.Scale(1/length, v)
				held = append(held, v)
			}
		}
	}
	slices.SortStableFunc(saturated, func(s, t int) int {
		return cmp.Or(cmp.Compare(marginOf(state, s), marginOf(state, t)), cmp.Compare(state.Net[s], state.Net[t]))
	})
	var tails []tail
	for k := 0; k < len(saturated); k++ {
		t := saturated[k]
		next := tail{unit: unit, term: t, margin: marginOf(state, t), cost: costOf(state, t)}
		for k+1 < len(saturated) && slices.Equal(a.signals(states, unit, t), a.signals(states, unit, saturated[k+1])) {
			k++ // the unit cannot tell these examples apart
			next.cost += costOf(state, saturated[k])
		}
		next.gain = max(-next.cost, 0)
		if v, length := free(t); length > tolerance {
			floats.Scale(math.Copysign(state.Steepness, state.Net[t]), v)
			next.direction = v
		}
		i := slices.IndexFunc(tails, func(other tail) bool {
			if next.direction == nil || other.direction == nil {
				return next.direction == nil && other.direction == nil && next.margin-other.margin < tolerance
			}
			return floats.Distance(other.direction, next.direction, math.Inf(1)) < tolerance
		})
		if i < 0 {
			tails = append(tails, next)
		} else {
			weight := math.Exp(tails[i].margin - next.margin)
			tails[i].cost += weight * next.cost
			tails[i].gain += weight * next.gain
		}
	}
	return tails
}
