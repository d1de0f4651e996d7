package claims

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/sumnet"
)

func init() {
	register(Claim{
		ID:    "on-off",
		Says:  "Near a global minimum ON and OFF examples behave differently, and some contribute more than others.",
		Where: "The Energy Landscape; Figure 3", Notebook: "06_hard_examples",
		Rule: "Holds if at every near-solution the output's threshold sorts ON from OFF, " +
			"and the largest example typically has over twice the mean energy. Needs a correction if only one is so.",
		judge: judgeOnOff,
	}, Claim{
		ID:    "two-kinds",
		Says:  "In some local minima every example has energy 0.08; in others some examples are learnt and some are not.",
		Where: "The Energy Landscape; Figure 4", Notebook: "04_local_minima",
		Rule: "Holds if the census has both kinds and the common energy is 0.08. Needs a correction if both occur but " +
			"that energy differs.",
		judge: judgeTwoKinds,
	})
}

// nearlySolved is the energy below which a point stands for a global minimum, which no finite weights attain.
const nearlySolved = 1e-4

// onOffResult describes the examples at some near-solutions.
type onOffResult struct {
	sorted  int       // at how many the ON examples are exactly those that mind a higher threshold more than a lower one
	largest []float64 // at each, the largest energy of an example over the mean
}

func judgeOnOff(ctx context.Context, shared *experiments) (Finding, error) {
	energy, err := sumnet.NewEnergy(sumnet.Figure1())
	if err != nil {
		return Finding{}, err
	}
	rules := descent.Rules{Starts: descent.Starts{N: 200, Seed: shared.seed}, Budget: 2000, Target: nearlySolved}
	records, err := descent.Race(ctx, energy, rules, descent.LevenbergMarquardt{})
	if err != nil {
		return Finding{}, err
	}
	var r onOffResult
	for _, trial := range records[0].Trials {
		if trial.Status != descent.Succeeded {
			continue
		}
		if err := r.add(energy, trial.X); err != nil {
			return Finding{}, err
		}
	}
	if len(r.largest) == 0 {
		return Finding{}, errors.New("no descent came near a global minimum")
	}
	return r.finding(), nil
}

// add moves the output's threshold at one point, and notes how the examples respond.
func (r *onOffResult) add(energy *sumnet.Energy, weights []float64) (err error) {
	var at [3][]float64 // with the threshold lower by 1, as it is, and higher by 1
	for i := range at {
		x := slices.Clone(weights)
		x[slices.Index(energy.Params(), "h0")] += float64(i - 1)
		if at[i], err = energy.PerExample(x); err != nil {
			return err
		}
	}
	sorted := true
	for k, term := range energy.Terms() {
		sorted = sorted && term.On[0] == (at[2][k] > at[0][k])
	}
	if sorted {
		r.sorted++
	}
	r.largest = append(r.largest, floats.Max(at[1])/stat.Mean(at[1], nil))
	return nil
}

func (r onOffResult) finding() Finding {
	median := stat.Quantile(0.5, stat.Empirical, slices.Sorted(slices.Values(r.largest)), nil)
	differ, unequal := r.sorted == len(r.largest), median > 2
	return Finding{
		Verdict: verdict(differ && unequal, differ || unequal), Strength: Measured,
		Evidence: fmt.Sprintf("At %d of %d points with E < %g, every ON example's energy rises more when h0 goes up, "+
			"and every OFF example's when it goes down. "+
			"The largest class has a median of %.1f times the mean energy.", r.sorted, len(r.largest), nearlySolved, median),
		Numbers: map[string]float64{
			"points": float64(len(r.largest)), "sorted": float64(r.sorted),
			"largest_over_mean": median,
		},
	}
}

// kindsResult counts the descents that end on each of the paper's two kinds of local minimum.
type kindsResult struct {
	equal, mixed, other int
	common              float64 // the energy of every example at the first kind
}

func judgeTwoKinds(ctx context.Context, shared *experiments) (Finding, error) {
	s, err := shared.figure1(ctx, sumnet.Patterns)
	if err != nil {
		return Finding{}, err
	}
	// An example is learnt if its output is within half of δ of its target.
	// It is not learnt if it is on the wrong side of ½.
	learnt, unlearnt := math.Pow(s.energy.Delta()/2, 2), math.Pow(0.5-s.energy.Delta(), 2)
	var r kindsResult
	for _, g := range s.minima() {
		energies, err := s.energy.PerExample(g.X)
		if err != nil {
			return Finding{}, err
		}
		switch least, most := floats.Min(energies), floats.Max(energies); {
		case most-least < 1e-4:
			r.equal, r.common = r.equal+g.Count, stat.Mean(energies, nil)
		case least < learnt && most > unlearnt:
			r.mixed += g.Count
		default:
			r.other += g.Count
		}
	}
	return r.finding(), nil
}

func (r kindsResult) finding() Finding {
	const inFigure4 = 0.08
	both := r.equal > 0 && r.mixed > 0
	f := Finding{
		Verdict: verdict(both && math.Abs(r.common-inFigure4) < 0.005, both), Strength: Measured,
		Evidence: fmt.Sprintf("Of the descents that end on a local minimum, %d have all examples equal, "+
			"%d have some learnt and some wrong, and %d are of neither kind.", r.equal, r.mixed, r.other),
		Numbers: map[string]float64{"equal": float64(r.equal), "mixed": float64(r.mixed), "other": float64(r.other)},
	}
	if r.equal > 0 {
		f.Numbers["common_energy"] = r.common
		f.Evidence += fmt.Sprintf(" By Eq. 1 the common energy is %.3g", r.common)
		if math.Abs(r.common/2-inFigure4) < 0.005 {
			f.Evidence += fmt.Sprintf("; Figure 4's %g needs a factor ½ that Eq. 1 lacks", inFigure4)
		}
		f.Evidence += "."
	}
	return f
}
