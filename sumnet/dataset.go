package sumnet

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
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

	// Categories lists the labels of each column of text, by its heading. Such a column stands in the table as
	// one column of 0 and 1 for each label, named like "species=Gentoo". The first label is all zeros and has no
	// column, which would be redundant, unless it is the only one or is one of three or more labels of a target.
	Categories map[string][]string `json:"categories,omitempty"`

	standardised map[string]standardisation // by the name of the column
	heldOut      bool                       // it is the test set of a split, and so must not give a network its scale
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
	d.InputNames, d.TargetNames = slices.Clone(d.InputNames), slices.Clone(d.TargetNames)
	d.Inputs, d.Targets, d.Categories = rows(d.Inputs), rows(d.Targets), maps.Clone(d.Categories)
	return d
}

func columnOf(rows [][]float64, k int) []float64 {
	values := make([]float64, len(rows))
	for i, row := range rows {
		values[i] = row[k]
	}
	return values
}

// Split sets aside a share of the rows, chosen at random by the seed, as a test set. Both parts keep the order of
// their rows. If the data were standardised, the training set is standardised afresh by its own rows and the
// test set is in natural units, so that nothing of the test set leaks into a fit.
func (d Dataset) Split(testShare float64, seed uint64) (train, test Dataset, err error) {
	if err := d.check(); err != nil {
		return train, test, err
	}
	rows := len(d.Inputs)
	held := math.Round(testShare * float64(rows))
	if !(held >= 1 && held < float64(rows)) {
		return train, test, fmt.Errorf("a test share of %v of %d rows leaves one part empty; "+
			"it should be a fraction such as 0.25", testShare, rows)
	}
	train, test = d.natural(), d.natural()
	test.heldOut = true
	inputs, targets := train.Inputs, train.Targets
	train.Inputs, train.Targets, test.Inputs, test.Targets = nil, nil, nil, nil
	for i, rank := range rand.New(rand.NewPCG(seed, 0)).Perm(rows) {
		part := &train
		if rank < int(held) {
			part = &test
		}
		part.Inputs, part.Targets = append(part.Inputs, inputs[i]), append(part.Targets, targets[i])
	}
	if len(d.standardised) > 0 {
		train, err = train.Standardised(slices.Sorted(maps.Keys(d.standardised))...)
	}
	return train, test, err
}

func (d Dataset) apply(e *Energy) error {
	if err := d.check(); err != nil {
		return err
	}
	e.data = new(d.clone())
	return nil
}

// arrangedFor returns the data in natural units, with one column for each input and output of the network, in its
// order. If the network has met data before, targets are matched by name too, and text by its labels.
func (d Dataset) arrangedFor(n *Network) (Dataset, error) {
	d = d.natural()
	out := Dataset{InputNames: n.inputs, TargetNames: d.TargetNames, Inputs: d.Inputs, Targets: d.Targets}
	out.Categories = d.Categories
	var err error
	if n.columns != nil {
		out.Categories = n.columns.Categories
	}
	if len(d.InputNames) > 0 {
		if out.Inputs, err = d.pick("reads the input", n.inputs, d.InputNames, d.Inputs, out.Categories); err != nil {
			return out, err
		}
	}
	if names := n.targetNames(); names != nil && len(d.TargetNames) > 0 {
		out.TargetNames = names
		if out.Targets, err = d.pick("predicts", names, d.TargetNames, d.Targets, out.Categories); err != nil {
			return out, err
		}
	}
	if have := len(out.Inputs[0]); have != len(n.inputs) {
		return out, fmt.Errorf("the data have %d inputs a row, but the network takes %d", have, len(n.inputs))
	}
	if have, want := len(out.Targets[0]), len(n.Outputs()); have != want {
		return out, fmt.Errorf("the data have %d targets a row, but the network has %d outputs; "+
			"its last layer needs one unit for each of the data's TargetNames %q", have, want, d.TargetNames)
	}
	return out, nil
}

// pick returns the wanted columns of rows, which have the given names. A column that stands for one of the known
// labels is worked out afresh, because another file may hold fewer labels, and so have other columns.
func (d Dataset) pick(
	role string, wanted, names []string, rows [][]float64, known map[string][]string,
) ([][]float64, error) {
	picked := make([][]float64, len(rows))
	for _, name := range wanted {
		heading, label, isLabel := categoryOf(name, known)
		k := slices.Index(names, name)
		if isLabel = isLabel && len(d.Categories[heading]) > 0; k < 0 && !isLabel {
			return nil, fmt.Errorf("the network %s %q, but the data have only %q", role, name, names)
		}
		for i, row := range rows {
			if !isLabel {
				picked[i] = append(picked[i], row[k])
				continue
			}
			has := d.labelIn(heading, names, row)
			if !slices.Contains(known[heading], has) {
				return nil, fmt.Errorf("row %d has the %s %q, but the network knows only %q", i+1, heading, has, known[heading])
			}
			picked[i] = append(picked[i], indicator(has == label))
		}
	}
	return picked, nil
}
