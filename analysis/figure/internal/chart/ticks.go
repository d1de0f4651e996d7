package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
)

// marks returns the ticks of an axis that has room for about n labels.
func (a Axis) marks(n float64) []plot.Tick {
	n = max(n, 3)
	ticks := slices.Clone(a.Ticks)
	switch {
	case a.Ticks != nil:
	case a.Log && a.Max/a.Min >= 6:
		ticks = a.logMarks(n)
	default:
		step := roundStep(halfSpan(a.Min, a.Max) / n * 2)
		if math.Floor(a.Max/step)-math.Ceil(a.Min/step) < 2 { // too few to read a scale from
			step = roundStep(step / 2)
		}
		if a.whole {
			step = max(step, 1)
		}
		first := math.Ceil(a.Min/step - 1e-9)
		for i := range int(n*4) + 2 {
			v := (first + float64(i)) * step
			ticks = append(ticks, plot.Tick{Value: v, Label: onGrid(v, step, max(-a.Min, a.Max))})
		}
	}
	ticks = slices.DeleteFunc(ticks, func(t plot.Tick) bool {
		return !Finite(t.Value) || a.Log && t.Value <= 0 || math.Abs(a.Normalize(0, 0, t.Value)-0.5) > 0.5+1e-9
	})
	for i := range ticks {
		ticks[i].Value = max(a.Min, min(ticks[i].Value, a.Max))
	}
	return ticks
}

// logMarks returns ticks at powers of ten: at only some if they are many, and also between them if they are few.
func (a Axis) logMarks(n float64) []plot.Tick {
	low, high := log10(a.Min), log10(a.Max)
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
			label := Scientific(v, 1)
			if low > -4 && high < 5 {
				label = Number(v, 1)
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
