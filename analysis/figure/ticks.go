package figure

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
)

// marks returns the ticks of an axis that has room for about n labels.
func (a axis) marks(n float64) []plot.Tick {
	n = max(n, 3)
	ticks := slices.Clone(a.ticks)
	switch {
	case a.ticks != nil:
	case a.log && a.max/a.min >= 6:
		ticks = a.logMarks(n)
	default:
		step := roundStep(halfSpan(a.min, a.max) / n * 2)
		if math.Floor(a.max/step)-math.Ceil(a.min/step) < 2 { // too few to read a scale from
			step = roundStep(step / 2)
		}
		if a.whole {
			step = max(step, 1)
		}
		first := math.Ceil(a.min/step - 1e-9)
		for i := range int(n*4) + 2 {
			v := (first + float64(i)) * step
			ticks = append(ticks, plot.Tick{Value: v, Label: onGrid(v, step, max(-a.min, a.max))})
		}
	}
	ticks = slices.DeleteFunc(ticks, func(t plot.Tick) bool {
		return !finite(t.Value) || a.log && t.Value <= 0 || math.Abs(a.Normalize(0, 0, t.Value)-0.5) > 0.5+1e-9
	})
	for i := range ticks {
		ticks[i].Value = max(a.min, min(ticks[i].Value, a.max))
	}
	return ticks
}

// logMarks returns ticks at powers of ten: at only some if they are many, and also between them if they are few.
func (a axis) logMarks(n float64) []plot.Tick {
	low, high := log10(a.min), log10(a.max)
	stride, multiples := int(math.Ceil((high-low)/n/1.2)), []float64{1}
	if stride > 3 {
		stride = int(roundStep(float64(stride)))
	}
	if high-low < min(n/2.2, 2.5) {
		multiples = []float64{1, 2, 5}
	} else if high-low < 2 {
		multiples = []float64{1, 3}
	}
	var ticks []plot.Tick
	for e := int(math.Floor(low)); e <= int(math.Ceil(high)); e++ {
		for _, m := range multiples {
			v := m * math.Pow10(e)
			label := scientific(v, 1)
			if low > -4 && high < 5 {
				label = number(v, 1)
			}
			if e%stride == 0 {
				ticks = append(ticks, plot.Tick{Value: v, Label: label})
			}
		}
	}
	return ticks
}

// roundStep returns 1, 2 or 5 times a power of ten, near the given step.
func roundStep(step float64) float64 {
	unit := math.Pow10(int(math.Floor(log10(step))))
	for _, m := range []float64{1, 2, 5} {
		if step/unit <= 1.45*m {
			return m * unit
		}
	}
	return 10 * unit
}
