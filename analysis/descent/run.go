package descent

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sumlab-go/sumlab/sumnet"
)

// An Optimiser is a way of searching for low energies.
type Optimiser interface {
	Name() string

	// Minimise searches from r.Start. It need not check for success or count its
	// budget: the run ends it from inside [Run.Evaluate] or [Run.Move]. If it returns,
	// it has stalled. It is called concurrently, so it must keep its state in local variables.
	Minimise(r *Run) error
}

// A Run is one optimiser's attempt from one start.
type Run struct {
	Start []float64  // the optimiser's own copy
	Rand  *rand.Rand // depends on the seed and the start's number

	probe          *Probe
	budget, target float64
	batches        *minibatches // nil without minibatches

	end    End     // the outcome so far
	last   Iterate // the last place moved to; its X is nil before the first
	time   float64 // see [Iterate.Time]
	moves  int
	lowest float64 // the lowest energy moved to

	// watch, unless it is nil, is told of each new iterate, whose X it must not keep. It may ask the run to stop.
	watch func(Iterate) (stop bool, err error)
}

// An optimiser is written as an endless loop. Its run ends it by a panic with a finished value,
// which [Run.minimise] recovers, as package encoding/json ends a deep recursion.
type finished struct{ Status }

// failed is like finished, for a run that ends with an error.
type failed struct{ error }

// Surface returns the surface that is searched.
func (r *Run) Surface() sumnet.Surface { return r.probe.surface }

// Evaluate computes the given order at the points and charges for it: 1 for an energy,
// 2 with its gradient, and 2 plus the number of parameters with a matrix of derivatives.
// If the budget cannot pay, the run ends here.
func (r *Run) Evaluate(order sumnet.Order, points ...*sumnet.Point) {
	if r.batches != nil {
		panic(failed{errors.New("it does not take minibatches; gradient descent, momentum and Adam do")})
	}
	r.charge(price(order, r.probe.dim) * float64(len(points)))
	r.probe.Evaluate(order, points...)
}

func price(order sumnet.Order, dim int) float64 {
	switch order {
	case sumnet.Value:
		return 1
	case sumnet.Gradient:
		return 2
	}
	return float64(2 + dim)
}

// charge adds to the cost of the run, and ends the run if the budget cannot pay.
func (r *Run) charge(cost float64) {
	if r.end.Cost+cost > r.budget {
		panic(finished{OutOfBudget})
	}
	r.end.Cost += cost
	r.probe.reached(r.end.Cost / r.budget)
}

// Move says that the optimiser now stands at a point that it has evaluated.
// If the energy there is below the target, or not finite, the run ends here.
func (r *Run) Move(p *sumnet.Point) {
	if !p.Finite() {
		panic(finished{Diverged})
	}
	if r.moves++; float64(r.moves) > 1000*r.budget {
		panic(finished{Stalled}) // The optimiser is looping without evaluating anything.
	}
	// Close to a minimum the energies tie, to rounding, long before a method has arrived. So the later place wins a tie.
	if r.lowest = min(r.lowest, p.Energy); p.Energy <= r.lowest+rounding(r.lowest) {
		r.end.X, r.end.Energy = append(r.end.X[:0], p.X...), p.Energy
	}
	stop := r.iterate(p)
	switch {
	case p.Energy < r.target:
		panic(finished{Succeeded})
	case stop:
		panic(finished{Stopped})
	}
}

// iterate counts a move as an iteration, and reports whether the watcher asks the run to stop.
func (r *Run) iterate(p *sumnet.Point) (stop bool) {
	at := &r.last
	if at.X != nil {
		if slices.Equal(p.X, at.X) && r.time == at.Time {
			return false // Most optimisers begin by moving to where they already are.
		}
		r.end.Steps++
	}
	at.X, at.Energy = append(at.X[:0], p.X...), p.Energy
	at.Iteration, at.Cost, at.Time = r.end.Steps, r.end.Cost, r.time
	if r.watch == nil {
		return false
	}
	stop, err := r.watch(*at)
	if err != nil {
		panic(failed{err})
	}
	return stop
}

// minimise lets the optimiser run until something ends it.
func (r *Run) minimise(o Optimiser) (end End, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
			r.end.Status = Stalled
		case finished:
			// The verdict is about where the method stands, and projection may have jumped there from lower ground.
			if r.end.Status = cause.Status; cause.Status == Converged {
				r.end.X, r.end.Energy = slices.Clone(r.last.X), r.last.Energy
			}
		case failed:
			err = cause.error
		default:
			panic(cause)
		}
		if end = r.probe.explained(r.end); err != nil {
			err = fmt.Errorf("%s: %w", o.Name(), err)
		}
	}()
	r.end.X, r.end.Energy, r.lowest = slices.Clone(r.Start), math.Inf(1), math.Inf(1)
	start := &sumnet.Point{X: r.Start}
	r.probe.Evaluate(sumnet.Value, start)
	r.Move(start)
	return end, o.Minimise(r)
}

// setting returns an optimiser's setting, or its default if the value is zero.
// A value outside (0, limit) is an error.
func setting(name string, value, byDefault, limit float64) (float64, error) {
	if value == 0 {
		return byDefault, nil
	}
	if !(value > 0 && value < limit) {
		return 0, fmt.Errorf("the %s must lie between 0 and %v, not %v", name, limit, value)
	}
	return value, nil
}
