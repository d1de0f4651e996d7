package classify

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/sumnet"
)

// The classifier relaxes points itself, because it must do so under springs and down to rounding error,
// while package descent is made to travel far from a random start.

// A course says how long a descent goes on.
type course struct {
	steps   int
	maxStep float64 // the most that a step may change a parameter; 0 takes the surface's own limit
	target  float64 // it stops at the first energy below this
	bound   float64 // it stops when a parameter grows past this, unless it is 0
	gain    float64 // it has converged when a step promises less than this, or than rounding
}

// An end is where a descent stopped.
type end struct {
	*sumnet.Point
	converged bool
	progress  float64 // if it has not converged, what the last half of its steps gained
}

// descend takes damped Newton steps from x. Newton's method crawls along a curved valley, because the Hessian just
// off the floor misleads it. So a step that fails gets a few more to bring it back to the floor, and a surface
// with residuals takes turns with the Gauss–Newton matrix, which does not have that fault.
func (v view) descend(x []float64, c course) end {
	if c.maxStep == 0 {
		c.maxStep = v.maxStep
	}
	order := sumnet.Hessian
	here, trial := v.scratch.pointAt(x), v.scratch.pointAt(x)
	defer func() { v.scratch.recycle(trial) }()
	if v.evaluateAll(order, here); !here.Finite() {
		return end{Point: here}
	}
	d := v.damper(c.maxStep, firstDamping*cmp.Or(v.unit, linear.Largest(here.Hessian)))
	failed := false // the last step that was tried did not go down
	midway := here.Energy
	for i := 1; i <= c.steps && here.Energy >= c.target; i++ {
		if i == c.steps/2 {
			midway = here.Energy
		}
		promised := d.step(trial.X, here)
		if enough := max(c.gain, 2*epsilon*math.Abs(here.Energy)); promised <= enough && !failed {
			// Heavy damping hides what a long, nearly level valley still has to give.
			d.damping = 0
			promised = d.step(trial.X, here)
			failed = promised <= enough
		}
		if failed && promised <= max(c.gain, 2*epsilon*math.Abs(here.Energy)) || slices.Equal(trial.X, here.X) {
			return end{Point: here, converged: true}
		}
		if v.residuals && i%turnSteps == 0 {
			order = sumnet.Hessian + sumnet.GaussNewton - order
		}
		v.evaluateAll(order, trial)
		if trial.Energy >= here.Energy && trial.Finite() {
			v.backToFloor(order, trial, here.Energy, d.damping)
		}
		ratio := (here.Energy - trial.Energy) / promised
		if failed = !(ratio > 0) || !trial.Finite(); failed {
			d.damping *= 8
			continue
		}
		if here, trial = trial, here; ratio > 0.5 {
			d.damping /= 8
		}
		if c.bound > 0 && linear.Largest(here.X) > c.bound {
			break
		}
	}
	return end{Point: here, progress: midway - here.Energy}
}

// backToFloor moves p, which has run up the wall of a curved valley, back down, if possible to below the given
// energy. Its steps are damped more heavily, so that they go across the valley and no further along it.
func (v view) backToFloor(order sumnet.Order, p *sumnet.Point, energy, damping float64) {
	across := order
	if v.residuals {
		across = sumnet.GaussNewton
		v.evaluateAll(across, p)
	}
	for range returnSteps {
		v.damper(v.maxStep, returnDamping*damping).step(p.X, p)
		excess := p.Energy - energy
		v.evaluateAll(across, p)
		if gaining := p.Energy-energy < excess/2; !gaining || !p.Finite() || p.Energy < energy {
			break
		}
	}
	if across != order && p.Energy < energy {
		v.evaluateAll(order, p)
	}
}

// A damper computes steps −(H + damping·I)⁻¹·g.
//
// On a network it measures each large weight against its own size. Along a channel the energy depends on the
// ratios of such weights, and steps that were limited in absolute size would take for ever to change those.
type damper struct {
	maxStep, damping float64
	unit             float64 // of a network's energies, or 0
	*scratch
}

