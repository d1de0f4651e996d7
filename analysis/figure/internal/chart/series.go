package chart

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

// A series is anything drawn on a chart. The Xs of bars count categories.
type series struct {
	kind      seriesKind
	Name      string
	Xs, Ys    []float64
	Low, High []float64
	Labels    []string

	Colour     Colour
	coloured   bool
	dash       Dash
	shape      Shape
	width      float64
	Decoration bool // it helps the eye, and holds no data

	// exact, if set, corrects row i of the series' CSV, where the picture rounds a result or leaves it out.
	exact func(i int, d *Datum)
}

func (s *series) inLegend() bool { return s.Name != "" && s.kind <= barSeries }

// Line joins the points in order.
func (f *Chart) Line(name string, xs, ys []float64, style ...Style) *Chart {
	return f.add(series{kind: lineSeries, Name: name, Xs: xs, Ys: ys, width: 2}, style)
}

// Curve draws a function between two values of x.
func (f *Chart) Curve(name string, from, to float64, y func(x float64) float64, style ...Style) *Chart {
	if y == nil {
		return f.Fail(fmt.Errorf("curve %q has no function", name))
	}
	const n = 301
	xs, ys := make([]float64, n), make([]float64, n)
	along := Axis{Log: f.X.Log && min(from, to) > 0, Min: from, Max: to}
	for i := range xs {
		xs[i] = along.At(float64(i) / (n - 1))
		ys[i] = y(xs[i])
	}
	return f.Line(name, xs, ys, style...)
}

// Steps draws a staircase that keeps each y until the next x.
func (f *Chart) Steps(name string, xs, ys []float64, style ...Style) *Chart {
	return f.add(series{kind: stepSeries, Name: name, Xs: xs, Ys: ys, width: 2}, style)
}

// Points draws a symbol at each point.
func (f *Chart) Points(name string, xs, ys []float64, style ...Style) *Chart {
	return f.add(series{kind: pointSeries, Name: name, Xs: xs, Ys: ys, width: 2, shape: Dot}, style)
}

// Bars draws one bar for each category.
func (f *Chart) Bars(name string, categories []string, values []float64, style ...Style) *Chart {
	xs := make([]float64, len(categories))
	for i, category := range categories {
		if slices.Contains(categories[:i], category) {
			return f.Fail(fmt.Errorf("bars %q have the category %q twice", name, category))
		}
		if !slices.Contains(f.Categories, category) {
			f.Categories = append(f.Categories, category)
		}
		xs[i] = float64(slices.Index(f.Categories, category))
	}
	return f.add(series{kind: barSeries, Name: name, Xs: xs, Ys: values, width: 2}, style)
}

// Horizontal turns the chart on its side, which suits bars with long category
// names.
func (f *Chart) Horizontal() *Chart {
	f.horizontal = true
	return f
}

// Stacked puts bars that share a category on top of each other.
func (f *Chart) Stacked() *Chart {
	f.stacked = true
	return f
}

// HLine draws a labelled rule at a value of y.
func (f *Chart) HLine(y float64, text string, style ...Style) *Chart {
	return f.add(rule(hRule, 0, y, text), style)
}

// VLine draws a labelled rule at a value of x.
func (f *Chart) VLine(x float64, text string, style ...Style) *Chart {
	return f.add(rule(vRule, x, 0, text), style)
}

func rule(kind seriesKind, x, y float64, text string) series {
	return series{kind: kind, Name: text, Xs: []float64{x}, Ys: []float64{y},
		width: float64(Thin), dash: Dashed, Colour: Muted, coloured: true}
}

// Mark points out one place, with a text set where it covers the least.
func (f *Chart) Mark(x, y float64, text string, style ...Style) *Chart {
	return f.add(series{kind: markSeries, Name: text, Xs: []float64{x}, Ys: []float64{y}, Labels: []string{text},
		width: 2.4, shape: Dot, Colour: Black, coloured: true}, style)
}

func (f *Chart) add(s series, style []Style) *Chart {
	if f.panels != nil || f.Diagram != nil {
		return f.Fail(errors.New("only a chart takes data: add it to a panel"))
	}
	s.Xs, s.Ys = slices.Clone(s.Xs), slices.Clone(s.Ys)
	for _, st := range style {
		if st != nil {
			st.apply(&s)
		}
	}
	if err := s.check(); err != nil {
		return f.Fail(fmt.Errorf("%q %w", cmp.Or(s.Name, fmt.Sprint("series ", len(f.Series)+1)), err))
	}
	if !s.coloured {
		s.Colour = f.colourFor(s.Name)
	}
	f.Series = append(f.Series, &s)
	return f
}

func (s *series) check() error {
	n := len(s.Xs)
	switch {
	case len(s.Ys) != n:
		return fmt.Errorf("has %d values of x but %d of y", n, len(s.Ys))
	case s.Low != nil && (len(s.Low) != n || len(s.High) != n):
		return fmt.Errorf("has %d values but %d lower and %d upper ends", n, len(s.Low), len(s.High))
	case s.Labels != nil && len(s.Labels) != n:
		return fmt.Errorf("has %d values but %d labels", n, len(s.Labels))
	case !(s.width > 0 && s.width <= 50):
		return fmt.Errorf("needs a width above 0 and up to 50, not %g", s.width)
	}
	for k, values := range [][]float64{s.Xs, s.Ys, s.Low, s.High} {
		if i := slices.IndexFunc(values, func(v float64) bool { return !Finite(v) }); i >= 0 {
			return fmt.Errorf("has %s[%d] = %g, which cannot be drawn", []string{"x", "y", "low", "high"}[k], i, values[i])
		}
	}
	return nil
}

// colourFor returns the colour of an earlier series of that name, or else the first one not in use.
func (f *Chart) colourFor(name string) Colour {
	uses := map[Colour]int{}
	for _, s := range f.Series {
		if s.Name == name && s.kind <= barSeries {
			return s.Colour
		}
		uses[s.Colour]++
	}
	return slices.MinFunc(palette, func(a, b Colour) int { return uses[a] - uses[b] })
}

// A bar is one value of a series of bars, placed among the others of its category.
type bar struct {
	slot, slots int
	from, to    float64
}

// bars places the bars of each series.
func (f *Chart) bars() map[*series][]bar {
	placed := map[*series][]bar{}
	count := make([]int, len(f.Categories))
	above, below := make([]float64, len(count)), make([]float64, len(count))
	for _, s := range f.Series {
		if s.kind != barSeries {
			continue
		}
		for i, y := range s.Ys {
			at, top := int(s.Xs[i]), above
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
			bars[i].slots = max(count[int(s.Xs[i])], 1)
		}
	}
	return placed
}

// barGroups returns the greatest number of bars side by side.
func (f *Chart) barGroups() int {
	most := 1
	for _, bars := range f.bars() {
		for _, b := range bars {
			most = max(most, b.slots)
		}
	}
	return most
}
