package chart

import (
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/analysis/figure/internal/figuretest"
	"github.com/sumlab-go/sumlab/internal/property"
)

const green, purple, orange Colour = 0x009E73, 0xCC79A7, 0xE69F00

var oneTwo = []float64{1, 2}

func TestBarsAreAsLongAsTheirValues(t *testing.T) {
	for _, c := range []struct {
		name   string
		change func(*Chart) *Chart
		length func(image.Rectangle) int
		ratio  float64
	}{
		{"grouped", func(f *Chart) *Chart { return f }, image.Rectangle.Dy, 10},
		{"stacked", (*Chart).Stacked, image.Rectangle.Dy, 10},
		{"horizontal", (*Chart).Horizontal, image.Rectangle.Dx, 10},
		{"logarithmic", func(f *Chart) *Chart { return f.LogY().YRange(1, 1000) }, image.Rectangle.Dy, 2},
	} {
		a := []string{"a"}
		bars := New("", "", "").Bars("", a, []float64{10}, green).Bars("", a, []float64{100}, purple)
		img := figuretest.Raster(t, c.change(bars))
		short, _ := figuretest.Ink(img, green)
		long, _ := figuretest.Ink(img, purple)
		ratio := float64(c.length(long)) / float64(c.length(short))
		if math.Abs(ratio/c.ratio-1) > 0.04 || short.Overlaps(long) {
			t.Errorf("%s: the bars are %v and %v", c.name, short, long)
		}
	}
}

func TestLegendStaysClearOfTheData(t *testing.T) {
	f := New("A title", "", "").Bars("", []string{"all"}, []float64{1}, green).XRange(-0.1, 0.1).YRange(0, 1)
	for i := range 12 {
		f.Points(strings.Repeat("name ", 1+i%3)+string(rune('a'+i)), nil, nil, purple)
	}
	img := figuretest.Raster(t, f)
	legend, dots := figuretest.Ink(img, purple)
	if data, _ := figuretest.Ink(img, green); dots == 0 || legend.Max.Y > data.Min.Y {
		t.Errorf("the legend is at %v and the data at %v", legend, data)
	}
}

func TestContoursEncloseTheRightArea(t *testing.T) {
	bowl := Grid{}
	for i := range 41 {
		bowl.Xs = append(bowl.Xs, float64(i-20)/20)
	}
	bowl.Ys = bowl.Xs
	for _, v := range bowl.Ys {
		var row []float64
		for _, u := range bowl.Xs {
			row = append(row, 0.01+u*u+v*v)
		}
		bowl.Values = append(bowl.Values, row)
	}
	f := New("", "", "")
	f.Contours("height", bowl)
	var share float64
	backdrop := f.Backdrop
	f.Backdrop = func(fr *Frame) {
		backdrop(fr)
		region, _ := above(fr, bowl, 0.51)
		for i := 1; i < len(region); i++ {
			if a, b := region[i-1].Pos, region[i].Pos; region[i].Type == vg.LineComp {
				share += float64((a.X*b.Y - a.Y*b.X) / 2 / fr.Size().X / fr.Size().Y)
			}
		}
	}
	figuretest.Raster(t, f)
	if want := 1 - math.Pi*0.5/4; math.Abs(share-want) > 2e-3 {
		t.Errorf("%.4f of the map is above the level, want %.4f", share, want)
	}
}

