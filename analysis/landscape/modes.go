package landscape

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/mat"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/internal/spectral"
	"github.com/sumlab-go/sumlab/sumnet"
)

// The searches for saddles and paths all step on the local quadratic model of a surface. They work in the
// eigenvectors of the Hessian, called modes, because the model is a separate parabola along each.

// modes holds the eigenvalues of a symmetric matrix, ascending, and its
// eigenvectors. Searches decompose a Hessian at every step, so it keeps its memory.
type modes struct {
	values, vectors, work []float64 // vectors are columns
}

func newModes(dim int) *modes {
	return &modes{make([]float64, dim), make([]float64, dim*dim), make([]float64, 3*dim)}
}

// modesAt returns the point at x and the modes of its Hessian, which must be finite, as it is where a search converged.
func modesAt(p *descent.Probe, x []float64) (*sumnet.Point, *modes) {
	here, m := &sumnet.Point{X: slices.Clone(x)}, newModes(len(x))
	p.Evaluate(sumnet.Hessian, here)
	m.decompose(here.Hessian)
	return here, m
}

// decompose reports whether it succeeded, as it does for any finite matrix.
func (m *modes) decompose(matrix []float64) bool {
	n := len(m.values)
	copy(m.vectors, matrix)
	return gonum.Implementation{}.Dsyev(lapack.EVCompute, 'U', n, m.vectors, n, m.values, m.work, len(m.work))
}

// vector returns eigenvector k, with its largest entry positive.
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

// indexAtRest is [modes.index] for the stationary point at which a search has come to rest. A search stops short of an
// inflection such as that of x³, where the curvature still has a sign. But Newton's step would then take away half of
// that curvature or more, and it hardly changes a true one. That is the idea of Kantorovich's theorem.
func (m *modes) indexAtRest(p *descent.Probe, here *sumnet.Point) (negative, flat int) {
	step := m.filter(here.Gradient, func(k int, slope float64) float64 {
		if math.Abs(m.values[k]) <= spectral.Zero*m.stiffest() {
			return 0
		}
		return slope / m.values[k]
	})
	n, there, values := len(step), &sumnet.Point{X: displaced(here.X, -1, step)}, slices.Clone(m.values)
	p.Evaluate(sumnet.Hessian, there)
	for k, value := range values {
		v := mat.NewVecDense(n, m.vector(k))
		if math.Abs(mat.Inner(v, mat.NewDense(n, n, there.Hessian), v)-value) > math.Abs(value)/4 {
			values[k] = 0
		}
	}
	negative, flat, _ = spectral.Inertia(values)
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

// harmonicRange returns how far, up to the given length, the surface is a parabola along the way from a stationary
// point: the distance at which the gradient misses the Hessian's prediction by half. It is the surface's own unit.
func harmonicRange(p *descent.Probe, from *sumnet.Point, way []float64, length float64) float64 {
	for there := new(sumnet.Point); length > samePlaceWithin(from.X); length /= 1.5 {
		there.X = displaced(from.X, length, way)
		p.Evaluate(sumnet.Gradient, there)
		miss := gradientError(from, there)
		if floats.Norm(miss, 2) < floats.Distance(there.Gradient, miss, 2)/2 {
			break
		}
	}
	return length
}

// atRest says whether the gradient is so small that the stiffest mode would move the point by rounding alone.
// That measures all parameters in one unit, so no slope may be left when each is measured in its own size either.
func atRest(p *sumnet.Point, m *modes, unit float64) bool {
	return floats.Norm(p.Gradient, 2) <= 1e-13*m.stiffest()*(unit+floats.Norm(p.X, 2)) && hasNoSlope(p)
}

// hasNoSlope says whether the gradient is negligible when each parameter is measured in its own size.
func hasNoSlope(p *sumnet.Point) bool {
	sizes, energy := sizesAt(p)
	return floats.Norm(floats.MulTo(sizes, sizes, p.Gradient), 2) <= 1e-10*energy
}

// energyNoise returns the difference of energies that rounding may cause near a stationary point. An energy
// of 0 may be the sum of large terms that cancel, and the stiffest curvature shows how large those are,
// over one unit of the parameters.
func energyNoise(p *sumnet.Point, stiffest, unit float64) float64 {
	return 1e-12*math.Abs(p.Energy) + 1e-14*stiffest*(unit*unit+floats.Dot(p.X, p.X))
}
