package chart

import (
	"cmp"
	"fmt"

	"github.com/sumlab-go/sumlab/internal/spreadsheet"
)

// A Datum is one thing that a figure draws, and one row of its CSV. A field that does not apply is nil.
type Datum struct {
	X, Y, low, high, Value, Label any
}

// A Layer is the data of one series, or of what a figure draws in another way: a map, a matrix or a network.
type Layer struct {
	name, Mark string
	Data       []Datum
}

var markNames = map[seriesKind]string{
	lineSeries: "line", stepSeries: "steps", pointSeries: "points", barSeries: "bars",
	markSeries: "mark", hRule: "rule", vRule: "rule",
}

// Mark names the kind of a series.
func (s *series) Mark() string { return markNames[s.kind] }

// SaveCSV writes the numbers that the figure draws to a file, with all their digits.
func (f *Chart) SaveCSV(path string) error {
	if err := f.Err(); err != nil {
		return err
	}
	records := [][]any{{"panel", "series", "name", "mark", "x", "y", "low", "high", "value", "label"}}
	for i, panel := range f.Leaves() {
		title := cmp.Or(panel.title, fmt.Sprint(i+1))
		for k, l := range panel.layers() {
			for _, d := range l.Data {
				records = append(records, []any{title, k + 1, l.name, l.Mark, d.X, d.Y, d.low, d.high, d.Value, d.Label})
			}
		}
	}
	return spreadsheet.Save(path, records)
}

// layers returns the data of a chart or a diagram.
func (f *Chart) layers() (layers []Layer) {
	if f.BackdropData != nil {
		layers = f.BackdropData()
	}
	for _, s := range f.Series {
		if s.Decoration {
			continue
		}
		l := Layer{name: s.Name, Mark: s.Mark()}
		for i := range s.Xs {
			d := Datum{X: s.Xs[i], Y: s.Ys[i]}
			switch s.kind {
			case barSeries:
				d.X = f.Categories[int(s.Xs[i])]
			case hRule:
				d.X = nil
			case vRule:
				d.Y = nil
			}
			if s.Low != nil {
				d.low, d.high = s.Low[i], s.High[i]
			}
			if s.Labels != nil {
				d.Label = s.Labels[i]
			}
			if s.exact != nil {
				s.exact(i, &d)
			}
			l.Data = append(l.Data, d)
		}
		layers = append(layers, l)
	}
	return layers
}

// Cells returns the layer of a grid in which values[j][i] belongs to xs[i] and ys[j].
func Cells[X, Y any](name string, xs []X, ys []Y, values [][]float64) []Layer {
	l := Layer{name: name, Mark: "cells"}
	for j, y := range ys {
		for i, x := range xs {
			l.Data = append(l.Data, Datum{X: x, Y: y, Value: values[j][i]})
		}
	}
	return []Layer{l}
}