func TestTickLabels(t *testing.T) {
	for want, a := range map[string]Axis{
		"0 0.2 0.4 0.6 0.8 1.0": {Min: 0, Max: 1},
		"−2 −1 0 1 2":           {Min: -2.2, Max: 2.2},
		"1 2 3":                 {Min: 0.9, Max: 3.1, whole: true},
		"1 2 5 10 20 50":        {Min: 1, Max: 60, Log: true},
		"10^{−12} 10^{−9} 10^{−6} 10^{−3} 1": {Min: 1e-13, Max: 3, Log: true},
		"2.56000 2.56001 2.56002 2.56003":    {Min: 2.559996, Max: 2.560038},
		"0 2×10^{−6} 4×10^{−6} 6×10^{−6}":    {Min: -1e-6, Max: 7e-6},
	} {
		var labels []string
		for _, tick := range a.marks(5) {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestFontsHaveTheBooksSymbols(t *testing.T) {
	for _, l := range letters("δλσΣ′″∇∂≤≥≈≡∞→×−½√✓w₁₀e⁻⁹") {
		if !typefaceFor(l.r, 0).has(l.r) {
			t.Errorf("no font has %q", l.r)
		}
	}
	if !slices.Equal(letters("w₁e⁻²"), letters("w_{1}e^{−2}")) {
		t.Error("the two ways to write scripts differ")
	}
}

func TestLabelsAvoidEachOther(t *testing.T) {
	img := figuretest.Raster(t, New("", "", "").XRange(0, 1).YRange(0, 1).
		Mark(0.5, 0.5, "first", green, Shape(0)).Mark(0.5, 0.5, "second", purple, Shape(0)))
	first, m := figuretest.Ink(img, green.Mix(Black, 0.2))
	second, n := figuretest.Ink(img, purple.Mix(Black, 0.2))
	if m == 0 || n == 0 || first.Overlaps(second) {
		t.Errorf("the labels are at %v and %v", first, second)
	}
}

func TestMistakesAreErrors(t *testing.T) {
	chart := func() *Chart { return New("t", "x", "y") }
	for want, f := range map[string]*Chart{
		"y[1] = NaN":           chart().Line("a", oneTwo, []float64{1, math.NaN()}).Line("b", oneTwo, nil),
		"2 values of x but 1":  chart().Points("a", oneTwo, []float64{1}),
		"lower":                chart().Line("a", oneTwo, oneTwo, Interval(oneTwo, nil)),
		"no value is positive": chart().Line("a", oneTwo, []float64{0, -1}).LogY(),
		"cannot start at 0":    chart().Line("a", oneTwo, oneTwo).LogX().XRange(0, 1),
		"from 2 to 1":          chart().YRange(2, 1),
		"nothing to draw":      chart(),
		"twice":                chart().Bars("a", []string{"x", "x"}, oneTwo),
		"pixels":               chart().Size(1e6, 300),
		"x[0] = +Inf":          Row(chart().Line("a", oneTwo, oneTwo), chart().Mark(math.Inf(1), 0, "")),
		"nil":                  Row(nil),
		"2 values for 1":       Matrix("m", []string{"r"}, []string{"c"}, [][]float64{oneTwo}, green, purple),
	} {
		if _, err := f.PNG(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestAnyNumbersDrawOrFail(t *testing.T) {
	number := rapid.OneOf(rapid.Float64(), rapid.Float64Range(-3, 3),
		rapid.SampledFrom([]float64{0, 1, 1 + 1e-15, 5e-324, math.MaxFloat64}))
	property.Check(t, func(t *rapid.T) {
		xs, ys := rapid.SliceOfN(number, 3, 3).Draw(t, "xs"), rapid.SliceOfN(number, 3, 3).Draw(t, "ys")
		f := New("t", "x", "y").Size(240, 180).Line("a", xs, ys, Dashed, Interval(xs, ys)).Mark(xs[0], ys[0], "m")
		for i, change := range []func(){
			func() { f.LogX() }, func() { f.LogY() }, func() { f.Horizontal() }, func() { f.HLine(xs[1], "r") },
			func() { f.YRange(min(xs[0], xs[1]), max(xs[0], xs[1])) }, func() { f.Bars("b", []string{"p", "q", "r"}, ys) },
		} {
			if rapid.Bool().Draw(t, string(rune('A'+i))) {
				change()
			}
		}
		if data, err := f.PNG(); (err == nil) == (len(data) == 0) {
			t.Fatalf("%d bytes and the error %v", len(data), err)
		}
	})
}

func TestPanelsFillTheirFigure(t *testing.T) {
	var cells []vg.Rectangle
	panel := func() *Chart { return &Chart{Diagram: func(c draw.Canvas) { cells = append(cells, c.Rectangle) }} }
	figuretest.Raster(t, Row(Row(panel(), panel().Title("lined up")), panel()))
	if len(cells) != 3 || cells[0].Max.X > cells[1].Min.X || cells[0].Max.Y != cells[1].Max.Y ||
		cells[1].Max.X > cells[2].Min.X {
		t.Errorf("the panels are at %v", cells)
	}
}

func BenchmarkPNG(b *testing.B) {
	f := New("The logistic function", "x", "σ(x)").
		Curve("σ", -6, 6, func(x float64) float64 { return 1 / (1 + math.Exp(-x)) })
	for b.Loop() {
		if _, err := f.PNG(); err != nil {
			b.Fatal(err)
		}
	}
}
