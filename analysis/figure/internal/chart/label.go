package chart

import (
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Label is a text that should stand near one of its anchors and cover nothing.
type Label struct {
	Text    string
	Colour  Colour
	Anchors []vg.Point // best first
	leader  bool       // it may stand further off, joined by a line
}

const (
	cellSize   = 3 // in pixels
	TextWeight = 8 // covering text is this much worse than covering a line
)

// An Occupancy records, on a coarse grid, which parts of an area have been drawn on.
type Occupancy struct {
	area    vg.Rectangle
	columns int
	cells   []uint8
}

func NewOccupancy(area vg.Rectangle) Occupancy {
	columns, rows := int(area.Size().X/cellSize)+1, int(area.Size().Y/cellSize)+1
	return Occupancy{area, columns, make([]uint8, columns*rows)}
}

// each visits the cells that a rectangle covers.
func (o Occupancy) each(r vg.Rectangle, visit func(cell *uint8)) {
	low, high, size := r.Min.Sub(o.area.Min), r.Max.Sub(o.area.Min), o.area.Size()
	for row := int(max(low.Y, 0) / cellSize); row <= int(min(high.Y, size.Y)/cellSize); row++ {
		for column := int(max(low.X, 0) / cellSize); column <= int(min(high.X, size.X)/cellSize); column++ {
			visit(&o.cells[row*o.columns+column])
		}
	}
}

// Fill marks a rectangle as drawn on. The weight says how bad it would be to cover it.
func (o Occupancy) Fill(r vg.Rectangle, weight uint8) {
	o.each(r, func(cell *uint8) { *cell = max(*cell, weight) })
}

// Line marks the line through some points as drawn on.
func (o Occupancy) Line(points []vg.Point) {
	for i := 1; i < len(points); i++ {
		steps := int(Distance(points[i-1], points[i])/2) + 1
		for k := range steps + 1 {
			o.Fill(Around(Between(points[i-1], points[i], float64(k)/float64(steps)), 0, 0), 1)
		}
	}
}

// Cost says how bad a place for a label is, by what it covers and by how far it sticks out of the area.
func (o Occupancy) Cost(r vg.Rectangle) (cost float64) {
	o.each(r, func(cell *uint8) { cost += float64(*cell) })
	outside := max(o.area.Min.X-r.Min.X, 0) + max(r.Max.X-o.area.Max.X, 0) +
		max(o.area.Min.Y-r.Min.Y, 0) + max(r.Max.Y-o.area.Max.Y, 0)
	return cost + 30*float64(outside)
}

// Write draws the label at the cheapest of the places around its anchors.
func (o Occupancy) Write(c draw.Canvas, l Label) {
	if l.Text == "" {
		return
	}
	style := Aligned(SmallText, draw.XCenter, draw.YCenter)
	style.Color = l.Colour.Mix(Black, 0.2)
	half := vg.Point{X: style.Width(l.Text) / 2, Y: style.Height(l.Text) / 2}
	gaps := []vg.Length{7}
	if l.leader {
		gaps = append(gaps, 12, 24, 40, 64)
	}
	directions := []vg.Point{{Y: 1}, {X: 1, Y: 1}, {X: -1, Y: 1}, {X: 1}, {X: -1}, {Y: -1}, {X: 1, Y: -1}, {X: -1, Y: -1}}
	least := math.Inf(1)
	var anchor, edge, centre vg.Point
	for i, a := range l.Anchors {
		for _, gap := range gaps {
			for j, d := range directions {
				e := a.Add(d.Scale(gap / Distance(vg.Point{}, d)))
				middle := e.Add(vg.Point{X: d.X * half.X, Y: d.Y * half.Y})
				cost := o.Cost(Around(middle, half.X+1, half.Y)) + float64(gap)/12 + 0.2*float64(i) + 0.02*float64(j)
				if cost < least {
					least, anchor, edge, centre = cost, a, e, middle
				}
			}
		}
	}
	if gap := Distance(anchor, edge); gap > 15 {
		leader := []vg.Point{Between(anchor, edge, float64(5/gap)), Between(edge, anchor, float64(2/gap))}
		c.StrokeLines(Solid.Line(Grey, 0.8), leader)
		o.Line(leader)
	}
	c.SetColor(White.translucent(0.8))
	c.Fill(Around(centre, half.X+2, half.Y).Path())
	c.FillText(style, centre, l.Text)
	o.Fill(Around(centre, half.X+2, half.Y), TextWeight)
}

// Distance returns the length of the line from a to b.
func Distance(a, b vg.Point) vg.Length {
	return vg.Length(math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y)))
}

// Around returns the rectangle that reaches dx and dy to either side of a point.
func Around(at vg.Point, dx, dy vg.Length) vg.Rectangle {
	half := vg.Point{X: dx, Y: dy}
	return vg.Rectangle{Min: at.Sub(half), Max: at.Add(half)}
}

// Bounds returns the least rectangle that holds the points.
func Bounds(points []vg.Point) (r vg.Rectangle) {
	for i, p := range points {
		if i == 0 {
			r = Around(p, 0, 0)
		}
		r.Min = vg.Point{X: min(r.Min.X, p.X), Y: min(r.Min.Y, p.Y)}
		r.Max = vg.Point{X: max(r.Max.X, p.X), Y: max(r.Max.Y, p.Y)}
	}
	return r
}
