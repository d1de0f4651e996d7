package landscape

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/sumnet"
)

const followSteps = 90

// A Stop is where a search for a stationary point ended.
type Stop struct {
	X      []float64
	Energy float64
	Status descent.Status

	// Index counts the Hessian's negative eigenvalues and Flat those within 10⁻⁸ of
	// zero, relative to the largest. They are set if the search converged.
	Index, Flat int
}

// FindSaddles searches from each start for a saddle of index 1: a stationary point
// with one way down, such as the top of a pass. A search that converges on any other
// kind of point has stalled.
//
// The method is eigenvector following: a Newton step that goes up along the Hessian's
// lowest eigenvector and down along the rest (Cerjan and Miller, 1981; Wales, 1994).
func FindSaddles(ctx context.Context, s sumnet.Surface, starts ...[]float64) ([]Stop, error) {
	if err := checkPlaces(s, starts...); err != nil {
		return nil, err
	}
	stops := make([]Stop, len(starts))
	err := descent.Each(ctx, s, len(starts), func(i int, p *descent.Probe) error {
		stops[i] = follow(p, starts[i], 1, 0.1)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return stops, nil
}

// follow goes up along the index lowest modes and down along the others, with a
// trust radius that follows how well the Hessian predicts the next gradient.
func follow(p *descent.Probe, x []float64, index int, radius float64) Stop {
	here, next, m := &sumnet.Point{X: slices.Clone(x)}, &sumnet.Point{}, newModes(len(x))
	stop := func(status descent.Status) Stop { return Stop{X: here.X, Energy: here.Energy, Status: status} }
	p.Evaluate(sumnet.Hessian, here)
	leash := 2 * (1 + floats.Norm(x, 2)) // beyond it, the search is climbing a wall that has no top
	for range followSteps {
		if floats.Distance(here.X, x, 2) > leash {
			break
		}
		if !here.Finite() || !m.decompose(here.Hessian) {
			return stop(descent.Diverged)
		}
		if atRest(here, m) {
			end := stop(descent.Converged)
			if end.Index, end.Flat = m.index(); end.Index != index {
				end.Status = descent.Stalled
			}
			return end
		}
		step := m.filter(here.Gradient, func(k int, slope float64) float64 {
			curvature := max(math.Abs(m.values[k]), 1e-9*m.stiffest(), math.SmallestNonzeroFloat64)
			length := 2 * slope / (curvature + math.Hypot(curvature, 2*slope/radius))
			if k >= index {
				return -length
			}
			if m.values[k] > 0 { // no top is in sight along this mode
				return math.Copysign(radius, slope)
			}
			return length
		})
		next.X = displaced(here.X, min(1, radius/floats.Norm(step, 2)), step)
		p.Evaluate(sumnet.Hessian, next)
		miss := floats.Norm(gradientError(here, next), 2) / (m.stiffest() * floats.Distance(here.X, next.X, 2))
		switch {
		case !next.Finite():
			radius /= 4
			continue
		case miss > 0.02:
			radius /= 2
		case miss < 0.007 && floats.Norm(step, 2) > radius/2:
			radius *= 1.5
		}
		here, next = next, here
	}
	return stop(descent.OutOfBudget)
}
