package figure

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/sumlab-go/sumlab/analysis/landscape"
)

const (
	lowEnergy  Colour = 0x7D8590
	highEnergy Colour = 0xF8F6F0
)

// Contours draws a slice as a map, dark where the energy is low, with the paths
// projected onto it. The contours are evenly spaced, and stop where a few high
// values would hide the rest. Where the energy is not finite the map is blank.
func Contours(slice landscape.Slice, paths ...landscape.Path) *Figure {
	plane := slice.Plane
	f := New("A slice of the landscape", subscript(plane.U.Name), subscript(plane.V.Name)).Size(520, 440)
	values := slices.DeleteFunc(slices.Concat(slice.Energies...), func(v float64) bool { return !finite(v) })
	ragged := slices.ContainsFunc(slice.Energies, func(row []float64) bool { return len(row) != len(slice.Us) })
	if len(values) == 0 || len(slice.Us) < 2 || len(slice.Energies) != len(slice.Vs) || ragged {
		return f.fail(errors.New("the slice has no grid of finite energies"))
	}
	f.XRange(slices.Min(slice.Us), slices.Max(slice.Us)).YRange(slices.Min(slice.Vs), slices.Max(slice.Vs))
	slices.Sort(values)
	levels := contourLevels(values)
	digits := min(15, 2+int(math.Log10(max(-levels[0], levels[len(levels)-1])/(levels[1]-levels[0]))))
	f.key = &colourKey{low: "energy  " + number(levels[0], digits), high: number(levels[len(levels)-1], digits)}
	if values[len(values)-1] > levels[len(levels)-1] {
		f.key.high += " and above"
	}
	for k := range len(levels) - 1 {
		f.key.colours = append(f.key.colours, lowEnergy.mix(highEnergy, float64(k)/float64(max(len(levels)-2, 1))))
	}
	f.backdropData = func() []layer { return cells("energy", slice.Us, slice.Vs, slice.Energies) }
	f.backdrop = func(fr *frame) {
		for k, colour := range f.key.colours {
			region, contour := above(fr, slice, levels[k])
			fr.SetColor(colour)
			fr.Fill(region)
			fr.SetLineStyle(Solid.line(colour.mix(Black, 0.25), 0.5))
			fr.Stroke(contour)
		}
	}
	for i, path := range paths {
		us, vs := make([]float64, len(path.Points)), make([]float64, len(path.Points))
		for k, x := range path.Points {
			if len(x) != len(plane.Origin) {
				return f.fail(fmt.Errorf("path %q has %d parameters, and the plane %d", path.Name, len(x), len(plane.Origin)))
			}
			us[k], vs[k], _ = plane.Project(x)
		}
		if n := len(us); n > 0 {
			colour := Palette(i)
			f.Line("", us, vs, white, Width(3.6), decoration).Line(path.Name, us, vs, colour).
				Points("", us[:1], vs[:1], colour, Ring, decoration).Points("", us[n-1:], vs[n-1:], colour, decoration)
		}
	}
	return f.Alt(fmt.Sprintf("A contour map of the energy, from %.3g to %.3g, over %s and %s, with %d paths.",
		values[0], values[len(values)-1], plane.U.Name, plane.V.Name, len(paths)))
}

// PathsOnMap draws [Contours] beside the true energy along each path. A path leaves
// the plane, so the energies that it seems to cross are not those that it has.
func PathsOnMap(slice landscape.Slice, paths ...landscape.Path) *Figure {
	contours := Contours(slice, paths...).Title("The paths, projected")
	energies := New("Their true energies", "distance travelled", "energy E").Size(420, 440)
	if contours.err != nil {
		return contours
	}
	for i, path := range paths {
		energies.Line(path.Name, path.Distances(), path.Energies, Palette(i))
	}
	return Row(contours, energies)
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

// above returns the region where a slice's energy is at least level, and its
// boundary, by linear interpolation along the sides of each cell of the grid.
func above(fr *frame, slice landscape.Slice, level float64) (region, contour vg.Path) {
	add := func(path *vg.Path, points []vg.Point) {
		for k, p := range points {
			if k == 0 {
				path.Move(p)
			} else {
				path.Line(p)
			}
		}
	}
	for j := 1; j < len(slice.Vs); j++ {
		corners := func(left, right int) []vg.Point {
			return fr.points([]float64{slice.Us[left], slice.Us[right], slice.Us[right], slice.Us[left]},
				[]float64{slice.Vs[j-1], slice.Vs[j-1], slice.Vs[j], slice.Vs[j]})
		}
		polygon := func(points []vg.Point) {
			if points = fr.clip().ClipPolygonXY(points); len(points) > 2 {
				add(&region, append(points, points[0]))
			}
		}
		run := 0 // where the present run of whole cells began
		for i := 1; i < len(slice.Us); i++ {
			e := []float64{slice.Energies[j-1][i-1], slice.Energies[j-1][i], slice.Energies[j][i], slice.Energies[j][i-1]}
			known := finite(slices.Min(e)) && finite(slices.Max(e))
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
					inside = append(inside, between(cell[a], cell[b], halfSpan(e[a], level)/halfSpan(e[a], e[b])))
				}
			}
			for _, k := range exits {
				for _, line := range fr.clip().ClipLinesXY([]vg.Point{inside[k], inside[(k+1)%len(inside)]}) {
					add(&contour, line)
				}
			}
			polygon(inside)
		}
		if last := len(slice.Us) - 1; run < last {
			polygon(corners(run, last))
		}
	}
	return region, contour
}
