package chart

import (
	"math"
	"strings"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/figure/internal/figuretest"
)

func TestSharedAxesMakeLengthsComparable(t *testing.T) {
	short := New("", "a label that the other lacks", "y").Bars("", []string{"a"}, []float64{10}, green)
	long := New("", "", "y").Bars("", []string{"a"}, []float64{40}, purple)
	for want, row := range map[float64]*Chart{4: Row(short, long).ShareY(), 1: Row(short, long)} {
		img := figuretest.Raster(t, row)
		a, _ := figuretest.Ink(img, green)
		b, _ := figuretest.Ink(img, purple)
		if ratio := float64(b.Dy()) / float64(a.Dy()); math.Abs(ratio/want-1) > 0.1 || row.shareY && a.Max.Y != b.Max.Y {
			t.Errorf("the bars are %v and %v, and their lengths should be as 1 to %g", a, b, want)
		}
	}
	if short.Y.Fixed || long.Y.Label != "y" {
		t.Error("sharing an axis has changed the panels themselves")
	}
}

func TestSharedXHoldsEveryPanel(t *testing.T) {
	point := func(x float64) *Chart { return New("", "", "").LogX().Mark(x, 0, "") }
	f, err := Row(point(1), Row(point(10), point(1000))).ShareX().withSharedAxes()
	if err != nil {
		t.Fatal(err)
	}
	for i, panel := range f.Leaves() {
		if x := panel.X; !x.Fixed || x.Min > 1 || x.Min < 0.1 || x.Max < 1000 || x.Max > 1e4 {
			t.Errorf("panel %d runs from %g to %g", i+1, x.Min, x.Max)
		}
	}
}

func TestAxesThatCannotBeShared(t *testing.T) {
	bar := func(category string) *Chart { return New("", "", "").Bars("", []string{category}, []float64{1}) }
	for want, f := range map[string]*Chart{
		"logarithmic":          Row(bar("a"), bar("a").LogY()).ShareY(),
		"different categories": Row(bar("a"), bar("b")).ShareX(),
	} {
		if err := f.Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
