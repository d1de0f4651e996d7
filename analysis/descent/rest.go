package descent

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/analysis/internal/spectral"
	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	// clearCurvature is the share of the Hessian's largest entry beyond which a negative eigenvalue is
	// clear. It is well above [spectral.Zero], because a descent stops a little short of its limit.
	clearCurvature = 1e-6

	// closeStep is the share of a parameter's size that Newton's step may still have at a converged
	// point. Energies alone cannot place a minimum better than to 1e-8, the root of the rounding error.
	closeStep = 1e-7

	// edgeHalvings finds the edge of a plateau to a millionth of its width.
	edgeHalvings = 20
)

// examineRest is called when damped steps gain no more. That happens at a minimum, but also on a
// maximum, a saddle, a plateau or a kink. If it finds a lower point it moves there.
// Otherwise it returns the status with which the descent ends.
func (d *damped) examineRest(order sumnet.Order) (status Status, moved bool) {
	if order != sumnet.Hessian {
		d.evaluate(sumnet.Hessian, d.here)
	}
	switch {
	case !d.here.Finite():
		return Stalled, false
	case d.maxStep > 0:
		return d.examineCapped()
	}
	return d.examineScaled()
}

// examineCapped leaves a saddle of a network along its most negative curvature. Plateaus are left
// alone, since they are among the ends that a census is meant to count.
func (d *damped) examineCapped() (status Status, moved bool) {
	if !d.curvesDown(max(1, largest(d.here.Hessian))) {
		return Converged, false
	}
	_, vectors, ok := spectral.Decompose(d.here.Hessian, len(d.step))
	if !ok {
		return Stalled, false
	}
	floats.Scale(d.maxStep, vectors[0])
	return Stalled, d.walk(vectors[0], 0x1p-12, 1)
}

// examineScaled walks along every eigenvector of the Hessian. Where the curvature is clearly positive that costs
// two energies. Elsewhere it finds the way off a saddle, an inflection, or a plateau where a parameter has no effect.
func (d *damped) examineScaled() (status Status, moved bool) {
	s, x := d.scales, d.here.X
	s.update(d.here, 0)
	values, vectors, ok := spectral.Decompose(s.curvature, len(x))
	if !ok {
		return Stalled, false
	}
	noise := 4 * rounding(floats.Norm(floats.MulTo(d.step, x, s.roots), 2)) // of the scaled gradient
	newton := make([]float64, len(x))
	for k, v := range vectors {
		// The walk is measured in sizes of the parameter that it changes most, and 1 stands in for no size.
		direction, relative := floats.DivTo(d.step, v, s.roots), 0.0
		if slope := floats.Dot(v, s.gradient); math.Abs(slope) > noise {
			floats.AddScaled(newton, slope/max(values[k], 0), direction)
		}
		for i, change := range direction {
			relative = max(relative, math.Abs(change)/cmp.Or(s.size(i, x[i]), 1))
		}
		floats.Scale(1/relative, direction)
		if d.walk(direction, 0x1p-20, 0x1p10) {
			return Stalled, true
		}
	}
	if !s.within(closeStep, newton, x) || d.curvesDown(largest(d.here.Hessian)) {
		return Stalled, false
	}
	return Converged, false
}

// curvesDown reports whether the Hessian has an eigenvalue that is clearly negative, compared with the scale.
func (d *damped) curvesDown(scale float64) bool {
	return scale > 0 && !linear.SolveShifted(d.step, d.here.Hessian, d.here.Gradient, d.factor, clearCurvature*scale)
}

// walk looks for a lower point along the direction, both ways, at distances from first to last.
// If it finds one, it moves there and reports true.
func (d *damped) walk(direction []float64, first, last float64) bool {
	if d.stays {
		return false
	}
	ahead, energyAhead := d.lowestAlong(direction, first, last)
	distance, energy := d.lowestAlong(direction, -first, -last)
	if energyAhead <= energy {
		distance = ahead
	}
	if distance == 0 {
		return false
	}
	floats.AddScaledTo(d.trial.X, d.here.X, distance, direction)
	d.evaluate(sumnet.Hessian, d.trial)
	if !d.trial.Finite() {
		return false
	}
	d.accept()
	return true
}

// lowestAlong tries distances that double from first to last, and returns the one with the lowest energy,
// or 0 if none is clearly lower than here. It stops at the first rise, so as not to cross into another basin.
func (d *damped) lowestAlong(direction []float64, first, last float64) (best, lowest float64) {
	noise, probe := rounding(d.here.Energy), &sumnet.Point{X: make([]float64, len(direction))}
	lowest = d.here.Energy
	rises := func(distance float64) bool {
		floats.AddScaledTo(probe.X, d.here.X, distance, direction)
		d.evaluate(sumnet.Value, probe)
		if !probe.Finite() {
			return true
		}
		if probe.Energy < lowest-noise {
			best, lowest = distance, probe.Energy
		}
		return probe.Energy > lowest+noise
	}
	far := first
	for !rises(far) {
		if far *= 2; far/last > 1 {
			return best, lowest
		}
	}
	// If the way was level until it rose, the last stride may have crossed a dip at the plateau's edge.
	for near, halvings := far/2, 0; best == 0 && far != first && halvings < edgeHalvings; halvings++ {
		if middle := (near + far) / 2; rises(middle) {
			far = middle
		} else {
			near = middle
		}
	}
	return best, lowest
}
