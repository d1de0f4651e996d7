package figure

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/figure/internal/chart"
	"github.com/sumlab-go/sumlab/analysis/figure/internal/figuretest"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/analysis/stats"
	"github.com/sumlab-go/sumlab/analysis/teach/learn"
	"github.com/sumlab-go/sumlab/sumnet"
)

var colourNames = map[Colour]string{
	Solution: "solution", Saddle: "saddle", Total: "total", High: "high", Low: "low",
	Grey: "grey", chart.Muted: "muted", Palette(0): "first", Palette(1): "second",
}

// drawn returns a line for each series of each panel: its mark, name, colour, data and any interval.
func drawn(f *Figure) (lines []string) {
	for _, panel := range f.chart.Leaves() {
		for _, s := range panel.Series {
			line := fmt.Sprintf("%s %q %s %g %.3g", s.Mark(), s.Name, colourNames[s.Colour], s.Xs, s.Ys)
			if s.Low != nil {
				line += fmt.Sprintf(" from %.3g to %.3g", s.Low, s.High)
			}
			if !s.Decoration {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

func trial(status descent.Status, energies ...float64) descent.Trial {
	t := descent.Trial{End: descent.End{Status: status}}
	for i, e := range energies {
		t.Path = append(t.Path, descent.Iterate{Cost: float64(10 * i), Energy: e})
	}
	return t
}

func profile(name string, energies ...float64) landscape.Profile {
	return landscape.Profile{Path: landscape.Path{Name: name, Energies: energies}, T: []float64{0, 0.5, 1}}
}

// square is a slice of three parameters, over the first two.
var square = landscape.Slice{
	Plane: landscape.Plane{
		Origin: []float64{0, 0, 0},
		U:      landscape.Axis{Direction: []float64{1, 0, 0}}, V: landscape.Axis{Direction: []float64{0, 1, 0}},
	},
	Us: []float64{0, 3}, Vs: []float64{0, 2}, Energies: [][]float64{{1, 2}, {3, 4}},
}

func TestFiguresDrawTheirResults(t *testing.T) {
	won, lost := trial(descent.Succeeded, 3, 0.001), trial(descent.Stalled, 4, 2)
	half := descent.Record{Name: "half", Trials: []descent.Trial{won, lost, lost, won}}
	all := descent.Record{Name: "all", Trials: []descent.Trial{won}}
	examples := profile("", 3, 2, 3)
	examples.Terms = []sumnet.Term{{On: []bool{false}}, {On: []bool{true}}}
	examples.PerExample = [][]float64{{1, 1, 2}, {2, 1, 1}}
	estimate := stats.Estimate{Value: 0.2, Low: 0.1, High: 0.4}
	path := landscape.Path{Name: "p", Points: [][]float64{{0, 1, 0}, {3, 1, 4}}, Energies: []float64{7, 6}}
	waits := []learn.Measurement{{Experiment: learn.Experiment{Bits: 3}, Mean: estimate}}

	for name, c := range map[string]struct {
		figure *Figure
		want   []string
	}{
		// The intervals are Wilson's, for 1 of 1 and for 2 of 4.
		"Race": {Race([]descent.Record{half, all}), []string{`bars "" solution [0 1] [100 50] from [20.7 15] to [100 85]`}},
		"LearningCurves": {LearningCurves(half, 2), []string{
			`line "fails" grey [1 10] [4 2]`, `line "reaches a solution" solution [1 10] [3 0.001]`,
		}},
		"Spectrum": {Spectrum(landscape.Spectrum{Values: []float64{-2, 1e-17, 5}}), []string{
			`points "negative" saddle [1] [2]`, `points "zero" grey [2] [1e-09]`, `points "positive" total [3] [5]`,
		}},
		"Profile": {Profile(examples), []string{`line "" total [0 0.5 1] [3 2 3]`}},
		"ExampleProfile": {ExampleProfile(examples), []string{
			`line "total" total [0 0.5 1] [3 2 3]`,
			`line "OFF examples" low [0 0.5 1] [1 1 2]`, `line "ON examples" high [0 0.5 1] [2 1 1]`,
		}},
		"Band": {Band(landscape.Band{Straight: profile("line", 0, 5, 1), Relaxed: profile("band", 0, 0.5, 1)}), []string{
			`line "line" first [0 0.5 1] [0 5 1]`, `mark "peak 5" muted [0.5] [5]`,
			`line "band" second [0 0.5 1] [0 0.5 1]`, `mark "peak 1" saddle [1] [1]`,
		}},
		"PathsOnMap": {PathsOnMap(square, path), []string{`line "p" first [0 3] [1 1]`, `line "p" first [0 5] [7 6]`}},
		"Waits":      {New("", "", "").Waits("w", waits), []string{`points "w" first [3] [0.2] from [0.1] to [0.4]`}},
		"Generalisation": {
			New("", "", "").Generalisation("g", []learn.Stage{{Examples: 4, Error: estimate}}),
			[]string{`line "g" first [4] [20] from [10] to [40]`},
		},
	} {
		if got := drawn(c.figure); !slices.Equal(got, c.want) {
			t.Errorf("%s draws\n%s\nwant\n%s", name, strings.Join(got, "\n"), strings.Join(c.want, "\n"))
		}
		if _, err := c.figure.Size(400, 240).PNG(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	if got := Race([]descent.Record{half, all}).chart.Categories; !slices.Equal(got, []string{"all", "half"}) {
		t.Errorf("the race's bars are named %q", got)
	}
}

func TestMatrixColoursItsCellsBySign(t *testing.T) {
	s := landscape.Spectrum{Params: []string{"a", "b"}, Values: []float64{1e-17, 2}, Vectors: [][]float64{{1, 0}, {0, -1}}}
	f := Eigenvectors(s)
	if got := f.chart.Y.Ticks; got[0].Label != "0" || got[1].Label != "2" {
		t.Errorf("the rows are named %v", got)
	}
	f.chart.Key = nil // it has the same colours
	img := figuretest.Raster(t, f)
	positive, m := figuretest.Ink(img, High)
	negative, n := figuretest.Ink(img, Low)
	if m == 0 || n == 0 || positive.Max.X > negative.Min.X || positive.Max.Y > negative.Min.Y {
		t.Errorf("the positive cell is at %v and the negative one at %v", positive, negative)
	}
}

func TestEachColourHasOneMeaning(t *testing.T) {
	colours := []Colour{Paper, Total, High, Low, OfKind(landscape.Undecided)}
	for i := range 9 {
		colours = append(colours, Palette(i))
	}
	for _, colour := range kindColours {
		colours = append(colours, colour)
	}
	slices.Sort(colours)
	if distinct := slices.Compact(slices.Clone(colours)); len(distinct) != len(colours) {
		t.Errorf("a colour occurs twice among %06X", colours)
	}
}

func TestSpectrumTellsSmallEigenvaluesApart(t *testing.T) {
	f := Spectrum(landscape.Spectrum{Values: []float64{2e-10, 5e-10}})
	if f.chart.Series[0].Ys[0] != 2e-10 || f.chart.Y.Min > 2e-10 {
		t.Errorf("it draws %v from %g", drawn(f), f.chart.Y.Min)
	}
}

func TestResultsThatCannotBeDrawnAreErrors(t *testing.T) {
	for want, f := range map[string]*Figure{
		"9 parameters, not 2": Network(sumnet.Figure1(), 1, 2),
		"no grid":             Contours(landscape.Slice{}),
		"no minima":           Disconnectivity(landscape.Terrain{}),
		"no examples":         ExampleProfile(landscape.Profile{}),
		"is nil":              nil,
		"none may be nil":     Row(Network(sumnet.Figure1()), nil),
	} {
		if _, err := f.PNG(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
