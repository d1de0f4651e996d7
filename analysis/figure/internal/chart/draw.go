package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Frame is the data area of a chart while it is drawn.
type Frame struct {
	draw.Canvas
	x, y       Axis
	horizontal bool
	taken      Occupancy
}

// Point returns where a pair of values is drawn.
func (fr *Frame) Point(x, y float64) vg.Point {
	return fr.share(fr.x.Normalize(0, 0, x), fr.y.Normalize(0, 0, y))
}

// share returns the place at shares of the way along the x and y axes.
func (fr *Frame) share(u, v float64) vg.Point {
	if fr.horizontal {
		u, v = v, u
	}
	return vg.Point{X: fr.X(u), Y: fr.Y(v)}
}

func (fr *Frame) points(xs, ys []float64) []vg.Point {
	points := make([]vg.Point, len(xs))
	for i := range xs {
		points[i] = fr.Point(xs[i], ys[i])
	}
	return points
}

// clip is the data area and a hair more, so that what lies on its edge is drawn.
func (fr *Frame) clip() *draw.Canvas {
	c := draw.Crop(fr.Canvas, -0.01, 0.01, -0.01, 0.01)
	return &c
}

// stroke draws the part of a line that lies in the data area, and notes it so that labels keep clear.
func (fr *Frame) stroke(style draw.LineStyle, points ...vg.Point) {
	lines := fr.clip().ClipLinesXY(points)
	fr.StrokeLines(style, lines...)
	for _, line := range lines {
		fr.taken.Line(line)
	}
}

// drawChart has gonum draw the axes, and then draws the grid, the series and last the labels inside them.
func (f *Chart) drawChart(c draw.Canvas) {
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
	upright := Aligned(LabelText, draw.XCenter, draw.YTop)
	upright.Rotation = math.Pi / 2
	c.FillText(upright, vg.Point{X: whole.Min.X, Y: area.Center().Y}, beside)
	c.FillText(Aligned(LabelText, draw.XCenter, draw.YBottom), vg.Point{X: area.Center().X, Y: whole.Min.Y}, below)
	fr := &Frame{Canvas: area, x: x, y: y, horizontal: f.horizontal, taken: NewOccupancy(area.Rectangle)}
	if f.Backdrop != nil {
		f.Backdrop(fr)
	} else {
		for _, t := range ticks {
			v := y.Normalize(0, 0, t.Value)
			if v > 1e-6 || f.horizontal {
				fr.StrokeLines(Solid.Line(Faint, 1), []vg.Point{fr.share(0, v), fr.share(1, v)})
			}
		}
	}

	for _, s := range f.Series {
		if s.Low != nil && s.kind <= stepSeries {
			fr.band(s)
		}
	}
	bars := f.bars()
	var labels []Label
	for _, s := range f.Series {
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
		fr.taken.Write(fr.Canvas, l)
	}
}

// path returns the line through the series' xs and the given ys.
func (fr *Frame) path(s *series, ys []float64) []vg.Point {
	if s.kind != stepSeries {
		return fr.points(s.Xs, ys)
	}
	var stairs []vg.Point
	for i, x := range s.Xs {
		stairs = append(stairs, fr.Point(x, ys[max(i-1, 0)]), fr.Point(x, ys[i]))
	}
	return slices.Compact(stairs)
}

// band shades the interval around a line.
func (fr *Frame) band(s *series) {
	back := fr.path(s, s.High)
	slices.Reverse(back)
	fr.FillPolygon(s.Colour.translucent(0.18), fr.clip().ClipPolygonXY(append(fr.path(s, s.Low), back...)))
}

