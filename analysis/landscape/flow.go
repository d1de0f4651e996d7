package landscape

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	flowSteps     = 10_000 // a network that saturates takes some thousands
	flowTolerance = 3e-3   // bounds the error of a step before it is corrected, relative to its length
	flowSpacing   = 1e-2   // about how far apart the slope is sampled, relative to the length of the path so far
)

// A Flow is a steepest-descent path and its end.
type Flow struct {
	Path
	End Stop
}

// SteepestDescent follows dx/dt = −∇E from each start, so its end says which basin the start lies in.
// An optimiser may jump any ridge. These steps can miss a ridge or a well that is under about 1% as wide as the path
// to it is long, and a start very near the edge of its basin may be given to the next.
//
// Each step solves the flow exactly on the local quadratic model (Page and McIver, 1988), and is then corrected for
// the model's error. That is an exponential Rosenbrock method (Hochbruck, Ostermann and Schweitzer, 2009).
// Unlike [descent.GradientFlow] it keeps no true time, and so can come to rest where a network saturates.
func SteepestDescent(ctx context.Context, s sumnet.Surface, starts ...[]float64) ([]Flow, error) {
	if err := checkPlaces(s, starts...); err != nil {
		return nil, err
	}
	flows := make([]Flow, len(starts))
	err := descent.Each(ctx, s, len(starts), func(i int, p *descent.Probe) error {
		flows[i] = flow(p, starts[i])
		return nil
	})
	if err != nil {
		return nil, err
	}
	return flows, nil
}

// flow follows the steepest slope from x. Its time step dt adapts to the error of the last step.
func flow(p *descent.Probe, x []float64) (f Flow) {
	here, m := &sumnet.Point{X: slices.Clone(x)}, newModes(len(x))
	end := func(status descent.Status) Flow {
		f.End.X, f.End.Energy, f.End.Status = here.X, here.Energy, status
		return f
	}
	p.Evaluate(sumnet.Hessian, here)
	dt, walked, moved := 0.0, 0.0, true
	for range flowSteps {
		if moved {
			f.Points, f.Energies = append(f.Points, here.X), append(f.Energies, here.Energy)
			if !here.Finite() || !m.decompose(here.Hessian) {
				return end(descent.Diverged)
			}
			if atRest(here, m, 1) {
				f.End.Index, f.End.Flat = m.indexAtRest(p, here)
				return end(descent.Converged)
			}
		}
		if dt == 0 {
			dt = 1 / (m.stiffest() + 100*floats.Norm(here.Gradient, 2))
		}
		if m.values[0] < 0 {
			dt = min(dt, -1/m.values[0])
		}
		next, excess := flowStep(p, here, m, dt, walked)
		dt *= max(0.2, min(0.85/math.Sqrt(excess), 3))
		if moved = excess <= 1; moved {
			here, walked = next, walked+floats.Distance(here.X, next.X, 2)
		}
	}
	return end(descent.OutOfBudget)
}

// flowStep follows the flow for the time dt, from the end of a path of the length walked, where the modes are m.
// It returns the ratio of the step's error to what is allowed and, unless that is above 1, the place reached.
func flowStep(p *descent.Probe, from *sumnet.Point, m *modes, dt, walked float64) (to *sumnet.Point, excess float64) {
	predict := func(t float64) []float64 {
		meanSlope := m.filter(from.Gradient, func(k int, c float64) float64 { return c * relaxed(t*m.values[k]) })
		return displaced(from.X, -t, meanSlope)
	}
	// Beyond a ridge or a well the model may fit as well as ever, so it must also fit along the way.
	count, length := 1, floats.Distance(from.X, predict(dt), 2)
	if share := length / (walked + length); share > 0 {
		count += int(share / flowSpacing)
	}
	samples, interval := make([]*sumnet.Point, count), dt/float64(count)
	for k := range samples {
		samples[k] = &sumnet.Point{X: predict(float64(k+1) * interval)}
	}
	p.Evaluate(sumnet.Gradient, samples...)

	var drift []float64
	rounding := 1e-9 * (walked + floats.Norm(from.X, 2))
	for k, q := range samples {
		// The model's error in the gradient grows like t² during the step. Along each eigenvector, its effect
		// on the position decays at a rate equal to the eigenvalue.
		t := float64(k+1) * interval
		drift = m.filter(gradientError(from, q), func(mode int, c float64) float64 {
			return c * t / (3 + max(t*m.values[mode], -1))
		})
		excess = max(excess, floats.Norm(drift, 2)/(flowTolerance*floats.Distance(from.X, q.X, 2)+rounding))
	}
	if excess > 1 {
		return nil, excess
	}
	to = &sumnet.Point{X: displaced(samples[count-1].X, -1, drift)}
	p.Evaluate(sumnet.Hessian, to)
	if math.IsNaN(excess) || !to.Finite() || to.Energy > from.Energy+energyNoise(from, m.stiffest(), 1) {
		return nil, math.Inf(1)
	}
	return to, excess
}

// relaxed returns (1 − e^−z)/z, which is the mean of a slope that decays from 1 to e^−z during a step.
func relaxed(z float64) float64 {
	if z == 0 {
		return 1
	}
	return -math.Expm1(-z) / z
}

// bothSides returns the steepest-descent paths from a saddle of index 1.
func bothSides(p *descent.Probe, saddle []float64) (sides [2]Flow) {
	top, m := modesAt(p, saddle)
	// A step beyond the saddle's own parabola might land in any basin.
	length, down := 1e-4*(1+floats.Norm(saddle, 2)), m.vector(0)
	length = harmonicRange(p, top, down, length)
	for k, sign := range []float64{-1, 1} {
		sides[k] = flow(p, displaced(saddle, sign*length, down))
	}
	return sides
}
