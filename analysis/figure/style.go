package figure

import (
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Style changes how a series is drawn. It is a [Colour], a [Dash], a [Shape], a
// [Width], or the result of [Interval] or [Labels].
type Style interface{ apply(*series) }

// A Colour is 0xRRGGBB.
type Colour uint32

// The palette is that of Okabe and Ito, which readers with any common kind of
// colour blindness can tell apart, with Tol's indigo for their yellow.
const (
	Blue      Colour = 0x0072B2
	Vermilion Colour = 0xD55E00
	Green     Colour = 0x009E73
	Purple    Colour = 0xCC79A7
	Orange    Colour = 0xE69F00
	Sky       Colour = 0x56B4E9
	Indigo    Colour = 0x332288
	Black     Colour = 0x24292F
	Grey      Colour = 0x8C959F
)

// Each meaning keeps one colour throughout the book.
const (
	On       = Vermilion // examples whose target is 1−δ
	Off      = Blue      // examples whose target is δ
	Total    = Black     // the whole energy
	Solution = Green     // solutions and successes
	Minimum  = Blue      // local minima
	Saddle   = Vermilion // saddles and barriers
	Plateau  = Orange    // plateaus
	Paper    = Purple    // what the paper says
	Positive = Blue      // positive weights and eigenvalues
	Negative = Vermilion // negative ones
)

const (
	white Colour = 0xFFFFFF
	muted Colour = 0x57606A
	faint Colour = 0xEAEDF0
)

var palette = []Colour{Blue, Vermilion, Green, Purple, Orange, Sky, Indigo, Black, Grey}

// Palette returns the i-th colour. The colours repeat after the ninth.
func Palette(i int) Colour { return palette[uint(i)%uint(len(palette))] }

// RGBA implements [color.Color].
func (c Colour) RGBA() (r, g, b, a uint32) { return c.translucent(1).RGBA() }

// Pale returns a lighter tint of the colour, for what belongs in the background.
func (c Colour) Pale() Colour { return c.mix(white, 0.6) }

func (c Colour) mix(other Colour, share float64) Colour {
	var mixed Colour
	for shift := 0; shift < 24; shift += 8 {
		from, to := float64(uint8(c>>shift)), float64(uint8(other>>shift))
		mixed |= Colour(from+share*(to-from)+0.5) << shift
	}
	return mixed
}

func (c Colour) translucent(opacity float64) color.Color {
	return color.NRGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: uint8(255 * opacity)}
}

func (c Colour) apply(s *series) { s.colour, s.coloured = c, true }

// A Dash is the pattern of a line.
type Dash int

// The patterns.
const (
	Solid Dash = iota
	Dashed
	Dotted
)

func (d Dash) apply(s *series) { s.dash = d }

func (d Dash) line(colour color.Color, width float64) draw.LineStyle {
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

func (shape Shape) draw(c draw.Canvas, at vg.Point, colour Colour, radius vg.Length) {
	glyph := draw.GlyphStyle{Color: colour, Radius: radius}
	c.SetColor(colour)
	switch shape {
	case Dot:
		draw.CircleGlyph{}.DrawGlyph(&c, glyph, at)
	case Ring:
		Dot.draw(c, at, colour, radius+0.6)
		Dot.draw(c, at, white, radius-0.8)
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

// Interval gives each value a lower and an upper end: a band around a line, and
// error bars on points and bars.
func Interval(low, high []float64) Style {
	return styleFunc(func(s *series) { s.low, s.high = append([]float64{}, low...), append([]float64{}, high...) })
}

// Labels writes a text beside each point or at the end of each bar.
func Labels(texts ...string) Style {
	return styleFunc(func(s *series) { s.labels = append([]string{}, texts...) })
}
