package descent

import (
	"fmt"
	"math"
	"slices"

	"github.com/sumlab-go/sumlab/sumnet"
)

// An Iterate is a place that a run of [Train] passed, with what was measured there.
type Iterate struct {
	Step
	Iteration int // the start is iteration 0

	// Time is the time of [GradientFlow]. For [GradientDescent] and [Online], which approximate that
	// flow, it is the rate times the iteration. Other optimisers have no time, and leave it 0.
	Time float64

	// Accuracy is [sumnet.Energy.Accuracy], or 0 unless the history is [History.Labelled].
	Accuracy float64

	// TestEnergy and TestAccuracy are those of [Training.Test], or 0 if there is none.
	// Where the test energy is not defined it is NaN, and its accuracy is 0.
	TestEnergy, TestAccuracy float64
}

// A History is the record of one run of [Train].
type History struct {
	Optimiser string
	Status    Status

	// Iterates begin with the start and end with Final. There are none if the energy at the start is not finite.
	Iterates []Iterate

	// Final is the last place that the run moved to. With a noisy optimiser it need not be the Lowest.
	Final  Iterate
	Lowest Step

	// Tested reports whether there was a [Training.Test].
	Tested bool

	// Labelled reports whether the surface is a network's energy whose targets are labels, such as on and
	// off, and not measurements. Only then is an answer right or wrong, and the accuracy recorded.
	Labelled bool

	// Examples and TestExamples say how many examples each energy adds up, so that the
	// two can be compared. They are 0 for a surface that is not made of examples.
	Examples, TestExamples float64
}

func countExamples(s sumnet.Surface) (count float64) {
	if set, ok := sumnet.As[sumnet.Itemised](s); ok {
		for _, t := range set.Terms() {
			count += t.Count
		}
	}
	return count
}

// hasLabels reports whether each output of a network has only a few different targets.
func hasLabels(s sumnet.Surface) bool {
	e, ok := sumnet.As[*sumnet.Energy](s)
	if !ok {
		return false
	}
	terms := e.Terms()
	most := min(10, max(2, len(terms)/2)) // In a small table even measurements take few values, but they seldom repeat.
	for k := range terms[0].Targets {
		targets := map[float64]bool{}
		for _, t := range terms {
			targets[t.Targets[k]] = true
		}
		if len(targets) > most {
			return false
		}
	}
	return true
}

// A recorder writes the history of one run.
type recorder struct {
	*trainer
	number  int
	history History

	last Iterate // the last place moved to, which is not yet measured
	due  int     // the next iteration to keep

	lowestCost float64 // what had been spent at the lowest place so far
}

// see notes each place that the run moves to, and keeps it in the history if it is due.
func (r *recorder) see(run *Run, at *sumnet.Point) {
	if r.last.X != nil {
		if slices.Equal(at.X, r.last.X) && run.time == r.last.Time {
			return // Most optimisers begin by moving to where they already are.
		}
		r.last.Iteration++
	}
	r.last.X, r.last.Energy = append(r.last.X[:0], at.X...), at.Energy
	r.last.Cost, r.last.Time = run.trial.Cost, run.time
	if at.Energy == run.trial.Energy {
		r.lowestCost = run.trial.Cost
	}
	if r.last.Iteration < r.due {
		return
	}
	if r.Every > 0 {
		r.due += r.Every
	} else {
		r.due += 1 + r.due/32
	}
	switch stop, err := r.keep(); {
	case err != nil:
		panic(failed{err})
	case stop && !(at.Energy < r.Target):
		panic(finished{Stopped})
	}
}

// keep measures the last place and adds it to the history. It reports whether the run should stop.
func (r *recorder) keep() (stop bool, err error) {
	const otherFields = 10 // An iterate takes as much room as its place and this many more numbers.
	if r.kept.Add(int64(len(r.last.X)+otherFields)) > maxKeptNumbers {
		return false, fmt.Errorf("the histories would hold over %d numbers; raise Every to keep fewer", maxKeptNumbers)
	}
	at := r.last
	at.X = slices.Clone(at.X)
	if at.Accuracy, err = r.accuracy(r.surface, at.X, at.Energy); err != nil {
		return false, err
	}
	if r.Test != nil {
		test := &sumnet.Point{X: at.X}
		if err := r.Test.Evaluate([]*sumnet.Point{test}, sumnet.Value); err != nil {
			return false, fmt.Errorf("the test surface: %w", err)
		}
		at.TestEnergy = test.Energy
		if at.TestAccuracy, err = r.accuracy(r.Test, at.X, at.TestEnergy); err != nil {
			return false, fmt.Errorf("the test surface: %w", err)
		}
	}
	r.history.Iterates, r.history.Final = append(r.history.Iterates, at), at

	r.calling.Lock()
	defer r.calling.Unlock()
	if r.Callback != nil {
		r.Callback(r.number, at)
	}
	return r.Stop != nil && r.Stop(r.history), nil
}

// finish completes the history of a run that is over.
func (r *recorder) finish(trial Trial) (err error) {
	switch {
	case r.last.X == nil:
		r.history.Final.Step = trial.Step
	case r.last.Iteration > r.history.Final.Iteration:
		_, err = r.keep()
	}
	r.history.Status, r.history.Lowest = trial.Status, trial.Step
	r.history.Lowest.Cost = r.lowestCost
	return err
}

// accuracy returns the accuracy of s at x, where it has the given energy. It returns 0 if there is none to measure.
func (r *recorder) accuracy(s sumnet.Surface, x []float64, energy float64) (float64, error) {
	if e, ok := sumnet.As[sumnet.Scored](s); ok && r.history.Labelled && !math.IsNaN(energy) {
		return e.Accuracy(x)
	}
	return 0, nil
}
