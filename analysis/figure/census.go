package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sumlab-go/sumlab/analysis/figure/internal/chart"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/analysis/stats"
)

// A census can have hundreds of groups, most of them descents that stopped on a slope.
// These limits say which groups get a bar of their own.
const (
	commonBars  = 8  // the commonest groups of any kind
	minimumBars = 40 // solutions and local minima, however rare
)

// A censusBar is one group of a census, or several rare groups of one kind.
type censusBar struct {
	label  string
	kind   landscape.Kind
	count  int
	energy any // of the group, or nil if there are several
}

// Census draws the share of the starts that ended in each group, lowest energy first and coloured
// by kind. The eight commonest groups have a bar each, and so does every local minimum, up to
// forty of them. The other groups follow, with one bar for each kind.
func Census(c landscape.Census) *Figure {
	starts := c.Settings.Starts.N
	f := New("Where descent ends", "energy E", fmt.Sprintf("share of %d starts (%%)", starts)).Horizontal().Stacked()
	var told []string
	for _, bar := range censusBars(c) {
		share, kind := stats.Wilson(bar.count, starts), kindName(bar.kind)
		text, _, _ := strings.Cut(share.Percent(), " ")
		if share.Value < 0.05 { // too short a bar to show its colour
			text += fmt.Sprintf(" (%d), %s", bar.count, kind)
		}
		level := chart.Exactly(func(_ int, d *chart.Datum) {
			if d.X = bar.energy; d.X == nil {
				d.Label = bar.label + ": " + text
			}
		})
		f.Shares(kind, []string{bar.label}, []stats.Estimate{share}, OfKind(bar.kind), Labels(text), level)
		name, _, _ := strings.Cut(bar.label, " (")
		told = append(told, fmt.Sprintf("%s at %s, %s", kind, name, share.Percent()))
	}
	return f.Alt(fmt.Sprintf("Where %d descents end: %s.", starts, strings.Join(told, "; ")))
}

func kindName(kind landscape.Kind) string { return strings.ReplaceAll(string(kind), "-", " ") }

// censusBars divides all the starts of a census among bars with distinct labels.
func censusBars(c landscape.Census) []censusBar {
	var alone []landscape.Group
	var kinds []landscape.Kind
	pooled, minima := map[landscape.Kind][]landscape.Group{}, 0
	for rank, g := range c.Commonest() {
		isMinimum := g.Kind == landscape.Solution || g.Kind.IsLocalMinimum()
		if isMinimum {
			minima++
		}
		if rank < commonBars || isMinimum && minima <= minimumBars {
			alone = append(alone, g)
			continue
		}
		if pooled[g.Kind] == nil {
			kinds = append(kinds, g.Kind)
		}
		pooled[g.Kind] = append(pooled[g.Kind], g)
	}
	var rest []censusBar
	for _, kind := range kinds {
		groups := pooled[kind]
		if len(groups) == 1 { // pooling would save no room
			alone = append(alone, groups[0])
			continue
		}
		bar := censusBar{label: fmt.Sprintf("%d other levels", len(groups)), kind: kind}
		for _, g := range groups {
			bar.count += g.Count
		}
		rest = append(rest, bar)
	}
	if c.Diverged > 0 {
		rest = append(rest, censusBar{label: "no finite energy", kind: "diverged", count: c.Diverged})
	}
	slices.SortStableFunc(alone, func(a, b landscape.Group) int { return cmp.Compare(a.Energy, b.Energy) })
	var bars []censusBar
	for _, g := range alone {
		bars = append(bars, censusBar{levelLabel(g, alone), g.Kind, g.Count, g.Energy})
	}
	return distinguish(append(bars, rest...))
}

// levelLabel writes a group's energy with four decimals, or with as many more as it takes
// to tell it from the other groups of its kind. Where all the levels above the solutions are tiny,
// or one is huge, the decimals follow a first digit, and a power of ten follows them.
func levelLabel(g landscape.Group, all []landscape.Group) string {
	size := 0.0
	for _, other := range all {
		if other.Kind != landscape.Solution {
			size = max(size, math.Abs(other.Energy))
		}
	}
	write := func(energy float64, decimals int) string {
		if size > 0 && size < 1e-2 || size >= 1e6 {
			return chart.Scientific(energy, 1+decimals)
		}
		text := fmt.Sprintf("%.*f", decimals, energy)
		if strings.Trim(text, "-0.") == "" {
			return strings.TrimPrefix(text, "-")
		}
		return chart.Minus(text)
	}
	const most = 9 // levels that agree to this many decimals are the same level
	decimals := 4
	for _, other := range all {
		if other.Kind == g.Kind && write(other.Energy, most) != write(g.Energy, most) {
			for write(other.Energy, decimals) == write(g.Energy, decimals) {
				decimals++
			}
		}
	}
	return write(g.Energy, decimals)
}

// distinguish adds the kind to labels that would be the same, and then a number if they still are.
func distinguish(bars []censusBar) []censusBar {
	uses, seen := map[string]int{}, map[string]int{}
	for _, bar := range bars {
		uses[bar.label]++
	}
	for i := range bars {
		bar := &bars[i]
		if uses[bar.label] > 1 {
			bar.label += " (" + kindName(bar.kind) + ")"
		}
		if seen[bar.label]++; seen[bar.label] > 1 {
			bar.label += fmt.Sprintf(" no. %d", seen[bar.label])
		}
	}
	return bars
}
