package sumnet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// findLabels lists the distinct words of a field in order, if it holds more words than numbers.
func (f *field) findLabels(rows []row) error {
	var worded []row
	numbers := 0
	for _, r := range rows {
		if cell := r.cell(f.column); isWord(cell) {
			worded = append(worded, r)
		} else if isNumber(cell) {
			numbers++
		}
	}
	if len(worded) <= numbers {
		return nil
	}
	spellings := map[string]string{}
	for _, r := range worded {
		label := r.cell(f.column)
		key := strings.TrimSuffix(strings.ToLower(norm.NFKC.String(label)), ".")
		switch first, seen := spellings[key]; {
		case !seen:
			spellings[key], f.labels = label, append(f.labels, label)
		case label != first: // Wet and wet are likely one label, but the genotypes Aa and aa are two.
			return f.errorf(r, "may or may not be the label %q; spell them alike, or less alike", first)
		}
	}
	if slices.Sort(f.labels); len(f.labels) > MaxParams {
		return fmt.Errorf("column %q holds %d different words, and the limit is %d", f.name, len(f.labels), MaxParams)
	}
	return nil
}

// add appends a field to the inputs or the targets, as one column of numbers or as columns for its labels.
func (d *Dataset) add(f field, rows []int, isTarget bool) {
	names, table := &d.InputNames, d.Inputs
	if isTarget {
		names, table = &d.TargetNames, d.Targets
	}
	column := func(name string, value func(v float64) float64) {
		*names = append(*names, name)
		for i, at := range rows {
			table[i] = append(table[i], value(f.values[at]))
		}
	}
	if f.labels == nil {
		column(f.name, func(v float64) float64 { return v })
		return
	}
	if d.Categories == nil {
		d.Categories = map[string][]string{}
	}
	d.Categories[f.name] = f.labels
	for k, label := range f.labels {
		if k > 0 || len(f.labels) == 1 || isTarget && len(f.labels) > 2 {
			column(f.name+"="+label, func(v float64) float64 { return indicator(v == float64(k)) })
		}
	}
}

// Headings returns the columns of a file from which the network's inputs and targets come, as [LoadData] takes them.
// They are its Inputs and Targets, except that the columns of one text, such as "species=Gentoo", have one heading.
func (n *Network) Headings() (inputs, targets []string) {
	n = n.described()
	headings := func(names []string) (headings []string) {
		for _, name := range names {
			if n.columns != nil {
				heading, _, _ := categoryOf(name, n.columns.Categories)
				name = cmp.Or(heading, name)
			}
			if !slices.Contains(headings, name) {
				headings = append(headings, name)
			}
		}
		return headings
	}
	return headings(n.inputs), headings(n.Targets())
}

// categoryOf returns the heading and the label that a column such as "species=Gentoo" stands for.
func categoryOf(name string, categories map[string][]string) (heading, label string, ok bool) {
	for i, r := range name {
		if r == '=' && slices.Contains(categories[name[:i]], name[i+1:]) {
			return name[:i], name[i+1:], true
		}
	}
	return "", "", false
}

// labelIn returns the label that a row has under a heading. The first label may have no column of its own.
func (d Dataset) labelIn(heading string, names []string, row []float64) string {
	for k, name := range names {
		if h, label, ok := categoryOf(name, d.Categories); ok && h == heading && row[k] == 1 {
			return label
		}
	}
	return d.Categories[heading][0]
}

func indicator(on bool) float64 {
	if on {
		return 1
	}
	return 0
}
