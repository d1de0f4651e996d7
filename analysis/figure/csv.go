package figure

import (
	"cmp"
	"fmt"

	"github.com/sumlab-go/sumlab/internal/spreadsheet"
)

// A datum is one thing that a figure draws, and one row of its CSV. A field that does not apply is nil.
type datum struct {
	x, y, low, high, value, label any
}

// A layer is the data of one series, or of what a figure draws in another way: a map, a matrix or a network.
type layer struct {
	name, mark string
	data       []datum
}

var markNames = map[seriesKind]string{
	lineSeries: "line", stepSeries: "steps", pointSeries: "points", barSeries: "bars",
	markSeries: "mark", hRule: "rule", vRule: "rule",
}

// SaveCSV writes the numbers that the figure draws to a file, with all their digits. There is one
// row for each point, bar, cell or synapse, and the columns are the same for every figure:
//
//   - panel: the title of the chart, or its number if it has none.
//   - series: the series' number within its chart, since several may share a name.
//   - name: its name in the legend.
//   - mark: line, steps, points, bars, mark, rule, cells, synapses or thresholds.
//   - x, y: the position. For a bar, x is its category and y its own length, even if it is stacked.
//     The category of a census's bar is its energy, or nothing if it pools several. A synapse runs from x to y.
//   - low, high: the ends of the interval around y.
//   - value: what the colour of a cell or a synapse stands for; an eigenvalue with its sign.
//   - label: the text beside it, or the name of its example.
func (f *Figure) SaveCSV(path string) error {
	if err := f.Err(); err != nil {
		return err
	}
	records := [][]any{{"panel", "series", "name", "mark", "x", "y", "low", "high", "value", "label"}}
	for i, panel := range f.leaves() {
		title := cmp.Or(panel.title, fmt.Sprint(i+1))
		for k, l := range panel.layers() {
			for _, d := range l.data {
				records = append(records, []any{title, k + 1, l.name, l.mark, d.x, d.y, d.low, d.high, d.value, d.label})
			}
		}
	}
	return spreadsheet.Save(path, records)
}

// layers returns the data of a chart or a diagram.
func (f *Figure) layers() (layers []layer) {
	if f.backdropData != nil {
		layers = f.backdropData()
	}
	for _, s := range f.series {
		if s.decoration {
			continue
		}
		l := layer{name: s.name, mark: markNames[s.kind]}
		for i := range s.xs {
			d := datum{x: s.xs[i], y: s.ys[i]}
			switch s.kind {
			case barSeries:
				d.x = f.categories[int(s.xs[i])]
			case hRule:
				d.x = nil
			case vRule:
				d.y = nil
			}
			if s.low != nil {
				d.low, d.high = s.low[i], s.high[i]
			}
			if s.labels != nil {
				d.label = s.labels[i]
			}
			if s.exact != nil {
				s.exact(i, &d)
			}
			l.data = append(l.data, d)
		}
		layers = append(layers, l)
	}
	return layers
}

// cells returns the layer of a grid in which values[j][i] belongs to xs[i] and ys[j].
func cells[X, Y any](name string, xs []X, ys []Y, values [][]float64) []layer {
	l := layer{name: name, mark: "cells"}
	for j, y := range ys {
		for i, x := range xs {
			l.data = append(l.data, datum{x: x, y: y, value: values[j][i]})
		}
	}
	return []layer{l}
}
