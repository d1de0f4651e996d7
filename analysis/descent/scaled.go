package descent

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	// firstDamping is the damping of the first step, as a share of the curvature. It is
	// the τ that Madsen, Nielsen and Tingleff advise for a start of unknown quality.
	firstDamping = 1e-3

	// negligibleStep is the share of a parameter's size below which a step is not worth taking.
	negligibleStep = 1e-13

	// patience is how many trials in a row may fail to make progress. It is enough
	// for the damping to fall from its first value to its least, with a few to spare.
	patience = 20
)

// advanceScaled is [damped.advance] on a surface of which nothing is known: a trust-region method in the
// variables that [scales] defines. It compares energies only with energies, and a step only with its parameter, so
// no units matter. Having no tolerance for the energy, it goes on until rounding stops it, and returns Converged.
// [damped.checkConvergence] decides whether that is deserved.
func (d *damped) advanceScaled(order sumnet.Order, limit int, slow float64) Status {
	if d.scales == nil {
		d.scales = newScales(d.here)
	}
	s, newton := d.scales, d.newton
	newton.Reset(cmp.Or(newton.Damping, firstDamping))
	s.update(d.here, memory)
	idle, lastGain, leastSlope := 0, 0.0, math.Inf(1)
	for range limit {
		here, trial := d.here, d.trial
		if here.Energy < d.target {
			return Succeeded
		}
		predicted, held, ok := d.proposeScaled()
		if !ok || idle >= patience || predicted == 0 || s.within(negligibleStep, newton.Step, here.X) {
			return Converged
		}
		d.evaluate(order, trial)
		d.steps++
		idle++
		if math.IsInf(trial.Energy, -1) {
			return Diverged
		}
		gain, measured := d.gain(predicted, lastGain)
		ratio := gain / predicted
		if !trial.Finite() {
			ratio = 0
		}
		if !newton.Update(ratio) {
			continue
		}
		if held && ratio > 0.75 {
			s.widen()
		}
		d.accept()
		s.update(d.here, memory)

		// Progress is a fall of the energy or, where rounding hides that, a new low of the gradient.
		slope := floats.Norm(s.gradient, 2)
		if (measured || slope < leastSlope/2) && !gradientIsRounding(d.here) {
			idle, leastSlope = 0, slope
		}
		if measured {
			lastGain = gain
		}
		// The energy may include any constant, so a slow step is measured against the whole fall too.
		if gain < slow*min(math.Abs(here.Energy), s.firstEnergy-here.Energy) && ratio > 0.25 && !held {
			return Stalled
		}
	}
	return OutOfBudget
}

// proposeScaled sets the step and d.trial.X, and returns the gain that the quadratic model predicts.
// It raises the damping until the model has a minimum inside the trust region. It reports whether
// the trust region held the step back, and whether it found any step at all.
func (d *damped) proposeScaled() (predicted float64, held, ok bool) {
	s, newton := d.scales, d.newton
	for ; ; newton.Damping *= 4 {
		if predicted, ok = newton.Solve(s.curvature, s.gradient); !ok {
			return 0, held, false
		}
		floats.Div(newton.Step, s.roots)
		if s.inTrustRegion(newton.Step) {
			floats.AddTo(d.trial.X, d.here.X, newton.Step)
			return predicted, held, true
		}
		held = true
	}
}

// gain returns how far the energy falls from d.here to d.trial, and whether the energies measured it.
//
// Near a minimum, or under a large constant, the fall is lost in rounding long before the gradient is.
// The trapezoidal rule, −sᵀ(g₀ + g₁)/2 for the step s, then gives it. That estimate is wrong on long steps,
// so it is used only if the model agrees and the energies differ by too little to contradict it.
func (d *damped) gain(predicted, lastGain float64) (gain float64, measured bool) {
	gain = d.here.Energy - d.trial.Energy
	noise := d.noise()
	if gain > noise {
		return gain, true
	}
	estimate := 0.0
	for i, x := range d.here.X {
		estimate += (x - d.trial.X[i]) * (d.here.Gradient[i] + d.trial.Gradient[i]) / 2
	}
	if gain >= -noise-1e-3*lastGain && math.Abs(estimate-predicted) < predicted/2 {
		return estimate, false
	}
	return 0, false
}

// gradientIsRounding reports whether rounding the parameters could account for the whole gradient.
func gradientIsRounding(p *sumnet.Point) bool {
	for i, g := range p.Gradient {
		sum := 0.0
		for j, x := range p.X {
			sum += math.Abs(p.Hessian[i*len(p.X)+j] * x)
		}
		if math.Abs(g) > rounding(sum)+1e-300 { // Smaller numbers lose digits to underflow.
			return false
		}
	}
	return true
}
