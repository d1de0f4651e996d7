package figure

import (
	"cmp"
	"fmt"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/sumlab-go/sumlab/sumnet"
)

// A ClassGroup is a named set of examples that [Classes] marks in one colour.
type ClassGroup struct {
	Name     string
	Examples []sumnet.Example
	Colour   Colour
}

// Classes draws the 3^N classes as a grid, for N up to 5, with the groups marked. The leading
// columns choose the row. Where groups overlap, the first wins.
func Classes(title string, bits int, groups ...ClassGroup) *Figure {
	f := New(title, "", "")
	all, err := sumnet.AllClasses(min(bits, 5))
	if err != nil || bits > 5 {
		return f.fail(fmt.Errorf("the classes can be drawn for 1 to 5 bits, not %d", bits))
	}
	groupOf := map[string]string{}
	fills, alt := map[string]Colour{}, fmt.Sprintf("%s. A grid of the %d classes.", title, len(all))
	for _, g := range groups {
		var names []string
		for _, e := range g.Examples {
			if e.Bits != bits {
				return f.fail(fmt.Errorf("%v in %q has %d bits, not %d", e, g.Name, e.Bits, bits))
			}
			if _, ok := fills[e.Class()]; !ok {
				fills[e.Class()], names = g.Colour, append(names, e.Class())
				groupOf[e.Class()] = g.Name
			}
		}
		f.Points(g.Name, []float64{-9}, []float64{-9}, g.Colour, Square, decoration) // out of sight: for the legend
		alt += fmt.Sprintf(" %s: %s.", g.Name, cmp.Or(strings.Join(names, " "), "none"))
	}
	rows := []int{1, 3, 3, 9, 9}[bits-1]
	columns := len(all) / rows
	f.x = axis{fixed: true, hidden: true, min: -0.5, max: float64(columns) - 0.5}
	f.y = axis{fixed: true, hidden: true, reversed: true, min: -0.5, max: float64(rows) - 0.5}
	f.backdropData = func() []layer {
		l := layer{mark: "cells"}
		for i, e := range all {
			l.data = append(l.data, datum{x: i % columns, y: i / columns, value: groupOf[e.Class()], label: e.Class()})
		}
		return []layer{l}
	}
	f.backdrop = func(fr *frame) {
		for i, e := range all {
			x, y, name := float64(i%columns), float64(i/columns), e.Class()
			cell := bounds([]vg.Point{fr.point(x-0.45, y-0.42), fr.point(x+0.45, y+0.42)})
			style := aligned(smallText, draw.XCenter, draw.YCenter)
			fill, filled := fills[name]
			if style.Color = white; !filled {
				fill, style.Color = faint, muted
			}
			fr.SetColor(fill)
			fr.Fill(cell.Path())
			style.Font.Size = min(15, 1.5*cell.Size().X/vg.Length(bits))
			fr.FillText(style, fr.point(x, y), name)
		}
	}
	return f.Size(min(200+54*columns, 1000), 80+min(44*rows, 300)).Alt(alt)
}
