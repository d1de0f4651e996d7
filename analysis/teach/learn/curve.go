package learn

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/stats"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A Lesson is what a teacher knows when it chooses the next example.
type Lesson struct {
	Experiment
	Shown    []sumnet.Example // so far
	Mistakes []sumnet.Example // the inputs that the learner now gets wrong
	Rand     *rand.Rand
}

// A Teacher chooses the next example. With nothing left to teach, it repeats one.
// It is called concurrently, for different trials.
type Teacher func(ctx context.Context, l Lesson) (sumnet.Example, error)

// AtRandom is the teacher that draws from the experiment's inputs, with replacement.
func AtRandom(_ context.Context, l Lesson) (sumnet.Example, error) {
	return Draw(l.Bits, l.Inputs, l.Rand), nil
}

// FromSet returns the teacher that shows selected examples, in a random order.
func FromSet(examples []sumnet.Example) Teacher {
	examples = slices.Clone(examples)
	return func(_ context.Context, l Lesson) (sumnet.Example, error) {
		if len(examples) == 0 {
			return sumnet.Example{}, errors.New("the teacher's set of examples is empty")
		}
		left := slices.DeleteFunc(slices.Clone(examples), func(e sumnet.Example) bool { return slices.Contains(l.Shown, e) })
		if len(left) == 0 {
			return examples[0], nil
		}
		return left[l.Rand.IntN(len(left))], nil
	}
}

// ByMistake is the active teacher: it shows a counterexample to the learner's current network.
// It needs no knowledge of the architecture.
func ByMistake(_ context.Context, l Lesson) (sumnet.Example, error) {
	switch {
	case len(l.Mistakes) > 0:
		return l.Mistakes[l.Rand.IntN(len(l.Mistakes))], nil
	case len(l.Shown) > 0:
		return l.Shown[0], nil
	}
	return Draw(l.Bits, l.Inputs, l.Rand), nil
}

// A Stage is how the learners stand after some number of examples.
type Stage struct {
	Examples int
	// Error is the generalisation error: the share of all inputs whose answer is wrong.
	Error stats.Estimate
	// Perfect is the share of learners that are right on every input.
	Perfect stats.Estimate
	// Unfitted counts the learners for which annealing gave up. They stay in both shares.
	Unfitted int
}

// Curve returns the learning curve of a teacher: one stage for each number of examples from 0 to the most.
func Curve(ctx context.Context, x Experiment, teacher Teacher, most int) ([]Stage, error) {
	const maxStages = 10_000_000
	s, err := x.prepare(ctx)
	if err != nil {
		return nil, err
	}
	if most < 1 || most > maxStages/x.Trials {
		return nil, fmt.Errorf("a curve of %d trials has from 1 to %d examples, not %d", x.Trials, maxStages/x.Trials, most)
	}
	if teacher == nil {
		return nil, errors.New("the teacher is nil")
	}
	chances, err := s.chances(x.Inputs)
	if err != nil {
		return nil, err
	}
	scores := make([][]score, x.Trials)
	err = x.run(ctx, s, func(ctx context.Context, i int, t *trial) (err error) {
		scores[i], err = t.follow(ctx, teacher, most, chances)
		return err
	})
	if err != nil {
		return nil, err
	}
	stages := make([]Stage, most+1)
	for m := range stages {
		stage, perfect := Stage{Examples: m}, 0
		var shares []float64
		for _, trial := range scores {
			shares = append(shares, trial[m].wrong)
			if trial[m].wrong == 0 {
				perfect++
			}
			if !trial[m].fitted {
				stage.Unfitted++
			}
		}
		stage.Error, stage.Perfect = stats.Mean(shares), stats.Wilson(perfect, x.Trials)
		stage.Error.Low, stage.Error.High = max(stage.Error.Low, 0), min(stage.Error.High, 1)
		stages[m] = stage
	}
	return stages, nil
}

type score struct {
	wrong  float64
	fitted bool
}

// follow scores one learner before the first example and after each.
func (t *trial) follow(ctx context.Context, teacher Teacher, most int, chances map[string]float64) ([]score, error) {
	if _, err := t.train(ctx); err != nil {
		return nil, err
	}
	l := Lesson{Experiment: t.Experiment, Rand: t.draws}
	var scores []score
	for {
		var err error
		if l.Mistakes, err = t.counter.problem.Mistakes(t.weights); err != nil {
			return nil, err
		}
		now := score{fitted: t.fitted}
		for _, e := range l.Mistakes {
			now.wrong += chances[t.counter.seen(e)]
		}
		if scores = append(scores, now); len(l.Shown) == most {
			return scores, nil
		}
		e, err := teacher(ctx, l)
		if err != nil {
			return nil, err
		}
		if _, err := t.show(ctx, e); err != nil {
			return nil, err
		}
		l.Shown = append(l.Shown, e)
	}
}
