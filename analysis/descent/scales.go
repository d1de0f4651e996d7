package descent

import (
	"math"

	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	// Moré's rule (see [scales]) never lets a scale fall, so that a parameter whose effect fades cannot run
	// away. But a start far up an exponential would then leave scales so large that no later step could
	// move. So a scale may fall here, though only to the share memory of what it was one step before.
	memory = 0.8

	// The trust radius begins at firstRadius, which suits parameters of order 1. It triples whenever it
	// holds back a step that goes well, up to maxRadius, so that an endless slope cannot overflow.
	firstRadius = 2
	maxRadius   = 1e30
)

// scales is what a descent learns on its way about the size of each parameter.
//
// Parameters of 1e-6 and 1e5 may meet in one model, so each is measured in units in which the
// curvature along it is about 1. For least squares these are the lengths of the Jacobian's columns, as in
// J. J. Moré, "The Levenberg–Marquardt algorithm: implementation and theory" (1978).
type scales struct {
	roots               []float64 // a step of 1 in scaled units changes parameter i by 1/roots[i]
	gradient, curvature []float64 // at the present point, in scaled units

	// Where the curvature nearly vanishes, the model's bottom is far away and means nothing.
	// So steps are kept in a trust region: none may change parameter i by more than radius[i].
	radius []float64

	extent      []float64 // the largest magnitude that each parameter has had, up to 1
	firstEnergy float64
}

func newScales(start *sumnet.Point) *scales {
	vector := func() []float64 { return make([]float64, len(start.X)) }
	s := &scales{
		roots: vector(), gradient: vector(), curvature: make([]float64, len(start.Hessian)),
		radius: vector(), extent: vector(), firstEnergy: start.Energy,
	}
	for i, x := range start.X {
		s.radius[i] = firstRadius * max(1, 1e-3*math.Abs(x)) // Rounding must not swallow a step of a huge parameter.
	}
	return s
}

// update learns from a new point. No scale falls below the given share of what it was.
func (s *scales) update(p *sumnet.Point, keep float64) {
	n := len(p.X)
	for i, x := range p.X {
		// The curvature along a parameter can vanish, as on a straight slope or at the saddle of x·y.
		// The gradient and the mixed derivatives then stand in. Neither does so near a minimum.
		square := math.Abs(p.Gradient[i]) / s.radius[i]
		for j, c := range p.Hessian[i*n : (i+1)*n] {
			if c = math.Abs(c); c > 0 {
				square = max(square, c*min(1, c/math.Abs(p.Hessian[j*n+j])))
			}
		}
		// A parameter with no effect at all takes no step, and needs only a scale that can be divided by.
		s.roots[i] = max(math.Sqrt(square), keep*s.roots[i], 1e-150)
		s.extent[i] = max(s.extent[i], min(1, math.Abs(x)))
	}
	for i, root := range s.roots {
		s.gradient[i] = p.Gradient[i] / root
		for j, other := range s.roots {
			s.curvature[i*n+j] = p.Hessian[i*n+j] / root / other
		}
	}
}

// size returns the magnitude against which a change of parameter i is judged, when its value is x.
// A parameter that tends to zero has none of its own, and takes a small share of what it once had.
func (s *scales) size(i int, x float64) float64 { return math.Abs(x) + 1e-3*s.extent[i] }

// within reports whether a step from x changes no parameter by more than the given share of its size.
func (s *scales) within(share float64, step, x []float64) bool {
	for i, change := range step {
		if !(math.Abs(change) <= share*s.size(i, x[i])) {
			return false
		}
	}
	return true
}

// inTrustRegion reports whether a step is within the trust radius of every parameter.
func (s *scales) inTrustRegion(step []float64) bool {
	for i, change := range step {
		if !(math.Abs(change) <= s.radius[i]) {
			return false
		}
	}
	return true
}

// widen triples the trust radii.
func (s *scales) widen() {
	for i, r := range s.radius {
		s.radius[i] = max(r, min(3*r, maxRadius))
	}
}
