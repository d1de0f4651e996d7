package figure

import "github.com/sumlab-go/sumlab/analysis/teach/learn"

// Waits adds the mean number of random examples at each N, with its interval.
func (f *Figure) Waits(name string, measurements []learn.Measurement, style ...Style) *Figure {
	var bits, mean, low, high []float64
	for _, m := range measurements {
		bits, mean = append(bits, float64(m.Bits)), append(mean, m.Mean.Value)
		low, high = append(low, m.Mean.Low), append(high, m.Mean.High)
	}
	return f.Points(name, bits, mean, append([]Style{Interval(low, high)}, style...)...)
}

// Generalisation adds the generalisation error, in per cent, against the number of examples, with its interval.
func (f *Figure) Generalisation(name string, stages []learn.Stage, style ...Style) *Figure {
	var examples, mean, low, high []float64
	for _, s := range stages {
		examples, mean = append(examples, float64(s.Examples)), append(mean, 100*s.Error.Value)
		low, high = append(low, 100*s.Error.Low), append(high, 100*s.Error.High)
	}
	return f.Line(name, examples, mean, append([]Style{Interval(low, high)}, style...)...)
}
