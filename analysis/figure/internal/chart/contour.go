package chart

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

const (
	lowShade  Colour = 0x7D8590
	highShade Colour = 0xF8F6F0
)

// A Grid holds a function of two variables: Values[j][i] belongs to Xs[i] and Ys[j].
type Grid struct {
	Xs, Ys []float64
	Values [][]float64
}

// Contours draws a map of the named quantity behind the chart's series, dark where it is low and blank
// where it is not finite. It returns the range of the finite values.
func (f *Chart) Contours(name string, g Grid) (low, high float64) {
	values := slices.DeleteFunc(slices.Concat(g.Values...), func(v float64) bool { return !Finite(v) })
	ragged := slices.ContainsFunc(g.Values, func(row []float64) bool { return len(row) != len(g.Xs) })
	if len(values) == 0 || len(g.Xs) < 2 || len(g.Values) != len(g.Ys) || ragged {
		f.Fail(fmt.Errorf("there is no grid of finite values of the %s", name))
		return 0, 0
	}
	f.XRange(slices.Min(g.Xs), slices.Max(g.Xs)).YRange(slices.Min(g.Ys), slices.Max(g.Ys))
	slices.Sort(values)
	levels := contourLevels(values)
	digits := min(15, 2+int(math.Log10(max(-levels[0], levels[len(levels)-1])/(levels[1]-levels[0]))))
	f.Key = &colourKey{low: name + "  " + Number(levels[0], digits), high: Number(levels[len(levels)-1], digits)}
	if values[len(values)-1] > levels[len(levels)-1] {
		f.Key.high += " and above"
	}
	for k := range len(levels) - 1 {
		f.Key.colours = append(f.Key.colours, lowShade.Mix(highShade, float64(k)/float64(max(len(levels)-2, 1))))
	}
	f.BackdropData = func() []Layer { return Cells(name, g.Xs, g.Ys, g.Values) }
	f.Backdrop = func(fr *Frame) {
		for k, colour := range f.Key.colours {
			region, contour := above(fr, g, levels[k])
			fr.SetColor(colour)
			fr.Fill(region)
			fr.SetLineStyle(Solid.Line(colour.Mix(Black, 0.25), 0.5))
			fr.Stroke(contour)
		}
	}
	return values[0], values[len(values)-1]
}

// contourLevels returns round, evenly spaced levels for sorted values. The first is below them all.
func contourLevels(values []float64) []float64 {
	low, median, high := values[0], values[len(values)/2], values[len(values)-1]
	if upper := values[len(values)*3/4]; upper > low {
		high = min(high, upper+(median-low))
	}
	step := roundStep(max(halfSpan(low, high)/7, 1e-10*math.Abs(low), finest))
	first := math.Floor(low/step - 1e-6)
	levels := []float64{clamp(step * first)}
	for len(levels) < 2 || levels[len(levels)-1] < high && len(levels) < 30 {
		levels = append(levels, clamp(step*(first+float64(len(levels)))))
	}
	return levels
}

// above returns the region where a grid's value is at least level, and its
// boundary, by linear interpolation along the sides of each cell of the grid.
func above(fr *Frame, g Grid, level float64) (region, contour vg.Path) {
	add := func(path *vg.Path, points []vg.Point) {
		for k, p := range points {
			if k == 0 {
				path.Move(p)
			} else {
				path.Line(p)
			}
		}
	}
	for j := 1; j < len(g.Ys); j++ {
		corners := func(left, right int) []vg.Point {
			return fr.points([]float64{g.Xs[left], g.Xs[right], g.Xs[right], g.Xs[left]},
				[]float64{g.Ys[j-1], g.Ys[j-1], g.Ys[j], g.Ys[j]})
		}
		polygon := func(points []vg.Point) {
			if points = fr.clip().ClipPolygonXY(points); len(points) > 2 {
				add(&region, append(points, points[0]))
			}
		}
		run := 0 // where the present run of whole cells began
		for i := 1; i < len(g.Xs); i++ {
			e := []float64{g.Values[j-1][i-1], g.Values[j-1][i], g.Values[j][i], g.Values[j][i-1]}
			known := Finite(slices.Min(e)) && Finite(slices.Max(e))
			if known && slices.Min(e) >= level {
				continue
			}
			if run < i-1 {
				polygon(corners(run, i-1))
			}
			if run = i; !known || slices.Max(e) < level {
				continue
			}
			var inside []vg.Point
			var exits []int
			cell := corners(i-1, i)
			for a := range 4 {
				b := (a + 1) % 4
				if e[a] >= level {
					inside = append(inside, cell[a])
				}
				if e[a] >= level && e[b] < level {
					exits = append(exits, len(inside))
				}
				if e[a] >= level != (e[b] >= level) {
					inside = append(inside, Between(cell[a], cell[b], halfSpan(e[a], level)/halfSpan(e[a], e[b])))
				}
			}
			for _, k := range exits {
				for _, line := range fr.clip().ClipLinesXY([]vg.Point{inside[k], inside[(k+1)%len(inside)]}) {
					add(&contour, line)
				}
			}
			polygon(inside)
		}
		if last := len(g.Xs) - 1; run < last {
			polygon(corners(run, last))
		}
	}
	return region, contour
}
