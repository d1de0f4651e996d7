package figure

import (
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/figure/internal/chart"
	"github.com/sumlab-go/sumlab/analysis/landscape"
)

// Contours draws a slice as a map, dark where the energy is low, with the paths
// projected onto it. The contours are evenly spaced, and stop where a few high
// values would hide the rest. Where the energy is not finite the map is blank.
func Contours(slice landscape.Slice, paths ...landscape.Path) *Figure {
	plane := slice.Plane
	f := New("A slice of the landscape", subscript(plane.U.Name), subscript(plane.V.Name)).Size(520, 440)
	low, high := f.chart.Contours("energy", chart.Grid{Xs: slice.Us, Ys: slice.Vs, Values: slice.Energies})
	if f.Err() != nil {
		return f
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
			f.Line("", us, vs, chart.White, Width(3.6), chart.Decoration).Line(path.Name, us, vs, colour).
				Points("", us[:1], vs[:1], colour, Ring, chart.Decoration).
				Points("", us[n-1:], vs[n-1:], colour, chart.Decoration)
		}
	}
	return f.Alt(fmt.Sprintf("A contour map of the energy, from %.3g to %.3g, over %s and %s, with %d paths.",
		low, high, plane.U.Name, plane.V.Name, len(paths)))
}

// PathsOnMap draws [Contours] beside the true energy along each path. A path leaves
// the plane, so the energies that it seems to cross are not those that it has.
func PathsOnMap(slice landscape.Slice, paths ...landscape.Path) *Figure {
	contours := Contours(slice, paths...).Title("The paths, projected")
	energies := New("Their true energies", "distance travelled", "energy E").Size(420, 440)
	if contours.Err() != nil {
		return contours
	}
	for i, path := range paths {
		energies.Line(path.Name, path.Distances(), path.Energies, Palette(i))
	}
	return Row(contours, energies)
}
