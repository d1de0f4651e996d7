package descent

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/sumlab-go/sumlab/analysis/progress"
	"github.com/sumlab-go/sumlab/analysis/stats"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A race keeps the path of every trial, so its starts are limited, and the kept iterations are 10% apart.
const (
	maxRaceStarts = 10_000
	pathSpacing   = 0.1
)

// Rules are the same for every optimiser in a race.
type Rules struct {
	Starts Starts

	// Budget and Target are those of a [Training]. But a race needs a target, so on
	// a surface with no tolerance of its own, a Target of 0 stands for an energy of 0.
	Budget, Target float64
}

// A Record is how one optimiser did in a race.
type Record struct {
	Name   string
	Trials []Trial // one for each start
}

// A Trial is one run in a race.
type Trial struct {
	End
	Scale float64   // the start was drawn from ±Scale
	Path  []Iterate // from the start to the last place moved to, with no errors or accuracies measured
}

// Race trains with every optimiser from the same starts, on all cores.
func Race(ctx context.Context, s sumnet.Surface, rules Rules, optimisers ...Optimiser) ([]Record, error) {
	starts, err := rules.Starts.Filled()
	switch {
	case err != nil:
		return nil, err
	case starts.N > maxRaceStarts:
		return nil, fmt.Errorf("a race takes at most %d starts, not %d", maxRaceStarts, starts.N)
	case len(optimisers) == 0 || slices.Contains(optimisers, nil):
		return nil, errors.New("a race needs at least one optimiser, and none may be nil")
	}
	training, err := Training{Budget: rules.Budget, Target: rules.Target, Seed: starts.Seed}.Filled(s)
	if err != nil {
		return nil, err
	}
	if math.IsInf(training.Target, -1) {
		training.Target = rules.Target
	}
	records := make([]Record, len(optimisers))
	for k, o := range optimisers {
		training.Optimiser, records[k] = o, Record{Name: o.Name(), Trials: make([]Trial, starts.N)}
		err := Each(progress.Stage(ctx, k, len(optimisers)), s, starts.N, func(i int, p *Probe) (err error) {
			t := &records[k].Trials[i]
			t.Scale = starts.Scale(i)
			t.End, err = training.run(p, i, starts.At(i, p.dim), pathSpacing, func(at Iterate) (bool, error) {
				t.Path = append(t.Path, at)
				return false, nil
			})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return records, nil
}

// Where returns the record of just the trials that keep accepts.
func (r Record) Where(keep func(Trial) bool) Record {
	r.Trials = slices.DeleteFunc(slices.Clone(r.Trials), func(t Trial) bool { return !keep(t) })
	return r
}

// Count returns how many trials ended with the status.
func (r Record) Count(status Status) int {
	return len(r.Where(func(t Trial) bool { return t.Status == status }).Trials)
}

// Success returns the share of trials that reached the target.
func (r Record) Success() stats.Estimate { return stats.Wilson(r.Count(Succeeded), len(r.Trials)) }

// MedianCost returns the median cost of the trials that succeeded, or +Inf if none did.
func (r Record) MedianCost() float64 {
	var costs []float64
	for _, t := range r.Trials {
		if t.Status == Succeeded {
			costs = append(costs, t.Cost)
		}
	}
	if len(costs) == 0 {
		return math.Inf(1)
	}
	slices.Sort(costs)
	return stat.Quantile(0.5, stat.Empirical, costs, nil)
}

// CostPerSuccess returns what all trials spent, failures included, over the number
// of successes: the price of one success if failures are restarted. It is +Inf if none succeeded.
func (r Record) CostPerSuccess() float64 {
	successes, total := r.Count(Succeeded), 0.0
	if successes == 0 {
		return math.Inf(1)
	}
	for _, t := range r.Trials {
		total += t.Cost
	}
	return total / float64(successes)
}

// Optimisers returns ten standard optimisers, with their default settings. Those that need residuals or
// examples are left out if the surface has none. [VariableProjection] and [GradientFlow] are never among them.
func Optimisers(s sumnet.Surface) []Optimiser {
	all := []Optimiser{
		GradientDescent{}, Momentum{}, Online{}, Adam{}, ConjugateGradient{},
		BFGS{}, LevenbergMarquardt{}, Newton{}, Annealing{}, BasinHopping{},
	}
	_, hasExamples := sumnet.As[sumnet.Neural](s)
	return slices.DeleteFunc(all, func(o Optimiser) bool {
		switch o.(type) {
		case Online:
			return !hasExamples || !hasResiduals(s)
		case LevenbergMarquardt:
			return !hasResiduals(s)
		}
		return false
	})
}
