package claims

import (
	"context"
	"fmt"
	"strings"

	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/analysis/stats"
	"github.com/sumlab-go/sumlab/sumnet"
)

func init() {
	register(Claim{
		ID: "carry", Says: "Examples with a carry are the hardest to learn.",
		Where: "The Energy Landscape", Notebook: "05_hard_examples",
		Rule: "Holds if classes with a carry out of column 0 are wrong more often, with 95% intervals apart, on " +
			"Figure 1's network and on the whole 2-bit adder, under both weightings. Needs a correction if only in some.",
		judge: judgeCarry,
	})
}

// wholeAdderStarts is small, because the end of a channel costs far more to classify than a minimum does.
const wholeAdderStarts = 150

// carryRates says how often the classes with a carry, and the rest, are wrong where descent fails.
type carryRates struct{ carry, rest stats.Estimate }

// carryResult holds the rates on Figure 1's network under each of the weightings, and then those on the whole adder.
type carryResult [4]carryRates

func judgeCarry(ctx context.Context, shared *experiments) (Finding, error) {
	adder, err := sumnet.Adder(2, sumnet.Tied)
	if err != nil {
		return Finding{}, err
	}
	var r carryResult
	for i, weighting := range weightings {
		s, err := shared.figure1(ctx, weighting)
		if err == nil {
			r[i], err = s.carryRates(ctx)
		}
		if err == nil {
			s, err = shared.survey(ctx, adder, wholeAdderStarts, weighting)
		}
		if err == nil {
			r[len(weightings)+i], err = s.carryRates(ctx)
		}
		if err != nil {
			return Finding{}, err
		}
	}
	return r.finding(), nil
}

func (s survey) carryRates(ctx context.Context) (carryRates, error) {
	failures, err := landscape.FindFailures(ctx, s.energy, s.census)
	return carryRates{
		carry: failures.Rate(func(t sumnet.Term) bool { return t.Example.Carries()[0] }),
		rest:  failures.Rate(func(t sumnet.Term) bool { return !t.Example.Carries()[0] }),
	}, err
}

func (r carryResult) finding() Finding {
	f := Finding{Strength: Measured, Numbers: map[string]float64{}}
	harder, words := 0, []string{}
	for i, rates := range r {
		weighting := weightings[i%len(weightings)]
		key := string(weighting)
		if i >= len(weightings) {
			key += "_whole_adder"
		}
		if rates.carry.Low > rates.rest.High {
			harder++
		}
		f.Numbers["carry_"+key], f.Numbers["rest_"+key] = rates.carry.Value, rates.rest.Value
		words = append(words, fmt.Sprintf("%s against %s under %s", rates.carry.Percent(), rates.rest.Percent(), weighting))
	}
	f.Verdict = verdict(harder == len(r), harder > 0)
	f.Evidence = fmt.Sprintf("Where descent leaves some example wrong, classes with a carry out of column 0 are wrong, "+
		"compared with the rest, in %s. On the whole 2-bit adder the figures are %s.",
		strings.Join(words[:len(weightings)], ", and "), strings.Join(words[len(weightings):], ", and "))
	return f
}
