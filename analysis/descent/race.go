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

// Limits on a race, which keeps the path of every trial.
const (
	maxRaceStarts = 10_000
	maxBudget     = 1e8
)

// Rules are the same for every optimiser in a race.
type Rules struct {
	Starts Starts
	Budget float64 // what one trial may spend, at the prices of [Run.Evaluate]
	Target float64 // a trial succeeds when its energy falls below this
}

// A Record is how one optimiser did in a race.
type Record struct {
	Name   string
	Trials []Trial // one for each start
}

// Race runs every optimiser from the same starts, on all cores.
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
	if err := checkRules(rules.Budget, rules.Target); err != nil {
		return nil, err
	}
	records := make([]Record, len(optimisers))
	for k, o := range optimisers {
		trials := make([]Trial, starts.N)
		err := Each(progress.Stage(ctx, k, len(optimisers)), s, starts.N, func(i int, p *Probe) (err error) {
			run := &Run{
				Start: starts.At(i, p.dim), Rand: starts.stream(i, 1),
				probe: p, budget: rules.Budget, target: rules.Target,
			}
			trials[i], err = run.attempt(o)
			trials[i].Scale = starts.Scale(i)
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", o.Name(), err)
		}
		records[k] = Record{Name: o.Name(), Trials: trials}
	}
	return records, nil
}

func checkRules(budget, target float64) error {
	if !(budget >= 1 && budget <= maxBudget) {
		return fmt.Errorf("the budget must be from 1 to %g, not %v", float64(maxBudget), budget)
	}
	if math.IsNaN(target) {
		return errors.New("the target is not a number")
	}
	return nil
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
	_, hasExamples := sumnet.As[sumnet.Itemised](s)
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

// setting returns an optimiser's setting, or its default if the value is zero.
// A value outside (0, limit) is an error.
func setting(name string, value, byDefault, limit float64) (float64, error) {
	if value == 0 {
		return byDefault, nil
	}
	if !(value > 0 && value < limit) {
		return 0, fmt.Errorf("the %s must lie between 0 and %v, not %v", name, limit, value)
	}
	return value, nil
}
