package landscape

import (
	"context"
	"errors"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/stats"
	"github.com/sumlab-go/sumlab/sumnet"
)

// Failures says which examples are still wrong where descents end short of a solution.
type Failures struct {
	Terms []sumnet.Term

	// Wrong has a row for each end with a wrong example, which says for each term whether some output
	// is nearer to another label than to its own. An output within 1e-6 of half-way is not counted as wrong.
	Wrong [][]bool

	// NoneWrong counts the ends that are no solutions and yet have no wrong example, such as
	// those in an adder's commonest channels. They are not failures, and have no row.
	NoneWrong int
}

// FindFailures looks at every end of a census of the network that is not a solution.
func FindFailures(ctx context.Context, s sumnet.Surface, c Census) (Failures, error) {
	e, ok := sumnet.As[sumnet.Neural](s)
	if !ok {
		return Failures{}, errors.New("the surface has no examples: it is not a network's energy")
	}
	if !e.Labelled() {
		return Failures{}, errors.New("the targets are measurements, so no answer is right or wrong; " +
			"the energy's PerExample gives the error of each example")
	}
	f := Failures{Terms: e.Terms()}
	for _, end := range c.Ends {
		if end.Group < 0 || c.Groups[end.Group].Kind == Solution {
			continue
		}
		margins, err := e.Margins(end.X)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return Failures{}, err
		}
		wrong := make([]bool, len(f.Terms))
		for t, margin := range margins {
			wrong[t] = margin < -1e-6
		}
		if slices.Contains(wrong, true) {
			f.Wrong = append(f.Wrong, wrong)
		} else {
			f.NoneWrong++
		}
	}
	return f, nil
}

// Rate returns how often the chosen terms are wrong. The terms of one end are not independent,
// so for several the interval is that of the mean, over ends, of the share that is wrong.
func (f Failures) Rate(chosen func(sumnet.Term) bool) stats.Estimate {
	shares, terms, total := make([]float64, len(f.Wrong)), 0, 0
	for t, term := range f.Terms {
		if !chosen(term) {
			continue
		}
		terms++
		for i, wrong := range f.Wrong {
			if wrong[t] {
				shares[i]++
				total++
			}
		}
	}
	if terms == 0 {
		return stats.Wilson(0, 0)
	}
	if terms == 1 || total == 0 || len(shares) < 2 {
		return stats.Wilson((total+terms/2)/terms, len(shares))
	}
	for i := range shares {
		shares[i] /= float64(terms)
	}
	rate := stats.Mean(shares)
	rate.Low, rate.High = max(rate.Low, 0), min(rate.High, 1)
	return rate
}
