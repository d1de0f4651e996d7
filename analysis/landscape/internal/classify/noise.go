package classify

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	epsilon = 0x1p-52 // the spacing of floats near 1

	// Moving a parameter by this share of its size changes most roundings in a formula, and little else.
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
//
// A term that hardly moves, as exp(bt) does for a tiny b, keeps its rounding under a nudge. So each pair of opposite
// nudges is wider than the last, up to the width at which the curvature would show in the energy. Of the wider pairs
// only the odd part of the error counts, since the even part has the largest term that the model leaves out.
func (s *site) noiseAt(p *sumnet.Point) *noise {
	if p == s.Point && s.measured != nil {
		return s.measured
	}
	dim, rng, points := len(p.X), newRand(), newPoints(2*s.probes, len(p.X))
	step, sizes := make([]float64, dim), make([]float64, dim)
	unit := s.solver.Scale.At(p, sizes) // The site's sizes would not do, since a parameter may have shrunk below a nudge.
	widest := max(nudge, math.Sqrt(epsilon*math.Abs(p.Energy)/unit))
	share, widening := nudge, math.Pow(widest/nudge, 1/float64(s.probes))
	for pair := range slices.Chunk(points, 2) {
		for i, x := range p.X {
			step[i] = share * max(math.Abs(x), sizes[i]) * rng.NormFloat64()
		}
		floats.AddTo(pair[0].X, p.X, step)
		floats.SubTo(pair[1].X, p.X, step)
		share *= widening
	}
	s.probe.Evaluate(sumnet.Gradient, points...)
	least := epsilon * (math.Abs(p.Energy) + epsilon*unit) // The last digit of a parameter costs this much at a minimum.
	n := &noise{energy: least, gradients: make([][]float64, 0, len(points))}
	for k, q := range points {
		subtractModel(q, p, floats.SubTo(step, q.X, p.X))
		if k > 1 {
			if k%2 == 0 {
				continue
			}
			q.Energy = (q.Energy - points[k-1].Energy) / math.Sqrt2
			floats.Scale(1/math.Sqrt2, floats.SubTo(q.Gradient, q.Gradient, points[k-1].Gradient))
		}
		if !q.Finite() {
			q.Energy = math.Inf(1)
		}
		n.energy, n.gradients = max(n.energy, math.Abs(q.Energy)), append(n.gradients, q.Gradient)
	}
	n.energy *= energyMargin
	return n
}

// subtractModel replaces the energy and gradient at q, a step from p, by their errors against the quadratic model at p.
// In a narrow valley the energy also shows a cubic term, which is no noise. It is step·(the gradient's error)/3.
func subtractModel(q, p *sumnet.Point, step []float64) {
	q.Energy -= p.Energy
	for i, g := range p.Gradient {
		change := floats.Dot(p.Hessian[i*len(step):][:len(step)], step)
		q.Gradient[i] -= g + change
		q.Energy -= step[i] * (g + change/2 + q.Gradient[i]/3)
	}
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
