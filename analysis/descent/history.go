package descent

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sumlab-go/sumlab/sumnet"
)

// historySpacing is the share by which the kept iterations grow, unless [Training.Every] is set.
const historySpacing = 1.0 / 32

// An Iterate is a place that a run passed, with what was measured there.
type Iterate struct {
	X         []float64
	Energy    float64
	Cost      float64 // what the run had spent by then
	Iteration int     // the start is iteration 0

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
	End
	Optimiser string

	// Iterates begin with the start and end with Final. There are none if the energy at the start is not finite.
	Iterates []Iterate

	// Final is the last place that the run moved to. With a noisy optimiser it need not be the lowest, which is X.
	Final Iterate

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

// A recorder writes the histories of one call of [Train].
type recorder struct {
	Training
	surface sumnet.Surface
	blank   History // what all the histories have in common

	calling sync.Mutex   // is held during Callback and Stop
	kept    atomic.Int64 // counts the numbers in all the histories
}

func newRecorder(s sumnet.Surface, t Training) (*recorder, error) {
	r := &recorder{Training: t, surface: s}
	r.blank = History{Optimiser: t.Optimiser.Name(), Labelled: hasLabels(s), Examples: countExamples(s)}
	if t.Test != nil {
		if !slices.Equal(t.Test.Params(), s.Params()) {
			return nil, fmt.Errorf("the test surface has the parameters %v, but must have %v", t.Test.Params(), s.Params())
		}
		r.blank.Tested, r.blank.TestExamples = true, countExamples(t.Test)
	}
	return r, nil
}

// keep measures an iterate and adds it to the history of a start. It reports whether the run should stop.
func (r *recorder) keep(h *History, start int, at Iterate) (stop bool, err error) {
	const otherFields = 10 // An iterate takes as much room as its place and this many more numbers.
	if r.kept.Add(int64(len(at.X)+otherFields)) > maxKeptNumbers {
		return false, fmt.Errorf("the histories would hold over %d numbers; raise Every to keep fewer", maxKeptNumbers)
	}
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
	h.Iterates, h.Final = append(h.Iterates, at), at

	r.calling.Lock()
	defer r.calling.Unlock()
	if r.Callback != nil {
		r.Callback(start, at)
	}
	return r.Stop != nil && r.Stop(*h), nil
}

// accuracy returns the accuracy of s at x, where it has the given energy. It returns 0 if there is none to measure.
func (r *recorder) accuracy(s sumnet.Surface, x []float64, energy float64) (float64, error) {
	if e, ok := sumnet.As[sumnet.Scored](s); ok && r.blank.Labelled && !math.IsNaN(energy) {
		return e.Accuracy(x)
	}
	return 0, nil
}
