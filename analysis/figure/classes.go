package figure

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sumlab-go/sumlab/analysis/figure/internal/chart"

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
		f.Points(g.Name, []float64{-9}, []float64{-9}, g.Colour, Square, chart.Decoration) // out of sight: for the legend
		alt += fmt.Sprintf(" %s: %s.", g.Name, cmp.Or(strings.Join(names, " "), "none"))
	}
	rows := []int{1, 3, 3, 9, 9}[bits-1]
	columns := len(all) / rows
	f.chart.X = chart.Axis{Fixed: true, Hidden: true, Min: -0.5, Max: float64(columns) - 0.5}
	f.chart.Y = chart.Axis{Fixed: true, Hidden: true, Reversed: true, Min: -0.5, Max: float64(rows) - 0.5}
	f.chart.BackdropData = func() []chart.Layer {
		l := chart.Layer{Mark: "cells"}
		for i, e := range all {
			l.Data = append(l.Data, chart.Datum{X: i % columns, Y: i / columns, Value: groupOf[e.Class()], Label: e.Class()})
		}
		return []chart.Layer{l}
	}
	f.chart.Backdrop = func(fr *chart.Frame) {
		for i, e := range all {
			x, y, name := float64(i%columns), float64(i/columns), e.Class()
			cell := chart.Bounds([]vg.Point{fr.Point(x-0.45, y-0.42), fr.Point(x+0.45, y+0.42)})
			style := chart.Aligned(chart.SmallText, draw.XCenter, draw.YCenter)
			fill, filled := fills[name]
			if style.Color = chart.White; !filled {
				fill, style.Color = chart.Faint, chart.Muted
			}
			fr.SetColor(fill)
			fr.Fill(cell.Path())
			style.Font.Size = min(15, 1.5*cell.Size().X/vg.Length(bits))
			fr.FillText(style, fr.Point(x, y), name)
		}
	}
	return f.Size(min(200+54*columns, 1000), 80+min(44*rows, 300)).Alt(alt)
}
