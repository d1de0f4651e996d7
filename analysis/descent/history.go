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

	// Error and TestError are one measure of the fit, [History.Measure], on the training and the test examples.
	// On a network it is [sumnet.Energy.MeanError], which is in natural units and has no decay.
	Error, TestError float64

	// Accuracy and TestAccuracy are [sumnet.Energy.Accuracy], or 0 unless the history is [History.Labelled].
	Accuracy, TestAccuracy float64

	// TestEnergy is the energy of [Training.Test]. Without one, all three test values are 0.
	// Where the test energy is not defined, it and the test error are NaN, and the accuracy is 0.
	TestEnergy float64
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

	// Labelled reports whether the surface is a network whose targets are labels, such as on and
	// off, and not measurements. Only then is an answer right or wrong, and the accuracy recorded.
	Labelled bool

	// Measure says what [Iterate.Error] is, such as "mean squared error of yield".
	// Unless the surface and any test surface are networks' energies, it is "energy E".
	Measure string
}

// A recorder writes the histories of one call of [Train].
type recorder struct {
	Training
	surface sumnet.Surface
	blank   History // what all the histories have in common
	isFit   bool    // the surface and any test surface are networks' energies

	calling sync.Mutex   // is held during Callback and Stop
	kept    atomic.Int64 // counts the numbers in all the histories
}

func newRecorder(s sumnet.Surface, t Training) (_ *recorder, err error) {
	e, isFit := sumnet.As[*sumnet.Energy](s)
	if t.Test != nil {
		examples, ok := sumnet.As[*sumnet.Energy](t.Test)
		if isFit = isFit && ok; isFit {
			if t.Test, err = e.Test(examples); err != nil {
				return nil, err
			}
		}
		if !slices.Equal(t.Test.Params(), s.Params()) {
			return nil, fmt.Errorf("the test surface has the parameters %v, but must have %v", t.Test.Params(), s.Params())
		}
	}
	network, labelled := sumnet.As[sumnet.Neural](s)
	labelled = labelled && network.Labelled()
	blank := History{Optimiser: t.Optimiser.Name(), Tested: t.Test != nil, Labelled: labelled, Measure: "energy E"}
	if isFit {
		blank.Measure = errorName(e)
	}
	return &recorder{Training: t, surface: s, blank: blank, isFit: isFit}, nil
}

// errorName says what the energy's MeanError measures.
func errorName(e *sumnet.Energy) string {
	switch targets := e.Network().Targets(); {
	case !e.HasResiduals():
		return "mean loss"
	case len(e.Network().Outputs()) > 1:
		return "squared error per example"
	case len(targets) == 1:
		return "mean squared error of " + targets[0]
	}
	return "mean squared error"
}

// keep measures an iterate and adds it to the history of a start. It reports whether the run should stop.
func (r *recorder) keep(h *History, start int, at Iterate) (stop bool, err error) {
	const otherFields = 12 // An iterate takes as much room as its place and this many more numbers.
	if r.kept.Add(int64(len(at.X)+otherFields)) > maxKeptNumbers {
		return false, fmt.Errorf("the histories would hold over %d numbers; raise Every to keep fewer", maxKeptNumbers)
	}
	if at.Error, at.Accuracy, err = r.measure(r.surface, at.X, at.Energy); err != nil {
		return false, err
	}
	if r.Test != nil {
		test := &sumnet.Point{X: at.X}
		if err := r.Test.Evaluate([]*sumnet.Point{test}, sumnet.Value); err != nil {
			return false, fmt.Errorf("the test surface: %w", err)
		}
		at.TestEnergy = test.Energy
		if at.TestError, at.TestAccuracy, err = r.measure(r.Test, at.X, at.TestEnergy); err != nil {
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

// measure returns the error and any accuracy of s at x, where it has the given energy.
func (r *recorder) measure(s sumnet.Surface, x []float64, energy float64) (fit, accuracy float64, err error) {
	fit = energy
	if math.IsNaN(energy) {
		return fit, 0, nil
	}
	if e, ok := sumnet.As[*sumnet.Energy](s); ok && r.isFit {
		if fit, err = e.MeanError(x); err != nil {
			return 0, 0, err
		}
	}
	if network, ok := sumnet.As[sumnet.Neural](s); ok && r.blank.Labelled && network.Labelled() {
		accuracy, err = network.Accuracy(x)
	}
	return fit, accuracy, err
}
