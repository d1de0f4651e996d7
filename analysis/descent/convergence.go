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
	// An eigenvalue is clearly negative if it is below −negativeCurvature times the Hessian's largest entry.
	// That is well beyond [spectral.Zero], because a descent stops a little short of its limit.
	negativeCurvature = 1e-6

	// closeStep is the share of a parameter's size that Newton's step may still have at a converged
	// point. Energies alone cannot place a minimum better than to 1e-8, the root of the rounding error.
	closeStep = 1e-7

	// edgeHalvings is the number of bisections that find the edge of a plateau to a millionth of its width.
	edgeHalvings = 20
)

// checkConvergence is called when damped steps gain no more. That happens at a minimum, but also on a
// maximum, a saddle, a plateau or a kink. If it finds a lower point it moves there.
// Otherwise it returns the status with which the descent ends.
func (d *damped) checkConvergence(order sumnet.Order) (status Status, moved bool) {
	if order != sumnet.Hessian {
		d.evaluate(sumnet.Hessian, d.here)
	}
	switch {
	case !d.here.Finite():
		return Stalled, false
	case d.maxStep > 0:
		return d.checkCapped()
	}
	return d.checkScaled()
}

// checkCapped leaves a saddle of a network along its most negative curvature. Plateaus are left
// alone, since they are among the ends that a census is meant to count.
func (d *damped) checkCapped() (status Status, moved bool) {
	if !d.curvesDown(max(1, linear.Largest(d.here.Hessian))) {
		return Converged, false
	}
	_, vectors, ok := spectral.Decompose(d.here.Hessian, len(d.here.X))
	if !ok {
		return Stalled, false
	}
	floats.Scale(d.maxStep, vectors[0])
	return Stalled, d.moveAlong(vectors[0], 0x1p-12, 1)
}

// checkScaled searches along every eigenvector of the Hessian. Where the curvature is clearly positive, that costs
// only two energies. Elsewhere it finds the way off a saddle, an inflection, or a plateau on which a parameter has
// no effect. If there is no lower point, the descent has converged provided that Newton's step is negligible.
func (d *damped) checkScaled() (status Status, moved bool) {
	s, x, work := d.scales, d.here.X, d.newton.Step
	s.update(d.here, 0)
	values, vectors, ok := spectral.Decompose(s.curvature, len(x))
	if !ok {
		return Stalled, false
	}
	noise := 4 * rounding(floats.Norm(floats.MulTo(work, x, s.roots), 2)) // the rounding error of the scaled gradient
	newton := make([]float64, len(x))
	for k, v := range vectors {
		// Distances are relative to the size of the parameter that changes most. A size of 0 is taken as 1.
		direction, relative := floats.DivTo(work, v, s.roots), 0.0
		if slope := floats.Dot(v, s.gradient); math.Abs(slope) > noise {
			floats.AddScaled(newton, slope/max(values[k], 0), direction)
		}
		for i, change := range direction {
			relative = max(relative, math.Abs(change)/cmp.Or(s.size(i, x[i]), 1))
		}
		floats.Scale(1/relative, direction)
		if d.moveAlong(direction, 0x1p-20, 0x1p10) {
			return Stalled, true
		}
	}
	if !s.within(closeStep, newton, x) || d.curvesDown(linear.Largest(d.here.Hessian)) {
		return Stalled, false
	}
	return Converged, false
}

// curvesDown reports whether the Hessian has an eigenvalue that is clearly negative, compared with the scale.
func (d *damped) curvesDown(scale float64) bool {
	return scale > 0 && !d.newton.Definite(d.here.Hessian, negativeCurvature*scale)
}

// moveAlong looks for a lower point along the direction, both ways, at distances from first to last.
// If it finds one, it moves there and reports true.
func (d *damped) moveAlong(direction []float64, first, last float64) bool {
	ahead, energyAhead := d.lineSearch(direction, first, last)
	distance, energy := d.lineSearch(direction, -first, -last)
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

// lineSearch tries distances that double from first to last, and returns the one with the lowest energy,
// or 0 if none is clearly lower than here. It stops at the first rise, so as not to cross into another basin.
// A rise that may be rounding stops it too, since further off the rounding may be larger and pass for a fall.
func (d *damped) lineSearch(direction []float64, first, last float64) (best, lowest float64) {
	noise, probe := d.noise(), &sumnet.Point{X: make([]float64, len(direction))}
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
		return probe.Energy > lowest+rounding(lowest)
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
