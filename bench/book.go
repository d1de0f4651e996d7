//go:build linux

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/sumlab-go/sumlab/cmd/sumlab/lab"
)

// book runs the notebooks two at a time, as "sumlab run" does on two cores, after two
// notebooks of empty cells in the same way.
func (b *bench) book() error {
	dir, err := os.MkdirTemp("", "sumlab-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }() // it is in the system's temporary folder
	l, err := lab.Open(".", os.Stderr)
	if err != nil {
		return err
	}
	run := func(out string, paths ...string) (results []lab.Result, err error) {
		var failures error
		err = l.Run(b.ctx, paths, lab.RunOptions{Out: out, Jobs: 2}, func(r lab.Result) {
			results = append(results, r)
			if r.Failure != "" {
				failures = errors.Join(failures, fmt.Errorf("%s: %s", r.Notebook, r.Failure))
			}
		})
		return results, errors.Join(err, failures)
	}

	one, other := filepath.Join(dir, "one.ipynb"), filepath.Join(dir, "other.ipynb")
	if err := errors.Join(writeEmptyCells(one), writeEmptyCells(other)); err != nil {
		return err
	}
	empties, err := run("", one, other)
	if err != nil {
		return err
	}
	empty := median(slices.Concat(empties[0].Cells, empties[1].Cells))

	paths, err := l.Notebooks()
	if err != nil {
		return err
	}
	start := time.Now()
	results, err := run(dir, paths...)
	if err != nil {
		return err
	}
	whole := time.Since(start).Seconds()
	var plotting []float64
	for _, r := range results {
		plots, err := whichCellsPlot(filepath.Join(dir, filepath.Base(r.Notebook)))
		if err != nil {
			return err
		}
		for i, seconds := range r.Cells {
			if plots[i] {
				plotting = append(plotting, seconds)
			}
		}
		slowest := slices.Max(append(r.Cells, 0))
		line(filepath.Base(r.Notebook), "%.1f s, %d cells, the slowest %.1f s", r.Seconds, len(r.Cells), slowest)
	}
	if len(plotting) == 0 {
		return errors.New("no cell plots")
	}
	line("the whole book with its HTML, no saved results", "%.0f s  (aim: at most 300 s)", whole)
	line("an empty cell, median", "%.2f s", empty)
	line(fmt.Sprintf("a cell that plots, median of %d", len(plotting)), "%.2f s", median(plotting))
	ratio("a cell that plots against an empty one", median(plotting)/empty, "at most 5×")
	return nil
}

func median(values []float64) float64 {
	return stat.Quantile(0.5, stat.Empirical, slices.Sorted(slices.Values(values)), nil)
}

// writeEmptyCells writes a notebook whose cells do nothing. They differ, or Go would not
// build them afresh.
func writeEmptyCells(path string) error {
	const (
		cell = `{"cell_type": "code", "id": "%d", "metadata": {}, "execution_count": null, "outputs": [],
			"source": "%%%%\n_ = %[1]d"}`
		notebook = `{"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": [%s]}`
	)
	var cells []string
	for i := range 15 {
		cells = append(cells, fmt.Sprintf(cell, i))
	}
	return os.WriteFile(path, fmt.Appendf(nil, notebook, strings.Join(cells, ",")), 0o600)
}

// whichCellsPlot says of each cell that ran in an executed notebook whether it shows a picture.
func whichCellsPlot(path string) (plots []bool, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	type output struct{ Data map[string]json.RawMessage }
	var notebook struct {
		Cells []struct {
			Count   int `json:"execution_count"`
			Outputs []output
		}
	}
	err = json.Unmarshal(text, &notebook)
	for _, cell := range notebook.Cells {
		if cell.Count > 0 {
			plots = append(plots, slices.ContainsFunc(cell.Outputs, func(o output) bool { return o.Data["image/png"] != nil }))
		}
	}
	return plots, err
}
