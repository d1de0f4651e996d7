package descent

import (
	"math"

	"github.com/sumlab-go/sumlab/sumnet"
)

// LevenbergMarquardt takes damped Gauss–Newton steps, as [Descend] does first. It needs residuals.
type LevenbergMarquardt struct{}

// Name implements [Optimiser].
func (LevenbergMarquardt) Name() string { return "Levenberg–Marquardt" }

// Minimise implements [Optimiser].
func (LevenbergMarquardt) Minimise(r *Run) error {
	if !hasResiduals(r.Surface()) {
		return sumnet.ErrNoResiduals
	}
	return stepToEnd(r, sumnet.GaussNewton)
}

// Newton takes Newton steps, damped until the Hessian is positive definite and the step goes down.
type Newton struct{}

// Name implements [Optimiser].
func (Newton) Name() string { return "Newton" }

// Minimise implements [Optimiser].
func (Newton) Minimise(r *Run) error { return stepToEnd(r, sumnet.Hessian) }

func stepToEnd(r *Run, order sumnet.Order) error {
	panic(finished{r.damped(r.Start).run(order, math.MaxInt, 0)})
}

// damped returns a damped descent from x that the run pays for and records.
func (r *Run) damped(x []float64) *damped {
	d := r.probe.startAt(x)
	d.evaluate = func(order sumnet.Order, p *sumnet.Point) { r.Evaluate(order, p) }
	d.accepted = r.Move
	return d
}
