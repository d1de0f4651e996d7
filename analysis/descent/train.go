package descent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sumlab-go/sumlab/sumnet"
)

// Training says how to train. The zero value is Adam on all the examples, with a budget of 10,000.
type Training struct {
	// Optimiser is Adam by default.
	Optimiser Optimiser

	// Budget is what one run may spend, at the prices of [Run.Evaluate]: 2 for a gradient.
	Budget float64

	// Target is the energy below which a run has succeeded, and ends. If it is 0,
	// a network's [sumnet.Energy.Tolerance] is used, and other surfaces have no target.
	Target float64

	// Batch is the number of terms in a minibatch, or 0 for no minibatches. An iteration is then
	// an epoch: one pass through the terms in a new random order, with a step for each minibatch.
	// [GradientDescent], [Momentum] and [Adam] take minibatches.
	//
	// A minibatch's gradient is the plain sum over its terms, so a rate that you give means the same at every size.
	Batch int

	// Seed, with the number of the start, decides the minibatches and the optimiser's random choices.
	Seed uint64

	// Every keeps every so many iterations in the history. If it is 0, the kept
	// iterations are about 3% apart, which suits a logarithmic axis.
	Every int

	// Test, if not nil, is measured at every kept iterate, free of charge, and does not affect the steps.
	// For a network it is the energy of other examples, and only those are taken from it: they are measured as
	// [sumnet.Energy.Test] does, on the training set's scale. Any other surface must have the same parameters.
	Test sumnet.Surface

	// Callback and Stop, if not nil, are called after each kept iterate: Callback with the number of
	// the start, and Stop with the history so far. A run ends, as Stopped, once Stop returns true.
	// Runs are interleaved, but no two calls overlap. Neither may change what it is given.
	Callback func(start int, at Iterate)
	Stop     func(History) bool
}

const (
	defaultBudget = 10_000
	maxBudget     = 1e8
)

// Train runs an optimiser from each start, on all cores, and returns the history of each run.
// A run that diverges has a status that says so, and does not affect the others.
//
// The histories of one call may hold 50 million numbers.
func Train(ctx context.Context, s sumnet.Surface, t Training, starts ...[]float64) ([]History, error) {
	t, err := t.Filled(s)
	if err != nil {
		return nil, err
	}
	if len(starts) == 0 {
		return nil, errors.New("there is no start to train from")
	}
	recorder, err := newRecorder(s, t)
	if err != nil {
		return nil, err
	}
	histories := make([]History, len(starts))
	err = Each(ctx, s, len(starts), func(i int, p *Probe) (err error) {
		h := &histories[i]
		*h = recorder.blank
		h.End, err = t.run(p, i, starts[i], historySpacing, func(at Iterate) (bool, error) { return recorder.keep(h, i, at) })
		if len(h.Iterates) == 0 {
			h.Final = Iterate{X: h.X, Energy: h.Energy}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return histories, nil
}

// Train is the package's [Train] for one start, inside a job. It keeps no history, and so ignores Every, Test,
// Callback and Stop. The number of the start, with the seed, decides the run's random choices.
func (p *Probe) Train(t Training, number int, start []float64) (End, error) {
	t, err := t.Filled(p.surface)
	if err != nil {
		return End{}, err
	}
	return t.run(p, number, start, 0, nil)
}

// Filled returns the settings with their defaults for a surface filled in, or says what is wrong with them.
func (t Training) Filled(s sumnet.Surface) (Training, error) {
	if t.Optimiser == nil {
		t.Optimiser = Adam{}
	}
	t.Budget = cmp.Or(t.Budget, defaultBudget)
	switch {
	case s == nil:
		return t, errors.New("there is no surface")
	case t.Batch < 0:
		return t, fmt.Errorf("a minibatch cannot have %d terms", t.Batch)
	case t.Every < 0:
		return t, fmt.Errorf("the history cannot keep every %d iterations", t.Every)
	case !(t.Budget >= 1 && t.Budget <= maxBudget):
		return t, fmt.Errorf("the budget must be from 1 to %g, not %v", float64(maxBudget), t.Budget)
	case math.IsNaN(t.Target):
		return t, errors.New("the target is not a number")
	}
	if task, ok := sumnet.As[sumnet.Solvable](s); ok {
		t.Target = cmp.Or(t.Target, task.Tolerance())
	}
	t.Target = cmp.Or(t.Target, math.Inf(-1))
	return t, nil
}

// run makes the run of one start, with settings that are filled. Unless keep is nil, it is given a copy of the first
// iterate, of the last, and of some between: every t.Every-th or, without that, iterations a share spacing apart.
func (t Training) run(
	p *Probe, number int, start []float64, spacing float64, keep func(Iterate) (stop bool, err error),
) (end End, err error) {
	if len(start) != p.dim {
		return end, fmt.Errorf("start %d has %d values for %d parameters", number, len(start), p.dim)
	}
	r := t.newRun(p, number, start)
	if t.Batch > 0 {
		if r.batches, err = newMinibatches(p.surface, t.Batch); err != nil {
			return end, err
		}
	}
	if keep == nil {
		return r.minimise(t.Optimiser)
	}
	kept, due := 0, 0
	r.watch = func(at Iterate) (bool, error) {
		if at.Iteration < due {
			return false, nil
		}
		kept, due = at.Iteration, due+cmp.Or(t.Every, 1+int(spacing*float64(due)))
		at.X = slices.Clone(at.X)
		return keep(at)
	}
	if end, err = r.minimise(t.Optimiser); err == nil && end.Steps > kept {
		_, err = keep(r.last)
	}
	return end, err
}

func (t Training) newRun(p *Probe, number int, start []float64) *Run {
	return &Run{
		Start: slices.Clone(start), Rand: Starts{Seed: t.Seed}.stream(number, 1),
		probe: p, budget: t.Budget, target: t.Target,
	}
}
