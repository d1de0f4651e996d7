package figure

import (
	"github.com/sumlab-go/sumlab/analysis/figure/internal/chart"
)

// A Figure is a chart, a diagram, or several of them as panels. Its methods change
// it and return it, so that calls can be chained.
type Figure struct {
	// The chart is wrapped, method by method. An alias would hide those methods from "go doc",
	// and the methods of an embedded chart would return the chart, which would break a chain of calls.
	chart chart.Chart
}

// New returns an empty chart.
func New(title, xLabel, yLabel string) *Figure { return &Figure{*chart.New(title, xLabel, yLabel)} }

// Row returns the figures side by side. A legend common to all is drawn once.
func Row(panels ...*Figure) *Figure {
	charts := make([]*chart.Chart, len(panels))
	for i, panel := range panels {
		charts[i] = panel.drawing()
	}
	return &Figure{*chart.Row(charts...)}
}

// Matrix shows a table of numbers as coloured cells, [High] where positive and
// [Low] where negative, with the numbers written in if they fit.
func Matrix(title string, rows, columns []string, values [][]float64) *Figure {
	return &Figure{*chart.Matrix(title, rows, columns, values, High, Low)}
}

// drawing returns the figure's chart. That of a nil figure is nil, which is a mistake and not a panic.
func (f *Figure) drawing() *chart.Chart {
	if f == nil {
		return nil
	}
	return &f.chart
}

// fail records a mistake, unless there is one already.
func (f *Figure) fail(err error) *Figure {
	f.chart.Fail(err)
	return f
}

// Err returns the first mistake made in building the figure or its panels.
func (f *Figure) Err() error { return f.drawing().Err() }

// Title replaces the title.
func (f *Figure) Title(title string) *Figure {
	f.chart.Title(title)
	return f
}

// Axes replaces the labels of the axes.
func (f *Figure) Axes(xLabel, yLabel string) *Figure {
	f.chart.Axes(xLabel, yLabel)
	return f
}

// Size sets the width and height in pixels, each from 120 to 4000. In a [Row] the
// panels share the width in proportion to their own.
func (f *Figure) Size(width, height int) *Figure {
	f.chart.Size(width, height)
	return f
}

// Alt sets the text alternative: what a reader who cannot see the figure should learn from it.
func (f *Figure) Alt(text string) *Figure {
	f.chart.Alt(text)
	return f
}

// String returns the text alternative. By default it gives the title, the axes, the values
// of bars and the range of every other series.
func (f *Figure) String() string { return f.drawing().String() }

// LogX makes the x axis logarithmic. See [Figure.LogY].
func (f *Figure) LogX() *Figure {
	f.chart.LogX()
	return f
}

// LogY makes the y axis logarithmic. Values of zero or less are drawn at its lower
// edge, and the axis label says so. It is a mistake if no value is positive.
func (f *Figure) LogY() *Figure {
	f.chart.LogY()
	return f
}

// XRange sets the ends of the x axis. What lies outside is cut off.
func (f *Figure) XRange(from, to float64) *Figure {
	f.chart.XRange(from, to)
	return f
}

// YRange sets the ends of the y axis. What lies outside is cut off.
func (f *Figure) YRange(from, to float64) *Figure {
	f.chart.YRange(from, to)
	return f
}

// XTicks puts the ticks of the x axis at the given values, with labels if there are any.
func (f *Figure) XTicks(values []float64, labels ...string) *Figure {
	f.chart.XTicks(values, labels...)
	return f
}

// ShareX gives all the panels of a [Row] one x axis, wide enough for the data of each.
// The axes must be all linear or all logarithmic, and bars must have the same categories.
func (f *Figure) ShareX() *Figure {
	f.chart.ShareX()
	return f
}

// ShareY gives all the panels of a [Row] one y axis, so that their heights can be compared.
// The axes must be all linear or all logarithmic. An upright label that they all have is written once.
func (f *Figure) ShareY() *Figure {
	f.chart.ShareY()
	return f
}
