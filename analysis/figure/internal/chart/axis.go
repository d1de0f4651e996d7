package chart

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// An Axis maps values to shares of its length, and chooses its own ticks.
type Axis struct {
	Label    string
	Log      bool
	Fixed    bool // Min and Max were chosen, not fitted
	Min, Max float64
	Ticks    []plot.Tick // chosen ticks, if any
	Hidden   bool
	Reversed bool
	whole    bool // the data are integers, and so should the ticks be
	floored  bool // some values are too low for a logarithmic axis
}

// LogX makes the x axis logarithmic.
func (f *Chart) LogX() *Chart {
	f.X.Log = true
	return f
}

// LogY makes the y axis logarithmic.
func (f *Chart) LogY() *Chart {
	f.Y.Log = true
	return f
}

// XRange sets the ends of the x axis.
func (f *Chart) XRange(from, to float64) *Chart { return f.Fail(f.X.setRange(from, to)) }

// YRange sets the ends of the y axis.
func (f *Chart) YRange(from, to float64) *Chart { return f.Fail(f.Y.setRange(from, to)) }

// XTicks puts the ticks of the x axis at the given values, with labels if there are any.
func (f *Chart) XTicks(values []float64, labels ...string) *Chart {
	return f.Fail(f.X.setTicks(values, labels))
}

func (a *Axis) setRange(from, to float64) error {
	if !Finite(from) || !Finite(to) || from >= to {
		return fmt.Errorf("a range must go from one finite number up to another, not from %g to %g", from, to)
	}
	if to-from < max(1e-14*math.Abs(to), finest) {
		return fmt.Errorf("the range from %g to %g is too short for float64 to divide", from, to)
	}
	a.Min, a.Max, a.Fixed = from, to, true
	return nil
}

func (a *Axis) setTicks(values []float64, labels []string) error {
	if len(labels) > 0 && len(labels) != len(values) {
		return fmt.Errorf("there are %d ticks but %d labels", len(values), len(labels))
	}
	a.Ticks = []plot.Tick{}
	for i, v := range values {
		if !Finite(v) {
			return fmt.Errorf("a tick cannot stand at %g", v)
		}
		tick := plot.Tick{Value: v, Label: Number(v, 6)}
		if len(labels) > 0 {
			tick.Label = labels[i]
		}
		a.Ticks = append(a.Ticks, tick)
	}
	return nil
}

// fitAxes returns the axes with ranges that hold the data.
func (f *Chart) fitAxes() (x, y Axis, err error) {
	var xs, ys []float64
	bars, headroom := f.bars(), 0.05
	for _, s := range f.Series {
		if s.kind != hRule {
			xs = append(xs, s.Xs...)
		}
		if s.kind != vRule {
			ys = append(append(append(ys, s.Ys...), s.Low...), s.High...)
		}
		for _, b := range bars[s] {
			ys = append(ys, b.to)
		}
		if s.Labels != nil {
			headroom = 0.12
		}
	}
	if f.Backdrop == nil && (len(xs) == 0 && !f.X.Fixed || len(ys) == 0 && !f.Y.Fixed) {
		return x, y, errors.New("there is nothing to draw")
	}
	x, y = f.X, f.Y
	if len(f.Categories) > 0 {
		if x.Log {
			return x, y, errors.New("an axis of categories cannot be logarithmic")
		}
		if !x.Fixed {
			x.Min, x.Max, x.Fixed = -0.6, float64(len(f.Categories))-0.4, true
		}
		x.Reversed, x.Ticks = f.horizontal, nil
		for i, category := range f.Categories {
			x.Ticks = append(x.Ticks, plot.Tick{Value: float64(i), Label: category})
		}
		if !y.Log {
			ys = append(ys, 0)
		}
	}
	if err := x.fit(xs, 0.025, 0.025); err != nil {
		return x, y, fmt.Errorf("the x axis %w", err)
	}
	footroom := 0.05
	if len(bars) > 0 && slices.Min(ys) == 0 && !y.Log {
		footroom = 0
	}
	if err := y.fit(ys, footroom, headroom); err != nil {
		return x, y, fmt.Errorf("the y axis %w", err)
	}
	return x, y, nil
}

