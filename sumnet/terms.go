package sumnet

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
)

// A Term is one summand of an energy: the examples of one class that the network
// cannot tell apart and that have the same targets, or the equal rows of a [Dataset].
//
// A row's term has the row's number for its name, such as "#7", and no Example. Its On says whether each target
// is above the middle of the output's range: ½ for a sigmoid, and 0 otherwise.
type Term struct {
	Name    string  // the class, such as "12", or the addition if some class has several terms
	Example Example // one of the examples
	Count   float64 // how many times the term counts
	On      []bool  // the target of each output, in the order of [Network.Outputs]

	Inputs  []float64 // the value of each input, in the order of [Network.Inputs]
	Targets []float64 // what each output should be, in the order of On
}

// seenBy returns a key that is equal for two lists of inputs if every synapse gets the same from both.
func seenBy(n *Network, inputs []float64) string {
	var key []byte
	for _, u := range n.wiring {
		for _, s := range u.synapses {
			sum := 0.0
			for _, from := range s.from {
				if from < len(inputs) {
					sum += inputs[from]
				}
			}
			key = binary.AppendUvarint(key, bits.ReverseBytes64(math.Float64bits(sum))) // Round numbers are short.
		}
	}
	return string(key)
}

// merge adds up the counts of the terms that have the same key and targets, and keeps the first of each.
func merge(terms []Term, key func(Term) string) []Term {
	var merged []Term
	at := map[string]int{}
	for _, t := range terms {
		k := key(t) + fmt.Sprint(t.Targets)
		if i, ok := at[k]; ok {
			merged[i].Count += t.Count
			continue
		}
		at[k] = len(merged)
		merged = append(merged, t)
	}
	return merged
}

// setRowTerms makes the terms of a dataset.
func (e *Energy) setRowTerms() (err error) {
	if e.examples != nil || e.task != nil || e.delta != 0 || e.weighting != Patterns {
		return errors.New("a Dataset holds the examples and their targets, " +
			"so it cannot be combined with Examples, Task, Delta or Classes")
	}
	e.span = e.data.narrowestSpan()
	e.terms, err = e.data.terms(e.network)
	return err
}

// setExampleTerms makes the terms of a task on two numbers, with the paper's choice for whatever no option has set.
func (e *Energy) setExampleTerms() error {
	n := e.network
	if n.bits == 0 {
		return errors.New("the network's inputs are real numbers, so its energy needs a Dataset among the options")
	}
	for _, i := range n.Outputs() {
		if u := n.units[i]; u.Transfer != Logistic {
			return fmt.Errorf("the output %s is %v, but must be a sigmoid to stand for a bit", u.Name, u.Transfer)
		}
	}
	if e.examples == nil {
		if n.bits > maxTrainingBits {
			return fmt.Errorf("an energy over every pattern takes at most %d bits, not %d; choose some examples",
				maxTrainingBits, n.bits)
		}
		e.examples, _ = AllPatterns(n.bits) // The size was just checked.
	}
	for _, example := range e.examples {
		if err := example.check(n.bits); err != nil {
			return err
		}
		if e.taskKnown != nil && !e.taskKnown(example) {
			return fmt.Errorf("the recipe does not hold the task's answer to %v; pass that sumnet.Task again", example)
		}
	}
	if e.task == nil {
		e.task = func(a, b int) int { return a + b }
	}
	e.delta = cmp.Or(e.delta, 0.1)
	e.span = 1 - 2*e.delta
	if e.terms = e.groupExamples(); len(e.terms) > MaxTerms {
		return fmt.Errorf("the training set has %d different examples, and the limit is %d", len(e.terms), MaxTerms)
	}
	return nil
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
	terms = merge(terms, func(t Term) string { return t.Name + seenBy(e.network, t.Inputs) })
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
