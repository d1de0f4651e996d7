package descent

import (
	"math"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/sumnet"
)

// Many of a network's minima lie at infinity, so a descent that went on until rounding stopped it would only
// drive the units deeper into saturation. It therefore stops when the gradient is below slopeTolerance and the
// model promises to gain less than gainTolerance. Both are relative to max(1, |E|), since outputs are of order 1.
const (
	slopeTolerance = 1e-8
	gainTolerance  = 1e-14
)

// advanceCapped is [damped.advance] on a network. All weights share one scale, so all are damped alike,
// and a step that would change any by more than d.maxStep is shortened.
func (d *damped) advanceCapped(order sumnet.Order, limit int, slow float64) Status {
	if d.damping == 0 {
		d.damping = max(1e-3*linear.Largest(d.here.Hessian), 1e-6)
	}
	growth := 2.0 // A failed step multiplies the damping by this, which doubles with each failure in a row.
	for range limit {
		here, trial := d.here, d.trial
		if here.Energy < d.target {
			return Succeeded
		}
		for !linear.SolveShifted(d.step, here.Hessian, here.Gradient, d.factor, d.damping) {
			if d.damping *= 4; d.damping > maxDamping {
				return Stalled
			}
		}
		shrink := min(1, d.maxStep/linear.Largest(d.step))
		var slope, length float64
		for i, s := range d.step {
			slope -= s * here.Gradient[i]
			length += s * s
			trial.X[i] = here.X[i] + shrink*s
		}
		promised := shrink*slope - shrink*shrink*(slope-d.damping*length)/2
		scale, steepest := max(1, math.Abs(here.Energy)), linear.Largest(here.Gradient)
		level := promised <= gainTolerance*scale && steepest <= slopeTolerance*scale

		// Heavy damping hides what a long, nearly level valley still has to give. So a small
		// promise is believed only if the damping is light, or if the gradient is smaller still.
		if level && (d.damping*length <= slope/2 || steepest <= 1e-4*slopeTolerance*scale) {
			return Converged
		}

		d.evaluate(order, trial)
		d.steps++
		gain := here.Energy - trial.Energy
		ratio := gain / promised
		if noise := 2e-15 * scale; promised < noise && gain > -noise && linear.Largest(trial.Gradient) < steepest {
			ratio = 1 // The energy can no longer tell that the step is good, but the gradient can.
		}
		if !(ratio > 0) || !trial.Finite() {
			if level {
				return Converged
			}
			if d.damping, growth = d.damping*growth, 2*growth; d.damping > maxDamping {
				return Stalled
			}
			continue
		}
		d.damping, growth = adapted(d.damping, ratio), 2
		d.accept()
		if slow > 0 && gain < slow*math.Abs(here.Energy) && ratio > 0.25 {
			return Stalled
		}
	}
	return OutOfBudget
}
