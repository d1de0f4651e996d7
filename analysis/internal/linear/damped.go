package linear

import "math"

// Damped computes the steps of a damped Newton method. A step s solves
//
//	(C + μD)·s = −g,
//
// where g is the gradient, C is the Hessian or the Gauss–Newton matrix, and D is a positive diagonal matrix.
// A small damping μ gives the step to the minimum of the quadratic model, and a large one gives a short step downhill.
// The caller owns the loop: it calls [Damped.Solve], evaluates the energy at the end of the step, passes the gain
// ratio to [Damped.Update], and decides when to stop.
//
// See K. Madsen, H. B. Nielsen and O. Tingleff, "Methods for non-linear least squares problems" (2004), section 3.2.
type Damped struct {
	// Damping is μ. If it is 0, the undamped step is tried first.
	Damping float64

	// MinDamping and MaxDamping bound μ, and must be positive. They begin as 1e-15 and 1e30, which suits curvatures
	// of order 1: a smaller damping would be lost in their rounding.
	MinDamping, MaxDamping float64

	// Sizes holds a typical size for each parameter, and D is diag(1/Sizes²). If it is nil, D is the identity.
	Sizes []float64

	// MaxStep, unless it is 0, is the most that a step may change a parameter, as a multiple of that
	// parameter's size. A longer step is shortened, and keeps its direction.
	MaxStep float64

	// Step is the result of the last Solve. It is the share Kept of the equation's solution: all, unless it was shortened.
	Step []float64
	Kept float64

	// Light reports whether the curvature did at least as much as the damping to limit the last step: μ·sᵀDs ≤ sᵀCs.
	// If not, a small predicted gain may be due to the damping alone, and is no sign of convergence.
	Light bool

	failures int // the number of steps in a row that were rejected
	work     []float64
}

// NewDamped returns a Damped for up to n parameters. None of its methods allocates.
func NewDamped(n int) *Damped {
	return &Damped{MinDamping: 1e-15, MaxDamping: 1e30, Step: make([]float64, n), work: make([]float64, n*n+n)}
}

// Reset sets the damping, and forgets any rejected steps.
func (d *Damped) Reset(damping float64) { d.Damping, d.failures = damping, 0 }

// Solve sets d.Step for the curvature c, whose lower triangle it reads row by row, and the gradient g. It first
// quadruples the damping until C + μD is positive definite. It returns the gain that the quadratic model predicts,
// −gᵀs − ½·sᵀCs, and reports false, with a step of zero, if no damping up to MaxDamping gives one.
func (d *Damped) Solve(c, g []float64) (predicted float64, ok bool) {
	d.Step = d.Step[:len(g)]
	for ; d.Damping <= d.MaxDamping; d.Damping = max(4*d.Damping, d.MinDamping) {
		if solveDamped(d.Step, c, g, d.Sizes, d.work, d.Damping) {
			return d.shorten(g), true
		}
	}
	clear(d.Step)
	d.Kept = 1
	return 0, false
}

// Definite reports whether C + shift·I is positive definite, which is whether every eigenvalue of C is above −shift.
// It overwrites d.Step.
func (d *Damped) Definite(c []float64, shift float64) bool {
	return SolveShifted(d.Step, c, d.Step, d.work, shift)
}

// shorten applies MaxStep to the step, and returns the predicted gain.
func (d *Damped) shorten(g []float64) (predicted float64) {
	var slope, square, longest float64 // −gᵀs, sᵀDs, and the largest change relative to its size
	for i, s := range d.Step {
		slope -= s * g[i]
		if d.Sizes != nil {
			s /= d.Sizes[i]
		}
		square += s * s
		if s = math.Abs(s); s > longest {
			longest = s
		}
	}
	share := 1.0
	if d.MaxStep > 0 && longest > d.MaxStep {
		share = d.MaxStep / longest
		for i := range d.Step {
			d.Step[i] *= share
		}
	}
	// The equation of the step gives sᵀCs = −gᵀs − μ·sᵀDs, with no product by C.
	d.Kept, d.Light = share, d.Damping*square <= slope/2
	return share*slope - share*share*(slope-d.Damping*square)/2
}

// Update adapts the damping to the gain ratio ρ, which is the actual fall of the energy over the predicted one.
// It reports whether the step should be accepted, which is when ρ > 0. Pass 0 for a step whose end is not finite.
//
// The rule is Nielsen's (1999). An accepted step multiplies μ by 1 − (2ρ − 1)³, but by no less than a tenth,
// where Nielsen has a third. Rejected steps in a row multiply it by 2, 4, 8 and so on.
func (d *Damped) Update(ratio float64) (accepted bool) {
	if !(ratio > 0) {
		d.failures++
		d.Damping = max(math.Ldexp(d.Damping, d.failures), d.MinDamping)
		return false
	}
	t := 2*ratio - 1
	d.Reset(max(d.Damping*max(0.1, 1-t*t*t), d.MinDamping))
	return true
}
