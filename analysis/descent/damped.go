package descent

import (
	"math"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	// maxStep caps the change of any parameter in one step. Longer steps throw
	// units deep into saturation, where descent stalls on plateaus.
	maxStep = 2

	// A descent has converged when the gradient is below slopeTolerance and its model
	// promises less than gainTolerance more. Both are relative to max(1, |E|).
	slopeTolerance = 1e-8
	gainTolerance  = 1e-14

	minDamping = 1e-15
	maxDamping = 1e30
)

// A workspace is what a damped descent needs, kept from one descent to the next.
type workspace struct {
	here, trial  *sumnet.Point
	step, factor []float64
}

func newWorkspace(dim int) *workspace {
	point := func() *sumnet.Point { return &sumnet.Point{X: make([]float64, dim)} }
	return &workspace{here: point(), trial: point(), step: make([]float64, dim), factor: make([]float64, dim*dim+dim)}
}

// damped takes steps (C + μI)⁻¹·(−g), where the curvature C is the Gauss–Newton
// matrix (Levenberg–Marquardt) or the Hessian (Newton). The damping μ follows the
// ratio of the real gain to the promised one, by Nielsen's rule, but may fall tenfold in a step.
type damped struct {
	*workspace
	evaluate func(sumnet.Order, ...*sumnet.Point)
	accepted func(*sumnet.Point) // may be nil
	damping  float64             // 0 picks one from the curvature
	target   float64
	steps    int
}

// run goes on from d.here for at most limit trials. It also stops, with Stalled,
// once a step gains less than the fraction slow of the energy.
func (d *damped) run(order sumnet.Order, limit int, slow float64) Status {
	d.evaluate(order, d.here)
	if !d.here.Finite() {
		return Diverged
	}
	if d.damping == 0 {
		d.damping = max(1e-3*largest(d.here.Hessian), 1e-6)
	}
	growth := 2.0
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
		shrink := min(1, maxStep/largest(d.step))
		var slope, length float64
		for i, s := range d.step {
			slope -= s * here.Gradient[i]
			length += s * s
			trial.X[i] = here.X[i] + shrink*s
		}
		promised := shrink*slope - shrink*shrink*(slope-d.damping*length)/2
		scale, steepest := max(1, math.Abs(here.Energy)), largest(here.Gradient)
		// Heavy damping hides what a long, nearly level valley still has to give.
		if promised <= gainTolerance*scale && steepest <= slopeTolerance*scale && (d.damping*length <= slope/2 || steepest <= 1e-4*slopeTolerance*scale) {
			return Converged
		}

		d.evaluate(order, trial)
		d.steps++
		gain := here.Energy - trial.Energy
		ratio := gain / promised
		if noise := 2e-15 * scale; promised < noise && gain > -noise && largest(trial.Gradient) < steepest {
			ratio = 1 // the energy can no longer tell, but the gradient can
		}
		if !(ratio > 0) || !trial.Finite() {
			if promised <= gainTolerance*scale && steepest <= slopeTolerance*scale {
				return Converged
			}
			if d.damping, growth = d.damping*growth, 2*growth; d.damping > maxDamping {
				return Stalled
			}
			continue
		}
		t := 2*ratio - 1
		d.damping, growth = max(minDamping, d.damping*max(0.1, 1-t*t*t)), 2
		d.here, d.trial = trial, here
		if d.accepted != nil {
			d.accepted(trial)
		}
		if slow > 0 && gain < slow*math.Abs(here.Energy) && ratio > 0.25 {
			return Stalled
		}
	}
	return OutOfBudget
}

// largest returns the largest magnitude among the values.
func largest(values []float64) float64 {
	m := 0.0
	for _, v := range values {
		if a := math.Abs(v); a > m {
			m = a
		}
	}
	return m
}
