package landscape

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/sumlab-go/sumlab/analysis/progress"
	"github.com/sumlab-go/sumlab/sumnet"
)

// maxResolution is the largest number of points along a side of a slice.
const maxResolution = 1000

// A Plane is a rectangle of the points Origin + u·U.Direction + v·V.Direction.
// Change the axes' Min and Max to see more or less of it.
type Plane struct {
	Origin []float64
	U, V   Axis
}

// An Axis is one side of a plane. The two directions are of unit length and at right angles.
type Axis struct {
	Name      string
	Direction []float64
	Min, Max  float64
}

// At returns the point with the coordinates u and v.
func (p Plane) At(u, v float64) []float64 {
	return displaced(displaced(p.Origin, u, p.U.Direction), v, p.V.Direction)
}

// Project returns the coordinates of the plane's nearest point to x, and how far that is from x.
// They are NaN if x has the wrong length.
func (p Plane) Project(x []float64) (u, v, off float64) {
	if n := len(x); n != len(p.Origin) || n != len(p.U.Direction) || n != len(p.V.Direction) {
		return math.NaN(), math.NaN(), math.NaN()
	}
	d := displaced(x, -1, p.Origin)
	u, v = floats.Dot(d, p.U.Direction), floats.Dot(d, p.V.Direction)
	return u, v, floats.Distance(x, p.At(u, v), 2)
}

// ParamPlane returns the plane in which two parameters stay within radius of their
// values in x, and the others keep theirs. The coordinates are those two parameters.
func ParamPlane(s sumnet.Surface, x []float64, first, second string, radius float64) (Plane, error) {
	if err := checkPlaces(s, x); err != nil {
		return Plane{}, err
	}
	origin := slices.Clone(x)
	var axes [2]Axis
	for k, name := range []string{first, second} {
		i := slices.Index(s.Params(), name)
		if i < 0 || first == second {
			return Plane{}, fmt.Errorf("a plane needs two different parameters among %v, not %q and %q",
				s.Params(), first, second)
		}
		axes[k] = Axis{name, make([]float64, len(x)), x[i] - radius, x[i] + radius}
		axes[k].Direction[i], origin[i] = 1, 0
	}
	return Plane{origin, axes[0], axes[1]}.checked(len(x))
}

// EigenPlane returns the plane through x along two eigenvectors of the Hessian there,
// out to radius. They are counted from 0, by ascending eigenvalue.
func EigenPlane(s sumnet.Surface, x []float64, first, second int, radius float64) (Plane, error) {
	p, err := sumnet.At(s, x)
	if err != nil {
		return Plane{}, err
	}
	if first == second || min(first, second) < 0 || max(first, second) >= len(x) {
		return Plane{}, fmt.Errorf("a plane needs two different eigenvectors from 0 to %d, not %d and %d",
			len(x)-1, first, second)
	}
	m := newModes(len(x))
	if !m.decompose(p.Hessian) {
		return Plane{}, errors.New("the Hessian's eigenvalues did not converge")
	}
	axis := func(k int) Axis {
		value := m.values[k]
		if math.Abs(value) < 1e-13*m.stiffest() {
			value = 0
		}
		return Axis{fmt.Sprintf("along eigenvector %d (eigenvalue %.2g)", k, value), m.vector(k), -radius, radius}
	}
	return Plane{p.X, axis(first), axis(second)}.checked(len(x))
}

// PlaneThrough returns the plane that holds three points. The first is its origin, and the second lies on its U axis.
func PlaneThrough(a, b, c []float64) (Plane, error) {
	if err := checkVectors(len(a), a, b, c); err != nil {
		return Plane{}, err
	}
	u, v := heading(a, b), heading(a, c)
	if v = displaced(v, -floats.Dot(u, v), u); slices.Equal(a, b) || floats.Norm(v, 2) < 1e-7 {
		return Plane{}, errors.New("the three points lie on one line, so they span no plane")
	}
	p := Plane{
		Origin: slices.Clone(a),
		U:      Axis{Name: "towards the second point", Direction: u},
		V:      Axis{Name: "towards the third", Direction: unitVector(v)},
	}
	return p.framing([][]float64{a, b, c}, 0.3).checked(len(a))
}

