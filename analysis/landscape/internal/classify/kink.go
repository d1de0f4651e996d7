package classify

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/sumnet"
)

// mostSubgradients limits the search for a direction that leads downhill on every side of a kink.
const mostSubgradients = 100

// isOnKink reports whether the site's slope runs into a kink, a jump or a pole within typing distance. It does if the
// slope or the energy turns up by more than the curvature explains, unless the formula shows that it is smooth there.
//
// The curvature must explain it at both ends, since next to a pole, or to the tip of a cone such as √(x² + y²), that at
// one end explains anything. Along a stiff valley its terms cancel, so a share of their magnitudes is allowed too.
func (s *site) isOnKink() bool {
	step := s.stepAgainst(s.slopePerDigit(s.Point))
	q, slope, allowed := s.solver.At(displaced(s.X, 1, step)), floats.Dot(s.Gradient, step), math.Inf(1)
	for _, hessian := range [][]float64{s.Hessian, q.Hessian} {
		turn := -slope / 2
		for i, x := range step {
			row := hessian[i*s.dim:][:s.dim]
			turn += x*floats.Dot(row, step) + math.Abs(row[i])*x*x/5
		}
		allowed = min(allowed, turn)
	}
	explained := floats.Dot(q.Gradient, step)-slope <= allowed && q.Energy-s.Energy <= max(0, allowed)+kinkJump*s.unit
	return !explained && !sumnet.SmoothBetween(s.formula, s.X, q.X)
}

// judgeKink decides a site on a kink, where a gradient is no evidence of a slope: |x| has one on both sides of 0.
//
// The slope is the shortest vector d in the convex hull of the gradients nearby, and is 0 at a stationary point in
// Clarke's sense. Each step along −d either stays downhill, or meets a gradient with which d can be shortened
// (Wolfe, "A method of conjugate subgradients for minimizing nondifferentiable functions", 1975).
func (s *site) judgeKink() *Verdict {
	const onKink = "the point is at a kink, a jump, a pole or the edge of the domain"
	d := s.slopePerDigit(s.Point)
	for range mostSubgradients {
		q := s.solver.At(displaced(s.X, 1, s.stepAgainst(d)))
		g := s.slopePerDigit(q)
		if floats.Dot(g, d) > floats.Dot(d, d)/2 && s.rise(q) < 0 {
			return verdict(NotStationary, onKink+", and a step from it leads downhill")
		}
		chord := floats.SubTo(g, g, d)
		share := -floats.Dot(chord, d) / floats.Dot(chord, chord)
		if !(share > 0) {
			break
		}
		floats.AddScaled(d, min(1, share), chord)
	}
	return verdict(Undecided, onKink+", where a minimum has a gradient too, and no step downhill was found")
}

// stepAgainst returns the step of steepest descent, for a slope per digit, that moves some coordinate by two digits.
func (s *site) stepAgainst(slope []float64) []float64 {
	step, largest := s.digits(), cmp.Or(linear.Largest(slope), 1)
	for i, g := range slope {
		step[i] *= -2 * g / largest
	}
	return step
}