// damper returns a damper that works in the view's scratch. A maxStep of 0 sets no limit.
func (v view) damper(maxStep, damping float64) *damper {
	return &damper{maxStep: maxStep, damping: damping, unit: v.unit, scratch: v.scratch}
}

// step sets x, which may be p.X, to where the step from p leads, and returns the gain that the quadratic model expects.
// It first raises the damping as far as it must to make the matrix positive definite.
func (d *damper) step(x []float64, p *sumnet.Point) (promised float64) {
	n, scale := len(p.X), d.unit
	if d.unit == 0 {
		scale = max(linear.Largest(p.Hessian), linear.Largest(p.Gradient))
	}
	for i, w := range p.X {
		if d.sizes[i] = 1; d.unit > 0 && math.Abs(w) > largeWeight {
			d.sizes[i] = math.Abs(w) / largeWeight
		}
	}
	d.damping = max(d.damping, leastDamping*scale, leastNormal)
	copy(d.matrix, p.Hessian)
	step := d.move
	for ; ; d.damping *= 8 {
		for i, size := range d.sizes {
			d.matrix[i*n+i] = p.Hessian[i*n+i]*(1+leastDamping) + d.damping/(size*size)
		}
		if linear.SolveShifted(step, d.matrix, p.Gradient, d.work, 0) {
			break
		}
		if math.IsInf(d.damping, 0) {
			copy(x, p.X)
			return 0
		}
	}
	slope, length, longest := -floats.Dot(step, p.Gradient), 0.0, 0.0
	for i, s := range step {
		s = math.Abs(s) / d.sizes[i]
		if length += s * s; s > longest {
			longest = s
		}
	}
	shrink := 1.0
	if d.maxStep > 0 {
		shrink = min(1, d.maxStep/longest)
	}
	floats.AddScaledTo(x, p.X, shrink, step)
	return shrink*slope - shrink*shrink*(slope-d.damping*length)/2
}

// polish finds the stationary point next to x by Newton's method, to rounding. It goes by the gradient alone,
// which still tells places apart when their energies are equal. It fails unless the Hessian is positive definite
// at the end and the steps shrink fast on the way. On success, the scratch holds the factorisation of that Hessian.
func (v view) polish(x []float64) (p *sumnet.Point, ok bool) {
	last, damping := math.Inf(1), math.Inf(1)
	p, factor := v.scratch.pointAt(x), &v.scratch.factor
	x = p.X
	for range polishSteps {
		if v.evaluateAll(sumnet.Hessian, p); !p.Finite() {
			return nil, false
		}
		if !factor.Factorise(p.Hessian, len(x), 0) {
			// A step along a curved floor lands on its stiff wall, where a weak curvature may well be negative.
			// Damped steps lead back to the floor. If the negative curvature does not fade with them, it is real.
			d := v.damper(0, 0)
			if d.step(make([]float64, len(x)), p); d.damping >= damping {
				return nil, false
			}
			last, damping = math.Inf(1), d.damping
			d.damping *= polishDamping
			d.step(x, p)
			continue
		}
		damping = math.Inf(1)
		copy(v.scratch.move, p.Gradient)
		step := factor.Solve(v.scratch.move)
		gain, size := floats.Dot(step, p.Gradient), 1+linear.Largest(x)
		if v.withinRounding(step, x) {
			return p, true
		}
		if gain > last/4 && linear.Largest(p.Gradient) <= polishedSlope*linear.Largest(p.Hessian)*size {
			return p, true // the steps are no more than rounding error
		}
		floats.Sub(x, step)
		last = gain
	}
	return nil, false
}

// withinRounding reports whether a step from x is too short to matter.
func (v view) withinRounding(step, x []float64) bool {
	if v.unit > 0 {
		return linear.Largest(step) <= polishedStep*(1+linear.Largest(x))
	}
	for i, s := range step {
		if math.Abs(s) > 4*epsilon*max(math.Abs(x[i]), noiseLeastSize) {
			return false
		}
	}
	return true
}
