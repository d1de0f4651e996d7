package classify

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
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
	dim, rng, points := len(p.X), newRand(), newPoints(2*s.probes, len(p.X))
	step, sizes := make([]float64, dim), make([]float64, dim)
	s.solver.Scale.At(p, sizes) // The site's would not do where a parameter has shrunk, since a nudge might dwarf it.
	for k := range s.probes {
		for i, x := range p.X {
			step[i] = nudge * max(math.Abs(x), sizes[i]) * rng.NormFloat64()
		}
		floats.AddTo(points[2*k].X, p.X, step)
		floats.SubTo(points[2*k+1].X, p.X, step)
	}
	s.probe.Evaluate(sumnet.Gradient, points...)
	n := &noise{energy: epsilon * math.Abs(p.Energy), gradients: make([][]float64, 0, len(points))}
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

// newPoints returns points with room for their gradients, all in one block of memory.
func newPoints(count, dim int) []*sumnet.Point {
	points, block, room := make([]*sumnet.Point, count), make([]sumnet.Point, count), make([]float64, 2*count*dim)
	for k := range points {
		points[k], block[k].X, block[k].Gradient = &block[k], room[2*k*dim:][:dim:dim], room[(2*k+1)*dim:][:dim:dim]
	}
	return points
}
