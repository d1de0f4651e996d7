package figure

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/internal/property"
)

func addGroup(c *landscape.Census, kind landscape.Kind, energy float64, count int) {
	g := landscape.Group{Count: count}
	g.Kind, g.Energy = kind, energy
	c.Groups = append(c.Groups, g)
	c.Settings.Starts.N += count
}

func TestCensusShowsRareMinima(t *testing.T) {
	var c landscape.Census
	addGroup(&c, landscape.Solution, -1e-17, 19000)
	addGroup(&c, landscape.MinimumAtInfinity, 0.8070544495, 1)
	addGroup(&c, landscape.MinimumAtInfinity, 0.8070554687, 9)
	for i := range 9 {
		addGroup(&c, landscape.Plateau, float64(1+i), 110)
	}
	f := Census(c)
	want := []string{
		"0.0000", "0.80705", "0.80706", "1.0000", "2.0000", "3.0000", "4.0000", "5.0000", "6.0000", "7.0000",
		"2 other levels",
	}
	if !slices.Equal(f.chart.Categories, want) {
		t.Errorf("the bars are %q, want %q", f.chart.Categories, want)
	}
	if rare := f.chart.Series[1]; rare.Labels[0] != "0.005% (1), minimum at infinity" || rare.Colour != Minimum {
		t.Errorf("the rarest bar has the label %q and the colour %06X", rare.Labels, rare.Colour)
	}
	if !strings.Contains(f.chart.Y.Label, "20000 starts") {
		t.Errorf("the axis %q does not give the number of starts", f.chart.Y.Label)
	}
}

func TestCensusDrawsEveryStartOnce(t *testing.T) {
	kinds := rapid.SampledFrom([]landscape.Kind{landscape.StrictMinimum, landscape.Plateau, landscape.Undecided})
	energies := rapid.OneOf(rapid.Float64Range(-2, 2), rapid.SampledFrom([]float64{1, 1 + 1e-7, 1 + 1e-12}))
	property.Check(t, func(t *rapid.T) {
		c := landscape.Census{Diverged: rapid.IntRange(0, 2).Draw(t, "diverged")}
		c.Settings.Starts.N = c.Diverged
		for range rapid.IntRange(1, 200).Draw(t, "groups") {
			addGroup(&c, kinds.Draw(t, "kind"), energies.Draw(t, "energy"), rapid.IntRange(1, 50).Draw(t, "count"))
		}
		f, total := Census(c), 0.0
		for _, s := range f.chart.Series {
			total += s.Ys[0]
		}
		if f.Err() != nil || len(f.chart.Categories) != len(f.chart.Series) || total < 99.999 || total > 100.001 {
			t.Fatalf("%d bars with %d labels add up to %g%%: %v", len(f.chart.Series), len(f.chart.Categories), total, f.Err())
		}
	})
}

func TestCensusLabelsLevelsOfAnySize(t *testing.T) {
	for unit, want := range map[float64][]string{
		1e-10: {"1.5×10^{−10}", "2×10^{−10}"}, 1e20: {"1.5×10^{20}", "2×10^{20}"},
	} {
		var c landscape.Census
		addGroup(&c, landscape.StrictMinimum, 1.5*unit, 1)
		addGroup(&c, landscape.StrictMinimum, 2*unit, 1)
		if got := Census(c).chart.Categories; !slices.Equal(got, want) {
			t.Errorf("the bars are %q, want %q", got, want)
		}
	}
}
