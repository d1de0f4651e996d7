package chart

import (
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Style changes how a series is drawn. It is a [Colour], a [Dash], a [Shape], a
// [Width], or the result of [Interval] or [Labels].
type Style interface{ apply(*series) }

// A Dash is the pattern of a line.
type Dash int

// The patterns.
const (
	Solid Dash = iota
	Dashed
	Dotted
)

func (d Dash) apply(s *series) { s.dash = d }

// Line returns the pattern as a style of gonum's.
func (d Dash) Line(colour color.Color, width float64) draw.LineStyle {
	w := vg.Length(width)
	dashes := map[Dash][]vg.Length{Dashed: {3 + 2*w, 2 + w}, Dotted: {w, 1 + w}}[d]
	return draw.LineStyle{Color: colour, Width: w, Dashes: dashes}
}

// A Shape is the symbol of a point. Given to a line, it marks each of its points.
type Shape int

// The symbols.
const (
	Dot Shape = iota + 1
	Ring
	Square
	Triangle
)

func (shape Shape) apply(s *series) { s.shape = shape }

func (shape Shape) Draw(c draw.Canvas, at vg.Point, colour Colour, radius vg.Length) {
	glyph := draw.GlyphStyle{Color: colour, Radius: radius}
	c.SetColor(colour)
	switch shape {
	case Dot:
		draw.CircleGlyph{}.DrawGlyph(&c, glyph, at)
	case Ring:
		Dot.Draw(c, at, colour, radius+0.6)
		Dot.Draw(c, at, White, radius-0.8)
	case Square:
		draw.BoxGlyph{}.DrawGlyph(&c, glyph, at)
	case Triangle:
		glyph.Radius *= 1.4
		draw.PyramidGlyph{}.DrawGlyph(&c, glyph, at)
	}
}

// A Width is the thickness of a line in pixels, 2 by default. Symbols scale with it.
type Width float64

// Two thicknesses beside the default.
const (
	Thin  Width = 1.1
	Thick Width = 3
)

func (w Width) apply(s *series) { s.width = float64(w) }

type styleFunc func(*series)

func (f styleFunc) apply(s *series) { f(s) }

// Decoration marks a series that holds no data, such as the white edge that lifts a path off a map.
var Decoration = styleFunc(func(s *series) { s.Decoration = true })

// Exactly has a function correct each row of a series' CSV.
func Exactly(correct func(i int, d *Datum)) Style {
	return styleFunc(func(s *series) { s.exact = correct })
}

// Interval gives each value a lower and an upper end: a band around a line, and
// error bars on points and bars.
func Interval(low, high []float64) Style {
	return styleFunc(func(s *series) {
		s.Low, s.High = append([]float64{}, low...), append([]float64{}, high...)
	})
}

// Labels writes a text beside each point or at the end of each bar.
func Labels(texts ...string) Style {
	return styleFunc(func(s *series) { s.Labels = append([]string{}, texts...) })
}
