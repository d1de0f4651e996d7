package figure

import (
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A label is a text that should stand near one of its anchors and cover nothing.
type label struct {
	text    string
	colour  Colour
	anchors []vg.Point // best first
	leader  bool       // it may stand further off, joined by a line
}

const (
	cellSize   = 3 // in pixels
	textWeight = 8 // covering text is this much worse than covering a line
)

// An occupancy records, on a coarse grid, which parts of an area have been drawn on.
type occupancy struct {
	area    vg.Rectangle
	columns int
	cells   []uint8
}

func newOccupancy(area vg.Rectangle) occupancy {
	columns, rows := int(area.Size().X/cellSize)+1, int(area.Size().Y/cellSize)+1
	return occupancy{area, columns, make([]uint8, columns*rows)}
}

// each visits the cells that a rectangle covers.
func (o occupancy) each(r vg.Rectangle, visit func(cell *uint8)) {
	low, high, size := r.Min.Sub(o.area.Min), r.Max.Sub(o.area.Min), o.area.Size()
	for row := int(max(low.Y, 0) / cellSize); row <= int(min(high.Y, size.Y)/cellSize); row++ {
		for column := int(max(low.X, 0) / cellSize); column <= int(min(high.X, size.X)/cellSize); column++ {
			visit(&o.cells[row*o.columns+column])
		}
	}
}

// fill marks a rectangle as drawn on. The weight says how bad it would be to cover it.
func (o occupancy) fill(r vg.Rectangle, weight uint8) {
	o.each(r, func(cell *uint8) { *cell = max(*cell, weight) })
}

func (o occupancy) line(points []vg.Point) {
	for i := 1; i < len(points); i++ {
		steps := int(distance(points[i-1], points[i])/2) + 1
		for k := range steps + 1 {
			o.fill(around(between(points[i-1], points[i], float64(k)/float64(steps)), 0, 0), 1)
		}
	}
}

// cost says how bad a place for a label is, by what it covers and by how far it sticks out of the area.
func (o occupancy) cost(r vg.Rectangle) (cost float64) {
	o.each(r, func(cell *uint8) { cost += float64(*cell) })
	outside := max(o.area.Min.X-r.Min.X, 0) + max(r.Max.X-o.area.Max.X, 0) +
		max(o.area.Min.Y-r.Min.Y, 0) + max(r.Max.Y-o.area.Max.Y, 0)
	return cost + 30*float64(outside)
}

// write draws the label at the cheapest of the places around its anchors.
func (o occupancy) write(c draw.Canvas, l label) {
	if l.text == "" {
		return
	}
	style := aligned(smallText, draw.XCenter, draw.YCenter)
	style.Color = l.colour.mix(Black, 0.2)
	half := vg.Point{X: style.Width(l.text) / 2, Y: style.Height(l.text) / 2}
	gaps := []vg.Length{7}
	if l.leader {
		gaps = append(gaps, 12, 24, 40, 64)
	}
	directions := []vg.Point{{Y: 1}, {X: 1, Y: 1}, {X: -1, Y: 1}, {X: 1}, {X: -1}, {Y: -1}, {X: 1, Y: -1}, {X: -1, Y: -1}}
	least := math.Inf(1)
	var anchor, edge, centre vg.Point
	for i, a := range l.anchors {
		for _, gap := range gaps {
			for j, d := range directions {
				e := a.Add(d.Scale(gap / distance(vg.Point{}, d)))
				middle := e.Add(vg.Point{X: d.X * half.X, Y: d.Y * half.Y})
				cost := o.cost(around(middle, half.X+1, half.Y)) + float64(gap)/12 + 0.2*float64(i) + 0.02*float64(j)
				if cost < least {
					least, anchor, edge, centre = cost, a, e, middle
				}
			}
		}
	}
	if gap := distance(anchor, edge); gap > 15 {
		leader := []vg.Point{between(anchor, edge, float64(5/gap)), between(edge, anchor, float64(2/gap))}
		c.StrokeLines(Solid.line(Grey, 0.8), leader)
		o.line(leader)
	}
	c.SetColor(white.translucent(0.8))
	c.Fill(around(centre, half.X+2, half.Y).Path())
	c.FillText(style, centre, l.text)
	o.fill(around(centre, half.X+2, half.Y), textWeight)
}

func distance(a, b vg.Point) vg.Length {
	return vg.Length(math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y)))
}

// around returns the rectangle that reaches dx and dy to either side of a point.
func around(at vg.Point, dx, dy vg.Length) vg.Rectangle {
	half := vg.Point{X: dx, Y: dy}
	return vg.Rectangle{Min: at.Sub(half), Max: at.Add(half)}
}

// bounds returns the least rectangle that holds the points.
func bounds(points []vg.Point) (r vg.Rectangle) {
	for i, p := range points {
		if i == 0 {
			r = around(p, 0, 0)
		}
		r.Min = vg.Point{X: min(r.Min.X, p.X), Y: min(r.Min.Y, p.Y)}
		r.Max = vg.Point{X: max(r.Max.X, p.X), Y: max(r.Max.Y, p.Y)}
	}
	return r
}
