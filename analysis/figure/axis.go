package figure

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

type axis struct {
	label    string
	log      bool
	fixed    bool // min and max were chosen, not fitted
	min, max float64
	ticks    []plot.Tick // chosen ticks, if any
	hidden   bool
	reversed bool
	whole    bool // the data are integers, and so should the ticks be
	floored  bool // some values are too low for a logarithmic axis
}

// LogX makes the x axis logarithmic. See [Figure.LogY].
func (f *Figure) LogX() *Figure {
	f.x.log = true
	return f
}

// LogY makes the y axis logarithmic. Values of zero or less are drawn at its lower
// edge, and the axis label says so. It is a mistake if no value is positive.
func (f *Figure) LogY() *Figure {
	f.y.log = true
	return f
}

// XRange sets the ends of the x axis. What lies outside is cut off.
func (f *Figure) XRange(from, to float64) *Figure { return f.fail(f.x.setRange(from, to)) }

// YRange sets the ends of the y axis. What lies outside is cut off.
func (f *Figure) YRange(from, to float64) *Figure { return f.fail(f.y.setRange(from, to)) }

// XTicks puts the ticks of the x axis at the given values, with labels if there are any.
func (f *Figure) XTicks(values []float64, labels ...string) *Figure {
	return f.fail(f.x.setTicks(values, labels))
}

func (a *axis) setRange(from, to float64) error {
	if !finite(to-from) || from >= to {
		return fmt.Errorf("a range must go from one finite number up to another, not from %g to %g", from, to)
	}
	a.min, a.max, a.fixed = from, to, true
	return nil
}

func (a *axis) setTicks(values []float64, labels []string) error {
	if len(labels) > 0 && len(labels) != len(values) {
		return fmt.Errorf("there are %d ticks but %d labels", len(values), len(labels))
	}
	a.ticks = []plot.Tick{}
	for i, v := range values {
		if !finite(v) {
			return fmt.Errorf("a tick cannot stand at %g", v)
		}
		tick := plot.Tick{Value: v, Label: number(v, 6)}
		if len(labels) > 0 {
			tick.Label = labels[i]
		}
		a.ticks = append(a.ticks, tick)
	}
	return nil
}

// fitAxes returns the axes with ranges that hold the data.
func (f *Figure) fitAxes() (x, y axis, err error) {
	var xs, ys []float64
	bars, headroom := f.bars(), 0.05
	for _, s := range f.series {
		if s.kind != hRule {
			xs = append(xs, s.xs...)
		}
		if s.kind != vRule {
			ys = append(append(append(ys, s.ys...), s.low...), s.high...)
		}
		for _, b := range bars[s] {
			ys = append(ys, b.to)
		}
		if s.labels != nil {
			headroom = 0.12
		}
	}
	if f.backdrop == nil && (len(xs) == 0 && !f.x.fixed || len(ys) == 0 && !f.y.fixed) {
		return x, y, errors.New("there is nothing to draw")
	}
	x, y = f.x, f.y
	if len(f.categories) > 0 {
		if x.log {
			return x, y, errors.New("an axis of categories cannot be logarithmic")
		}
		if !x.fixed {
			x.min, x.max, x.fixed = -0.6, float64(len(f.categories))-0.4, true
		}
		x.reversed, x.ticks = f.horizontal, nil
		for i, category := range f.categories {
			x.ticks = append(x.ticks, plot.Tick{Value: float64(i), Label: category})
		}
		if !y.log {
			ys = append(ys, 0)
		}
	}
	if err := x.fit(xs, 0.025, 0.025); err != nil {
		return x, y, fmt.Errorf("the x axis %w", err)
	}
	footroom := 0.05
	if len(bars) > 0 && slices.Min(ys) == 0 && !y.log {
		footroom = 0
	}
	if err := y.fit(ys, footroom, headroom); err != nil {
		return x, y, fmt.Errorf("the y axis %w", err)
	}
	return x, y, nil
}

// fit sets the range to that of the values, with margins as shares of it.
func (a *axis) fit(values []float64, below, above float64) error {
	low, high := math.Inf(1), math.Inf(-1)
	a.whole = len(values) > 0
	for _, v := range values {
		if a.log && v <= 0 {
			a.floored = true
			continue
		}
		low, high = min(low, v), max(high, v)
		a.whole = a.whole && v == math.Trunc(v)
	}
	a.whole = a.whole && high-low >= 2
	switch {
	case a.fixed && a.log && a.min <= 0:
		return fmt.Errorf("is logarithmic, so it cannot start at %g", a.min)
	case a.fixed:
		return nil
	case low > high:
		return errors.New("is logarithmic, but no value is positive")
	case high-low > max(1e-12*math.Abs(high), 1e-300):
		a.min, a.max = low, high
	case a.log:
		a.min, a.max = low/2, high*2
	default: // constant but for rounding
		half := math.Abs(high) / 10
		if half < 1e-300 {
			half = 1
		}
		a.min, a.max = low-half, high+half
	}
	if a.floored {
		below *= 2
	}
	a.min, a.max = a.at(-below), a.at(1+above)
	if a.log {
		a.min = max(a.min, math.SmallestNonzeroFloat64)
	}
	if !finite(a.max - a.min) {
		return errors.New("spans more than a float64 holds")
	}
	return nil
}

