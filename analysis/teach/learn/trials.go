package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/sumlab-go/sumlab/analysis/progress"
	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/sumnet"
)

// maxTrials is the most trials of one experiment.
const maxTrials = 100_000

// Retrain says when a learner throws its network away and anneals afresh. The paper does not
// say, and it matters: each fresh network is one more chance of being right by luck.
type Retrain string

// The choices, from the luckiest to the least lucky.
const (
	OnEveryDraw Retrain = "draw"    // even after a repeat, which leaves the energy as it was
	OnNewClass  Retrain = "class"   // whenever the example is new to the network
	OnMistake   Retrain = "mistake" // only when the new example proves the network wrong
)

// An Experiment describes repeated trials in which examples arrive one at a time.
type Experiment struct {
	Network sumnet.Architecture `json:"network"` // the paper's by default
	Reading teach.Reading       `json:"reading"`
	// Problem, if it is not nil, gives any other network and task, in place of Network and Reading.
	// Its task is called concurrently.
	Problem func(bits int) (teach.Problem, error) `json:"-"`
	Bits    int                                   `json:"bits"`
	// Inputs says whether all patterns or all classes are equally likely, both when
	// examples are drawn and when the error is measured. The default is patterns.
	Inputs   sumnet.Weighting `json:"inputs"`
	Retrain  Retrain          `json:"retrain"` // OnNewClass by default
	Trials   int              `json:"trials"`  // at least 2
	Seed     uint64           `json:"seed"`
	Schedule Schedule         `json:"schedule"`
}

// prepare checks the experiment, and fills in its defaults.
func (x *Experiment) prepare(ctx context.Context) (s *searchSpace, err error) {
	if x.Trials < 2 || x.Trials > maxTrials {
		return nil, fmt.Errorf("the number of trials must be from 2 to %d, not %d", maxTrials, x.Trials)
	}
	x.Retrain = cmp.Or(x.Retrain, OnNewClass)
	if !slices.Contains([]Retrain{OnEveryDraw, OnNewClass, OnMistake}, x.Retrain) {
		return nil, fmt.Errorf("a learner retrains on a draw, a class or a mistake, not on %q", x.Retrain)
	}
	if x.Inputs, err = checkInputs(x.Inputs); err != nil {
		return nil, err
	}
	if x.Schedule, err = x.Schedule.filled(); err != nil {
		return nil, err
	}
	p, err := x.problem()
	if err != nil {
		return nil, err
	}
	if s, err = newSearchSpace(p); err != nil {
		return nil, err
	}
	switch {
	case s.bits != x.Bits:
		return nil, fmt.Errorf("the problem for %d bits has a network of %d", x.Bits, s.bits)
	case x.Inputs == sumnet.Classes && !s.tied():
		return nil, errors.New("the network tells the patterns of a class apart, so draw patterns and not classes")
	}
	// Trials of an impossible task would all end censored, as if annealing were at fault.
	if _, err := p.Solution(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

func (x Experiment) problem() (teach.Problem, error) {
	if err := checkBits(x.Bits); err != nil {
		return teach.Problem{}, err
	}
	if x.Problem == nil {
		return x.Reading.Problem(x.Network, x.Bits)
	}
	if x.Network != sumnet.TiedAdder || x.Reading != (teach.Reading{}) {
		return teach.Problem{}, errors.New("an experiment has either a Problem, or a Network and a Reading")
	}
	return x.Problem(x.Bits)
}

// A trial is one learner, with the examples that it has seen.
type trial struct {
	Experiment
	counter *counter
	draws   *rand.Rand // chooses examples, so that they do not depend on the schedule
	moves   *rand.PCG
	weights []float64
	fitted  bool // the weights are right on every example so far
}

// run runs every trial, on all cores.
func (x Experiment) run(ctx context.Context, s *searchSpace, job func(ctx context.Context, i int,
	t *trial) error) error {
	group, inner := errgroup.WithContext(progress.With(ctx, nil))
	group.SetLimit(runtime.GOMAXPROCS(0))
	var mu sync.Mutex // held while reporting too, so that the counts arrive in order
	done := 0
	progress.Report(ctx, 0, x.Trials)
	for i := 0; i < x.Trials && inner.Err() == nil; i++ {
		group.Go(func() error {
			seeds := rand.New(rand.NewPCG(x.Seed, uint64(x.Bits)<<32|uint64(i)))
			stream := func() *rand.PCG { return rand.NewPCG(seeds.Uint64(), seeds.Uint64()) }
			defer func() {
				mu.Lock()
				defer mu.Unlock()
				done++
				progress.Report(ctx, done, x.Trials)
			}()
			return job(inner, i, &trial{Experiment: x, counter: newCounter(s), draws: rand.New(stream()), moves: stream()})
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

// show gives the learner one more example, and reports whether its network is now right on them all.
func (t *trial) show(ctx context.Context, e sumnet.Example) (fits bool, err error) {
	if err := cmp.Or(ctx.Err(), t.counter.checkExample(e)); err != nil {
		return false, err
	}
	isNew := t.counter.add(e)
	if t.fitted && t.Retrain == OnNewClass && !isNew {
		return true, nil
	}
	if t.fitted && t.Retrain == OnMistake {
		if right, err := t.counter.rightOn(t.weights, e); right || err != nil {
			return right, err
		}
	}
	return t.train(ctx)
}

func (t *trial) train(ctx context.Context) (fits bool, err error) {
	a, err := t.counter.anneal(ctx, t.Schedule, t.moves, func(int) {})
	t.weights, t.fitted = a.Weights, a.Wrong == 0
	return t.fitted, err
}
