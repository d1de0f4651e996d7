package figure

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

var oneTwo = []float64{1, 2}

func raster(t *testing.T, f *Figure) image.Image {
	t.Helper()
	data, err := f.PNG()
	if err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return img
}

// ink returns the bounds and the number of the dots that have exactly a colour.
func ink(img image.Image, colour Colour) (box image.Rectangle, dots int) {
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			if r, g, b, _ := img.At(x, y).RGBA(); Colour(r>>8<<16|g>>8<<8|b>>8) == colour {
				box, dots = box.Union(image.Rect(x, y, x+1, y+1)), dots+1
			}
		}
	}
	return box, dots
}

func TestBarsAreAsLongAsTheirValues(t *testing.T) {
	for _, c := range []struct {
		name   string
		change func(*Figure) *Figure
		length func(image.Rectangle) int
		ratio  float64
	}{
		{"grouped", func(f *Figure) *Figure { return f }, image.Rectangle.Dy, 10},
		{"stacked", (*Figure).Stacked, image.Rectangle.Dy, 10},
		{"horizontal", (*Figure).Horizontal, image.Rectangle.Dx, 10},
		{"logarithmic", func(f *Figure) *Figure { return f.LogY().YRange(1, 1000) }, image.Rectangle.Dy, 2},
	} {
		a := []string{"a"}
		img := raster(t, c.change(New("", "", "").Bars("", a, []float64{10}, Green).Bars("", a, []float64{100}, Purple)))
		short, _ := ink(img, Green)
		long, _ := ink(img, Purple)
		ratio := float64(c.length(long)) / float64(c.length(short))
		if math.Abs(ratio/c.ratio-1) > 0.04 || short.Overlaps(long) {
			t.Errorf("%s: the bars are %v and %v", c.name, short, long)
		}
	}
}

func TestLegendStaysClearOfTheData(t *testing.T) {
	f := New("A title", "", "").Bars("", []string{"all"}, []float64{1}, Green).XRange(-0.1, 0.1).YRange(0, 1)
	for i := range 12 {
		f.Points(strings.Repeat("name ", 1+i%3)+string(rune('a'+i)), nil, nil, Purple)
	}
	img := raster(t, f)
	legend, dots := ink(img, Purple)
	if data, _ := ink(img, Green); dots == 0 || legend.Max.Y > data.Min.Y {
		t.Errorf("the legend is at %v and the data at %v", legend, data)
	}
}

func TestContoursEncloseTheRightArea(t *testing.T) {
	bowl := landscape.Slice{}
	for i := range 41 {
		bowl.Us = append(bowl.Us, float64(i-20)/20)
	}
	bowl.Vs = bowl.Us
	for _, v := range bowl.Vs {
		var row []float64
		for _, u := range bowl.Us {
			row = append(row, 0.01+u*u+v*v)
		}
		bowl.Energies = append(bowl.Energies, row)
	}
	f := Contours(bowl)
	var share float64
	backdrop := f.backdrop
	f.backdrop = func(fr *frame) {
		backdrop(fr)
		region, _ := above(fr, bowl, 0.51)
		for i := 1; i < len(region); i++ {
			if a, b := region[i-1].Pos, region[i].Pos; region[i].Type == vg.LineComp {
				share += float64((a.X*b.Y - a.Y*b.X) / 2 / fr.Size().X / fr.Size().Y)
			}
		}
	}
	raster(t, f)
	if want := 1 - math.Pi*0.5/4; math.Abs(share-want) > 2e-3 {
		t.Errorf("%.4f of the map is above the level, want %.4f", share, want)
	}
}

