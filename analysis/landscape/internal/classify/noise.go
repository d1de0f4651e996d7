package classify

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	epsilon = 0x1p-52 // the spacing of floats near 1

	// Moving a parameter by this share of its size changes every rounding in a formula, and little else.
	nudge = 1e-12

	// A few samples can underestimate an error, so energies and slopes must exceed theirs by these factors.
	energyMargin = 8
	slopeMargin  = 32
)

// noise is how far the computed energy and gradient stray from a smooth function near one point.
type noise struct {
	energy    float64     // a bound on the error of the energy
	gradients [][]float64 // a sample of errors of the gradient
}

// noise returns the noise at the site.
func (s *site) noise() *noise {
	if s.measured == nil {
		s.measured = s.noiseAt(s.Point)
	}
	return s.measured
}

// noiseAt compares the energy and gradient next to p with the quadratic model at p (Moré and Wild, "Estimating
// computational noise", 2011). A reader's formula may have terms far larger than their sum, so only measuring tells.
// In a narrow valley the energy also shows a cubic term, which is no noise. It is step·(the gradient's error)/3.
func (s *site) noiseAt(p *sumnet.Point) *noise {
	if p == s.Point && s.measured != nil {
		return s.measured
	}
	dim, rng, points := len(p.X), newRand(), make([]*sumnet.Point, 0, 2*s.probes)
	step := make([]float64, dim)
	for range s.probes {
		for i, x := range p.X {
			step[i] = nudge * max(math.Abs(x), s.sizes[i]) * rng.NormFloat64()
		}
		points = append(points, &sumnet.Point{X: displaced(p.X, 1, step)}, &sumnet.Point{X: displaced(p.X, -1, step)})
	}
	s.probe.Evaluate(sumnet.Gradient, points...)
	n := &noise{energy: epsilon * math.Abs(p.Energy)}
	for _, q := range points {
		floats.SubTo(step, q.X, p.X)
		stray := q.Energy - p.Energy
		for i, g := range p.Gradient {
			change := floats.Dot(p.Hessian[i*dim:][:dim], step)
			q.Gradient[i] -= g + change
			stray -= step[i] * (g + change/2 + q.Gradient[i]/3)
		}
		if !q.Finite() {
			stray = math.Inf(1)
		}
		n.energy, n.gradients = max(n.energy, math.Abs(stray)), append(n.gradients, q.Gradient)
	}
	n.energy *= energyMargin
	return n
}

// worstRounding covers the roundings that a nudge misses, since they are the same all around,
// as of a saturated activity, or of a datum that is added to a large parameter.
func worstRounding(p *sumnet.Point) float64 { return linear.WorstRounding(p.Energy, p.X, p.Hessian) }

// slope returns a bound on the error of entry i of the reduced gradient.
func (n *noise) slope(r continuation.Reduced, i int) float64 {
	largest := 0.0
	for _, g := range n.gradients {
		_, reduced := r.Forward(g)
		largest = max(largest, math.Abs(reduced[i]))
	}
	return slopeMargin * largest
}
