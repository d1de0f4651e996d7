package figure

import (
	"math"
	"strings"
	"testing"
)

func TestSharedAxesMakeLengthsComparable(t *testing.T) {
	short := New("", "a label that the other lacks", "y").Bars("", []string{"a"}, []float64{10}, Green)
	long := New("", "", "y").Bars("", []string{"a"}, []float64{40}, Purple)
	for want, row := range map[float64]*Figure{4: Row(short, long).ShareY(), 1: Row(short, long)} {
		img := raster(t, row)
		a, _ := ink(img, Green)
		b, _ := ink(img, Purple)
		if ratio := float64(b.Dy()) / float64(a.Dy()); math.Abs(ratio/want-1) > 0.1 || row.shareY && a.Max.Y != b.Max.Y {
			t.Errorf("the bars are %v and %v, and their lengths should be as 1 to %g", a, b, want)
		}
	}
	if short.y.fixed || long.y.label != "y" {
		t.Error("sharing an axis has changed the panels themselves")
	}
}

func TestSharedXHoldsEveryPanel(t *testing.T) {
	point := func(x float64) *Figure { return New("", "", "").LogX().Mark(x, 0, "") }
	f, err := Row(point(1), Row(point(10), point(1000))).ShareX().withSharedAxes()
	if err != nil {
		t.Fatal(err)
	}
	for i, panel := range f.leaves() {
		if x := panel.x; !x.fixed || x.min > 1 || x.min < 0.1 || x.max < 1000 || x.max > 1e4 {
			t.Errorf("panel %d runs from %g to %g", i+1, x.min, x.max)
		}
	}
}

func TestAxesThatCannotBeShared(t *testing.T) {
	bar := func(category string) *Figure { return New("", "", "").Bars("", []string{category}, []float64{1}) }
	for want, f := range map[string]*Figure{
		"logarithmic":          Row(bar("a"), bar("a").LogY()).ShareY(),
		"different categories": Row(bar("a"), bar("b")).ShareX(),
	} {
		if err := f.Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
