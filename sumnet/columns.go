package sumnet

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// columns is what a network keeps of the table that it was first given: the scale of each column, and the labels.
// Weights mean something only together with these, so predictions and test sets use them too.
type columns struct {
	Inputs     []scale             `json:"inputs"`
	Targets    map[int]target      `json:"targets"` // by the bit of the output, which outlasts a cut
	Categories map[string][]string `json:"categories,omitempty"`
}

type target struct {
	Name string `json:"name,omitempty"`
	scale
	Labels []float64 `json:"labels,omitempty"` // in natural units and rising order; none for a measurement
}

// measureColumns finds the labels of the training set, which is arranged for the network, and the scales
// that [Dataset.Standardised] gave it.
func (e *Energy) measureColumns(table Dataset) *columns {
	scaleFor := func(name string) scale {
		if asked, ok := e.data.standardised[name]; ok {
			return asked.scale
		}
		return unitScale
	}
	c := &columns{Targets: map[int]target{}}
	for _, name := range table.InputNames {
		c.Inputs = append(c.Inputs, scaleFor(name))
	}
	for k, unit := range e.network.Outputs() {
		u, values := e.network.units[unit], columnOf(table.Targets, k)
		t := target{Labels: labelsOf(values)}
		if len(table.TargetNames) > 0 {
			t.Name = table.TargetNames[k]
		}
		if _, _, isText := categoryOf(t.Name, table.Categories); isText {
			t.Labels = []float64{0, 1} // even if the training set happens to lack one of them
		}
		// An output with bounds could not reach standardised targets, and so gets them as they are.
		t.scale = scaleFor(t.Name)
		if low, high := u.Transfer.bounds(); t.scaled(floats.Min(values)) < low || t.scaled(floats.Max(values)) > high {
			t.scale = unitScale
		}
		c.Targets[u.Bit] = t
	}
	for _, name := range slices.Concat(table.InputNames, table.TargetNames) {
		if heading, _, isText := categoryOf(name, table.Categories); isText {
			if c.Categories == nil {
				c.Categories = map[string][]string{}
			}
			c.Categories[heading] = slices.Clone(table.Categories[heading])
		}
	}
	return c
}

// labelsOf returns the values that a target takes if they are labels, and nil if they are measurements.
// Labels are 0 and 1; or any two values, or up to ten whole numbers, with at least twice as many rows as values.
func labelsOf(values []float64) []float64 {
	distinct := slices.Compact(slices.Sorted(slices.Values(values)))
	whole := !slices.ContainsFunc(distinct, func(v float64) bool { return v != math.Round(v) })
	few := len(distinct) == 2 || whole && len(distinct) > 2 && len(distinct) <= 10
	if few && len(values) >= 2*len(distinct) || slices.Equal(distinct, []float64{0, 1}) {
		return slices.Clone(distinct)
	}
	return nil
}

// check makes sure that the columns, if there are any, are those of the network.
func (c *columns) check(n *Network) error {
	if c == nil {
		return nil
	}
	if len(c.Inputs) != len(n.inputs) {
		return fmt.Errorf("the network has %d inputs, but scales for %d", len(n.inputs), len(c.Inputs))
	}
	for _, u := range n.units {
		if t, ok := c.Targets[u.Bit]; u.Output && (!ok || !slices.IsSorted(t.Labels)) {
			return fmt.Errorf("the output %s is none of those that the network's data had", u.Name)
		}
	}
	return nil
}

// targets returns the scale and the labels of each output, in the order of [Network.Outputs].
func (n *Network) targets() []target {
	var targets []target
	for _, unit := range n.Outputs() {
		t := target{scale: unitScale}
		if n.columns != nil {
			t = n.columns.Targets[n.units[unit].Bit]
		}
		targets = append(targets, t)
	}
	return targets
}

// Targets returns the names of the columns that the outputs predict, or nil if the network has met no named columns.
func (n *Network) Targets() []string { return n.described().targetNames() }

func (n *Network) targetNames() (names []string) {
	for _, t := range n.targets() {
		if t.Name == "" {
			return nil
		}
		names = append(names, t.Name)
	}
	return names
}

// scaledInputs returns inputs in natural units as the network's units receive them.
func (n *Network) scaledInputs(inputs []float64) []float64 {
	scaled := slices.Clone(inputs)
	if n.columns != nil && len(inputs) == len(n.inputs) {
		for k, s := range n.columns.Inputs {
			scaled[k] = s.scaled(inputs[k])
		}
	}
	return scaled
}

// setRowTerms makes the terms of a dataset, in the order of its rows and on the network's scale.
func (e *Energy) setRowTerms() error {
	if e.examples != nil || e.task != nil || e.delta != 0 || e.weighting != Patterns {
		return errors.New("a Dataset holds the examples and their targets, " +
			"so it cannot be combined with Examples, Task, Delta or Classes")
	}
	if err := e.setColumns(); err != nil {
		return err
	}
	n := e.network
	outputs, targets := n.Outputs(), n.targets()
	terms := make([]Term, len(e.table.Inputs))
	for i, row := range e.table.Inputs {
		t := Term{Name: fmt.Sprint("#", i+1), Count: 1, Inputs: n.scaledInputs(row), row: i}
		for k, value := range e.table.Targets[i] {
			u, z := n.units[outputs[k]], targets[k].scaled(value)
			if low, high := u.Transfer.bounds(); z < low || z > high {
				return fmt.Errorf("row %d has the target %g, but the %s output %s runs from %g to %g; make the output Linear",
					i+1, value, u.Transfer, u.Name, targets[k].natural(low), targets[k].natural(high))
			}
			on := z > u.Transfer.midpoint()
			if labels := targets[k].Labels; len(labels) == 2 {
				on = value > (labels[0]+labels[1])/2
			}
			t.On, t.Targets = append(t.On, on), append(t.Targets, z)
		}
		if slices.ContainsFunc(slices.Concat(t.Inputs, t.Targets), notFinite) {
			return fmt.Errorf("row %d is too large for the scale of the training set", i+1)
		}
		terms[i] = t
	}
	e.terms, e.span = merge(terms, func(t Term) string { return seenBy(n, t.Inputs) }), 1
	for k := range outputs {
		if low, high := e.targetRange(k); high > low {
			e.span = min(e.span, high-low)
		}
	}
	return nil
}

// targetRange returns the least and the greatest target of output k, on the network's scale.
func (e *Energy) targetRange(k int) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, t := range e.terms {
		low, high = min(low, t.Targets[k]), max(high, t.Targets[k])
	}
	return low, high
}
