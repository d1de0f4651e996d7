package stats

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// An Estimate is a measured value with its 95% confidence interval.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Wilson estimates a share from k successes in n trials, with Wilson's score
// interval, which stays sensible at k = 0 and k = n. With no trials, or a k outside
// 0 to n, nothing is known and the interval is [0, 1].
func Wilson(k, n int) Estimate {
	if n <= 0 || k < 0 || k > n {
		return Estimate{High: 1}
	}
	z := distuv.UnitNormal.Quantile(0.975)
	p, c := float64(k)/float64(n), z*z/float64(n)
	centre := (p + c/2) / (1 + c)
	half := math.Sqrt(c*p*(1-p)+c*c/4) / (1 + c)
	return Estimate{Value: p, Low: min(p, max(0, centre-half)), High: max(p, min(1, centre+half))}
}

// Mean estimates a mean, with Student's interval. With fewer than two values the interval is infinite.
func Mean(values []float64) Estimate {
	n := float64(len(values))
	if n < 2 {
		e := Estimate{Low: math.Inf(-1), High: math.Inf(1)}
		if n == 1 {
			e.Value = values[0]
		}
		return e
	}
	mean, deviation := stat.MeanStdDev(values, nil)
	half := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * deviation / math.Sqrt(n)
	return Estimate{Value: mean, Low: mean - half, High: mean + half}
}

// String returns the value and its interval to three digits, or in the thousands as whole numbers.
func (e Estimate) String() string {
	short := func(v float64) string {
		if size := math.Abs(v); size >= 999.5 && size < 1e6 {
			return fmt.Sprintf("%.0f", v)
		}
		return fmt.Sprintf("%.3g", v)
	}
	return fmt.Sprintf("%s (%s to %s)", short(e.Value), short(e.Low), short(e.High))
}

// Percent returns a share and its interval in per cent. It has one decimal, or as many more as it
// takes for what happened not to read as 0.0%, and what did not always happen not to read as 100.0%.
func (e Estimate) Percent() string {
	decimals := 1
	gap := 100 * cmp.Or(min(e.Value, 1-e.Value), e.High-e.Low) // at 0 or 1, the interval must still show
	if gap > 0 && gap <= 0.05 {
		decimals = min(int(math.Ceil(-math.Log10(gap))), 12)
	}
	return fmt.Sprintf("%.*f%% (%.*f–%.*f)", decimals, 100*e.Value, decimals, 100*e.Low, decimals, 100*e.High)
}
