package classify

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/sumnet"
)

// strictMinimum recognises a stationary point at the bottom of a bowl.
func strictMinimum(s site) *Verdict {
	if !s.isBowl(s.Point, s.noise) {
		return nil
	}
	if s.values[0] <= singularPivot*s.stiffness {
		return verdict(StrictMinimum, "the Hessian is positive definite once the parameters are put on one scale")
	}
	return verdict(StrictMinimum, "every eigenvalue is positive; the smallest is %.3g", s.values[0])
}

// isBowl reports whether p lies in a bowl. The Hessian must be positive definite, and the gradient must be
// what it predicts on a small ellipsoid around p, on which it then points outwards everywhere. The ellipsoid
// is some Newton steps across, so a tail or an inflection fails the test, and so does a curvature that is rounding.
//
// With H = L·Lᵀ, the test works in the coordinates z = Lᵀ·(x − p), in which the predicted gradient is z itself.
// That makes it independent of the units of the energy and of each parameter.
func (v view) isBowl(p *sumnet.Point, n noise) bool {
	factor := &v.scratch.factor
	if !factor.Factorise(p.Hessian, len(p.X), 0) || factor.Pivot < singularPivot || n.nudge == nil {
		return false
	}
	size := func(gradient []float64) float64 { return floats.Norm(factor.Forward(slices.Clone(gradient)), 2) }
	radius := max(bowlNewtonSteps*size(p.Gradient), size(times(p.Hessian, n.nudge)))
	for _, g := range n.gradients {
		radius = max(radius, slopeMargin*size(g))
	}

	rng := newRand()
	directions := [][]float64{normalised(factor.Forward(slices.Clone(p.Gradient)))}
	for range v.samples() + 1 {
		directions = append(directions, normalised(gaussian(rng, len(p.X))))
	}
	directions = bothWays(directions...)
	points := make([]*sumnet.Point, len(directions))
	for i, z := range directions {
		points[i] = &sumnet.Point{X: displaced(p.X, 1, factor.Backward(scaled(radius, z)))}
	}
	v.evaluateAll(sumnet.Gradient, points...)
	for i, q := range points {
		found := factor.Forward(displaced(q.Gradient, -1, p.Gradient))
		miss := floats.Distance(found, scaled(radius, directions[i]), 2)
		if !(miss <= bowlMiss*radius) || floats.Distance(q.X, p.X, 2) > bowlReach*max(1, linear.Largest(p.X)) {
			return false
		}
	}
	return true
}
