package descent

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/sumnet"
)

// Many of a network's minima lie at infinity, so a descent that went on until rounding stopped it would only
// drive the units deeper into saturation. It therefore stops when the gradient is below slopeTolerance and the
// model predicts a gain of less than gainTolerance. Both are relative to max(1, |E|), since outputs are of order 1.
const (
	slopeTolerance = 1e-8
	gainTolerance  = 1e-14
)

// advanceCapped is [damped.advance] on a network. All weights share one scale, so the damping matrix is the
// identity, as in Levenberg (1944). A step that would change any weight by more than d.maxStep is shortened.
func (d *damped) advanceCapped(order sumnet.Order, limit int, slow float64) Status {
	newton := d.newton
	newton.MaxStep = d.maxStep
	newton.Reset(cmp.Or(newton.Damping, max(firstDamping*linear.Largest(d.here.Hessian), 1e-6)))
	for range limit {
		here, trial := d.here, d.trial
		if here.Energy < d.target {
			return Succeeded
		}
		predicted, ok := newton.Solve(here.Hessian, here.Gradient)
		if !ok {
			return Stalled
		}
		floats.AddTo(trial.X, here.X, newton.Step)
		scale, steepest := max(1, math.Abs(here.Energy)), linear.Largest(here.Gradient)
		level := predicted <= gainTolerance*scale && steepest <= slopeTolerance*scale

		// Heavy damping hides what a long, nearly level valley still has to give. So a small
		// predicted gain is believed only if the damping is light, or if the gradient is smaller still.
		if level && (newton.Light || steepest <= 1e-4*slopeTolerance*scale) {
			return Converged
		}

		d.evaluate(order, trial)
		d.steps++
		gain := here.Energy - trial.Energy
		ratio := gain / predicted
		if noise := 2e-15 * scale; predicted < noise && gain > -noise && linear.Largest(trial.Gradient) < steepest {
			ratio = 1 // The gain is below the rounding error of the energy, and the gradient has shrunk.
		}
		if !trial.Finite() {
			ratio = 0
		}
		if !newton.Update(ratio) {
			if level {
				return Converged
			}
			continue
		}
		d.accept()
		if slow > 0 && gain < slow*math.Abs(here.Energy) && ratio > 0.25 {
			return Stalled
		}
	}
	return OutOfBudget
}