func TestTickLabels(t *testing.T) {
	for want, a := range map[string]axis{
		"0 0.2 0.4 0.6 0.8 1.0": {min: 0, max: 1},
		"−2 −1 0 1 2":           {min: -2.2, max: 2.2},
		"1 2 3":                 {min: 0.9, max: 3.1, whole: true},
		"1 2 5 10 20 50":        {min: 1, max: 60, log: true},
		"10^{−12} 10^{−9} 10^{−6} 10^{−3} 1": {min: 1e-13, max: 3, log: true},
		"2.56000 2.56001 2.56002 2.56003":    {min: 2.559996, max: 2.560038},
		"0 2×10^{−6} 4×10^{−6} 6×10^{−6}":    {min: -1e-6, max: 7e-6},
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
	img := raster(t, New("", "", "").XRange(0, 1).YRange(0, 1).
		Mark(0.5, 0.5, "first", Green, Shape(0)).Mark(0.5, 0.5, "second", Purple, Shape(0)))
	first, m := ink(img, Green.mix(Black, 0.2))
	second, n := ink(img, Purple.mix(Black, 0.2))
	if m == 0 || n == 0 || first.Overlaps(second) {
		t.Errorf("the labels are at %v and %v", first, second)
	}
}

func TestMistakesAreErrors(t *testing.T) {
	chart := func() *Figure { return New("t", "x", "y") }
	for want, f := range map[string]*Figure{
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
		"9 parameters, not 2":  Network(sumnet.Figure1(), 1, 2),
		"2 values for 1":       Matrix("m", []string{"r"}, []string{"c"}, [][]float64{oneTwo}),
		"no grid":              Contours(landscape.Slice{}),
		"no minima":            Disconnectivity(landscape.Terrain{}),
		"no examples":          ExampleProfile(landscape.Profile{}),
	} {
		if _, err := f.PNG(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestAnyNumbersDrawOrFail(t *testing.T) {
	number := rapid.OneOf(rapid.Float64(), rapid.Float64Range(-3, 3),
		rapid.SampledFrom([]float64{0, 1, 1 + 1e-15, 5e-324, math.MaxFloat64}))
	rapid.Check(t, func(t *rapid.T) {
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

func TestNetworkHasEverySynapseAndClearUnits(t *testing.T) {
	for _, tying := range []sumnet.Tying{sumnet.Tied, sumnet.Untied} {
		for bits := 1; bits <= 4; bits++ {
			net, err := sumnet.Adder(bits, tying)
			if err != nil {
				t.Fatal(err)
			}
			w := wire(net)
			drawn := slices.DeleteFunc(slices.Clone(w.edges), func(e edge) bool { return e.weight == "" })
			if len(drawn) != net.Synapses() {
				t.Errorf("N = %d: %d of %d synapses are drawn", bits, len(drawn), net.Synapses())
			}
			if radius := 17 / float64(Network(net).size().X); w.crowding(radius) > 0 {
				t.Errorf("N = %d, tying %d: a wire crosses a unit", bits, tying)
			}
		}
	}
}

func TestPanelsFillTheirFigure(t *testing.T) {
	var cells []vg.Rectangle
	panel := func() *Figure { return &Figure{diagram: func(c draw.Canvas) { cells = append(cells, c.Rectangle) }} }
	raster(t, Row(Row(panel(), panel().Title("lined up")), panel()))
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

func TestNetworkMarksUnitsThatAreNotSigmoid(t *testing.T) {
	marks := func(net *sumnet.Network, err error) (counts [3]int) {
		if err != nil {
			t.Fatal(err)
		}
		_, svg := saved(t, Network(net), "network.svg")
		for i, mark := range []string{"σ", "tanh", "linear"} {
			counts[i] = bytes.Count(svg, []byte(">"+mark+"<"))
		}
		return counts
	}
	mixed := []sumnet.Layer{{Units: 3, Transfer: sumnet.Tanh}, {Units: 2}, {Units: 1, Transfer: sumnet.Linear}}
	if got := marks(sumnet.Dense([]string{"x"}, mixed...)); got != [3]int{2, 3, 1} {
		t.Errorf("a mixed network has %v marks for sigmoid, tanh and linear units", got)
	}
	if got := marks(sumnet.Adder(2, sumnet.Tied)); got != [3]int{} {
		t.Errorf("the adder has %v marks, and needs none", got)
	}
}
