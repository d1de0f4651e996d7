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
	flowSteps = 2000
	// flowTolerance bounds the error of a step, relative to its length.
	flowTolerance = 1e-2
)

// A Flow is a steepest-descent path and its end.
type Flow struct {
	Path
	End Stop
}

// SteepestDescent follows dx/dt = −∇E from each start. Unlike an optimiser, it never
// jumps a ridge, so its end says which basin the start lies in.
//
// Each step solves the flow exactly on the local quadratic model (Page and McIver,
// 1988), and is shortened until the model's error moves it by under 1% of its length.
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
	here, next, m := &sumnet.Point{X: slices.Clone(x)}, &sumnet.Point{}, newModes(len(x))
	end := func(status descent.Status) Flow {
		f.End.X, f.End.Energy, f.End.Status = here.X, here.Energy, status
		return f
	}
	p.Evaluate(sumnet.Hessian, here)
	dt, moved := 0.0, true
	for range flowSteps {
		if moved {
			f.Points, f.Energies = append(f.Points, here.X), append(f.Energies, here.Energy)
			if !here.Finite() || !m.decompose(here.Hessian) {
				return end(descent.Diverged)
			}
			if atRest(here, m) {
				f.End.Index, f.End.Flat = m.index()
				return end(descent.Converged)
			}
		}
		if dt == 0 {
			dt = 1 / (m.stiffest() + 100*floats.Norm(here.Gradient, 2))
		}
		if m.values[0] < 0 {
			dt = min(dt, -1/m.values[0])
		}
		meanSlope := m.filter(here.Gradient, func(k int, c float64) float64 { return c * relaxed(dt*m.values[k]) })
		next.X = displaced(here.X, -dt, meanSlope)
		p.Evaluate(sumnet.Hessian, next)

		// The model's error in the gradient grows like t² during the step. Along each eigenvector, its effect
		// on the position decays at a rate equal to the eigenvalue.
		drift := m.filter(gradientError(here, next), func(k int, c float64) float64 {
			return c * dt / (3 + max(dt*m.values[k], -1))
		})
		allowed := flowTolerance*floats.Distance(here.X, next.X, 2) + 1e-9*(ruler(here)+floats.Norm(here.X, 2))
		excess := floats.Norm(drift, 2) / allowed
		if !next.Finite() || math.IsNaN(excess) || next.Energy > here.Energy+1e-12*max(1, math.Abs(here.Energy)) {
			excess = 25
		}
		dt *= max(0.2, min(0.85/math.Sqrt(excess), 3))
		if moved = excess <= 1; moved {
			here, next = next, here
		}
	}
	return end(descent.OutOfBudget)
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