// trace draws a line, points or a mark, and returns their labels.
func (fr *Frame) trace(s *series) (labels []Label) {
	if s.kind <= stepSeries {
		fr.stroke(s.dash.Line(s.Colour, s.width), fr.path(s, s.Ys)...)
	}
	for i, at := range fr.points(s.Xs, s.Ys) {
		if s.Low != nil && s.kind == pointSeries {
			fr.whisker(Solid.Line(s.Colour, 1.2), fr.Point(s.Xs[i], s.Low[i]), fr.Point(s.Xs[i], s.High[i]))
		}
		if !fr.clip().Contains(at) {
			continue
		}
		if s.shape != 0 {
			if s.kind == markSeries {
				Dot.Draw(fr.Canvas, at, White, s.radius()+1.3)
			}
			s.shape.Draw(fr.Canvas, at, s.Colour, s.radius())
			fr.taken.Fill(Around(at, s.radius(), s.radius()), 2)
		}
		if s.Labels != nil {
			labels = append(labels, Label{Text: s.Labels[i], Colour: s.Colour, Anchors: []vg.Point{at}, leader: true})
		}
	}
	return labels
}

func (s *series) radius() vg.Length { return vg.Length(0.8 + 1.3*s.width) }

// whisker draws an error bar.
func (fr *Frame) whisker(style draw.LineStyle, low, high vg.Point) {
	half := vg.Point{X: 3}
	if fr.horizontal {
		half = vg.Point{Y: 3}
	}
	fr.stroke(style, low, high)
	fr.stroke(style, low.Sub(half), low.Add(half))
	fr.stroke(style, high.Sub(half), high.Add(half))
}

// bars draws a series of bars, with their error bars and labels.
func (fr *Frame) bars(s *series, bars []bar) {
	for i, b := range bars {
		const filled = 0.76 // the share of a category's room that its bars take up
		width := filled / float64(b.slots)
		middle := s.Xs[i] - filled/2 + (float64(b.slot)+0.5)*width
		left, right := middle-0.47*width, middle+0.47*width // a little under half, to leave a gap between neighbours
		corners := fr.points([]float64{left, right, right, left}, []float64{b.from, b.from, b.to, b.to})
		corners = fr.clip().ClipPolygonXY(corners)
		fr.FillPolygon(s.Colour, corners)
		fr.taken.Fill(Bounds(corners), 1)
		end := b.to
		if s.Low != nil {
			low, high := fr.Point(middle, b.from+s.Low[i]), fr.Point(middle, b.from+s.High[i])
			fr.whisker(Solid.Line(White, 2.6), low, high) // The white edge shows it against a dark bar.
			fr.whisker(Solid.Line(Black, 1.2), low, high)
			end = b.from + s.High[i]
		}
		if s.Labels == nil {
			continue
		}
		if end < 0 {
			end = 0
		}
		at, style := fr.Point(middle, end).Add(vg.Point{Y: 2}), Aligned(SmallText, draw.XCenter, draw.YBottom)
		if fr.horizontal {
			at, style = fr.Point(middle, end).Add(vg.Point{X: 5}), Aligned(SmallText, draw.XLeft, draw.YCenter)
		}
		fr.FillText(style, at, s.Labels[i])
		box := style.Rectangle(s.Labels[i])
		fr.taken.Fill(box.Add(at), TextWeight)
	}
}

// rule draws a rule and returns its label, which may stand anywhere along it.
func (fr *Frame) rule(s *series) Label {
	u, v := fr.x.Normalize(0, 0, s.Xs[0]), fr.y.Normalize(0, 0, s.Ys[0])
	from, to := fr.share(1, v), fr.share(0, v)
	if s.kind == vRule {
		from, to = fr.share(u, 1), fr.share(u, 0)
	}
	if !fr.clip().Contains(from) {
		return Label{}
	}
	fr.stroke(s.dash.Line(s.Colour, s.width), from, to)
	l := Label{Text: s.Name, Colour: s.Colour}
	for _, share := range []float64{0, 1, 0.2, 0.8, 0.4, 0.6} {
		l.Anchors = append(l.Anchors, Between(from, to, share))
	}
	return l
}
