package learn

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/sumlab-go/sumlab/analysis/progress"
	"github.com/sumlab-go/sumlab/analysis/stats"
)

// A Wait is how many random examples one trial drew.
type Wait struct {
	Draws int `json:"draws"`
	// Censored says that annealing gave up on the next example, so the trial needed more than Draws.
	Censored bool `json:"censored"`
}

// A Measurement is the outcome of the paper's experiment at one size.
type Measurement struct {
	Experiment
	// Mean is the mean number of draws, by Kaplan and Meier's estimator, which is the plain
	// mean if no trial is censored. Error is its standard error.
	Mean  stats.Estimate `json:"mean"`
	Error float64        `json:"error"`
	// AtLeast says that the longest trial was censored, so that Mean estimates only a lower bound.
	AtLeast  bool   `json:"at_least"`
	Censored int    `json:"censored"`
	Waits    []Wait `json:"waits"`
}

// workPerBit is about how much longer a trial takes for each further bit. It serves only to report progress evenly.
const workPerBit = 4

// MeasureSizes runs the paper's experiment at N = x.Bits, x.Bits + 1, and so on, with one count of trials for each N.
// Each trial draws random examples, with replacement, and anneals as they arrive, until its network is right on every
// input.
func MeasureSizes(ctx context.Context, x Experiment, trials ...int) ([]Measurement, error) {
	if len(trials) == 0 {
		return nil, errors.New("give a number of trials for at least one size")
	}
	experiments := make([]Experiment, len(trials))
	spaces := make([]*searchSpace, len(trials))
	work := make([]float64, len(trials)+1) // the estimated work before each size, and then of all
	for i, n := range trials {
		experiments[i] = x
		experiments[i].Bits, experiments[i].Trials = x.Bits+i, n
		var err error
		if spaces[i], err = experiments[i].prepare(ctx); err != nil {
			return nil, err
		}
		work[i+1] = work[i] + float64(n)*math.Pow(workPerBit, float64(i))
	}
	measurements := make([]Measurement, len(trials))
	for i, x := range experiments {
		stage := progress.With(ctx, func(done, total int) {
			const steps = 1000
			share := float64(done) / float64(total)
			progress.Report(ctx, int(steps*(((1-share)*work[i]+share*work[i+1])/work[len(trials)])), steps)
		})
		var err error
		if measurements[i], err = x.measure(stage, spaces[i]); err != nil {
			return nil, err
		}
	}
	return measurements, nil
}

func (x Experiment) measure(ctx context.Context, s *searchSpace) (Measurement, error) {
	waits := make([]Wait, x.Trials)
	err := x.run(ctx, s, func(ctx context.Context, i int, t *trial) error {
		for w := &waits[i]; ; {
			fits, err := t.show(ctx, Draw(x.Bits, x.Inputs, t.draws))
			if w.Censored = !fits; w.Censored || err != nil {
				return err
			}
			w.Draws++
			if perfect, err := s.rightOn(t.weights, s.tests...); perfect || err != nil {
				return err
			}
		}
	})
	if err != nil {
		return Measurement{}, err
	}
	m := summarise(waits)
	m.Experiment = x
	return m, nil
}

// summarise takes the mean as the area under the survival curve, up to the longest wait. Its variance is
// Greenwood's, scaled so that with no censoring the interval is Student's.
func summarise(waits []Wait) Measurement {
	m := Measurement{Waits: waits}
	key := func(w Wait) int { // at a tie, a censored trial has outlasted the others
		if w.Censored {
			return 2*w.Draws + 1
		}
		return 2 * w.Draws
	}
	waits = slices.SortedFunc(slices.Values(waits), func(a, b Wait) int { return cmp.Compare(key(a), key(b)) })
	n := len(waits)
	areas := make([]float64, n) // up to each wait
	surviving, previous := 1.0, 0
	for i, w := range waits {
		m.Mean.Value += surviving * float64(w.Draws-previous)
		areas[i], previous = m.Mean.Value, w.Draws
		if w.Censored {
			m.Censored++
		} else {
			surviving *= 1 - 1/float64(n-i)
		}
	}
	variance := 0.0
	for i, w := range waits[:n-1] {
		if rest := m.Mean.Value - areas[i]; !w.Censored {
			variance += rest * rest / float64((n-i)*(n-i-1))
		}
	}
	freedom := float64(max(n-m.Censored-1, 1))
	m.Error = math.Sqrt(variance * (freedom + 1) / freedom)
	half := distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(0.975) * m.Error
	m.Mean.Low, m.Mean.High = max(m.Mean.Value-half, 0), m.Mean.Value+half
	m.AtLeast = waits[n-1].Censored
	return m
}
