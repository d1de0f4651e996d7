package figure

import (
	"cmp"
	"image/color"

	"github.com/sumlab-go/sumlab/analysis/landscape"
)

// A Colour is 0xRRGGBB.
type Colour uint32

// These hues are those of Okabe and Ito, which readers with any common kind of colour
// blindness can tell apart, with Tol's indigo for their yellow. Each has a meaning in
// the book, so prefer the names that say it.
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

// Each of these colours has one meaning throughout the book. A series that means
// none of these things takes its colour from [Palette].
const (
	Solution        = Green     // solutions and successes
	Minimum         = Blue      // local minima; [OfKind] has a shade of blue for each kind
	Saddle          = Vermilion // saddles, barriers and directions that curve down
	Plateau         = Orange    // plateaus
	Channel  Colour = 0x882255  // channels: valleys along which weights run to infinity
	Paper           = Purple    // what the paper says
	Total           = Black     // the whole energy
	High     Colour = 0xB08A00  // a unit or target that is on, and a positive weight, which turns a unit on
	Low             = Indigo    // a unit or target that is off, and a negative weight
)

const (
	white Colour = 0xFFFFFF
	muted Colour = 0x57606A
	faint Colour = 0xEAEDF0
)

var kindColours = map[landscape.Kind]Colour{
	landscape.Solution:          Solution,
	landscape.StrictMinimum:     Minimum.mix(0, 0.45),
	landscape.FlatMinimum:       Sky,
	landscape.MinimumAtInfinity: Minimum,
	landscape.Channel:           Channel,
	landscape.Plateau:           Plateau,
	landscape.Saddle:            Saddle,
	landscape.NotStationary:     Grey,
}

// OfKind returns the colour of a kind of point. Minima are shades of blue, and
// points of which nothing could be shown are pale grey.
func OfKind(kind landscape.Kind) Colour { return cmp.Or(kindColours[kind], Grey.Pale()) }

// palette holds slate, violet, turquoise, brown, lime, magenta, sand, lavender and dark olive.
// Neighbours differ in lightness as well as in hue.
var palette = []Colour{0x56708C, 0x9A6FE8, 0x1FBFC4, 0x7F4A2B, 0x9DB82E, 0xD6249F, 0xD2B48C, 0xB9B4E6, 0x4F5D16}

// Palette returns the i-th of the colours that have no meaning of their own, for telling
// optimisers, sizes or seeds apart. A series that is given no colour gets the first one
// not yet in use. The colours repeat after the ninth.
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
