package continuation

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/analysis/internal/spectral"
	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	worstError  = 1e-7 // a corrector that rounding stops sooner than this has not converged
	newtonSteps = 12   // a corrector that needs more began too far from the branch
)

// A Family is a surface that changes with a setting t, from 0 to 1. It fills in the energy, gradient and Hessian
// at p.X, and returns the derivative of that gradient by t.
type Family func(t float64, p *sumnet.Point) (drift []float64)

// A Station is a stationary point of one surface of a family. The stations form curves in (x, t), called branches.
type Station struct {
	*sumnet.Point
	T     float64
	Index int // the number of negative eigenvalues, without those of the zero modes

	Stiffest float64 // the largest magnitude of an eigenvalue

	// Tangent points along the branch, in the sense of travel. Its last entry is that of t.
	Tangent []float64

	// ZeroModes are the orthonormal directions in which a continuous symmetry moves the point.
	ZeroModes [][]float64

	symmetries int // how many zero modes the surface has; a point that a symmetry leaves in place has fewer
	unsigned   int // how many other eigenvalues are lost in rounding
	drift      []float64
	values     []float64 // the eigenvalues, ascending, with 0 for the zero modes and for what is only rounding
}

// Settle returns the station at t to which Newton's method leads from x, and reports whether there is one.
// No step is longer than reach. The tangent points towards greater t. The surface has the given number
// of continuous symmetries.
func (f Family) Settle(x []float64, t, reach float64, symmetries int) (Station, bool) {
	return f.correct(append(slices.Clone(x), t), len(x), 1, reach, symmetries)
}

// IsDegenerate reports whether a station lies just short of a point such as the inflection of x³, where an eigenvalue
// vanishes. Its index then depends on the side from which it was reached. One more Newton step takes half of such an
// eigenvalue away, or a little more, and hardly changes any other.
func (f Family) IsDegenerate(s Station) bool {
	n := len(s.X)
	next := Station{Point: &sumnet.Point{X: s.solve(s.Gradient, n, 0)[:n]}, symmetries: s.symmetries}
	floats.Add(next.X, s.X)
	if next.drift = f(s.T, next.Point); !next.Finite() {
		return true
	}
	next.decompose()
	return !slices.EqualFunc(s.values, next.values, func(a, b float64) bool { return a == 0 || math.Abs(b/a-1) < 0.25 })
}

// correct solves ∇E = 0 from a guess y of (x, t), with one coordinate held. Its entry of the tangent is sense.
//
// Beside a curved, nearly level valley the small eigenvalues of the Hessian are all error, and a plain Newton step
// would shoot off along it. So the step is damped in proportion to the gradient, which keeps the convergence quadratic
// (Yamashita and Fukushima, "On the rate of convergence of the Levenberg–Marquardt method", 2001).
func (f Family) correct(y []float64, held int, sense, reach float64, symmetries int) (Station, bool) {
	n := len(y) - 1
	p, last := &sumnet.Point{X: y[:n:n]}, math.Inf(1)
	for range newtonSteps {
		s := Station{Point: p, T: y[n], symmetries: symmetries}
		if !(0 <= s.T && s.T <= 1) {
			break
		}
		if s.drift = f(s.T, s.Point); !s.Finite() {
			break
		}
		slope := floats.Norm(s.Gradient, 2)
		atRest := slope <= 1e-12*(linear.Largest(s.Hessian)*s.size(0)+linear.Largest(s.drift))
		if atRest {
			s.decompose()
		}
		step := s.solve(s.Gradient, held, slope/reach)
		length := max(linear.Largest(step[:n])/s.size(0), math.Abs(step[n]))

		// The steps shrink until they are made of rounding error. They also do so just beyond a fold,
		// where the gradient is least without being zero.
		if atRest && (length < 1e-11 || length < min(worstError, 1e-3*reach/s.size(0)) && length > last/2) {
			s.Tangent = s.solve(s.column(held), held, 0)
			s.Tangent[held] = 1
			floats.Scale(sense, s.Tangent)
			return s, true
		}
		if floats.Add(y, step); atRest {
			last = length
		}
	}
	return Station{}, false
}

// column returns the derivative of the gradient by coordinate i of (x, t), with the zero modes made as stiff as any.
// That is a phase condition: it keeps steps and tangents at right angles to them. Without it a step along a zero mode
// would be one rounding error over another, and would never become small.
func (s Station) column(i int) []float64 {
	n := len(s.X)
	if i == n {
		return s.drift
	}
	column := slices.Clone(s.Hessian[i*n:][:n])
	for _, mode := range s.ZeroModes {
		floats.AddScaled(column, s.Stiffest*mode[i], mode)
	}
	return column
}

// solve returns the step in (x, t) that best cancels a change of the gradient, and leaves the held coordinate alone.
// It is a damped least-squares problem, solved by QR, since the normal equations would square the condition number.
func (s Station) solve(change []float64, held int, damping float64) []float64 {
	n := len(s.X)
	damping = max(damping, 16*epsilon*linear.Largest(s.Hessian), 1e-150) // A weaker curvature is rounding.
	room := make([]float64, 2*n*n+4*n)
	matrix, b, work := room[:2*n*n], room[2*n*n:][:2*n], room[2*n*n+2*n:]
	free := func(k int) int { return k + min(max(k-held+1, 0), 1) } // the k-th coordinate that is not held
	for k := range n {
		unit := s.size(free(k)) / s.size(0)
		for i, entry := range s.column(free(k)) {
			matrix[i*n+k] = entry * unit
		}
		matrix[(n+k)*n+k], b[k] = damping, -change[k]
	}
	gonum.Implementation{}.Dgels('N', 2*n, n, 1, matrix, n, b, 1, work, len(work)) // The damping gives it full rank.
	step := make([]float64, n+1)
	for k := range n {
		step[free(k)] = b[k] * s.size(free(k)) / s.size(0)
	}
	return step
}

// decompose sets the zero modes and the index. A station is far more exact than the end of a descent,
// so unless a symmetry explains an eigenvalue, it can tell the sign of one that package spectral would call zero.
func (s *Station) decompose() {
	values, vectors, _ := spectral.Decompose(s.Hessian, len(s.X)) // The Hessian is finite.
	order := make([]int, len(values))
	s.values, s.Stiffest = values, spectral.Radius(values)
	for k := range order {
		order[k] = k
	}
	slices.SortFunc(order, func(j, k int) int { return cmp.Compare(math.Abs(values[j]), math.Abs(values[k])) })
	// Every curvature may vanish at once, as that of (|x|² − t)² does at t = 0. The drift then still gives a scale.
	zero := spectral.Zero * (s.Stiffest + linear.Largest(s.drift)/s.size(0))
	for rank, k := range order {
		switch {
		case rank < s.symmetries && math.Abs(values[k]) <= zero:
			s.ZeroModes, values[k] = append(s.ZeroModes, vectors[k]), 0
		case math.Abs(values[k]) <= Singular*s.Stiffest:
			values[k] = 0
			s.unsigned++
		case values[k] < 0:
			s.Index++
		}
	}
}

// Along returns the part of v that lies along the zero modes.
func (s Station) Along(v []float64) []float64 {
	part := make([]float64, len(v))
	for _, mode := range s.ZeroModes {
		floats.AddScaled(part, floats.Dot(mode, v), mode)
	}
	return part
}
