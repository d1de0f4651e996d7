package descent

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sumlab-go/sumlab/sumnet"
)

// A Status says why a search ended.
type Status string

// The statuses.
const (
	Converged   Status = "converged"     // there is no more to gain, to rounding
	Succeeded   Status = "succeeded"     // the energy fell below the target
	Stalled     Status = "stalled"       // the method can find no further step, and has not shown a minimum
	OutOfBudget Status = "out-of-budget" // it was still moving when stopped
	Diverged    Status = "diverged"      // the energy or a derivative was not finite
	Stopped     Status = "stopped"       // a stopping rule of the caller's ended it
)

// An End is the outcome of a search from one start.
type End struct {
	X      []float64 // where the search converged, or else the lowest place that it reached, to rounding
	Energy float64   // the energy there
	Status Status

	// Cause says why a search diverged at its start. On a surface of [sumnet.NewLeastSquares] it names the row to blame.
	Cause string `json:",omitempty"`

	// Steps is the number of steps that [Descend] tried, or of iterations that an [Optimiser] made.
	Steps int

	// Cost is all that an [Optimiser] spent, at the prices of [Run.Evaluate]. [Descend] has no budget, and leaves it 0.
	Cost float64
}

const (
	// A descent on a network that is still moving after networkSteps is running off to infinity, and more
	// steps would not bring it to rest. A hard curve fit may need more to get round a long, narrow valley.
	networkSteps = 600
	otherSteps   = 2000

	// Levenberg–Marquardt and Newton's method take turns, of marquardtSteps and newtonSteps. The first
	// also ends its turn when a step lowers the energy by less than the share marquardtSlow of it.
	marquardtSteps = 150
	newtonSteps    = 30
	marquardtSlow  = 1e-10
)

// Descend goes downhill from each start until the gradient vanishes, on all cores.
//
// It begins with Levenberg–Marquardt if the surface has residuals, since those steps
// are cheap and safe far from a minimum, and ends with damped Newton, which converges
// fast where the residuals are not zero. It does not stop on a maximum, nor on a saddle
// with clear negative curvature.
//
// On a network no weight moves by more than [sumnet.Energy.MaxStep] in a step, and the descent
// also stops, converged, at a tenth of [sumnet.Energy.Tolerance]. On other surfaces each parameter
// gets a scale of its own, and convergence does not depend on the units of the energy.
// A surface of your own counts as a network if it is [sumnet.StepLimited], and an energy
// that is [sumnet.Unscaled] does not.
//
// A start that fails has a status that says so, and does not affect the others.
func Descend(ctx context.Context, s sumnet.Surface, starts ...[]float64) ([]End, error) {
	ends := make([]End, len(starts))
	err := Each(ctx, s, len(starts), func(i int, p *Probe) error {
		if len(starts[i]) != p.dim {
			return fmt.Errorf("start %d has %d values for %d parameters", i, len(starts[i]), p.dim)
		}
		ends[i] = p.Descend(starts[i])
		return nil
	})
	if err != nil {
		return nil, err
	}
	return ends, nil
}

// Descend is the package's [Descend] for one start, inside a job.
func (p *Probe) Descend(x []float64) End {
	d := p.startAt(x)
	if s, ok := sumnet.As[sumnet.Solvable](p.surface); ok {
		d.target = s.Tolerance() / 10
	}
	limit := otherSteps
	if d.maxStep > 0 {
		limit = networkSteps
	}
	d.accepted = func(*sumnet.Point) { p.reached(float64(d.steps) / float64(limit)) }
	status := d.descend(hasResiduals(p.surface), limit)
	if status == Succeeded {
		status = Converged
	}
	return p.explained(End{X: slices.Clone(d.here.X), Energy: d.here.Energy, Status: status, Steps: d.steps})
}

// explained adds the cause to an end that diverged without a step. One that ran away later has only itself to blame.
func (p *Probe) explained(end End) End {
	if end.Status == Diverged && end.Steps == 0 {
		if _, err := sumnet.At(p.surface, end.X); err != nil {
			end.Cause = err.Error()
		}
	}
	return end
}

// startAt returns a damped descent that begins at x, and reuses the probe's memory.
func (p *Probe) startAt(x []float64) *damped {
	if len(x) != p.dim {
		panic(fmt.Sprintf("got %d values for %d parameters", len(x), p.dim))
	}
	if p.workspace == nil {
		p.workspace = newWorkspace(p.dim)
	}
	copy(p.workspace.here.X, x)
	p.workspace.newton.Damping = 0
	evaluate := func(order sumnet.Order, at *sumnet.Point) { p.Evaluate(order, at) }
	d := &damped{workspace: p.workspace, evaluate: evaluate, target: math.Inf(-1)}
	if s, ok := sumnet.As[sumnet.StepLimited](p.surface); ok {
		d.maxStep = s.MaxStep()
	}
	return d
}

// descend runs until the descent ends, or has tried about limit steps in all.
func (d *damped) descend(residuals bool, limit int) Status {
	if !residuals {
		return d.run(sumnet.Hessian, limit, 0)
	}
	// Newton's method is slow along a curved valley in which some examples are fitted exactly.
	// Levenberg–Marquardt is slow wherever large residuals bend the surface. So the two take turns.
	status := OutOfBudget
	for d.steps < limit && status == OutOfBudget {
		status = d.run(sumnet.GaussNewton, min(marquardtSteps, limit-d.steps), marquardtSlow)
		if status == Stalled || status == OutOfBudget {
			d.newton.Damping = min(d.newton.Damping, 1)
			status = d.run(sumnet.Hessian, newtonSteps, 0)
		}
	}
	return status
}

func hasResiduals(s sumnet.Surface) bool {
	ls, ok := sumnet.As[sumnet.LeastSquares](s)
	return ok && ls.HasResiduals()
}
