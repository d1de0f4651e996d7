package classify

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/sumnet"
)

// mostSubgradients limits the search for a direction that leads downhill on every side of a kink.
const mostSubgradients = 100

// onKink decides a site whose slope runs into a kink, a jump or a pole within typing distance. Otherwise it passes.
//
// There a gradient is no evidence of a slope: |x| has one on both sides of its minimum. The slope is the shortest
// vector d in the convex hull of the gradients nearby, and is 0 at a stationary point in Clarke's sense. Each step
// along −d either stays downhill, or meets a gradient with which d can be shortened (Wolfe, "A method of conjugate
// subgradients for minimizing nondifferentiable functions", 1975). Gradients are measured per typed digit.
func (s *site) onKink() *Verdict {
	const onKink = "the point is at a kink, a jump or a pole"
	digits := s.digits()
	d, step := floats.MulTo(make([]float64, s.dim), digits, s.Gradient), make([]float64, s.dim)
	for k := 0; k < mostSubgradients && linear.Largest(d) > 0; k++ {
		floats.Scale(-2/linear.Largest(d), floats.MulTo(step, digits, d))
		q := s.solver.At(displaced(s.X, 1, step))
		if k == 0 && (s.isSmoothTo(q, step) || sumnet.SmoothBetween(s.formula, s.X, q.X)) {
			return nil
		}
		g := floats.MulTo(step, digits, q.Gradient)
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

// isSmoothTo reports whether the slope and the energy turn up, over a short step to q, by no more than the curvature
// explains. Both ends must explain it, since next to a pole, or to the tip of a cone such as √(x² + y²), one end's
// curvature explains anything. Along a stiff valley its terms cancel, so a share of their magnitudes is allowed too.
func (s *site) isSmoothTo(q *sumnet.Point, step []float64) bool {
	slope, allowed := floats.Dot(s.Gradient, step), math.Inf(1)
	for _, hessian := range [][]float64{s.Hessian, q.Hessian} {
		turn := -slope / 2
		for i, x := range step {
			row := hessian[i*s.dim:][:s.dim]
			turn += x*floats.Dot(row, step) + math.Abs(row[i])*x*x/5
		}
		allowed = min(allowed, turn)
	}
	return floats.Dot(q.Gradient, step)-slope <= allowed && q.Energy-s.Energy <= max(0, allowed)+kinkJump*s.unit
}
