package landscape

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/sumlab-go/sumlab/analysis/internal/spectral"
	"github.com/sumlab-go/sumlab/sumnet"
)

// checkPlaces says what is wrong, if anything, with some points on a surface.
func checkPlaces(s sumnet.Surface, points ...[]float64) error {
	if s == nil {
		return errors.New("there is no surface")
	}
	return checkVectors(len(s.Params()), points...)
}

func checkVectors(dim int, points ...[]float64) error {
	if len(points) == 0 || dim == 0 {
		return errors.New("there are no points")
	}
	for i, x := range points {
		if len(x) != dim {
			return fmt.Errorf("point %d has %d values for %d parameters", i, len(x), dim)
		}
		if !(&sumnet.Point{X: x}).Finite() {
			return fmt.Errorf("point %d is not finite: %v", i, x)
		}
	}
	return nil
}

func pointsAt(xs [][]float64) []*sumnet.Point {
	points := make([]*sumnet.Point, len(xs))
	for i, x := range xs {
		points[i] = &sumnet.Point{X: slices.Clone(x)}
	}
	return points
}

// partWay returns the point a share of the way from a to b, exact at both ends.
func partWay(a, b []float64, share float64) []float64 {
	x := floats.ScaleTo(make([]float64, len(a)), 1-share, a)
	floats.AddScaled(x, share, b)
	return x
}

func displaced(x []float64, length float64, direction []float64) []float64 {
	return floats.AddScaledTo(make([]float64, len(x)), x, length, direction)
}

// heading returns the unit vector from a to b, or zeros if they are one point.
func heading(a, b []float64) []float64 { return unitVector(displaced(b, -1, a)) }

func unitVector(v []float64) []float64 {
	if length := floats.Norm(v, 2); length > 0 {
		floats.Scale(1/length, v)
	}
	return v
}

// randomHeading returns a unit vector, with every direction equally likely.
func randomHeading(rng *rand.Rand, dim int) []float64 {
	direction := make([]float64, dim)
	for i := range direction {
		direction[i] = rng.NormFloat64()
	}
	return unitVector(direction)
}

// samePlaceWithin returns the distance from x within which another stationary point is x itself, found again.
func samePlaceWithin(x []float64) float64 { return 1e-6 * (1 + floats.Norm(x, 2)) }

// signed returns the one of ±v whose largest entry is positive.
func signed(v []float64) []float64 {
	if -floats.Min(v) > floats.Max(v) {
		floats.Scale(-1, v)
	}
	return v
}

// modes holds the eigenvalues of a symmetric matrix, ascending, and its
// eigenvectors. Searches decompose a Hessian at every step, so it keeps its memory.
type modes struct {
	values, vectors, work []float64 // vectors are columns
}

func newModes(dim int) *modes {
	return &modes{make([]float64, dim), make([]float64, dim*dim), make([]float64, 3*dim)}
}

// decompose reports whether it succeeded, as it does for any finite matrix.
func (m *modes) decompose(matrix []float64) bool {
	n := len(m.values)
	copy(m.vectors, matrix)
	return gonum.Implementation{}.Dsyev(lapack.EVCompute, 'U', n, m.vectors, n, m.values, m.work, len(m.work))
}

func (m *modes) vector(k int) []float64 {
	v := make([]float64, len(m.values))
	for i := range v {
		v[i] = m.vectors[i*len(v)+k]
	}
	return signed(v)
}

// components returns the component of v along each eigenvector.
func (m *modes) components(v []float64) []float64 {
	n := len(v)
	components := make([]float64, n)
	for i, vi := range v {
		floats.AddScaled(components, vi, m.vectors[i*n:i*n+n])
	}
	return components
}

// filter replaces each component c of v, along the eigenvector k, by f(k, c).
func (m *modes) filter(v []float64, f func(k int, component float64) float64) []float64 {
	n := len(v)
	out, components := make([]float64, n), m.components(v)
	for k, c := range components {
		components[k] = f(k, c)
	}
	for i := range out {
		out[i] = floats.Dot(components, m.vectors[i*n:i*n+n])
	}
	return out
}

// stiffest returns the largest magnitude of an eigenvalue.
func (m *modes) stiffest() float64 { return max(-m.values[0], m.values[len(m.values)-1]) }

// index counts the eigenvalues that are negative, and those too small to have a sign.
func (m *modes) index() (negative, flat int) {
	negative, flat, _ = spectral.Inertia(m.values)
	return negative, flat
}

// gradientError returns by how much the gradient at to differs from what the Hessian at from predicts.
func gradientError(from, to *sumnet.Point) []float64 {
	n, step := len(from.X), displaced(to.X, -1, from.X)
	miss := displaced(to.Gradient, -1, from.Gradient)
	for i := range miss {
		miss[i] -= floats.Dot(from.Hessian[i*n:i*n+n], step)
	}
	return miss
}

// atRest says whether the gradient is so small that the stiffest mode would move the point by rounding alone.
func atRest(p *sumnet.Point, m *modes) bool {
	return floats.Norm(p.Gradient, 2) <= 1e-13*m.stiffest()*(1+floats.Norm(p.X, 2))
}

// energyNoise returns the difference of energies that rounding may cause near a stationary point. An energy
// of 0 may be the sum of large terms that cancel, and the curvature shows how large those are.
func energyNoise(p *sumnet.Point, m *modes) float64 {
	return 1e-12*math.Abs(p.Energy) + 1e-14*m.stiffest()*(1+floats.Dot(p.X, p.X))
}
