package figure

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

type seriesKind int

const (
	lineSeries seriesKind = iota
	stepSeries
	pointSeries
	barSeries
	markSeries
	hRule
	vRule
)

// A series is anything drawn on a chart. The xs of bars count categories.
type series struct {
	kind      seriesKind
	name      string
	xs, ys    []float64
	low, high []float64
	labels    []string

	colour     Colour
	coloured   bool
	dash       Dash
	shape      Shape
	width      float64
	decoration bool // it helps the eye, and holds no data

	// exact, if set, corrects row i of the series' CSV, where the picture rounds a result or leaves it out.
	exact func(i int, d *datum)
}

func (s *series) inLegend() bool { return s.name != "" && s.kind <= barSeries }

// Line joins the points in order.
func (f *Figure) Line(name string, xs, ys []float64, style ...Style) *Figure {
	return f.add(series{kind: lineSeries, name: name, xs: xs, ys: ys, width: 2}, style)
}

// Curve draws a function between two values of x. Call [Figure.LogX] first for
// points evenly spaced on a logarithmic axis.
func (f *Figure) Curve(name string, from, to float64, y func(x float64) float64, style ...Style) *Figure {
	if y == nil {
		return f.fail(fmt.Errorf("curve %q has no function", name))
	}
	const n = 301
	xs, ys := make([]float64, n), make([]float64, n)
	along := axis{log: f.x.log && min(from, to) > 0, min: from, max: to}
	for i := range xs {
		xs[i] = along.at(float64(i) / (n - 1))
		ys[i] = y(xs[i])
	}
	return f.Line(name, xs, ys, style...)
}

// Steps draws a staircase that keeps each y until the next x.
func (f *Figure) Steps(name string, xs, ys []float64, style ...Style) *Figure {
	return f.add(series{kind: stepSeries, name: name, xs: xs, ys: ys, width: 2}, style)
}

// Points draws a symbol at each point.
func (f *Figure) Points(name string, xs, ys []float64, style ...Style) *Figure {
	return f.add(series{kind: pointSeries, name: name, xs: xs, ys: ys, width: 2, shape: Dot}, style)
}

// Bars draws one bar for each category. Bars of several calls that share a
// category stand side by side. Category i is at x = i, in order of first use.
func (f *Figure) Bars(name string, categories []string, values []float64, style ...Style) *Figure {
	xs := make([]float64, len(categories))
	for i, category := range categories {
		if slices.Contains(categories[:i], category) {
			return f.fail(fmt.Errorf("bars %q have the category %q twice", name, category))
		}
		if !slices.Contains(f.categories, category) {
			f.categories = append(f.categories, category)
		}
		xs[i] = float64(slices.Index(f.categories, category))
	}
	return f.add(series{kind: barSeries, name: name, xs: xs, ys: values, width: 2}, style)
}

// Horizontal turns the chart on its side, which suits bars with long category
// names. In every other method x still means the categories and y the values.
func (f *Figure) Horizontal() *Figure {
	f.horizontal = true
	return f
}

// Stacked puts bars that share a category on top of each other.
func (f *Figure) Stacked() *Figure {
	f.stacked = true
	return f
}

// HLine draws a labelled rule at a value of y.
func (f *Figure) HLine(y float64, text string, style ...Style) *Figure {
	return f.add(rule(hRule, 0, y, text), style)
}

// VLine draws a labelled rule at a value of x.
func (f *Figure) VLine(x float64, text string, style ...Style) *Figure {
	return f.add(rule(vRule, x, 0, text), style)
}

func rule(kind seriesKind, x, y float64, text string) series {
	return series{kind: kind, name: text, xs: []float64{x}, ys: []float64{y},
		width: float64(Thin), dash: Dashed, colour: muted, coloured: true}
}

// Mark points out one place, with a text set where it covers the least.
func (f *Figure) Mark(x, y float64, text string, style ...Style) *Figure {
	return f.add(series{kind: markSeries, name: text, xs: []float64{x}, ys: []float64{y}, labels: []string{text},
		width: 2.4, shape: Dot, colour: Black, coloured: true}, style)
}

func (f *Figure) add(s series, style []Style) *Figure {
	if f.panels != nil || f.diagram != nil {
		return f.fail(errors.New("only a chart takes data: add it to a panel"))
	}
	s.xs, s.ys = slices.Clone(s.xs), slices.Clone(s.ys)
	for _, st := range style {
		if st != nil {
			st.apply(&s)
		}
	}
	if err := s.check(); err != nil {
		return f.fail(fmt.Errorf("%q %w", cmp.Or(s.name, fmt.Sprint("series ", len(f.series)+1)), err))
	}
	if !s.coloured {
		s.colour = f.colourFor(s.name)
	}
	f.series = append(f.series, &s)
	return f
}

func (s *series) check() error {
	n := len(s.xs)
	switch {
	case len(s.ys) != n:
		return fmt.Errorf("has %d values of x but %d of y", n, len(s.ys))
	case s.low != nil && (len(s.low) != n || len(s.high) != n):
		return fmt.Errorf("has %d values but %d lower and %d upper ends", n, len(s.low), len(s.high))
	case s.labels != nil && len(s.labels) != n:
		return fmt.Errorf("has %d values but %d labels", n, len(s.labels))
	case !(s.width > 0 && s.width <= 50):
		return fmt.Errorf("needs a width above 0 and up to 50, not %g", s.width)
	}
	for k, values := range [][]float64{s.xs, s.ys, s.low, s.high} {
		if i := slices.IndexFunc(values, func(v float64) bool { return !finite(v) }); i >= 0 {
			return fmt.Errorf("has %s[%d] = %g, which cannot be drawn", []string{"x", "y", "low", "high"}[k], i, values[i])
		}
	}
	return nil
}

// colourFor returns the colour of an earlier series of that name, or else the first one not in use.
func (f *Figure) colourFor(name string) Colour {
	uses := map[Colour]int{}
	for _, s := range f.series {
		if s.name == name && s.kind <= barSeries {
			return s.colour
		}
		uses[s.colour]++
	}
	return slices.MinFunc(palette, func(a, b Colour) int { return uses[a] - uses[b] })
}

// A bar is one value of a series of bars, placed among the others of its category.
type bar struct {
	slot, slots int
	from, to    float64
}

// bars places the bars of each series.
func (f *Figure) bars() map[*series][]bar {
	placed := map[*series][]bar{}
	count := make([]int, len(f.categories))
	above, below := make([]float64, len(count)), make([]float64, len(count))
	for _, s := range f.series {
		if s.kind != barSeries {
			continue
		}
		for i, y := range s.ys {
			at, top := int(s.xs[i]), above
			if !f.stacked {
				placed[s] = append(placed[s], bar{slot: count[at], to: y})
				count[at]++
				continue
			}
			if y < 0 {
				top = below
			}
			placed[s] = append(placed[s], bar{from: top[at], to: top[at] + y})
			top[at] += y
		}
	}
	for s, bars := range placed {
		for i := range bars {
			bars[i].slots = max(count[int(s.xs[i])], 1)
		}
	}
	return placed
}

// barGroups returns the greatest number of bars side by side.
func (f *Figure) barGroups() int {
	most := 1
	for _, bars := range f.bars() {
		for _, b := range bars {
			most = max(most, b.slots)
		}
	}
	return most
}
