package chart

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"
)

// quantise reduces an opaque image to 256 colours, which makes its PNG a third of the
// size and quicker to write. A figure has a few flat colours, which stay exact, and the
// blends at their edges. The palette is filled greedily: each time it takes the colour whose
// distance from the palette, times its number of pixels, is greatest.
func quantise(img *image.RGBA) *image.Paletted {
	type shade struct {
		color.RGBA
		weight, miss float64
		nearest      uint8
	}
	var shades []shade
	known := map[uint32]int{}
	eachRun := func(visit func(from, to int, value uint32)) {
		for from, n := 0, len(img.Pix)/4; from < n; {
			to, value := from+1, binary.LittleEndian.Uint32(img.Pix[4*from:])
			for to < n && binary.LittleEndian.Uint32(img.Pix[4*to:]) == value {
				to++
			}
			visit(from, to, value)
			from = to
		}
	}
	eachRun(func(from, to int, value uint32) {
		i, ok := known[value]
		if !ok {
			i, known[value] = len(shades), len(shades)
			opaque := color.RGBA{uint8(value), uint8(value >> 8), uint8(value >> 16), 255}
			shades = append(shades, shade{RGBA: opaque, miss: math.Inf(1)})
		}
		shades[i].weight += float64(to - from)
	})
	out := image.NewPaletted(img.Rect, nil)
	for next := 0; len(out.Palette) < min(256, len(shades)); {
		chosen, worst := shades[next].RGBA, 0.0
		for i := range shades {
			s := &shades[i]
			r, g, b := float64(s.R)-float64(chosen.R), float64(s.G)-float64(chosen.G), float64(s.B)-float64(chosen.B)
			if miss := r*r + g*g + b*b; miss < s.miss {
				s.miss, s.nearest = miss, uint8(len(out.Palette))
			}
			if s.miss*s.weight > worst {
				next, worst = i, s.miss*s.weight
			}
		}
		out.Palette = append(out.Palette, chosen)
	}
	eachRun(func(from, to int, value uint32) {
		for index := shades[known[value]].nearest; from < to; from++ {
			out.Pix[from] = index
		}
	})
	return out
}
