package continuation

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	sectionSteps = 200 // limits the corrector from the end of a descent, which may be high on a wall
	headroom     = 1.1 // a coordinate that is not known to run away may grow by this factor
)

// Section returns a section of the valley that p is in: the minimum subject to |xᵢ| ≤ headroom·max(|pᵢ|, Large·sizeᵢ).
// The coordinates that press against their bounds there are the ones that run away.
func (s *Solver) Section(p *sumnet.Point) Point {
	bounds := make([]float64, len(p.X))
	s.Scale.At(p, bounds)
	for i, x := range p.X {
		bounds[i] = headroom * max(math.Abs(x), s.Scale.Large*bounds[i])
	}
	if i, found := s.leader(p); found {
		bounds[i] = math.Abs(p.X[i])
	}
	defer func(steps int) { s.Steps = steps }(s.Steps)
	s.Steps = sectionSteps
	return s.Correct(p.X, Within(bounds))
}

// leader returns the coordinate that Newton's step from p stretches by the largest share, on a surface whose sizes are
// only estimated. The section must hold it where it is: an estimate may put its bound far down the valley, and
// the corrector may not get to a bound at all where the valley's curvature is lost in rounding.
// On a fall like x⁻ʳ the share is 1/(r + 1), so a coordinate with a share above 1 is only leaving 0.
func (s *Solver) leader(p *sumnet.Point) (leader int, found bool) {
	if s.Scale.Energy > 0 {
		return 0, false
	}
	s.rescale(p)
	s.damped.Reset(s.damped.MinDamping)
	s.solve(p.Hessian, p.Gradient, Holding(p.X, nil).At(p).Free)
	largest := 0.0
	for i, x := range p.X {
		if share := s.damped.Step[i] / x; largest < share && share < 1 {
			leader, largest = i, share
		}
	}
	return leader, largest > 0
}

// Along follows a valley from one section to another, while the bounds of the runaway coordinates are multiplied by the
// factor and those of the others keep out of their way. It chooses the first stride itself.
// A runaway whose bounds are equal stays held, even where the valley is too level for it to press against them.
// Along returns the last stop, and reports whether it got all the way.
func (s *Solver) Along(from Point, factor float64, pace Pace) (last Point, arrived bool) {
	bounds := slices.Clone(from.Box.Upper)
	for _, i := range from.Free {
		// One that grows in step with a runaway would otherwise graze its bound all the way, and stall the corrector.
		bounds[i] = max(bounds[i], headroom*math.Abs(from.X[i]))
		if factor < 1 { // No new coordinate runs away inwards, but one that vanishes along the valley grows back.
			bounds[i] = math.Inf(1)
		}
	}
	box := Within(bounds)
	for i, bound := range from.Box.Upper {
		if from.Box.Lower[i] == bound {
			box.Lower[i] = bound
		}
	}
	from.Box = box
	last, pace.First, pace.geometric = from, 0.3, true
	for share, p := range s.Follow(from, box.times(factor), pace) {
		last, arrived = p, share == 1
	}
	return last, arrived
}

// Tangent returns the derivative of each coordinate of a section by the logarithm of the runaway ones.
// Where the section has a floor, it is the least change that stays in the valley.
func (s *Solver) Tangent(section Point) []float64 {
	s.rescale(section.Point)
	// The predictor's own damping would hide a parameter that the valley holds only weakly.
	x := s.predict(section, section.Box.times(2), max(10*s.Scale.Resolution, s.damped.MinDamping))
	return floats.SubTo(x, x, section.X)
}
