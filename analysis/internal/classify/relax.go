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
	here, trial := v.evaluate(order, x), new(sumnet.Point)
	if !here.Finite() {
		return end{Point: here}
	}
	d := damper{maxStep: c.maxStep, unit: v.unit, scratch: v.scratch}
	d.damping = firstDamping * cmp.Or(v.unit, linear.Largest(here.Hessian))
	failed := false // the last step that was tried did not go down
	midway := here.Energy
	for i := 1; i <= c.steps && here.Energy >= c.target; i++ {
		if i == c.steps/2 {
			midway = here.Energy
		}
		next, promised := d.step(here)
		if enough := max(c.gain, 2*epsilon*math.Abs(here.Energy)); promised <= enough && !failed {
			// Heavy damping hides what a long, nearly level valley still has to give.
			d.damping = 0
			next, promised = d.step(here)
			failed = promised <= enough
		}
		if failed && promised <= max(c.gain, 2*epsilon*math.Abs(here.Energy)) || slices.Equal(next, here.X) {
			return end{Point: here, converged: true}
		}
		if v.residuals && i%turnSteps == 0 {
			order = sumnet.Hessian + sumnet.GaussNewton - order
		}
		v.moveTo(trial, order, next)
		if trial.Finite() && trial.Energy >= here.Energy {
			v.backToFloor(order, trial, here.Energy, d)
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
// energy. Its steps are damped more heavily than d's, so that they go across the valley and no further along it.
func (v view) backToFloor(order sumnet.Order, p *sumnet.Point, energy float64, d damper) {
	heavy := d
	heavy.maxStep = v.maxStep
	across := order
	if v.residuals {
		across = sumnet.GaussNewton
		v.moveTo(p, across, p.X)
	}
	for range returnSteps {
		heavy.damping = returnDamping * d.damping
		x, _ := heavy.step(p)
		excess := p.Energy - energy
		v.moveTo(p, across, x)
		if gaining := p.Energy-energy < excess/2; !gaining || !p.Finite() || p.Energy < energy {
			break
		}
	}
	if across != order && p.Energy < energy {
		v.moveTo(p, order, p.X)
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

// step returns where the step from p leads, and what the quadratic model says that it gains.
// It first raises the damping as far as it must to make the matrix positive definite.
func (d *damper) step(p *sumnet.Point) (x []float64, promised float64) {
	n, scale := len(p.X), d.unit
	if d.unit == 0 {
		scale = max(linear.Largest(p.Hessian), linear.Largest(p.Gradient))
	}
	size := func(i int) float64 {
		if d.unit == 0 {
			return 1
		}
		return max(1, math.Abs(p.X[i])/largeWeight)
	}
	d.damping = max(d.damping, leastDamping*scale, math.SmallestNonzeroFloat64)
	d.matrix = append(d.matrix[:0], p.Hessian...)
	for ; ; d.damping *= 8 {
		for i := range n {
			d.matrix[i*n+i] = p.Hessian[i*n+i]*(1+leastDamping) + d.damping/(size(i)*size(i))
		}
		if d.factor.Factorise(d.matrix, n, 0) {
			break
		}
		if math.IsInf(d.damping, 0) {
			return p.X, 0
		}
	}
	step := d.factor.Solve(scaled(-1, p.Gradient))
	slope, length, shrink := -floats.Dot(step, p.Gradient), 0.0, 1.0
	for i, s := range step {
		s /= size(i)
		if length += s * s; d.maxStep > 0 {
			shrink = min(shrink, d.maxStep/math.Abs(s))
		}
	}
	return floats.AddScaledTo(step, p.X, shrink, step), shrink*slope - shrink*shrink*(slope-d.damping*length)/2
}

// polish finds the stationary point next to x by Newton's method, to rounding. It goes by the gradient alone,
// which still tells places apart when their energies are equal. It fails unless the Hessian is positive definite
// at the end and the steps shrink fast on the way. On success, the scratch holds the factorisation of that Hessian.
func (v view) polish(x []float64) (p *sumnet.Point, ok bool) {
	last, damping := math.Inf(1), math.Inf(1)
	p, factor := new(sumnet.Point), &v.scratch.factor
	for range polishSteps {
		if !v.moveTo(p, sumnet.Hessian, x).Finite() {
			return nil, false
		}
		if !factor.Factorise(p.Hessian, len(x), 0) {
			// A step along a curved floor lands on its stiff wall, where a weak curvature may well be negative.
			// Damped steps lead back to the floor. If the negative curvature does not fade with them, it is real.
			d := damper{unit: v.unit, scratch: v.scratch}
			if d.step(p); d.damping >= damping {
				return nil, false
			}
			last, damping = math.Inf(1), d.damping
			d.damping *= polishDamping
			x, _ = d.step(p)
			continue
		}
		damping = math.Inf(1)
		step := factor.Solve(slices.Clone(p.Gradient))
		gain, size := floats.Dot(step, p.Gradient), 1+linear.Largest(x)
		if v.withinRounding(step, x) {
			return p, true
		}
		if gain > last/4 && linear.Largest(p.Gradient) <= polishedSlope*linear.Largest(p.Hessian)*size {
			return p, true // the steps are no more than rounding error
		}
		x, last = floats.SubTo(step, x, step), gain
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
