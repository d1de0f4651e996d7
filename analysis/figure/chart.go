package figure

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A frame is the data area of a chart while it is drawn.
type frame struct {
	draw.Canvas
	x, y       axis
	horizontal bool
	taken      occupancy
}

// point returns where a pair of values is drawn.
func (fr *frame) point(x, y float64) vg.Point {
	return fr.share(fr.x.Normalize(0, 0, x), fr.y.Normalize(0, 0, y))
}

// share returns the place at shares of the way along the x and y axes.
func (fr *frame) share(u, v float64) vg.Point {
	if fr.horizontal {
		u, v = v, u
	}
	return vg.Point{X: fr.X(u), Y: fr.Y(v)}
}

func (fr *frame) points(xs, ys []float64) []vg.Point {
	points := make([]vg.Point, len(xs))
	for i := range xs {
		points[i] = fr.point(xs[i], ys[i])
	}
	return points
}

// clip is the data area and a hair more, so that what lies on its edge is drawn.
func (fr *frame) clip() *draw.Canvas {
	c := draw.Crop(fr.Canvas, -0.01, 0.01, -0.01, 0.01)
	return &c
}

// stroke draws the part of a line that lies in the data area, and notes it so that labels keep clear.
func (fr *frame) stroke(style draw.LineStyle, points ...vg.Point) {
	lines := fr.clip().ClipLinesXY(points)
	fr.StrokeLines(style, lines...)
	for _, line := range lines {
		fr.taken.line(line)
	}
}

// drawChart has gonum draw the axes, and then draws the grid, the series and last the labels inside them.
func (f *Figure) drawChart(c draw.Canvas) {
	x, y, _ := f.fitAxes() // Err has been checked
	across, up := x, y
	if f.horizontal {
		across, up = y, x
	}
	// The labels are ours to draw: gonum centres them on the whole canvas, and pads a logarithmic axis for them.
	whole := c
	below, height := across.caption(c.Size().X - 50)
	beside, width := up.caption(c.Size().Y - 30)
	c = draw.Crop(c, width, 0, height, 0)
	p := plot.New()
	p.BackgroundColor = nil
	ticks := up.configure(&p.Y, c.Size().Y-20, true)
	acrossTicks := across.configure(&p.X, c.Size().X-widest(ticks)-12, false)
	if f.horizontal {
		ticks = acrossTicks
	}
	p.Draw(c)
	area := p.DataCanvas(c)
	if size := area.Size(); size.X < 10 || size.Y < 10 {
		return
	}
	upright := aligned(labelText, draw.XCenter, draw.YTop)
	upright.Rotation = math.Pi / 2
	c.FillText(upright, vg.Point{X: whole.Min.X, Y: area.Center().Y}, beside)
	c.FillText(aligned(labelText, draw.XCenter, draw.YBottom), vg.Point{X: area.Center().X, Y: whole.Min.Y}, below)
	fr := &frame{Canvas: area, x: x, y: y, horizontal: f.horizontal, taken: newOccupancy(area.Rectangle)}
	if f.backdrop != nil {
		f.backdrop(fr)
	} else {
		for _, t := range ticks {
			v := y.Normalize(0, 0, t.Value)
			if v > 1e-6 || f.horizontal {
				fr.StrokeLines(Solid.line(faint, 1), []vg.Point{fr.share(0, v), fr.share(1, v)})
			}
		}
	}

	for _, s := range f.series {
		if s.low != nil && s.kind <= stepSeries {
			fr.band(s)
		}
	}
	bars := f.bars()
	var labels []label
	for _, s := range f.series {
		switch s.kind {
		case barSeries:
			fr.bars(s, bars[s])
		case hRule, vRule:
			labels = append(labels, fr.rule(s))
		default:
			labels = append(labels, fr.trace(s)...)
		}
	}
	for _, l := range labels {
		fr.taken.write(fr.Canvas, l)
	}
}

// path returns the line through the series' xs and the given ys.
func (fr *frame) path(s *series, ys []float64) []vg.Point {
	if s.kind != stepSeries {
		return fr.points(s.xs, ys)
	}
	var stairs []vg.Point
	for i, x := range s.xs {
		stairs = append(stairs, fr.point(x, ys[max(i-1, 0)]), fr.point(x, ys[i]))
	}
	return slices.Compact(stairs)
}