// fit sets the range to that of the values, with margins as shares of it.
func (a *Axis) fit(values []float64, below, above float64) error {
	low, high := math.Inf(1), math.Inf(-1)
	a.whole = len(values) > 0
	for _, v := range values {
		if a.Log && v <= 0 {
			a.floored = true
			continue
		}
		low, high = min(low, v), max(high, v)
		a.whole = a.whole && v == math.Trunc(v)
	}
	a.whole = a.whole && high-low >= 2
	switch {
	case a.Fixed && a.Log && a.Min <= 0:
		return fmt.Errorf("is logarithmic, so it cannot start at %g", a.Min)
	case a.Fixed:
		return nil
	case low > high:
		return errors.New("is logarithmic, but no value is positive")
	case !Finite(low) || !Finite(high): // Stacked bars can add up to that.
		return errors.New("reaches beyond what a float64 holds")
	case high-low > max(1e-12*math.Abs(high), finest):
		a.Min, a.Max = low, high
	case a.Log:
		a.Min, a.Max = max(low/2, math.SmallestNonzeroFloat64), clamp(high*2)
	default: // constant but for rounding
		half := math.Abs(high) / 10
		if half < finest {
			half = 1
		}
		a.Min, a.Max = clamp(low-half), clamp(high+half)
	}
	if a.floored {
		below *= 2
	}
	a.Min, a.Max = min(a.At(-below), low), max(a.At(1+above), high)
	if a.Log {
		a.Min = max(a.Min, math.SmallestNonzeroFloat64)
	}
	return nil
}

// finest is the shortest range that can be divided into ticks. It holds some thousands of float64s.
const finest = 1e-320

// clamp brings a value that has overflowed back to the largest float64.
func clamp(v float64) float64 { return max(-math.MaxFloat64, min(v, math.MaxFloat64)) }

// halfSpan returns (to − from)/2, which unlike the difference itself cannot overflow.
func halfSpan(from, to float64) float64 { return to/2 - from/2 }

// log10 is right for subnormal numbers too, which [math.Log] and [math.Log10] are not on amd64.
func log10(v float64) float64 { return math.Log2(v) * (math.Ln2 / math.Ln10) }

// At returns the value at a share of the way along the axis.
func (a Axis) At(share float64) float64 {
	if a.Log {
		return clamp(math.Exp2((1-share)*math.Log2(a.Min) + share*math.Log2(a.Max)))
	}
	return clamp(2 * (a.Min/2 + share*halfSpan(a.Min, a.Max)))
}

// Normalize implements [plot.Normalizer]. Values far outside come back merely well outside.
func (a Axis) Normalize(_, _, v float64) float64 {
	share := halfSpan(a.Min, v) / halfSpan(a.Min, a.Max)
	if a.Log {
		share = 0
		if v > 0 {
			share = (log10(v) - log10(a.Min)) / (log10(a.Max) - log10(a.Min))
		}
	}
	if a.Reversed {
		share = 1 - share
	}
	return max(-1e6, min(share, 1e6))
}

// caption returns the axis's label, broken to fit a length, and the room that it needs beside the axis.
func (a Axis) caption(length vg.Length) (text string, room vg.Length) {
	if text = a.Label; a.floored {
		text += " (≤ 0 at the edge)"
	}
	if text == "" {
		return "", 0
	}
	text = wrap(text, LabelText, length)
	return text, LabelText.Height(text) + 8
}

// configure copies the axis to gonum's, and returns its ticks. Length is the room it has.
func (a Axis) configure(to *plot.Axis, length vg.Length, upright bool) []plot.Tick {
	to.Min, to.Max, to.Scale = a.Min, a.Max, a
	to.Tick.Label = Aligned(SmallText, to.Tick.Label.XAlign, to.Tick.Label.YAlign)
	to.Tick.Label.Handler = typesetter{shift: vg.Point{Y: -2.5}}
	to.Padding = 0
	to.LineStyle, to.Tick.LineStyle = Solid.Line(Grey, 1), Solid.Line(Grey, 1)
	to.Tick.Length = 4

	var ticks []plot.Tick
	switch {
	case a.Hidden:
		to.Width = 0
	case upright:
		to.Width, to.Tick.Width = 0, 0
		ticks = a.marks(float64(length / 50))
	default:
		ticks = a.marks(float64(length / 75))
		for n := float64(length / 75); a.Ticks == nil && n > 3 && widest(ticks)*vg.Length(len(ticks)) > 0.8*length; n-- {
			ticks = a.marks(n - 1)
		}
		room := length / vg.Length(max(len(ticks), 1))
		if a.Ticks != nil && widest(ticks) > room-4 {
			wrapped := slices.Clone(ticks)
			for i := range wrapped {
				wrapped[i].Label = wrap(wrapped[i].Label, SmallText, room-4)
			}
			if widest(wrapped) <= room-4 {
				ticks = wrapped
			} else {
				to.Tick.Label.Rotation = math.Pi / 3.5
				to.Tick.Label = Aligned(to.Tick.Label, draw.XRight, draw.YCenter)
			}
		}
	}
	to.Tick.Marker = plot.ConstantTicks(ticks)
	return ticks
}

func widest(ticks []plot.Tick) (width vg.Length) {
	for _, t := range ticks {
		width = max(width, SmallText.Width(t.Label))
	}
	return width
}
