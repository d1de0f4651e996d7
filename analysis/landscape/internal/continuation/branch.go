package continuation

import (
	"iter"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
)

// Strides along a branch are measured by the coordinate that moves most, in the sizes of [Station.size].
const (
	longestStride = 0.05
	eventStride   = 1e-5 // a fold or a bifurcation is crossed by a stride no longer than this, which locates it
)

// Trace follows the branch through a station, and yields each further one. It ends at t = 0 or 1, unless the branch is
// lost. Two stations in a row that differ in their index, or in the sense in which t moves, are all but in one place.
//
// At a fold the branch turns back, so t cannot serve as its parameter. Each stride therefore holds whichever coordinate
// of (x, t) moves fastest, and solves for the others. This is Rheinboldt's local parametrisation.
func (f Family) Trace(from Station) iter.Seq[Station] {
	return func(yield func(Station) bool) {
		here, room, pace := from, longestStride, Pace{First: longestStride / 10, Least: eventStride / 100}
		pace.stride(func() float64 { return room }, func(stride float64) outcome {
			next, ok := f.advance(here, stride)
			// An eigenvalue that is lost in rounding keeps the sign that it had, or its fading would seem an event.
			next.Index = min(max(here.Index, next.Index), next.Index+next.unsigned)
			if !ok || stride > eventStride && (next.Index != here.Index || next.Turned(here)) {
				return tooLong
			}
			room = roomBefore(stride * next.stridesToZero(here))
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

// roomBefore returns the longest stride when an eigenvalue is expected to reach 0 at the given distance. A stride goes
// half the way there, or well past it, and never lands on it: where two branches cross, the tangent is undefined.
func roomBefore(zero float64) float64 {
	if zero < eventStride*2/3 {
		return eventStride
	}
	return min(longestStride, zero/2)
}

// stridesToZero returns after how many strides, like that from an earlier station, an eigenvalue would reach 0 if it
// went on changing as it did. No long stride may go further: an eigenvalue that dips below 0 and comes back, as it does
// between the two folds next to a cusp, would leave no sign at the ends.
func (s Station) stridesToZero(earlier Station) float64 {
	strides := math.Inf(1)
	for k, value := range s.values {
		if left := value / (earlier.values[k] - value); left > 0 {
			strides = min(strides, left)
		}
	}
	return strides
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
	next, ok := f.correct(guess, held, math.Copysign(1, from.Tangent[held]), reach, from.symmetries)
	ok = ok && floats.Distance(next.X, guess[:n], 2) <= reach && math.Abs(next.T-t) <= stride/2
	return next, ok && next.leadsBack(from, length*math.Abs(from.Tangent[held]))
}

// leadsBack reports whether the station's tangent, followed back for the given length, comes nearer to the earlier
// station than half the way between them. If not, the stride may have jumped over a pair of folds.
// Each coordinate is weighed by the root of its curvature, so that a small parameter counts as much as a large one.
func (s Station) leadsBack(earlier Station, length float64) bool {
	var chord, miss, rounding float64
	for i, x := range s.X {
		weight, moved := math.Sqrt(math.Abs(s.Hessian[i*len(s.X)+i])), x-earlier.X[i]
		chord, miss = math.Hypot(chord, weight*moved), math.Hypot(miss, weight*(moved-length*s.Tangent[i]))
		rounding = math.Hypot(rounding, weight*worstError*s.size(i))
	}
	return miss <= chord/2+rounding
}
