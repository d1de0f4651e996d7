package figure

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

// A Figure is a chart, a diagram, or several of them as panels. Its methods change
// it and return it, so that calls can be chained.
type Figure struct {
	title, alt    string
	width, height float64 // in pixels; 0 leaves the choice to the figure
	err           error

	x, y       axis
	series     []*series
	categories []string
	horizontal bool
	stacked    bool
	backdrop   func(*frame) // drawn under the series, in place of the grid
	key        *colourKey

	diagram func(draw.Canvas) // drawn in place of a chart

	// backdropData returns the data behind the backdrop or the diagram, for [Figure.SaveCSV].
	backdropData func() []layer

	panels         []*Figure
	shareX, shareY bool
}

// New returns an empty chart.
func New(title, xLabel, yLabel string) *Figure {
	return &Figure{title: title, x: axis{label: xLabel}, y: axis{label: yLabel}}
}

// fail records a mistake, unless there is one already.
func (f *Figure) fail(err error) *Figure {
	if f.err == nil && err != nil {
		f.err = fmt.Errorf("figure %q: %w", f.title, err)
	}
	return f
}

// Err returns the first mistake made in building the figure or its panels.
func (f *Figure) Err() error {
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
	if f.panels == nil && f.diagram == nil {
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
func (f *Figure) Title(title string) *Figure {
	f.title = title
	return f
}

// Axes replaces the labels of the axes.
func (f *Figure) Axes(xLabel, yLabel string) *Figure {
	f.x.label, f.y.label = xLabel, yLabel
	return f
}

// Size sets the width and height in pixels, each from 120 to 4000. In a [Row] the
// panels share the width in proportion to their own.
func (f *Figure) Size(width, height int) *Figure {
	if min(width, height) < 120 || max(width, height) > 4000 {
		return f.fail(fmt.Errorf("each side must be from 120 to 4000 pixels, not %d × %d", width, height))
	}
	f.width, f.height = float64(width), float64(height)
	return f
}

// size returns the size that was set, or one that suits the contents.
func (f *Figure) size() vg.Point {
	size := vg.Point{X: 680, Y: 380}
	switch {
	case f.width > 0:
		return vg.Point{X: vg.Length(f.width), Y: vg.Length(f.height)}
	case f.panels != nil:
		size = vg.Point{X: vg.Length(min(520+160*len(f.panels), 1000))}
		for _, panel := range f.panels {
			size.Y = max(size.Y, panel.size().Y-20+f.titleHeight(size.X))
		}
	case f.horizontal:
		size.Y = vg.Length(min(130+len(f.categories)*(12+12*f.barGroups()), 4000))
	}
	return size
}

// Alt sets the text alternative: what a reader who cannot see the figure should learn from it.
func (f *Figure) Alt(text string) *Figure {
	f.alt = text
	return f
}

// String returns the text alternative. By default it gives the title, the axes, the values
// of bars and the range of every other series.
func (f *Figure) String() string {
	if f.alt != "" {
		return f.alt
	}
	parts := []string{f.title}
	for _, panel := range f.panels {
		parts = append(parts, panel.String())
	}
	if f.x.label != "" && f.y.label != "" {
		parts = append(parts, f.y.label+" against "+f.x.label)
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
func (f *Figure) describeSeries() (sentences []string) {
	const mostNames, mostBars = 12, 12 // a longer text would not be listened to
	var names []string
	values, bars := map[string][]float64{}, map[string][]string{}
	for _, s := range f.series {
		if s.kind > barSeries || s.decoration || len(s.ys) == 0 {
			continue
		}
		name := cmp.Or(s.name, f.y.label, "values")
		if values[name] == nil {
			names = append(names, name)
		}
		values[name] = append(values[name], s.ys...)
		for i, y := range s.ys {
			if s.kind == barSeries {
				bars[name] = append(bars[name], f.categories[int(s.xs[i])]+" "+number(y, 3))
			}
		}
	}
	for _, name := range names[:min(len(names), mostNames)] {
		text := "between " + number(slices.Min(values[name]), 2) + " and " + number(slices.Max(values[name]), 2)
		if n := len(bars[name]); n > 0 && n <= mostBars {
			text = strings.Join(bars[name], ", ")
		}
		sentences = append(sentences, name+": "+text)
	}
	return sentences
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
