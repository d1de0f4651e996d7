package figure

import (
	"github.com/sumlab-go/sumlab/analysis/figure/internal/chart"
)

// A Style changes how a series is drawn. It is a [Colour], a [Dash], a [Shape], a
// [Width], or the result of [Interval] or [Labels].
type Style = chart.Style

// A Dash is the pattern of a line.
type Dash = chart.Dash

// The patterns.
const (
	Solid  Dash = chart.Solid
	Dashed Dash = chart.Dashed
	Dotted Dash = chart.Dotted
)

// A Shape is the symbol of a point. Given to a line, it marks each of its points.
type Shape = chart.Shape

// The symbols.
const (
	Dot      Shape = chart.Dot
	Ring     Shape = chart.Ring
	Square   Shape = chart.Square
	Triangle Shape = chart.Triangle
)

// A Width is the thickness of a line in pixels, 2 by default. Symbols scale with it.
type Width = chart.Width

// Two thicknesses beside the default.
const (
	Thin  Width = chart.Thin
	Thick Width = chart.Thick
)

// Interval gives each value a lower and an upper end: a band around a line, and
// error bars on points and bars.
func Interval(low, high []float64) Style { return chart.Interval(low, high) }

// Labels writes a text beside each point or at the end of each bar.
func Labels(texts ...string) Style { return chart.Labels(texts...) }
