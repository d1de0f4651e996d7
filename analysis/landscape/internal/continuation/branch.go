package continuation

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/sumnet"
)

// Strides along a branch are measured by the coordinate that moves most, in the sizes of [Station.size].
const (
	longestStride = 0.05
	eventStride   = 1e-5 // a fold or a split is crossed by a stride no longer than this, which locates it
	worstError    = 1e-7 // a corrector that rounding stops sooner than this has not converged
	newtonSteps   = 12   // a corrector that needs more began too far from the branch
)

// A Family is a surface that changes with a setting t, from 0 to 1. It fills in the energy, gradient and Hessian
// at p.X, and returns the derivative of that gradient by t.
type Family func(t float64, p *sumnet.Point) (drift []float64)

// A Station is a stationary point of one surface of a family. The stations form curves in (x, t), called branches.
type Station struct {
	*sumnet.Point
	T     float64
	Index int // the number of negative eigenvalues

	// Tangent points along the branch, in the sense of travel. Its last entry is that of t.
	Tangent []float64

	drift []float64
}

// Settle returns the station at t to which Newton's method leads from x, and reports whether there is one.
// No step is longer than reach. The tangent points towards greater t.
func (f Family) Settle(x []float64, t, reach float64) (Station, bool) {
	return f.correct(append(slices.Clone(x), t), len(x), 1, reach)
}

// Trace follows the branch through a station, and yields each further one. It ends at t = 0 or 1, unless the branch is
// lost. Two stations in a row that differ in their index, or in the sense in which t moves, are all but in one place.
//
// At a fold the branch turns back, so t cannot serve as its parameter. Each stride therefore holds whichever coordinate
// of (x, t) moves fastest, and solves for the others. This is Rheinboldt's local parametrisation.
func (f Family) Trace(from Station) iter.Seq[Station] {
	return func(yield func(Station) bool) {
		here, pace := from, Pace{First: longestStride / 10, Least: eventStride / 100}
		pace.stride(func() float64 { return longestStride }, func(stride float64) outcome {
			next, ok := f.advance(here, stride)
			if !ok || stride > eventStride && (next.Index != here.Index || next.Turned(here)) {
				return tooLong
			}
			if here = next; !yield(here) || here.T == 0 || here.T == 1 {
				return finished
			}
			return taken
		})
	}
}

// Turned reports whether t moves in the opposite sense to that at an earlier station.
func (s Station) Turned(earlier Station) bool {
	return s.Tangent[len(s.X)]*earlier.Tangent[len(s.X)] < 0
}

// size returns the unit in which coordinate i of (x, t) is measured.
func (s Station) size(i int) float64 {
	if i == len(s.X) {
		return 1
	}
	return 2 * (1 + linear.Largest(s.X))
}

// advance takes one stride: a predictor along the tangent, and a corrector.
func (f Family) advance(from Station, stride float64) (Station, bool) {
	n, held := len(from.X), 0
	speed := func(i int) float64 { return math.Abs(from.Tangent[i]) / from.size(i) }
	for i := range from.Tangent {
		if speed(i) > speed(held) {
			held = i
		}
	}
	length := stride / speed(held)
	t := from.T + length*from.Tangent[n]
	if end := min(max(t, 0), 1); end != t {
		held, length, t = n, (end-from.T)/from.Tangent[n], end
	}
	guess := append(floats.AddScaledTo(make([]float64, n), from.X, length, from.Tangent[:n]), t)

	// A corrector that moves as far as the predictor did may have jumped to another branch.
	reach := floats.Distance(guess[:n], from.X, 2)/2 + stride*from.size(0)/100
	next, ok := f.correct(guess, held, math.Copysign(1, from.Tangent[held]), reach)
	ok = ok && floats.Distance(next.X, guess[:n], 2) <= reach && math.Abs(next.T-t) <= stride/2
	return next, ok && next.leadsBack(from, length*math.Abs(from.Tangent[held]))
}

// leadsBack reports whether the station's tangent, followed back for the given length, comes nearer to the earlier
// station than half the way between them. If not, the stride may have jumped over a pair of folds.
// Each coordinate is weighed by the root of its curvature, so that a small parameter counts as much as a large one.
func (s Station) leadsBack(earlier Station, length float64) bool {
	var chord, miss, rounding float64
	for i, x := range s.X {
		weight, moved := math.Sqrt(math.Abs(s.column(i)[i])), x-earlier.X[i]
		chord, miss = math.Hypot(chord, weight*moved), math.Hypot(miss, weight*(moved-length*s.Tangent[i]))
		rounding = math.Hypot(rounding, weight*worstError*s.size(i))
	}
	return miss <= chord/2+rounding
}

// correct solves ∇E = 0 from a guess y of (x, t), with one coordinate held. Its entry of the tangent is sense.
//
// Beside a curved, nearly level valley the small eigenvalues of the Hessian are all error, and a plain Newton step
// would shoot off along it. So the step is damped in proportion to the gradient, which keeps the convergence quadratic
// (Yamashita and Fukushima, "On the rate of convergence of the Levenberg–Marquardt method", 2001).
func (f Family) correct(y []float64, held int, sense, reach float64) (Station, bool) {
	n := len(y) - 1
	s, last := Station{Point: &sumnet.Point{X: y[:n:n]}}, math.Inf(1)
	for range newtonSteps {
		if s.T = y[n]; !(0 <= s.T && s.T <= 1) {
			break
		}
		if s.drift = f(s.T, s.Point); !s.Finite() {
			break
		}
		slope := floats.Norm(s.Gradient, 2)
		step := s.solve(s.Gradient, held, slope/reach)
		length := max(linear.Largest(step[:n])/s.size(0), math.Abs(step[n]))

		// The steps shrink until they are made of rounding error. They also do so just beyond a fold,
		// where the gradient is least without being zero.
		atRest := slope <= 1e-12*(linear.Largest(s.Hessian)*s.size(0)+linear.Largest(s.drift))
		if atRest && (length < 1e-11 || length < min(worstError, 1e-3*reach/s.size(0)) && length > last/2) {
			s.Tangent = s.solve(s.column(held), held, 0)
			s.Tangent[held] = 1
			floats.Scale(sense, s.Tangent)
			s.Index = negativeEigenvalues(s.Hessian, n)
			return s, true
		}
		if floats.Add(y, step); atRest {
			last = length
		}
	}
	return s, false
}

// column returns the derivative of the gradient by coordinate i of (x, t).
func (s Station) column(i int) []float64 {
	if n := len(s.X); i < n {
		return s.Hessian[i*n:][:n]
	}
	return s.drift
}

// solve returns the step in (x, t) that best cancels a change of the gradient, and leaves the held coordinate alone.
// It is a damped least-squares problem, solved by QR, since the normal equations would square the condition number.
func (s Station) solve(change []float64, held int, damping float64) []float64 {
	n := len(s.X)
	damping = max(damping, 16*epsilon*linear.Largest(s.Hessian), 1e-150) // so that a symmetry's mode gets no step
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

// negativeEigenvalues counts those that rounding cannot explain. A station is far more exact than the end
// of a descent, so it can tell the sign of an eigenvalue that package spectral would call zero.
func negativeEigenvalues(hessian []float64, n int) int {
	values := make([]float64, n)
	gonum.Implementation{}.Dsyev(lapack.EVNone, 'U', n, slices.Clone(hessian), n, values, make([]float64, 3*n), 3*n)
	count, _ := slices.BinarySearch(values, -1e-13*linear.Largest(values))
	return count
}
