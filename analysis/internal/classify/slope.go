package classify

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/analysis/internal/spectral"
	"github.com/sumlab-go/sumlab/sumnet"
)

// solved recognises a point at which the surface's task is learnt.
func solved(s site) *Verdict {
	if !s.Solves(s.Energy) {
		return nil
	}
	return verdict(Solution, "every example is learnt: the energy is below %.2g", s.tolerance)
}

// kinked recognises a point at which the energy or its gradient jumps. The derivatives there
// are those of one side only, so they are evidence of nothing, and only a lower point decides.
func kinked(s site) *Verdict {
	jump := 0.0
	for _, g := range s.noise.gradients {
		jump = max(jump, linear.Largest(g))
	}
	size := max(1, linear.Largest(s.X))
	slope := smoothness * (max(s.stiffness, s.unit)*size + linear.Largest(s.Gradient))
	if s.analytic() || jump <= slope && s.noise.energy <= slope*size+smoothness*math.Abs(s.Energy) {
		return nil
	}
	if v := decide(s, sloping, lowerNearby); v != nil {
		return v
	}
	return verdict(Undecided, "the derivatives change within rounding distance of the point, as they do at a kink "+
		"or where the whole Hessian vanishes, and nothing lower was found")
}

// sloping recognises a point whose gradient is plainly not zero.
func sloping(s site) *Verdict {
	if s.unit > 0 && linear.Largest(s.Gradient) <= s.slopeLimit(deepestMargin(s.states) > easedMargin) {
		return nil
	}
	if s.unit == 0 && s.nearlyStationary() {
		return nil
	}
	return s.notStationary()
}

func (s site) notStationary() *Verdict {
	return verdict(NotStationary, "the gradient has an entry of size %.2g", linear.Largest(s.Gradient))
}

// slopeLimit returns the steepest slope at which a network may still be stationary, or be on its way to a limit.
func (s site) slopeLimit(approaching bool) float64 {
	// Huge weights make a network stiff, and that must not excuse a slope.
	scale := s.unit * min(max(1, s.stiffness/s.unit), networkStiffness)
	if approaching {
		return approachSlope * scale
	}
	return stationarySlope * scale
}

// nearlyStationary reports whether the quadratic model has a stationary point within typing distance.
// Unlike a bound on the gradient, that does not depend on the units of the energy.
func (s site) nearlyStationary() bool {
	zero, step := spectral.Zero*s.stiffness, make([]float64, len(s.X))
	for k, v := range s.vectors {
		slope := floats.Dot(v, s.Gradient)
		switch {
		case math.Abs(slope) <= noiseMargin*s.noise.along(s.vectors[k:k+1]):
		case math.Abs(s.values[k]) > zero:
			floats.AddScaled(step, slope/s.values[k], v)
		case math.Abs(slope) > zero:
			return false
		}
	}
	return s.near(displaced(s.X, -1, step))
}

// near reports whether x differs from the site by no more than the last digits that a reader would type.
func (s site) near(x []float64) bool {
	return floats.Distance(x, s.X, 2) <= typedDistance*math.Sqrt(float64(len(x)))+typedShare*floats.Norm(s.X, 2)
}

// curvingDown recognises a plain saddle: a step along the most negative eigenvector goes down.
func curvingDown(s site) *Verdict {
	negative, _, _ := spectral.Inertia(s.values)
	if negative == 0 || s.unit > 0 && linear.Largest(s.Gradient) > s.slopeLimit(false) {
		return nil
	}
	if -s.values[0] < strayCurvature*math.Sqrt(s.unit*linear.Largest(s.Gradient)) {
		return nil // being just off a degenerate stationary point would explain so weak a curvature
	}
	for _, length := range curvatureSteps {
		for _, direction := range bothWays(s.vectors[0]) {
			// A point that is not quite stationary has a slight fall on some side, whatever its kind.
			p := s.evaluate(sumnet.Value, displaced(s.X, length, direction))
			if p.Energy < s.Energy-4*length*floats.Norm(s.Gradient, 2) && s.rise(p) < 0 {
				return s.fallsTo(Saddle, p, fmt.Sprintf("a step along the eigenvector of curvature %.3g", s.values[0]))
			}
		}
	}
	return nil
}

// settled moves from a nearly stationary site to the stationary point that it stands for, and decides that.
func settled(s site) *Verdict {
	if s.unit > 0 {
		return settledNetwork(s)
	}
	at := s.polished()
	if !s.near(at.X) {
		at = s
	}
	if at.slopesAlong(at.null()) {
		return s.notStationary()
	}
	return s.seenFrom(stationary(at))
}

// null returns the eigenvectors along which the surface does not curve up.
func (s site) null() [][]float64 {
	negative, zero, _ := spectral.Inertia(s.values)
	return s.vectors[:negative+zero]
}

// polished returns the site relaxed to rounding in the directions that curve up, or as it is if that fails.
// Along the others the quadratic model says nothing, so they are held.
func (s site) polished() site {
	if linear.Largest(s.Gradient) <= polishedStep*s.unit {
		return s
	}
	p, ok := s.holding(s.spring(s.null(), s.X)).polish(s.X)
	if !ok || slices.Equal(p.X, s.X) {
		return s
	}
	at, failure := s.siteAt(p.X)
	if failure != nil {
		return s
	}
	return at
}

// slopesAlong reports whether the gradient in the span of the directions is more than rounding
// error, and is borne out by the energy over more than typing distance.
func (s site) slopesAlong(directions [][]float64) bool {
	slope, downhill := lengthAlong(s.Gradient, directions), normalised(projected(scaled(-1, s.Gradient), directions))
	if downhill == nil || slope <= max(s.levelSlope(downhill), slopeMargin*s.noise.along(directions)) {
		return false
	}
	for _, length := range curvatureSteps {
		p := s.evaluate(sumnet.Gradient, displaced(s.X, length, downhill))
		if math.Abs(floats.Dot(p.Gradient, downhill)+slope) < slope/2 {
			return true
		}
	}
	return false
}

// levelSlope returns the steepest slope in a direction that counts as level, however accurately it is known.
// That is one which turning the axes would hide in the rounding error of the stiffest direction. But parameters
// may differ vastly in size, so a slope also counts if it promises a fall that shows on their own scales.
func (s site) levelSlope(direction []float64) float64 {
	if s.unit > 0 {
		return networkLevel * s.unit
	}
	n, energy, curvature := len(s.X), 0.0, math.Abs(curvatureAlong(s.Hessian, direction))
	for i, x := range s.X {
		energy += math.Abs(s.Hessian[i*n+i]) * max(x*x, noiseLeastSize*noiseLeastSize)
		curvature += epsilon * math.Abs(s.Hessian[i*n+i]) * direction[i] * direction[i]
	}
	return min(slopeMargin*epsilon*s.stiffness, math.Sqrt(plainFall*energy*curvature))
}

// seenFrom checks that a way down from the point that the site stands for is a way down from the site too.
func (s site) seenFrom(v *Verdict) *Verdict {
	if v.Lower != nil && !(v.Lower.Energy < s.Energy) {
		return verdict(Undecided, "%s, but not below the point itself", v.Reason)
	}
	return v
}
