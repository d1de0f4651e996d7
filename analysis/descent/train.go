package descent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"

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
	Batch int

	// Seed, with the number of the start, decides the minibatches and the optimiser's random choices.
	Seed uint64

	// Every keeps every so many iterations in the history. If it is 0, the kept
	// iterations are about 3% apart, which suits a logarithmic axis.
	Every int

	// Test, if not nil, is a second surface with the same parameters, such as the energy of other
	// examples. It is measured at every kept iterate, free of charge, and does not affect the steps.
	Test sumnet.Surface

	// Callback and Stop, if not nil, are called after each kept iterate: Callback with the number of
	// the start, and Stop with the history so far. A run ends, as Stopped, once Stop returns true.
	// Runs are interleaved, but no two calls overlap. Neither may change what it is given.
	Callback func(start int, at Iterate)
	Stop     func(History) bool
}

const defaultBudget = 10_000

// Train runs an optimiser from each start, on all cores, and returns the history of each run.
// A run that diverges has a status that says so, and does not affect the others.
func Train(ctx context.Context, s sumnet.Surface, t Training, starts ...[]float64) ([]History, error) {
	trainer, err := newTrainer(s, t)
	if err != nil {
		return nil, err
	}
	if len(starts) == 0 {
		return nil, errors.New("there is no start to train from")
	}
	histories := make([]History, len(starts))
	err = Each(ctx, s, len(starts), func(i int, p *Probe) (err error) {
		histories[i], err = trainer.train(p, i, starts[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	return histories, nil
}

// Train is the package's [Train] for one start, inside a job. The number of the start, with the seed,
// decides the run's random choices. Calls of Callback and Stop from different jobs may overlap.
func (p *Probe) Train(t Training, number int, start []float64) (History, error) {
	trainer, err := newTrainer(p.surface, t)
	if err != nil {
		return History{}, err
	}
	return trainer.train(p, number, start)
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
	case t.Test != nil && !slices.Equal(t.Test.Params(), s.Params()):
		return t, fmt.Errorf("the test surface has the parameters %v, but must have %v", t.Test.Params(), s.Params())
	}
	if task, ok := sumnet.As[sumnet.Solvable](s); ok {
		t.Target = cmp.Or(t.Target, task.Tolerance())
	}
	return t, checkRules(t.Budget, t.Target)
}

// A trainer is what the runs of one call of [Train] share.
type trainer struct {
	Training
	surface sumnet.Surface
	batches *minibatches // nil without minibatches
	blank   History      // has the sizes of the sets of examples

	calling sync.Mutex   // is held during Callback and Stop
	kept    atomic.Int64 // counts the numbers in all the histories
}

func newTrainer(s sumnet.Surface, settings Training) (t *trainer, err error) {
	t = &trainer{surface: s}
	if t.Training, err = settings.Filled(s); err != nil {
		return nil, err
	}
	if t.Target == 0 {
		t.Target = math.Inf(-1)
	}
	t.blank = History{Optimiser: t.Optimiser.Name(), Labelled: hasLabels(s), Examples: countExamples(s)}
	if t.Test != nil {
		t.blank.Tested, t.blank.TestExamples = true, countExamples(t.Test)
	}
	if t.Batch > 0 {
		t.batches, err = newMinibatches(s, t.Batch)
	}
	return t, err
}

// train makes the run of one start.
func (t *trainer) train(p *Probe, number int, start []float64) (History, error) {
	if len(start) != p.dim {
		return History{}, fmt.Errorf("start %d has %d values for %d parameters", number, len(start), p.dim)
	}
	run := &Run{
		Start: slices.Clone(start), Rand: Starts{Seed: t.Seed}.stream(number, 1),
		probe: p, budget: t.Budget, target: t.Target, batches: t.batches,
	}
	record := &recorder{trainer: t, number: number, history: t.blank}
	run.watch = func(at *sumnet.Point) { record.see(run, at) }
	trial, err := run.attempt(t.Optimiser)
	if err == nil {
		err = record.finish(trial)
	}
	if err != nil {
		return History{}, fmt.Errorf("%s: %w", t.Optimiser.Name(), err)
	}
	return record.history, nil
}
