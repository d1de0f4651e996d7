package sumnet

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A TestSet is a [Dataset], or an [Energy] that stands for its rows or examples.
type TestSet interface {
	// replaceExamples puts the set in the place of a definition's training set.
	replaceExamples(*Energy) error
}

func (d Dataset) replaceExamples(e *Energy) error {
	e.examples, e.task, e.taskKnown, e.delta, e.weighting = nil, nil, nil, 0, Patterns
	return d.apply(e)
}

func (e *Energy) replaceExamples(test *Energy) error {
	switch {
	case e == nil || e.network == nil:
		return errors.New("it is nil")
	case e.data != nil:
		return e.data.replaceExamples(test)
	}
	test.data, test.examples, test.task, test.taskKnown = nil, e.examples, e.task, e.taskKnown
	test.weighting = e.weighting
	return nil
}

// Test returns the energy that measures a fit of e on other examples. It has e's network, scale, labels and
// loss, and no decay. Columns are matched by name, and it makes no difference whether they were standardised.
func (e *Energy) Test(set TestSet) (*Energy, error) {
	if set == nil {
		return nil, errors.New("there is no test set")
	}
	test, err := e.build(e.network, []Option{option(set.replaceExamples), Decay(0)})
	if err != nil {
		return nil, fmt.Errorf("the test set: %w", err)
	}
	return test, nil
}

// outputs returns what each output answers to each term, and what it should, both in natural units.
func (e *Energy) outputs(weights []float64) (answers, targets [][]float64, err error) {
	rows, err := e.unitRows(weights)
	if err != nil {
		return nil, nil, err
	}
	scales := e.network.targets()
	for k, unit := range e.network.Outputs() {
		answer, target := rows[2+3*unit], make([]float64, len(e.terms))
		if floats.HasNaN(answer) {
			return nil, nil, errUndefinedAt(weights)
		}
		for i, t := range e.terms {
			_, natural := e.naturalRow(t)
			answer[i], target[i] = scales[k].natural(answer[i]), natural[k]
		}
		answers, targets = append(answers, answer), append(targets, target)
	}
	return answers, targets, nil
}

// mean returns the mean over the examples of a quantity that is given for each term.
func (e *Energy) mean(ofTerm func(i int) float64) float64 {
	var sum, count float64
	for i, t := range e.terms {
		sum, count = sum+t.Count*ofTerm(i), count+t.Count
	}
	return sum / count
}

// MeanError returns the mean error of an example, summed over the outputs and without the decay. Unlike the energy,
// it can be compared between a training set and a test set. The squared error is in natural units, so that with one
// output it is the mean squared error. A [Loss] of your own is taken as the energy takes it.
func (e *Energy) MeanError(weights []float64) (float64, error) {
	if e.loss != nil {
		losses, err := e.PerExample(weights)
		if err != nil {
			return 0, err
		}
		return e.mean(func(i int) float64 { return losses[i] }), nil
	}
	answers, targets, err := e.outputs(weights)
	sum := 0.0
	for k := range answers {
		floats.Sub(answers[k], targets[k])
		sum += e.mean(func(i int) float64 { return answers[k][i] * answers[k][i] })
	}
	return sum, err
}

// Labelled reports whether every target is a label, so that an answer is right or wrong.
func (e *Energy) Labelled() bool {
	return e.data == nil || !slices.ContainsFunc(e.network.targets(), func(t target) bool { return t.Labels == nil })
}

// Margins returns, for each term, how far its worst output is from being rounded to another label.
// It is negative if an output is wrong, and 0 if one is exactly half-way. See [Energy.Accuracy] for the labels.
func (e *Energy) Margins(weights []float64) ([]float64, error) {
	if !e.Labelled() {
		return nil, errors.New("the training set's targets are measurements or never vary, so no answer is right or wrong; " +
			"use MeanError, and make the energy of a test set with Energy.Test")
	}
	answers, targets, err := e.outputs(weights)
	if err != nil {
		return nil, err
	}
	margins := slices.Repeat([]float64{math.Inf(1)}, len(e.terms))
	for k, column := range e.network.targets() {
		labels := column.Labels
		if e.data == nil {
			labels = []float64{e.delta, 1 - e.delta}
		}
		for i, answer := range answers[k] {
			at, known := slices.BinarySearch(labels, targets[k][i])
			if !known { // A label that the training set lacks is never answered.
				margins[i] = math.Inf(-1)
				continue
			}
			if at > 0 {
				margins[i] = min(margins[i], answer-(labels[at-1]+labels[at])/2)
			}
			if at < len(labels)-1 {
				margins[i] = min(margins[i], (labels[at]+labels[at+1])/2-answer)
			}
		}
	}
	return margins, nil
}

// Accuracy returns the share of the examples on which every output is right once it is rounded to the nearest label
// of the training set. Examples count as they do in the energy. A network can be right on all of them while its energy
// is far from zero.
//
// Labels are the bits of a task, or a target that holds text, or 0 and 1. Any two values, or up to ten whole numbers,
// are labels too if there are at least twice as many rows as values. Other targets are measurements: Accuracy then
// returns an error; see [Energy.Labelled].
func (e *Energy) Accuracy(weights []float64) (float64, error) {
	margins, err := e.Margins(weights)
	if err != nil {
		return 0, err
	}
	return e.mean(func(i int) float64 { return indicator(margins[i] > 0) }), nil
}
