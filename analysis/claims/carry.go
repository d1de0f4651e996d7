package claims

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/analysis/stats"
	"github.com/sumlab-go/sumlab/sumnet"
)

func init() {
	register(Claim{
		ID: "carry", Says: "Examples with a carry are the hardest to learn.",
		Where: "The Energy Landscape", Notebook: "06_hard_examples",
		Rule: "Holds if classes with a carry into bit 1 are wrong more often, with 95% intervals apart, on Figure 1's " +
			"network and on the whole 2-bit adder, under both weightings. Needs a correction if only in some. " +
			"The rates for a carry out of either column are reported, and not judged.",
		judge: judgeCarry,
	})
}

// wholeAdderStarts is small, because the end of a channel costs far more to classify than a minimum does.
const wholeAdderStarts = 150

// carryRates says how often the classes with a carry, and the rest, are wrong where descent fails.
type carryRates struct{ carry, rest stats.Estimate }

// carryCases holds the rates on Figure 1's network under each of the weightings, and then those on the whole adder.
type carryCases [4]carryRates

// carryResult holds the cases for the two meanings of "a carry": one into bit 1, and one out of either column.
type carryResult struct{ into, either carryCases }

func judgeCarry(ctx context.Context, shared *experiments) (Finding, error) {
	adder, err := sumnet.Adder(2, sumnet.Tied)
	if err != nil {
		return Finding{}, err
	}
	var r carryResult
	for i, weighting := range weightings {
		s, err := shared.figure1(ctx, weighting)
		if err == nil {
			r.into[i], r.either[i], err = s.carryRates(ctx)
		}
		if err == nil {
			s, err = shared.survey(ctx, adder, wholeAdderStarts, weighting)
		}
		if err == nil {
			r.into[len(weightings)+i], r.either[len(weightings)+i], err = s.carryRates(ctx)
		}
		if err != nil {
			return Finding{}, err
		}
	}
	return r.finding(), nil
}

// carriesIn reports whether a 2-bit example has a carry into bit 1.
func carriesIn(e sumnet.Example) bool { return e.Carries()[0] }

// carriesAnywhere reports whether an example has a carry out of any column.
func carriesAnywhere(e sumnet.Example) bool { return slices.Contains(e.Carries(), true) }

func (s survey) carryRates(ctx context.Context) (into, either carryRates, err error) {
	failures, err := landscape.FindFailures(ctx, s.energy, s.census)
	split := func(carries func(sumnet.Example) bool) carryRates {
		return carryRates{
			carry: failures.Rate(func(t sumnet.Term) bool { return carries(t.Example) }),
			rest:  failures.Rate(func(t sumnet.Term) bool { return !carries(t.Example) }),
		}
	}
	return split(carriesIn), split(carriesAnywhere), err
}

// report adds the rates to numbers under a prefix. It returns them in words, and in how many cases a carry is harder.
func (c carryCases) report(numbers map[string]float64, prefix string) (text string, harder int) {
	var words []string
	for i, rates := range c {
		weighting := weightings[i%len(weightings)]
		key := string(weighting)
		if i >= len(weightings) {
			key += "_whole_adder"
		}
		if rates.carry.Low > rates.rest.High {
			harder++
		}
		numbers[prefix+"carry_"+key], numbers[prefix+"rest_"+key] = rates.carry.Value, rates.rest.Value
		words = append(words, fmt.Sprintf("%s against %s under %s", rates.carry.Percent(), rates.rest.Percent(), weighting))
	}
	return fmt.Sprintf("%s; on the whole 2-bit adder, %s", strings.Join(words[:len(weightings)], ", and "),
		strings.Join(words[len(weightings):], ", and ")), harder
}

func (r carryResult) finding() Finding {
	numbers := map[string]float64{}
	into, harder := r.into.report(numbers, "")
	either, _ := r.either.report(numbers, "any_")
	return Finding{
		Verdict: verdict(harder == len(r.into), harder > 0), Strength: Measured, Numbers: numbers,
		Evidence: fmt.Sprintf("The verdict is for a carry into bit 1. Where descent leaves some example wrong, classes "+
			"with one are wrong, compared with the rest, in %s. For a carry out of either column the figures are %s.",
			into, either),
	}
}
