package chart

import (
	"math"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/figure/internal/figuretest"
)

// Three evenly spaced values must be drawn evenly spaced, on an axis that can be read, whatever their size.
func TestAxesHoldAnyFiniteRange(t *testing.T) {
	const most = math.MaxFloat64
	for _, c := range []struct {
		log    bool
		values []float64
	}{
		{true, []float64{1e-1, 1e147, 1e295}},
		{true, []float64{1e-308, 1, 1e308}},
		{true, []float64{1e-322, 1e-316, 1e-310}},
		{true, []float64{most / 4, most / 2, most}},
		{false, []float64{-most, 0, most}},
		{false, []float64{0, most / 2, most}},
		{false, []float64{-most, -0.9 * most, -0.8 * most}},
		{false, []float64{1e-305, 2e-305, 3e-305}},
		{false, []float64{-1e-315, 0, 1e-315}},
	} {
		f := New("", "", "").Size(400, 300)
		if c.log {
			f.LogX().LogY()
		}
		colours := []Colour{green, purple, orange}
		for i, v := range c.values {
			f.Points("", []float64{v}, []float64{v}, colours[i])
		}
		if err := f.Err(); err != nil {
			t.Errorf("%v: %v", c, err)
			continue
		}
		img := figuretest.Raster(t, f)
		var across []int
		for _, colour := range colours {
			box, _ := figuretest.Ink(img, colour)
			across = append(across, box.Min.X)
		}
		if first, second := across[1]-across[0], across[2]-across[1]; first < 200 || max(first-second, second-first) > 3 {
			t.Errorf("%v is drawn at %v", c, across)
		}
		if x, _, _ := f.fitAxes(); len(x.marks(5)) < 2 {
			t.Errorf("%v has the ticks %v", c, x.marks(5))
		}
	}
	if err := New("", "", "").XRange(-most, most).Curve("", -most, most, math.Atan).Err(); err != nil {
		t.Error(err)
	}
	for _, size := range []float64{most, 1e-315} {
		g := Grid{oneTwo, oneTwo, [][]float64{{-size, 0}, {size / 2, size}}}
		contours := New("", "", "")
		contours.Contours("height", g)
		for _, f := range []*Chart{contours, Matrix("", []string{"a", "b"}, []string{"c", "d"}, g.Values, green, purple)} {
			if colours := f.Key.colours; len(colours) < 5 || colours[0] == colours[len(colours)/2] {
				t.Errorf("%v has the colours %06X", f, colours)
			}
			figuretest.Raster(t, f)
		}
	}
}
