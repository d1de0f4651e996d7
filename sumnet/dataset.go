package sumnet

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// MaxRows is the largest number of rows in a [Dataset].
const MaxRows = 50_000

// A Dataset is a table of examples with real inputs and targets. [LoadData] reads one from a CSV file.
//
// It is an [Option], which makes its rows the training set. The network's inputs are matched with its columns by
// name, or in order if InputNames is empty, and the outputs with its targets in order. A row that is repeated
// counts as often as it occurs. The energy's terms are named by their rows: #1, #2, and so on.
type Dataset struct {
	InputNames  []string    `json:"input_names"`
	TargetNames []string    `json:"target_names"`
	Inputs      [][]float64 `json:"inputs"` // one row for each example
	Targets     [][]float64 `json:"targets"`
}

// check says what is wrong, if anything, with the shape of the table or the numbers in it.
func (d Dataset) check() error {
	if len(d.Inputs) == 0 || len(d.Inputs) > MaxRows || len(d.Targets) != len(d.Inputs) {
		return fmt.Errorf("the data must have from 1 to %d rows of inputs and as many of targets, not %d and %d",
			MaxRows, len(d.Inputs), len(d.Targets))
	}
	return errors.Join(checkRows("inputs", d.InputNames, d.Inputs), checkRows("targets", d.TargetNames, d.Targets))
}

func checkRows(what string, names []string, rows [][]float64) error {
	width := len(names)
	if width == 0 {
		width = len(rows[0])
	}
	for i, row := range rows {
		if len(row) != width {
			return fmt.Errorf("row %d of the data has %d %s, and should have %d", i+1, len(row), what, width)
		}
		if slices.ContainsFunc(row, notFinite) {
			return fmt.Errorf("row %d of the data has the %s %v, but all must be finite numbers", i+1, what, row)
		}
	}
	return nil
}

func (d Dataset) clone() Dataset {
	rows := func(rows [][]float64) (copied [][]float64) {
		for _, row := range rows {
			copied = append(copied, slices.Clone(row))
		}
		return copied
	}
	return Dataset{slices.Clone(d.InputNames), slices.Clone(d.TargetNames), rows(d.Inputs), rows(d.Targets)}
}

// Standardised returns the data with each of the named columns shifted and scaled to a mean of 0 and
// a standard deviation of 1. With no names it takes every column. One that never varies becomes 0.
//
// Random starts and the steps of a descent suit numbers of about that size. An input in the thousands
// would saturate every unit from the start, and a target in the thousands would take too many steps to reach.
func (d Dataset) Standardised(columns ...string) (Dataset, error) {
	if err := d.check(); err != nil {
		return Dataset{}, err
	}
	if len(columns) == 0 {
		if columns = slices.Concat(d.InputNames, d.TargetNames); len(d.InputNames) == 0 || len(d.TargetNames) == 0 {
			return Dataset{}, errors.New("the data need InputNames and TargetNames to be standardised")
		}
	}
	d = d.clone()
	for _, name := range columns {
		input, target := slices.Index(d.InputNames, name), slices.Index(d.TargetNames, name)
		if input < 0 && target < 0 {
			return Dataset{}, fmt.Errorf("the data have no column %q, only %q", name, slices.Concat(d.InputNames, d.TargetNames))
		}
		if input >= 0 {
			standardise(d.Inputs, input)
		}
		if target >= 0 {
			standardise(d.Targets, target)
		}
	}
	return d, d.check()
}

func standardise(rows [][]float64, k int) {
	values := column(rows, k)
	// The squares of very large or very small values would overflow or vanish. Dividing by a power of two
	// brings the largest near 1, and rounds nothing.
	_, exponent := math.Frexp(floats.Norm(values, math.Inf(1)))
	for i, v := range values {
		values[i] = math.Ldexp(v, -exponent)
	}
	mean, deviation := stat.PopMeanStdDev(values, nil)
	varies := floats.Min(values) < floats.Max(values)
	for i, v := range values {
		if rows[i][k] = 0; varies {
			rows[i][k] = (v - mean) / deviation
		}
	}
}

func column(rows [][]float64, k int) []float64 {
	values := make([]float64, len(rows))
	for i, row := range rows {
		values[i] = row[k]
	}
	return values
}

func (d Dataset) apply(e *Energy) error {
	if err := d.check(); err != nil {
		return err
	}
	d = d.clone()
	e.data = &d
	return nil
}

// terms returns the rows as the terms of the network's energy, in their order.
func (d Dataset) terms(n *Network) ([]Term, error) {
	columns, err := d.columnsFor(n)
	if err != nil {
		return nil, err
	}
	outputs := n.Outputs()
	if len(d.Targets[0]) != len(outputs) {
		return nil, fmt.Errorf("the data have %d targets a row, but the network has %d outputs; "+
			"its last layer needs one unit for each target", len(d.Targets[0]), len(outputs))
	}
	terms := make([]Term, len(d.Inputs))
	for i, row := range d.Inputs {
		t := Term{Name: fmt.Sprint("#", i+1), Count: 1, Targets: d.Targets[i]}
		for _, k := range columns {
			t.Inputs = append(t.Inputs, row[k])
		}
		for k, target := range t.Targets {
			u := n.units[outputs[k]]
			if low, high := u.Transfer.bounds(); target < low || target > high {
				return nil, fmt.Errorf("row %d has the target %g, but the %s output %s runs from %g to %g; "+
					"make the output Linear, or scale the targets", i+1, target, u.Transfer, u.Name, low, high)
			}
			t.On = append(t.On, target > u.Transfer.midpoint())
		}
		terms[i] = t
	}
	return merge(terms, func(t Term) string { return seenBy(n, t.Inputs) }), nil
}

// columnsFor returns, for each input of the network, its column among the inputs of the data.
func (d Dataset) columnsFor(n *Network) ([]int, error) {
	names := d.InputNames
	if len(names) == 0 {
		if names = n.inputs; len(d.Inputs[0]) != len(names) {
			return nil, fmt.Errorf("the data have %d inputs a row, but the network takes %d", len(d.Inputs[0]), len(names))
		}
	}
	columns := make([]int, len(n.inputs))
	for i, name := range n.inputs {
		if columns[i] = slices.Index(names, name); columns[i] < 0 {
			return nil, fmt.Errorf("the network reads the input %q, but the data have only %q", name, names)
		}
	}
	return columns, nil
}

// narrowestSpan returns the least difference, if below 1, between the extremes of a target that varies.
func (d Dataset) narrowestSpan() float64 {
	narrowest := 1.0
	for k := range d.Targets[0] {
		values := column(d.Targets, k)
		if span := floats.Max(values) - floats.Min(values); span > 0 {
			narrowest = min(narrowest, span)
		}
	}
	return narrowest
}