// at returns the value at a share of the way along the axis.
func (a axis) at(share float64) float64 {
	if a.log {
		return math.Exp((1-share)*math.Log(a.min) + share*math.Log(a.max))
	}
	return a.min + share*(a.max-a.min)
}

// Normalize implements [plot.Normalizer]. Values far outside come back merely well outside.
func (a axis) Normalize(_, _, v float64) float64 {
	share := (v - a.min) / (a.max - a.min)
	if a.log {
		share = 0
		if v > 0 {
			share = (math.Log(v) - math.Log(a.min)) / (math.Log(a.max) - math.Log(a.min))
		}
	}
	if a.reversed {
		share = 1 - share
	}
	return max(-1e6, min(share, 1e6))
}

// marks returns the ticks of an axis that has room for about n labels.
func (a axis) marks(n float64) []plot.Tick {
	n = max(n, 3)
	ticks := slices.Clone(a.ticks)
	switch {
	case a.ticks != nil:
	case a.log && a.max/a.min >= 6:
		ticks = a.logMarks(n)
	default:
		step := roundStep((a.max - a.min) / n)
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
		return a.log && t.Value <= 0 || math.Abs(a.Normalize(0, 0, t.Value)-0.5) > 0.5+1e-9
	})
	for i := range ticks {
		ticks[i].Value = max(a.min, min(ticks[i].Value, a.max))
	}
	return ticks
}

func (a axis) logMarks(n float64) []plot.Tick {
	low, high := math.Log10(a.min), math.Log10(a.max)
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
	unit := math.Pow(10, math.Floor(math.Log10(step)))
	for _, m := range []float64{1, 2, 5} {
		if step <= 1.45*m*unit {
			return m * unit
		}
	}
	return 10 * unit
}

// onGrid writes a multiple of step with as many digits as its neighbours, the greatest of which is reach.
func onGrid(v, step, reach float64) string {
	switch {
	case v == 0:
		return "0"
	case reach < 1e-3 || reach >= 1e6:
		return scientific(v, 2+int(math.Log10(reach/step)))
	}
	decimals := max(0, int(math.Ceil(-math.Log10(step)-1e-9)))
	return minus(strconv.FormatFloat(v, 'f', decimals, 64))
}

// number writes a value to some significant digits, as in print: −0.25, 3×10⁻⁷.
func number(v float64, digits int) string {
	if size := math.Abs(v); v != 0 && (size < 1e-4 || size >= 1e6) {
		return scientific(v, digits)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
	return minus(strconv.FormatFloat(rounded, 'f', -1, 64))
}

func scientific(v float64, digits int) string {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', digits-1, 64), "e")
	m, _ := strconv.ParseFloat(mantissa, 64)
	e, _ := strconv.Atoi(exponent)
	switch {
	case e == 0:
		return minus(fmt.Sprint(m))
	case m == 1:
		return minus(fmt.Sprintf("10^{%d}", e))
	}
	return minus(fmt.Sprintf("%v×10^{%d}", m, e))
}

func minus(s string) string { return strings.ReplaceAll(s, "-", "−") }

// caption returns the axis's label, broken to fit a length, and the room that it needs beside the axis.
func (a axis) caption(length vg.Length) (text string, room vg.Length) {
	if text = a.label; a.floored {
		text += " (≤ 0 at the edge)"
	}
	if text == "" {
		return "", 0
	}
	text = wrap(text, labelText, length)
	return text, labelText.Height(text) + 8
}

// configure copies the axis to gonum's, and returns its ticks. Length is the room it has.
func (a axis) configure(to *plot.Axis, length vg.Length, upright bool) []plot.Tick {
	to.Min, to.Max, to.Scale = a.min, a.max, a
	to.Tick.Label = aligned(smallText, to.Tick.Label.XAlign, to.Tick.Label.YAlign)
	to.Tick.Label.Handler = typesetter{shift: vg.Point{Y: -2.5}}
	to.Padding = 0
	to.LineStyle, to.Tick.LineStyle = Solid.line(Grey, 1), Solid.line(Grey, 1)
	to.Tick.Length = 4

	var ticks []plot.Tick
	switch {
	case a.hidden:
		to.Width = 0
	case upright:
		to.Width, to.Tick.Width = 0, 0
		ticks = a.marks(float64(length / 50))
	default:
		ticks = a.marks(float64(length / 75))
		for n := float64(length / 75); a.ticks == nil && n > 3 && widest(ticks)*vg.Length(len(ticks)) > 0.8*length; n-- {
			ticks = a.marks(n - 1)
		}
		room := length / vg.Length(max(len(ticks), 1))
		if a.ticks != nil && widest(ticks) > room-4 {
			wrapped := slices.Clone(ticks)
			for i := range wrapped {
				wrapped[i].Label = wrap(wrapped[i].Label, smallText, room-4)
			}
			if widest(wrapped) <= room-4 {
				ticks = wrapped
			} else {
				to.Tick.Label.Rotation = math.Pi / 3.5
				to.Tick.Label = aligned(to.Tick.Label, draw.XRight, draw.YCenter)
			}
		}
	}
	to.Tick.Marker = plot.ConstantTicks(ticks)
	return ticks
}

func widest(ticks []plot.Tick) (width vg.Length) {
	for _, t := range ticks {
		width = max(width, smallText.Width(t.Label))
	}
	return width
}
