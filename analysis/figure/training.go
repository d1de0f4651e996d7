package figure

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/sumlab-go/sumlab/analysis/figure/internal/chart"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/sumlab-go/sumlab/analysis/descent"
)

// Training draws the learning curves of some runs of [descent.Train]: the error and, if the targets are labels,
// the accuracy. Any test examples get curves of their own. See [Figure.Runs] for the bands.
// The curves go against time if the optimiser has one, and otherwise against cost.
func Training(runs ...descent.History) *Figure {
	if len(runs) == 0 {
		return New("", "", "").fail(errors.New("there are no runs to draw"))
	}
	first := runs[0]
	title := fmt.Sprintf("%s, %d runs", first.Optimiser, len(runs))
	if len(runs) == 1 {
		title = first.Optimiser
	}
	diverged, moved, timed, lowest, highest := 0, false, true, math.Inf(1), math.Inf(-1)
	for _, h := range runs {
		if h.Optimiser != first.Optimiser {
			return New("", "", "").fail(errors.New("the runs are of different optimisers; draw each one's with Runs"))
		}
		if h.Status == descent.Diverged {
			diverged++
		}
		moved = moved || h.Final.Iteration > 0
		timed = timed && (h.Final.Time > 0 || h.Final.Iteration == 0)
		for _, at := range h.Iterates {
			lowest, highest = min(lowest, at.Error), max(highest, at.Error)
		}
	}
	if diverged > 0 {
		title += fmt.Sprintf(" (%d diverged)", diverged)
	}
	clock, x := "cost", func(at descent.Iterate) float64 { return at.Cost }
	if timed && moved {
		clock, x = "time t", func(at descent.Iterate) float64 { return at.Time }
	}
	// Each panel has a curve for the training examples, and another if there are test examples.
	panel := func(f *Figure, training, test func(descent.Iterate) float64) *Figure {
		if moved {
			f.LogX()
		}
		if !first.Tested {
			return f.Runs("", runs, x, training, Total)
		}
		return f.Runs("training", runs, x, training, Total).Runs("test", runs, x, test, Palette(1), Dashed)
	}

	fit := New(title, clock, first.Measure)
	if lowest >= 0 && highest > 0 {
		fit.LogY()
	}
	panel(fit,
		func(at descent.Iterate) float64 { return at.Error },
		func(at descent.Iterate) float64 { return at.TestError })
	if !first.Labelled {
		return fit
	}
	return Row(fit, panel(New("Examples that are right", clock, "accuracy (%)").YRange(0, 100),
		func(at descent.Iterate) float64 { return 100 * at.Accuracy },
		func(at descent.Iterate) float64 { return 100 * at.TestAccuracy }))
}

// Runs adds the median of y over some runs, against x, in a band that holds the middle 80% of them.
// The band shows how runs differ, and is not a confidence interval.
//
// The value x must grow along a run, as the cost and the time do. A run that has ended keeps its last
// value, so that the runs which finish early still count. Call any [Figure.LogX] or [Figure.XRange] first.
func (f *Figure) Runs(name string, runs []descent.History, x, y func(descent.Iterate) float64, style ...Style) *Figure {
	subject := "the runs"
	if name != "" {
		subject = fmt.Sprintf("the runs %q", name)
	}
	if x == nil || y == nil {
		return f.fail(fmt.Errorf("%s need a function for each of x and y", subject))
	}
	var curves []runCurve
	from, to := math.Inf(1), math.Inf(-1)
	for _, h := range runs {
		var c runCurve
		for _, at := range h.Iterates {
			u, v := x(at), y(at)
			if h.Status == descent.Diverged && (math.IsNaN(v) || math.IsInf(v, 0)) {
				break // What is measured at an iterate may overflow before the energy does.
			}
			c.xs, c.ys = append(c.xs, u), append(c.ys, v)
			if u > 0 || !f.chart.X.Log {
				from, to = min(from, u), max(to, u)
			}
		}
		if !slices.IsSorted(c.xs) || floats.HasNaN(c.xs) || floats.HasNaN(c.ys) {
			return f.fail(fmt.Errorf("%s need an x that never falls, and values that are numbers", subject))
		}
		if len(c.xs) > 0 {
			curves = append(curves, c)
		}
	}
	if f.chart.X.Fixed {
		from, to = max(from, f.chart.X.Min), min(to, f.chart.X.Max)
	}
	if !(from <= to) {
		return f.fail(fmt.Errorf("%s took no steps that could be drawn", subject))
	}
	if from == to { // No run got further than one place, and a line would show nothing.
		var xs, ys []float64
		for _, c := range curves {
			xs, ys = append(xs, from), append(ys, c.at(from))
		}
		return f.Points(name, xs, ys, style...)
	}
	if len(curves) == 1 {
		// A run begins at 0, which has no place on a logarithmic axis.
		c := curves[0]
		first := sort.Search(len(c.xs), func(i int) bool { return c.xs[i] > 0 || !f.chart.X.Log })
		return f.Line(name, c.xs[first:], c.ys[first:], style...)
	}
	const places = 300
	along, values := chart.Axis{Log: f.chart.X.Log, Min: from, Max: to}, make([]float64, len(curves))
	var xs, low, median, high []float64
	for i := range places {
		u := along.At(float64(i) / (places - 1))
		for k, c := range curves {
			values[k] = c.at(u)
		}
		slices.Sort(values)
		xs, median = append(xs, u), append(median, values[(len(values)-1)/2]/2+values[len(values)/2]/2)
		low = append(low, stat.Quantile(0.1, stat.Empirical, values, nil))
		high = append(high, stat.Quantile(0.9, stat.Empirical, values, nil))
	}
	return f.Line(name, xs, median, append([]Style{Interval(low, high)}, style...)...)
}

// A runCurve is one run's values at its kept iterates.
type runCurve struct{ xs, ys []float64 }

// at interpolates between the iterates, and holds the first and the last value beyond them.
func (c runCurve) at(x float64) float64 {
	i := sort.Search(len(c.xs), func(i int) bool { return c.xs[i] > x })
	if i == 0 || i == len(c.xs) {
		return c.ys[max(i-1, 0)]
	}
	return c.ys[i-1] + (c.ys[i]-c.ys[i-1])*((x-c.xs[i-1])/(c.xs[i]-c.xs[i-1]))
}
