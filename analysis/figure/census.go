package figure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/analysis/stats"
)

var kindColours = map[landscape.Kind]Colour{
	landscape.Solution:          Solution,
	landscape.StrictMinimum:     Indigo.Pale(),
	landscape.FlatMinimum:       Sky,
	landscape.MinimumAtInfinity: Minimum,
	landscape.Plateau:           Plateau,
	landscape.Saddle:            Saddle,
	landscape.NotStationary:     Grey,
	landscape.Undecided:         Purple.Pale(),
}

// Census draws the share of starts that ended in each of the eight commonest groups,
// lowest energy first and coloured by kind. One more bar holds all the others.
func Census(c landscape.Census) *Figure {
	f := New("Where descent ends", "energy E", "share of starts (%)").Horizontal().Stacked()
	groups, rest := c.Commonest(), c.Settings.Starts.N
	groups = groups[:min(8, len(groups))]
	slices.SortStableFunc(groups, func(a, b landscape.Group) int { return cmp.Compare(a.Energy, b.Energy) })
	var labels, told []string
	for _, g := range groups {
		label := fmt.Sprintf("%.4f", g.Energy)
		for slices.Contains(labels, label) {
			label = " " + label // a bar of its own
		}
		labels, rest = append(labels, label), rest-g.Count
		kind := strings.ReplaceAll(string(g.Kind), "-", " ")
		text := fmt.Sprintf("%.1f%%", 100*g.Share.Value)
		if g.Share.Value < 0.05 { // too short a bar to show its colour
			text += ", " + kind
		}
		f.Shares(kind, []string{label}, []stats.Estimate{g.Share}, kindColours[g.Kind], Labels(text))
		told = append(told, fmt.Sprintf("%s at %.4f, %s", kind, g.Energy, g.Share.Percent()))
	}
	if rest > 0 {
		share := stats.Wilson(rest, c.Settings.Starts.N)
		f.Shares("", []string{"all others"}, []stats.Estimate{share}, Grey.Pale(), Labels(fmt.Sprintf("%.1f%%", 100*share.Value)))
	}
	return f.Alt("Where descents end: " + strings.Join(told, "; ") + ".")
}