// band shades the interval around a line.
func (fr *frame) band(s *series) {
	back := fr.path(s, s.high)
	slices.Reverse(back)
	fr.FillPolygon(s.colour.translucent(0.18), fr.clip().ClipPolygonXY(append(fr.path(s, s.low), back...)))
}

// trace draws a line, points or a mark, and returns their labels.
func (fr *frame) trace(s *series) (labels []label) {
	if s.kind <= stepSeries {
		fr.stroke(s.dash.line(s.colour, s.width), fr.path(s, s.ys)...)
	}
	for i, at := range fr.points(s.xs, s.ys) {
		if s.low != nil && s.kind == pointSeries {
			fr.whisker(s.colour, fr.point(s.xs[i], s.low[i]), fr.point(s.xs[i], s.high[i]))
		}
		if !fr.clip().Contains(at) {
			continue
		}
		if s.shape != 0 {
			if s.kind == markSeries {
				Dot.draw(fr.Canvas, at, white, s.radius()+1.3)
			}
			s.shape.draw(fr.Canvas, at, s.colour, s.radius())
			fr.taken.fill(around(at, s.radius(), s.radius()), 2)
		}
		if s.labels != nil {
			labels = append(labels, label{text: s.labels[i], colour: s.colour, anchors: []vg.Point{at}, leader: true})
		}
	}
	return labels
}

func (s *series) radius() vg.Length { return vg.Length(0.8 + 1.3*s.width) }

// whisker draws an error bar.
func (fr *frame) whisker(colour Colour, low, high vg.Point) {
	style, half := Solid.line(colour, 1.2), vg.Point{X: 3}
	if fr.horizontal {
		half = vg.Point{Y: 3}
	}
	fr.stroke(style, low, high)
	fr.stroke(style, low.Sub(half), low.Add(half))
	fr.stroke(style, high.Sub(half), high.Add(half))
}

// bars draws a series of bars, with their error bars and labels.
func (fr *frame) bars(s *series, bars []bar) {
	for i, b := range bars {
		const filled = 0.76 // the share of a category's room that its bars take up
		width := filled / float64(b.slots)
		middle := s.xs[i] - filled/2 + (float64(b.slot)+0.5)*width
		left, right := middle-0.47*width, middle+0.47*width // a little under half, to leave a gap between neighbours
		corners := fr.points([]float64{left, right, right, left}, []float64{b.from, b.from, b.to, b.to})
		corners = fr.clip().ClipPolygonXY(corners)
		fr.FillPolygon(s.colour, corners)
		fr.taken.fill(bounds(corners), 1)
		end := b.to
		if s.low != nil {
			fr.whisker(Black, fr.point(middle, b.from+s.low[i]), fr.point(middle, b.from+s.high[i]))
			end = b.from + s.high[i]
		}
		if s.labels == nil {
			continue
		}
		if end < 0 {
			end = 0
		}
		at, style := fr.point(middle, end).Add(vg.Point{Y: 2}), aligned(smallText, draw.XCenter, draw.YBottom)
		if fr.horizontal {
			at, style = fr.point(middle, end).Add(vg.Point{X: 5}), aligned(smallText, draw.XLeft, draw.YCenter)
		}
		fr.FillText(style, at, s.labels[i])
		box := style.Rectangle(s.labels[i])
		fr.taken.fill(box.Add(at), textWeight)
	}
}

// rule draws a rule and returns its label, which may stand anywhere along it.
func (fr *frame) rule(s *series) label {
	u, v := fr.x.Normalize(0, 0, s.xs[0]), fr.y.Normalize(0, 0, s.ys[0])
	from, to := fr.share(1, v), fr.share(0, v)
	if s.kind == vRule {
		from, to = fr.share(u, 1), fr.share(u, 0)
	}
	if !fr.clip().Contains(from) {
		return label{}
	}
	fr.stroke(s.dash.line(s.colour, s.width), from, to)
	l := label{text: s.name, colour: s.colour}
	for _, share := range []float64{0, 1, 0.2, 0.8, 0.4, 0.6} {
		l.anchors = append(l.anchors, between(from, to, share))
	}
	return l
}
