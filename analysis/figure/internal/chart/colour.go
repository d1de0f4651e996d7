package chart

import (
	"image/color"
)

// A Colour is 0xRRGGBB.
type Colour uint32

// The colours of text, axes and backgrounds.
const (
	Black Colour = 0x24292F
	Grey  Colour = 0x8C959F
	White Colour = 0xFFFFFF
	Muted Colour = 0x57606A
	Faint Colour = 0xEAEDF0
)

// palette holds slate, violet, turquoise, brown, lime, magenta, sand, lavender and dark olive.
// Neighbours differ in lightness as well as in hue.
var palette = []Colour{0x56708C, 0x9A6FE8, 0x1FBFC4, 0x7F4A2B, 0x9DB82E, 0xD6249F, 0xD2B48C, 0xB9B4E6, 0x4F5D16}

// Palette returns the i-th of the colours that series get by default. They repeat after the ninth.
func Palette(i int) Colour { return palette[uint(i)%uint(len(palette))] }

// RGBA implements [color.Color].
func (c Colour) RGBA() (r, g, b, a uint32) { return c.translucent(1).RGBA() }

// Pale returns a lighter tint of the colour, for what belongs in the background.
func (c Colour) Pale() Colour { return c.Mix(White, 0.6) }

// Mix returns the colour at a share of the way to another.
func (c Colour) Mix(other Colour, share float64) Colour {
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

func (c Colour) apply(s *series) { s.Colour, s.coloured = c, true }
