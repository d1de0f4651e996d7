package descent

import (
	"errors"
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
	trial          Trial
	moves          int

	// These serve [Train].
	batches *minibatches        // nil without minibatches
	time    float64             // see [Iterate.Time]
	watch   func(*sumnet.Point) // is told of every move, unless it is nil
}

// A Step is a place that an optimiser passed, and what it had spent by then.
type Step struct {
	X            []float64
	Energy, Cost float64
}

// A Trial is the outcome of a [Run].
type Trial struct {
	Step // the lowest place that it moved to, and the cost of the whole run

	Status Status
	Scale  float64 // the start was drawn from ±Scale
	Path   []Step  // some of the places passed, each at a cost at least 10% above the last
}

// An optimiser is written as an endless loop. Its run ends it by a panic with a finished value,
// which [Run.attempt] recovers, as package encoding/json ends a deep recursion.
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
	if r.trial.Cost+cost > r.budget {
		panic(finished{OutOfBudget})
	}
	r.trial.Cost += cost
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
	t := &r.trial
	if p.Energy < t.Energy {
		t.X, t.Energy = append(t.X[:0], p.X...), p.Energy
	}
	success := p.Energy < r.target
	if n := len(t.Path); n == 0 || success || t.Cost > 1.1*t.Path[n-1].Cost {
		t.Path = append(t.Path, Step{X: slices.Clone(p.X), Energy: p.Energy, Cost: t.Cost})
	}
	if r.watch != nil {
		r.watch(p)
	}
	if success {
		panic(finished{Succeeded})
	}
}

// attempt lets the optimiser run until something ends it.
func (r *Run) attempt(o Optimiser) (t Trial, err error) {
	defer func() {
		switch end := recover().(type) {
		case nil:
			r.trial.Status = Stalled
		case finished:
			r.trial.Status = end.Status
		case failed:
			err = end.error
		default:
			panic(end)
		}
		t = r.trial
	}()
	r.trial.X, r.trial.Energy = slices.Clone(r.Start), math.Inf(1)
	start := &sumnet.Point{X: r.Start}
	r.probe.Evaluate(sumnet.Value, start)
	r.Move(start)
	return t, o.Minimise(r)
}
