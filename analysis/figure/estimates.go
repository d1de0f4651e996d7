package figure

import "github.com/sumlab-go/sumlab/analysis/stats"

// Shares draws measured shares as bars in per cent, each with its confidence interval.
func (f *Figure) Shares(name string, categories []string, shares []stats.Estimate, style ...Style) *Figure {
	var values, low, high []float64
	for _, s := range shares {
		values, low, high = append(values, 100*s.Value), append(low, 100*s.Low), append(high, 100*s.High)
	}
	return f.Bars(name, categories, values, append([]Style{Interval(low, high)}, style...)...)
}