// PrincipalPlane returns the plane that passes nearest to the paths' points, by
// least squares. Its axes' names say how much of their variance each one shows.
func PrincipalPlane(paths ...Path) (Plane, error) {
	var points [][]float64
	for _, path := range paths {
		points = append(points, path.Points...)
	}
	if len(points) < 2 || len(points[0]) < 2 {
		return Plane{}, errors.New("a principal plane needs at least two points, of at least two parameters")
	}
	n := len(points[0])
	if err := checkVectors(n, points...); err != nil {
		return Plane{}, err
	}
	mean, scatter, m := make([]float64, n), mat.NewSymDense(n, nil), newModes(n)
	for _, x := range points {
		floats.AddScaled(mean, 1/float64(len(points)), displaced(x, -1, points[0]))
	}
	floats.Add(mean, points[0])
	for _, x := range points {
		scatter.SymRankOne(scatter, 1, mat.NewVecDense(n, displaced(x, -1, mean)))
	}
	total := scatter.Trace()
	if total == 0 || math.IsInf(total, 0) || !m.decompose(scatter.RawSymmetric().Data) {
		return Plane{}, errors.New("a principal plane needs points that differ, by a finite distance")
	}
	axis := func(k int) Axis {
		direction := m.vector(n - k)
		if floats.Dot(direction, displaced(points[0], -1, mean)) > 0 { // so that the first path starts at the lower left
			floats.Scale(-1, direction)
		}
		percent := 100 * math.Abs(m.values[n-k]) / total
		return Axis{Name: fmt.Sprintf("map axis %d (%.0f%% of the paths' variance)", k, percent), Direction: direction}
	}
	return Plane{mean, axis(1), axis(2)}.framing(points, 0.12).checked(n)
}

// framing returns the plane cut to hold the points, with a margin as a share of their extent.
func (p Plane) framing(points [][]float64, margin float64) Plane {
	us, vs := make([]float64, len(points)), make([]float64, len(points))
	for i, x := range points {
		us[i], vs[i], _ = p.Project(x)
	}
	margin *= max(floats.Max(us)-floats.Min(us), floats.Max(vs)-floats.Min(vs))
	p.U.Min, p.U.Max = floats.Min(us)-margin, floats.Max(us)+margin
	p.V.Min, p.V.Max = floats.Min(vs)-margin, floats.Max(vs)+margin
	return p
}

// checked returns the plane, or says why it is not one in a space of the given dimension.
func (p Plane) checked(dim int) (Plane, error) {
	if checkVectors(dim, p.Origin, p.U.Direction, p.V.Direction) != nil {
		return Plane{}, fmt.Errorf("the plane's origin and directions must each be %d finite numbers", dim)
	}
	for _, a := range []Axis{p.U, p.V} {
		if width := a.Max - a.Min; !(width > 0) || math.IsInf(width, 0) {
			return Plane{}, fmt.Errorf("the plane's axis %q must have a positive, finite extent, not from %v to %v",
				a.Name, a.Min, a.Max)
		}
	}
	return p, nil
}

// A Slice is the energy on a grid over a plane: Energies[j][i] is that at Plane.At(Us[i], Vs[j]).
// An energy that is not finite is left as it is.
type Slice struct {
	Plane    Plane
	Us, Vs   []float64
	Energies [][]float64
}

// SliceOf evaluates a surface on a plane, at resolution × resolution points.
func SliceOf(ctx context.Context, s sumnet.Surface, plane Plane, resolution int) (Slice, error) {
	if s == nil {
		return Slice{}, errors.New("there is no surface")
	}
	if resolution < 2 || resolution > maxResolution {
		return Slice{}, fmt.Errorf("the resolution must be from 2 to %d, not %d", maxResolution, resolution)
	}
	if _, err := plane.checked(len(s.Params())); err != nil {
		return Slice{}, err
	}
	span := func(a Axis) []float64 { return floats.Span(make([]float64, resolution), a.Min, a.Max) }
	slice := Slice{Plane: plane, Us: span(plane.U), Vs: span(plane.V)}
	for rows := range slices.Chunk(slice.Vs, 4096/resolution) {
		var points [][]float64
		for _, v := range rows {
			for _, u := range slice.Us {
				points = append(points, plane.At(u, v))
			}
		}
		path, err := PathOf(progress.With(ctx, nil), s, "", points)
		if err != nil {
			return Slice{}, err
		}
		slice.Energies = slices.AppendSeq(slice.Energies, slices.Chunk(path.Energies, resolution))
		progress.Report(ctx, len(slice.Energies), resolution)
	}
	return slice, nil
}
