package chart

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Chart is a plot, a diagram, or several of them as panels. Its methods change
// it and return it, so that calls can be chained.
type Chart struct {
	title, alt    string
	Width, Height float64 // in pixels; 0 leaves the choice to the figure
	err           error

	X, Y       Axis
	Series     []*series
	Categories []string
	horizontal bool
	stacked    bool
	Backdrop   func(*Frame) // drawn under the series, in place of the grid
	Key        *colourKey

	Diagram func(draw.Canvas) // drawn in place of a chart

	// BackdropData returns the data behind the backdrop or the diagram, for [Chart.SaveCSV].
	BackdropData func() []Layer

	panels         []*Chart
	shareX, shareY bool
}

// New returns an empty chart.
func New(title, xLabel, yLabel string) *Chart {
	return &Chart{title: title, X: Axis{Label: xLabel}, Y: Axis{Label: yLabel}}
}

// Fail records a mistake, unless there is one already.
func (f *Chart) Fail(err error) *Chart {
	if f.err == nil && err != nil {
		f.err = fmt.Errorf("figure %q: %w", f.title, err)
	}
	return f
}

// Err returns the first mistake made in building the figure or its panels.
func (f *Chart) Err() error {
	if f == nil {
		return errors.New("the figure is nil")
	}
	if f.err != nil {
		return f.err
	}
	for _, panel := range f.panels {
		if err := panel.Err(); err != nil {
			return err
		}
	}
	if f.panels == nil && f.Diagram == nil {
		if _, _, err := f.fitAxes(); err != nil {
			return fmt.Errorf("figure %q: %w", f.title, err)
		}
	}
	if _, err := f.withSharedAxes(); err != nil {
		return fmt.Errorf("figure %q: %w", f.title, err)
	}
	return nil
}

// Title replaces the title.
func (f *Chart) Title(title string) *Chart {
	f.title = title
	return f
}

// Axes replaces the labels of the axes.
func (f *Chart) Axes(xLabel, yLabel string) *Chart {
	f.X.Label, f.Y.Label = xLabel, yLabel
	return f
}

// Size sets the width and height in pixels, each from 120 to 4000.
func (f *Chart) Size(width, height int) *Chart {
	if min(width, height) < 120 || max(width, height) > 4000 {
		return f.Fail(fmt.Errorf("each side must be from 120 to 4000 pixels, not %d × %d", width, height))
	}
	f.Width, f.Height = float64(width), float64(height)
	return f
}

// size returns the size that was set, or one that suits the contents.
func (f *Chart) size() vg.Point {
	size := vg.Point{X: 680, Y: 380}
	switch {
	case f.Width > 0:
		return vg.Point{X: vg.Length(f.Width), Y: vg.Length(f.Height)}
	case f.panels != nil:
		size = vg.Point{X: vg.Length(min(520+160*len(f.panels), 1000))}
		for _, panel := range f.panels {
			size.Y = max(size.Y, panel.size().Y-20+f.titleHeight(size.X))
		}
	case f.horizontal:
		size.Y = vg.Length(min(130+len(f.Categories)*(12+12*f.barGroups()), 4000))
	}
	return size
}

// Alt sets the text alternative: what a reader who cannot see the figure should learn from it.
func (f *Chart) Alt(text string) *Chart {
	f.alt = text
	return f
}

// String returns the text alternative.
func (f *Chart) String() string {
	if f.alt != "" {
		return f.alt
	}
	parts := []string{f.title}
	for _, panel := range f.panels {
		parts = append(parts, panel.String())
	}
	if f.X.Label != "" && f.Y.Label != "" {
		parts = append(parts, f.Y.Label+" against "+f.X.Label)
	}
	parts = append(parts, f.describeSeries()...)
	var sentences []string
	for _, part := range parts {
		if part != "" {
			sentences = append(sentences, strings.TrimSuffix(part, ".")+".")
		}
	}
	return strings.Join(sentences, " ")
}

// describeSeries gives the values of the bars, and the range of every other series, under each name.
func (f *Chart) describeSeries() (sentences []string) {
	const mostNames, mostBars = 12, 12 // a longer text would not be listened to
	var names []string
	values, bars := map[string][]float64{}, map[string][]string{}
	for _, s := range f.Series {
		if s.kind > barSeries || s.Decoration || len(s.Ys) == 0 {
			continue
		}
		name := cmp.Or(s.Name, f.Y.Label, "values")
		if values[name] == nil {
			names = append(names, name)
		}
		values[name] = append(values[name], s.Ys...)
		for i, y := range s.Ys {
			if s.kind == barSeries {
				bars[name] = append(bars[name], f.Categories[int(s.Xs[i])]+" "+Number(y, 3))
			}
		}
	}
	for _, name := range names[:min(len(names), mostNames)] {
		text := "between " + Number(slices.Min(values[name]), 2) + " and " + Number(slices.Max(values[name]), 2)
		if n := len(bars[name]); n > 0 && n <= mostBars {
			text = strings.Join(bars[name], ", ")
		}
		sentences = append(sentences, name+": "+text)
	}
	return sentences
}

// Finite reports whether a value is neither infinite nor NaN.
func Finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
