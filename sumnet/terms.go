package sumnet

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// A Term is one summand of an energy: the examples of one class that the network
// cannot tell apart and that have the same targets, or the equal rows of a [Dataset].
//
// A row's term has the row's number for its name, such as "#7", and no Example. Its On says whether each target
// is the higher of two labels or, failing that, whether it is above the middle of the output's range.
type Term struct {
	Name    string  // the class, such as "12", or the addition if some class has several terms
	Example Example // one of the examples
	Count   float64 // how many times the term counts
	On      []bool  // the target of each output, in the order of [Network.Outputs]

	Inputs  []float64 // the value of each input, in the order of [Network.Inputs]
	Targets []float64 // what each output should be, in the order of On

	// Inputs and Targets are in natural units. These are the same on the network's scale, as the weights meet them.
	ScaledInputs, ScaledTargets []float64

	row int // of a dataset, from 0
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
	if err := e.checkTask(); err != nil {
		return err
	}
	e.delta = cmp.Or(e.delta, 0.1)
	e.span = 1 - 2*e.delta
	if e.terms = e.groupExamples(); len(e.terms) > MaxTerms {
		return fmt.Errorf("the training set has %d different examples, and the limit is %d", len(e.terms), MaxTerms)
	}
	return nil
}

// answer returns what the task makes of an example.
func (e *Energy) answer(example Example) int {
	if e.task == nil {
		return example.Sum()
	}
	return e.task(example.A, example.B)
}

// checkTask refuses a reader's task if it gives some output the same bit whatever the inputs. A few examples may
// agree by chance, so it looks beyond the training set: at every pattern of up to 8 bits, or a sample as large.
func (e *Energy) checkTask() error {
	if e.task == nil || e.taskKnown != nil {
		return nil
	}
	const sampleBits = 8
	size, random := 1<<e.network.bits, rand.New(rand.NewPCG(1, 1))
	first, varied := e.answer(e.examples[0]), 0
	try := func(a, b int) {
		defer func() { _ = recover() }() // Outside the training set a task need have no answer, as in a/0.
		varied |= e.task(a, b) ^ first
	}
	for _, example := range e.examples {
		try(example.A, example.B)
	}
	for _, unit := range e.network.Outputs() {
		u := e.network.units[unit]
		for i := 0; varied>>u.Bit&1 == 0 && i < 1<<(2*min(e.network.bits, sampleBits)); i++ {
			if e.network.bits <= sampleBits {
				try(i/size, i%size)
			} else {
				try(random.IntN(size), random.IntN(size))
			}
		}
		if varied>>u.Bit&1 == 0 {
			return fmt.Errorf("bit %d of the task's answer is always %d, so the output %s has nothing to learn; "+
				"shift the answer to that bit, or Cut the network to a bit that varies", u.Bit, first>>u.Bit&1, u.Name)
		}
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
		terms[i] = Term{Name: example.Class(), Example: example, Count: 1, Inputs: e.network.Encode(example)}
		answer := e.answer(example)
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
