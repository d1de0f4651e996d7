package chart

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	margin    = 10
	legendRow = 19
	swatch    = 22
)

// An entry is one item of a legend.
type entry struct {
	name      string
	line, box bool
	colour    Colour
	dash      Dash
	shape     Shape
	width     float64
}

// legend returns the entries of a chart, or those common to all of a figure's panels.
func (f *Chart) legend() []entry {
	var entries []entry
	for i, panel := range f.panels {
		if i == 0 {
			entries = panel.legend()
		} else if !slices.Equal(entries, panel.legend()) {
			return nil
		}
	}
	for _, s := range f.Series {
		if !s.inLegend() {
			continue
		}
		i := slices.IndexFunc(entries, func(e entry) bool { return e.name == s.Name })
		if i < 0 {
			i, entries = len(entries), append(entries, entry{name: s.Name, colour: s.Colour, box: s.kind == barSeries})
		}
		e := &entries[i]
		if s.kind <= stepSeries && !e.line {
			e.line, e.dash, e.width = true, s.dash, s.width
		}
		e.shape = max(e.shape, s.shape)
	}
	return entries
}

// wrapLegend places entries in rows of the given width, and returns their offsets and the height of all.
func wrapLegend(entries []entry, width vg.Length) (offsets []vg.Point, height vg.Length) {
	var at vg.Point
	for _, e := range entries {
		w := swatch + 6 + LabelText.Width(e.name)
		if at.X > 0 && at.X+w > width {
			at = vg.Point{Y: at.Y - legendRow}
		}
		offsets, height = append(offsets, at), legendRow-at.Y
		at.X += w + 16
	}
	return offsets, height
}

func (e entry) draw(c draw.Canvas, left vg.Point) {
	middle := left.Add(vg.Point{X: swatch / 2})
	if e.box {
		c.SetColor(e.colour)
		c.Fill(Around(middle, 9, 5).Path())
	}
	if e.line {
		c.StrokeLine2(e.dash.Line(e.colour, e.width), left.X, left.Y, left.X+swatch, left.Y)
	}
	e.shape.Draw(c, middle, e.colour, 3.6)
	c.FillText(Aligned(LabelText, draw.XLeft, draw.YCenter), left.Add(vg.Point{X: swatch + 6}), e.name)
}

func (f *Chart) titleHeight(width vg.Length) vg.Length {
	if f.title == "" {
		return 0
	}
	return titleText.Height(wrap(f.title, titleText, width-2*margin)) + 7
}

// headHeight returns the room that the title and the legend need.
func (f *Chart) headHeight(width vg.Length, withLegend bool) vg.Length {
	height := f.titleHeight(width)
	if withLegend {
		_, rows := wrapLegend(f.legend(), width-2*margin)
		height += rows
	}
	if f.panels != nil && height > 0 {
		height += margin / 2
	}
	if f.Key != nil {
		height += legendRow
	}
	return height
}

// draw draws the figure, leaving at least head for its title and legend so that panels line up.
func (f *Chart) draw(c draw.Canvas, head vg.Length, withLegend bool) {
	width := c.Size().X
	corner := vg.Point{X: c.Min.X + margin, Y: c.Max.Y - margin}
	c.FillText(Aligned(titleText, draw.XLeft, draw.YTop), corner, wrap(f.title, titleText, width-2*margin))
	corner.Y -= f.titleHeight(width) + legendRow/2
	if f.Key != nil {
		f.Key.draw(c, corner)
		corner.Y -= legendRow
	}
	entries := f.legend()
	if withLegend {
		offsets, _ := wrapLegend(entries, width-2*margin)
		for i, e := range entries {
			e.draw(c, corner.Add(offsets[i]))
		}
	}
	c.Max.Y -= max(head, f.headHeight(width, withLegend))
	switch inner := draw.Crop(c, margin, -margin-4, margin, -margin-6); {
	case f.panels != nil:
		f.drawPanels(c, len(entries) == 0)
	case inner.Size().X < 10 || inner.Size().Y < 10:
	case f.Diagram != nil:
		f.Diagram(inner)
	default:
		f.drawChart(inner)
	}
}

func (f *Chart) drawPanels(c draw.Canvas, withLegends bool) {
	var width vg.Length
	for _, panel := range f.panels {
		width += panel.size().X
	}
	rest, cells, head := c, make([]draw.Canvas, len(f.panels)), vg.Length(0)
	for i, panel := range f.panels {
		cells[i] = rest
		rest.Min.X += c.Size().X * panel.size().X / width
		cells[i].Max.X = rest.Min.X
		head = max(head, panel.headHeight(cells[i].Size().X, withLegends))
	}
	for i, panel := range f.panels {
		if panel.panels != nil {
			panel.draw(cells[i], 0, withLegends)
		} else {
			panel.draw(cells[i], head, withLegends)
		}
	}
}
