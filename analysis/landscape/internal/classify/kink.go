package classify

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/sumnet"
)

// mostSubgradients limits the search for a direction that leads downhill on every side of a kink.
const mostSubgradients = 100

// onKink decides a site whose slope runs into a kink or a jump within typing distance, and passes at any other.
//
// There a gradient is no evidence of a slope: |x| has one on both sides of its minimum. The slope is the shortest
// vector d in the convex hull of the gradients nearby, and is 0 at a stationary point in Clarke's sense. Each step
// along −d either stays downhill, or meets a gradient with which d can be shortened (Wolfe, "A method of conjugate
// subgradients for minimizing nondifferentiable functions", 1975). Gradients are measured per typed digit.
func (s *site) onKink() *Verdict {
	digits := make([]float64, s.dim)
	for i := range digits {
		digits[i] = 2 * s.typed(i)
	}
	d, step := floats.MulTo(make([]float64, s.dim), digits, s.Gradient), make([]float64, s.dim)
	for k := 0; k < mostSubgradients && linear.Largest(d) > 0; k++ {
		floats.Scale(-1/linear.Largest(d), floats.MulTo(step, digits, d))
		q := s.solver.At(displaced(s.X, 1, step))
		if k == 0 && s.isSmoothTo(q, step) {
			return nil
		}
		if predicted := floats.Dot(d, d) / linear.Largest(d); s.Energy-q.Energy > predicted/2 && s.rise(q) < 0 {
			return verdict(NotStationary, "the point is on a kink or a jump, and a step from it leads downhill")
		}
		chord := floats.SubTo(step, floats.MulTo(step, digits, q.Gradient), d)
		share := -floats.Dot(chord, d) / floats.Dot(chord, chord)
		if !(share > 0) {
			break
		}
		floats.AddScaled(d, min(1, share), chord)
	}
	return verdict(Undecided, "the point is on a kink or a jump, where a minimum has a gradient too, "+
		"and no step was found that leads downhill")
}

// isSmoothTo reports whether neither the slope nor the energy turns up over a short step to q, by more than the terms
// of the quadratic model explain. Those are summed by magnitude, since along a stiff valley they cancel.
func (s *site) isSmoothTo(q *sumnet.Point, step []float64) bool {
	terms, miss := 0.0, floats.Dot(q.Gradient, step)
	for i, g := range s.Gradient {
		terms += math.Abs(g*step[i]) + s.curvature(i)*step[i]*step[i]
		miss -= step[i] * (g + floats.Dot(s.Hessian[i*s.dim:][:s.dim], step))
	}
	return miss <= terms/2 && q.Energy-s.Energy <= kinkJump*s.unit+float64(s.dim)*terms
}
