package figure

// Line joins the points in order.
func (f *Figure) Line(name string, xs, ys []float64, style ...Style) *Figure {
	f.chart.Line(name, xs, ys, style...)
	return f
}

// Curve draws a function between two values of x. Call [Figure.LogX] first for
// points evenly spaced on a logarithmic axis.
func (f *Figure) Curve(name string, from, to float64, y func(x float64) float64, style ...Style) *Figure {
	f.chart.Curve(name, from, to, y, style...)
	return f
}

// Steps draws a staircase that keeps each y until the next x.
func (f *Figure) Steps(name string, xs, ys []float64, style ...Style) *Figure {
	f.chart.Steps(name, xs, ys, style...)
	return f
}

// Points draws a symbol at each point.
func (f *Figure) Points(name string, xs, ys []float64, style ...Style) *Figure {
	f.chart.Points(name, xs, ys, style...)
	return f
}

// Bars draws one bar for each category. Bars of several calls that share a
// category stand side by side. Category i is at x = i, in order of first use.
func (f *Figure) Bars(name string, categories []string, values []float64, style ...Style) *Figure {
	f.chart.Bars(name, categories, values, style...)
	return f
}

// Horizontal turns the chart on its side, which suits bars with long category
// names. In every other method x still means the categories and y the values.
func (f *Figure) Horizontal() *Figure {
	f.chart.Horizontal()
	return f
}

// Stacked puts bars that share a category on top of each other.
func (f *Figure) Stacked() *Figure {
	f.chart.Stacked()
	return f
}

// HLine draws a labelled rule at a value of y.
func (f *Figure) HLine(y float64, text string, style ...Style) *Figure {
	f.chart.HLine(y, text, style...)
	return f
}

// VLine draws a labelled rule at a value of x.
func (f *Figure) VLine(x float64, text string, style ...Style) *Figure {
	f.chart.VLine(x, text, style...)
	return f
}

// Mark points out one place, with a text set where it covers the least.
func (f *Figure) Mark(x, y float64, text string, style ...Style) *Figure {
	f.chart.Mark(x, y, text, style...)
	return f
}
