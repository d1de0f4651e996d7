package descent

import (
	"math"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/sumnet"
)

// epsilon is the relative rounding error of a float64.
const epsilon = 0x1p-52

// A workspace is the memory of a damped descent, kept from one descent to the next.
type workspace struct {
	here, trial *sumnet.Point
	newton      *linear.Damped
}

func newWorkspace(dim int) *workspace {
	point := func() *sumnet.Point { return &sumnet.Point{X: make([]float64, dim)} }
	return &workspace{here: point(), trial: point(), newton: linear.NewDamped(dim)}
}

// A damped descent takes the steps of [linear.Damped], with the Gauss–Newton matrix (Levenberg–Marquardt)
// or the Hessian (Newton) as the curvature. The gain of a step is how far it lowers the energy.
//
// There are two ways to scale the steps and to test for convergence. One suits networks and is in capped.go.
// The other assumes nothing about units and is in scaled.go. A damping of 0 leaves it to them to choose the first.
type damped struct {
	*workspace
	evaluate func(sumnet.Order, *sumnet.Point) // takes one point, since a list would be allocated at every step
	accepted func(*sumnet.Point)               // is told of every point moved to, unless it is nil

	maxStep float64 // the step limit of a [sumnet.StepLimited] surface, or 0 on any other
	scales  *scales // the sizes of the parameters, on a surface with no step limit
	target  float64 // the energy below which the descent succeeds
	steps   int     // the number of steps tried
}

// run goes on from d.here for at most limit trial steps. If slow is not 0, it also
// stops, with the status Stalled, once a step gains less than that share of the energy.
func (d *damped) run(order sumnet.Order, limit int, slow float64) Status {
	for first := d.steps; ; d.steps++ {
		if status := d.advance(order, limit-(d.steps-first), slow); status != Converged {
			return status
		}
		if status, moved := d.checkConvergence(order); !moved {
			return status
		}
		d.newton.Damping = 0
	}
}

// advance takes damped steps, with the same limits as [damped.run]. It returns Converged as soon as they
// gain no more, and leaves it to the caller to check that this is a minimum.
func (d *damped) advance(order sumnet.Order, limit int, slow float64) Status {
	d.evaluate(order, d.here)
	switch {
	case !d.here.Finite():
		return Diverged
	case d.maxStep > 0:
		return d.advanceCapped(order, limit, slow)
	}
	return d.advanceScaled(order, limit, slow)
}

// accept moves to the trial point.
func (d *damped) accept() {
	d.here, d.trial = d.trial, d.here
	if d.accepted != nil {
		d.accepted(d.here)
	}
}

// noise returns the largest change of the energy near d.here that rounding can be expected to cause.
func (d *damped) noise() float64 {
	return rounding(d.here.Energy) + linear.WorstRounding(d.here.Energy, d.here.X, d.here.Hessian)
}

// rounding returns the largest difference between two energies of this size that rounding
// can be expected to cause, unless large terms cancel in them.
func rounding(energy float64) float64 { return 16 * epsilon * math.Abs(energy) }
