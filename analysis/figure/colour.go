package figure

import (
	"cmp"

	"github.com/sumlab-go/sumlab/analysis/figure/internal/chart"
	"github.com/sumlab-go/sumlab/analysis/landscape"
)

// A Colour is 0xRRGGBB. Its method Pale returns a lighter tint, for what belongs in the background.
type Colour = chart.Colour

// Each of these colours has one meaning throughout the book. A series that means none of these things takes
// its colour from [Palette]. Most are hues of Okabe and Ito or of Tol, which readers with any common kind of
// colour blindness can tell apart.
const (
	Solution Colour = 0x009E73   // green: solutions, and the runs that reach one
	Minimum  Colour = 0x0072B2   // blue: local minima; [OfKind] has a shade for each kind
	Saddle   Colour = 0xD55E00   // vermilion: saddles, barriers and directions that curve down
	Plateau  Colour = 0xE69F00   // orange: plateaus
	Channel  Colour = 0x882255   // wine: valleys along which weights run to infinity
	Paper    Colour = 0xCC79A7   // pink: what the paper says
	High     Colour = 0xB08A00   // ochre: a unit or target that is on, and a positive weight, which turns a unit on
	Low      Colour = 0x332288   // indigo: a unit or target that is off, and a negative weight
	Total    Colour = Black      // the whole energy
	Grey     Colour = chart.Grey // what failed, is unfinished, or is only background
)

// Black is the colour of text.
const Black Colour = chart.Black

// Palette returns the i-th of the colours that have no meaning of their own, for telling
// optimisers, sizes or seeds apart. A series that is given no colour gets the first one
// not yet in use. The colours repeat after the ninth.
func Palette(i int) Colour { return chart.Palette(i) }

var kindColours = map[landscape.Kind]Colour{
	landscape.Solution:          Solution,
	landscape.StrictMinimum:     Minimum.Mix(0, 0.45),
	landscape.FlatMinimum:       0x56B4E9,
	landscape.MinimumAtInfinity: Minimum,
	landscape.Channel:           Channel,
	landscape.Plateau:           Plateau,
	landscape.Saddle:            Saddle,
	landscape.NotStationary:     Grey,
}

// OfKind returns the colour of a kind of point. Minima are shades of blue, and
// points of which nothing could be shown are pale grey.
func OfKind(kind landscape.Kind) Colour { return cmp.Or(kindColours[kind], Grey.Pale()) }
