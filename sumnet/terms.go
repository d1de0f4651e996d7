package sumnet

import (
	"cmp"
	"fmt"
	"slices"
)

// A Term is one summand of an energy: the examples of one class that the network
// cannot tell apart and that have the same targets.
type Term struct {
	Name    string  // the class, such as "12", or the addition if some class has several terms
	Example Example // one of the examples
	Count   float64 // how many times the term counts
	On      []bool  // the target of each output, in the order of [Network.Outputs]

	Inputs  []float64 // the value of each input, in the order of [Network.Inputs]
	Targets []float64 // what each output should be, in the order of On
}

// seenBy returns a key that is equal for two examples if every synapse gets the same from both.
func seenBy(n *Network, e Example) string {
	inputs := e.Inputs()
	var key []byte
	for _, u := range n.wiring {
		for _, s := range u.synapses {
			var sum byte
			for _, from := range s.from {
				if from < len(inputs) {
					sum += byte(inputs[from])
				}
			}
			key = append(key, sum)
		}
	}
	return string(key)
}

// merge adds up the counts of the terms that have the same key, and keeps the first of each.
func merge(terms []Term, key func(Term) string) []Term {
	var merged []Term
	at := map[string]int{}
	for _, t := range terms {
		k := key(t) + fmt.Sprint(t.On)
		if i, ok := at[k]; ok {
			merged[i].Count += t.Count
			continue
		}
		at[k] = len(merged)
		merged = append(merged, t)
	}
	return merged
}

// groupExamples turns the training set into terms, sorted by class.
func (e *Energy) groupExamples() []Term {
	examples := slices.Clone(e.examples)
	slices.SortFunc(examples, func(p, q Example) int { return cmp.Or(cmp.Compare(p.Class(), q.Class()), q.A-p.A) })
	examples = slices.Compact(examples)
	patternsIn := map[string]float64{}
	terms := make([]Term, len(examples))
	for i, example := range examples {
		patternsIn[example.Class()]++
		terms[i] = Term{Name: example.Class(), Example: example, Count: 1, Inputs: example.Inputs()}
		answer := e.task(example.A, example.B)
		for _, unit := range e.network.Outputs() {
			on, target := answer>>e.network.units[unit].Bit&1 == 1, e.delta
			if on {
				target = 1 - e.delta
			}
			terms[i].On, terms[i].Targets = append(terms[i].On, on), append(terms[i].Targets, target)
		}
	}
	terms = merge(terms, func(t Term) string { return t.Name + seenBy(e.network, t.Example) })
	for i, t := range terms {
		if len(terms) > len(patternsIn) {
			terms[i].Name = t.Example.String()
		}
		if e.weighting == Classes {
			terms[i].Count /= patternsIn[t.Name]
		}
	}
	return terms
}
