package claims

import (
	"context"
	"fmt"
	"strings"

	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/analysis/teach/learn"
)

func judgeRandom(ctx context.Context, shared *experiments) (Finding, error) {
	// For its cost, a trial tells most about the law at the first size and at the last two.
	x := learn.Experiment{Bits: 3, Seed: shared.seed}
	whole, err := learn.MeasureSizes(ctx, x, 200, 40, 10, 12, 4)
	if err != nil {
		return Finding{}, err
	}
	x.Reading = teach.Reading{Outputs: teach.Single, Readout: teach.Fixed}
	single, err := learn.MeasureSizes(ctx, x, 100, 60, 40, 16, 8)
	if err != nil {
		return Finding{}, err
	}
	return randomFinding(whole, single)
}

func randomFinding(whole, single []learn.Measurement) (Finding, error) {
	numbers := map[string]float64{}
	wholeHolds, ofWhole, err := squareLaw(whole, numbers, "whole_")
	if err != nil {
		return Finding{}, err
	}
	singleHolds, ofSingle, err := squareLaw(single, numbers, "")
	if err != nil {
		return Finding{}, err
	}
	return Finding{
		Verdict: verdict(wholeHolds && singleHolds, wholeHolds || singleHolds), Strength: Measured, Numbers: numbers,
		Evidence: "For the whole network " + ofWhole + " For one output with a fixed readout " + ofSingle,
	}, nil
}

// squareLaw applies the claim's rule to one reading, and adds its figures to numbers under a prefix.
func squareLaw(
	measurements []learn.Measurement, numbers map[string]float64, prefix string,
) (holds bool, evidence string, err error) {
	fits := map[learn.Law]learn.Growth{}
	for _, law := range []learn.Law{learn.Quadratic, learn.Power, learn.Exponential} {
		if fits[law], err = learn.Fit(law, measurements); err != nil {
			return false, "", err
		}
	}
	square, power, exponential := fits[learn.Quadratic], fits[learn.Power], fits[learn.Exponential]
	numbers[prefix+"p_quadratic"], numbers[prefix+"exponent"] = square.P, power.Rate
	numbers[prefix+"factor_per_bit"] = exponential.Rate
	var means []string
	for _, m := range measurements {
		means = append(means, m.Mean.String())
		numbers[fmt.Sprint(prefix, "mean_at_", m.Bits)] = m.Mean.Value
		numbers[prefix+"trials"] += float64(m.Trials)
		numbers[prefix+"censored"] += float64(m.Censored)
	}
	holds, outcome := square.P >= 0.001 || power.Rate <= 2, "is rejected"
	if holds {
		outcome = "is not rejected by these trials"
	}
	return holds, fmt.Sprintf("the law %s: from N = %d to %d annealing needs a mean of %s random patterns, "+
		"and %.0f of %.0f trials gave up; the best c·N² has χ² = %.0f on %d degrees of freedom, against %.1f for %v.",
		outcome, measurements[0].Bits, measurements[len(measurements)-1].Bits, strings.Join(means, ", "),
		numbers[prefix+"censored"], numbers[prefix+"trials"], square.ChiSquare, square.Freedom, exponential.ChiSquare,
		exponential), nil
}
