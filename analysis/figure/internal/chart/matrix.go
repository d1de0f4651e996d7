package chart

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Matrix shows a table of numbers as coloured cells, in one colour where positive and
// another where negative, with the numbers written in if they fit.
func Matrix(title string, rows, columns []string, values [][]float64, positive, negative Colour) *Chart {
	f := New(title, "", "")
	if len(rows) == 0 || len(columns) == 0 || len(values) != len(rows) {
		return f.Fail(fmt.Errorf("there are %d rows of values for %d named rows and %d named columns",
			len(values), len(rows), len(columns)))
	}
	var low, high float64
	rows, columns = slices.Clone(rows), slices.Clone(columns) // the caller may reuse these
	grid := make([][]float64, len(rows))
	for i, row := range values {
		if len(row) != len(columns) {
			return f.Fail(fmt.Errorf("row %q has %d values for %d columns", rows[i], len(row), len(columns)))
		}
		for j, v := range row {
			if !Finite(v) {
				return f.Fail(fmt.Errorf("row %q has %g in column %q, which cannot be drawn", rows[i], v, columns[j]))
			}
			low, high, grid[i] = min(low, v), max(high, v), append(grid[i], v)
		}
	}
	reach := max(-low, high, math.SmallestNonzeroFloat64)
	shade := func(v float64) Colour {
		if v < 0 {
			return White.Mix(negative, -v/reach)
		}
		return White.Mix(positive, v/reach)
	}
	f.Key = &colourKey{low: Number(low, 2), high: Number(high, 2)}
	for i := range 41 {
		f.Key.colours = append(f.Key.colours, shade(Axis{Min: low, Max: high}.At(float64(i)/40)))
	}
	f.X, f.Y = namedAxis(columns), namedAxis(rows)
	f.Y.Reversed = true
	f.BackdropData = func() []Layer { return Cells("", columns, rows, grid) }
	f.Backdrop = func(fr *Frame) {
		for i, row := range grid {
			for j, v := range row {
				x, y := float64(j), float64(i)
				cell := Bounds([]vg.Point{fr.Point(x-0.48, y-0.47), fr.Point(x+0.48, y+0.47)})
				fr.SetColor(shade(v))
				fr.Fill(cell.Path())
				style, text := Aligned(SmallText, draw.XCenter, draw.YCenter), Number(v, 2)
				style.Font.Size, style.Color = 11, Black
				if math.Abs(v) > 0.7*reach {
					style.Color = White
				}
				if math.Abs(v) >= reach/100 && style.Width(text) < cell.Size().X && cell.Size().Y > 11 {
					fr.FillText(style, fr.Point(x, y), text)
				}
			}
		}
	}
	return f.Alt(fmt.Sprintf("%s. A table of %d rows and %d columns, on a scale from %.2g to %.2g.",
		title, len(rows), len(columns), low, high))
}

func namedAxis(names []string) Axis {
	a := Axis{Fixed: true, Min: -0.5, Max: float64(len(names)) - 0.5}
	for i, name := range names {
		a.Ticks = append(a.Ticks, plot.Tick{Value: float64(i), Label: name})
	}
	return a
}

// A colourKey is the legend of a colour scale: a strip between the values at its ends.
type colourKey struct {
	low, high string
	colours   []Colour
}

func (k *colourKey) draw(c draw.Canvas, left vg.Point) {
	const length = 120
	style := Aligned(SmallText, draw.XLeft, draw.YCenter)
	c.FillText(style, left, k.low)
	left.X += style.Width(k.low) + 6
	for i, colour := range k.colours {
		from := left.Add(vg.Point{X: length * vg.Length(i) / vg.Length(len(k.colours)), Y: -5})
		c.SetColor(colour)
		c.Fill(vg.Rectangle{Min: from, Max: left.Add(vg.Point{X: length, Y: 5})}.Path())
	}
	c.FillText(style, left.Add(vg.Point{X: length + 6}), k.high)
}
