package figure

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/stats"
)

// Race draws the share of each optimiser's trials that reach a solution, with its confidence interval, best first.
func Race(records []descent.Record) *Figure {
	var names []string
	var shares []stats.Estimate
	byRate := func(a, b descent.Record) int { return cmp.Compare(b.Success().Value, a.Success().Value) }
	for _, r := range slices.SortedStableFunc(slices.Values(records), byRate) {
		names, shares = append(names, r.Name), append(shares, r.Success())
	}
	return New("The race", "", "starts that reach a solution (%)").Horizontal().Shares("", names, shares, Solution)
}

// LearningCurves draws the energy against the cost so far, for the first n trials of one optimiser.
func LearningCurves(r descent.Record, n int) *Figure {
	f := New(r.Name, "cost", "energy E").LogX().LogY()
	trials := r.Trials[:max(0, min(n, len(r.Trials)))]
	shown := descent.Record{Trials: trials}
	failures := shown.Where(func(t descent.Trial) bool { return t.Status != descent.Succeeded })
	successes := shown.Where(func(t descent.Trial) bool { return t.Status == descent.Succeeded })
	for _, t := range slices.Concat(failures.Trials, successes.Trials) { // failures go first, and so lie underneath
		var costs, energies []float64
		for _, step := range t.Path {
			// A logarithmic axis has no 0. A run is still at its start after spending 1, the price of the energy there.
			costs, energies = append(costs, max(step.Cost, 1)), append(energies, step.Energy)
		}
		switch {
		case len(costs) == 0: // it started where the energy is not finite
		case t.Status == descent.Succeeded:
			f.Line("reaches a solution", costs, energies, Solution, Thin)
		default:
			f.Line("fails", costs, energies, Grey, Thin)
		}
	}
	return f.Alt(fmt.Sprintf("Learning curves of %s from %d starts, of which %d reach a solution.",
		r.Name, len(trials), len(successes.Trials)))
}
