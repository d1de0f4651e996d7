package classify

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	// The ellipsoid's radius is this many Newton steps. Over them the curvature
	// of an exponential tail changes manyfold, while that of a true bowl hardly does.
	bowlSteps = 4
	bowlMiss  = 0.25 // by how much the gradient may miss its prediction, and still point outwards
	bowlReach = 0.01 // in sizes; a larger ellipsoid says nothing about the point itself

	// A step of this share of a coordinate is rounded by less than 1%. A longer one than need be leaves a curved valley.
	leastStep = 128 * epsilon

	kinkJump = 1e-8 // an energy or a gradient that strays by more than this share of the scale is not merely rounded
)

// checkBowl passes if the energy is a bowl in the free coordinates. A positive definite Hessian is not enough, since an
// exponential tail, an inflection and a kink may have one too. The gradient must also be what the Hessian predicts
// on a small ellipsoid around the site, so that it points outwards everywhere.
//
// With H = L·Lᵀ, the test works in the coordinates z = Lᵀ·(x − site), in which the predicted gradient is z itself.
// That makes it independent of the units of the energy and of each parameter.
func (s *site) checkBowl() *Verdict {
	if len(s.reduced.Free) == 0 {
		return verdict(Undecided, "no direction curves up, to rounding, and nothing lower was found")
	}
	slope := s.reduced.Whiten(nil, s.Gradient)
	radius := bowlSteps * floats.Norm(slope, 2)
	for _, i := range s.reduced.Free {
		radius = max(radius, leastStep*max(math.Abs(s.X[i]), s.sizes[i])*math.Sqrt(s.Hessian[i*len(s.X)+i]))
	}
	smooth := radius + kinkJump*math.Sqrt(s.unit)
	for _, g := range s.noise().gradients {
		stray := floats.Norm(s.reduced.Whiten(s.work, g), 2)
		if radius = max(radius, slopeMargin*stray); stray > smooth {
			return verdict(Undecided, "the Hessian does not predict the gradient even next to the point, "+
				"as at a kink or a degenerate minimum")
		}
	}
	dim := len(s.X)
	rng, points, zs := newRand(), newPoints(2*s.probes+4, dim), make([]float64, (2*s.probes+4)*dim)
	// The probes come in opposite pairs: one along Newton's step, one along the weakest pivot, and the rest at random.
	// Just beside a ring of minima the Hessian is positive definite too, and only a probe along the ring shows it up.
	copy(zs, slope)
	zs[2*dim+s.reduced.Free[len(s.reduced.Free)-1]] = 1
	for k := 0; k < len(points); k += 2 {
		z := zs[k*dim:][:dim]
		for _, i := range s.reduced.Free {
			if k != 2 && z[i] == 0 {
				z[i] = radius * rng.NormFloat64()
			}
		}
		floats.Scale(radius/floats.Norm(z, 2), z)
		floats.ScaleTo(zs[(k+1)*dim:][:dim], -1, z)
		step := s.reduced.Backward(s.work, z)
		floats.AddTo(points[k].X, s.X, step)
		floats.SubTo(points[k+1].X, s.X, step)
	}
	s.probe.Evaluate(sumnet.Gradient, points...)
	for k, p := range points {
		floats.Sub(p.Gradient, s.Gradient)
		miss := floats.Distance(s.reduced.Whiten(p.Gradient, p.Gradient), zs[k*dim:][:dim], 2)
		if !(miss <= bowlMiss*radius) || s.distance(p.X, s.X) > bowlReach {
			return verdict(Undecided, "the curvature is too weak or changes too fast to be trusted, "+
				"as it does at a kink, and nothing lower was found")
		}
	}
	return nil
}
