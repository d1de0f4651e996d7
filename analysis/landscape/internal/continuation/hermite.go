package continuation

import (
	"math"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
)

// The ends of a stride must predict the profile between them to this share of its change.
const interpolationError = 0.02

// interpolant returns a test of the stop at the share u of a stride: its energy and slope must be those of the cubic
// Hermite interpolant of the ends, and the profile must slope one way at all three. A dam may be far too low to show as
// a rise from the start of a long stride, but it shows here. A stride on which the held coordinates change,
// as they do at the foot of a dam, has no smooth profile. Its stops need only be no higher than its higher end.
func (s *Solver) interpolant(from, to Point, chord []float64) func(at Point, u float64) bool {
	noise := 10 * max(s.Noise, linear.WorstRounding(to.Energy, to.X, to.Hessian))
	if len(to.Free) == len(to.X) || !slices.Equal(from.Free, to.Free) {
		return func(at Point, _ float64) bool { return at.Energy <= max(from.Energy, to.Energy)+noise }
	}
	first, last, change := s.slope(from, chord), s.slope(to, chord), to.Energy-from.Energy
	cubic, square := first+last-2*change, 3*change-2*first-last
	return func(at Point, u float64) bool {
		energy, slope := from.Energy+u*(first+u*(square+u*cubic)), first+u*(2*square+3*u*cubic)
		middle := s.slope(at, chord)
		miss := math.Abs(at.Energy-energy) + math.Abs(middle-slope)/4 // A change of slope over a quarter of the stride.
		turns := min(first, middle, last) < -noise && max(first, middle, last) > noise
		return !turns && miss <= interpolationError*math.Abs(change)+noise
	}
}

// slope returns the reduced gradient at p times a displacement. The plain gradient would not do, since it
// includes what the corrector has left undone, which on a steep wall may be far more than the profile's slope.
func (s *Solver) slope(p Point, v []float64) (slope float64) {
	s.damped.Reset(s.damped.MinDamping)
	s.solve(p.Hessian, p.Gradient, p.Free)
	for i, step := range v {
		slope += s.reducedGradient(p, i) * step
	}
	return slope
}
