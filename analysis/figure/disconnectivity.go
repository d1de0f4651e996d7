package figure

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/figure/internal/chart"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/sumlab-go/sumlab/analysis/landscape"
)

// These heights are shares of the range of energies in a disconnectivity graph.
const (
	crossbarReach = 0.02 // passes this close together would be drawn as a smear of parallel lines
	branchGap     = 0.02 // the least room between a branch and one that hangs above it
)

// Disconnectivity draws a terrain's disconnectivity graph. Each minimum is the tip of a
// branch, and two branches join at the energy of the lowest pass between them. Passes within
// 2% of the graph's height share one crossbar, at the highest of them, and each has a dot at its
// true energy. Sideways position means nothing. The labels name the lowest minima, in order.
func Disconnectivity(t landscape.Terrain, labels ...string) *Figure {
	f := New("The disconnectivity graph", "", "energy E").Size(680, 440)
	labels = slices.Clone(labels) // They are read when the figure is drawn.
	trees, err := t.Basins()
	if err == nil && len(trees) == 0 {
		err = errors.New("the terrain has no minima")
	}
	if err != nil {
		return f.fail(err)
	}
	bottom := t.Minima[0].Energy
	top := slices.MaxFunc(trees, func(a, b landscape.Basin) int { return cmp.Compare(a.Energy, b.Energy) }).Energy
	g := treeDrawing{xs: make([]float64, len(t.Minima))}
	left := 0
	for _, tree := range trees {
		b := arrange(tree, top-bottom)
		columns := slices.Sorted(maps.Keys(b.spans))
		g.draw(f, b, left-columns[0], b.energy)
		left += 1 + columns[len(columns)-1] - columns[0]
	}
	energies := make([]float64, len(t.Minima))
	for i, m := range t.Minima {
		energies[i] = m.Energy
	}
	f.chart.X.Hidden = true
	f.XRange(-1, float64(left)).
		Points("lowest pass between two branches", g.passXs, g.passes, Saddle, Width(1.3)).
		Points("minimum", g.xs, energies, Minimum, chart.Exactly(func(i int, d *chart.Datum) {
			if i < len(labels) {
				d.Label = labels[i]
			}
		}))
	if len(labels) > 0 {
		room := 0.1 * cmp.Or(top-bottom, 1) // for a label under the lowest tip
		f.YRange(bottom-room, top+room/2)
		f.chart.Backdrop = func(fr *chart.Frame) {
			for i, text := range labels[:min(len(labels), len(energies))] {
				under := fr.Point(g.xs[i], energies[i]).Sub(vg.Point{Y: 6})
				fr.FillText(chart.Aligned(chart.SmallText, draw.XCenter, draw.YTop), under, text)
			}
		}
	}
	return f.Alt(fmt.Sprintf(
		"A disconnectivity graph of %d minima, with energies from %.4g to %.4g. Connected parts: %d.",
		len(t.Minima), bottom, energies[len(energies)-1], len(trees)))
}

// A branch is a basin that has been laid out in columns. Its trunk, which leads
// to its lowest minimum, is in column 0.
type branch struct {
	energy float64   // of its crossbar, or of its tip if it is a single minimum
	lowest int       // its lowest minimum
	passes []float64 // the energies of the passes that share its crossbar
	parts  []*branch // what hangs from the crossbar, the trunk first
	column int       // where it hangs, counted from its parent's trunk

	spans map[int]span // the heights that it takes up in each column
}

type span struct{ low, high float64 }

// arrange lays out a basin, in a graph of the given height.
func arrange(basin landscape.Basin, height float64) *branch {
	b := &branch{energy: basin.Energy, lowest: basin.Lowest, spans: map[int]span{}}
	var gather func(part landscape.Basin)
	gather = func(part landscape.Basin) {
		if part.Parts == nil || b.energy-part.Energy > crossbarReach*height {
			b.parts = append(b.parts, arrange(part, height))
			return
		}
		b.passes = append(b.passes, part.Energy)
		gather(part.Parts[0])
		gather(part.Parts[1])
	}
	if basin.Parts != nil {
		gather(basin)
	}
	slices.SortStableFunc(b.parts, func(p, q *branch) int { return p.lowest - q.lowest }) // the deepest first
	first, last := 0, 0
	for _, part := range b.parts {
		// Each part takes the nearest place to the trunk in which it clears all that is there. A shallow
		// one thus hangs above its neighbours, and needs no long crossbar to reach past them.
		for !b.clears(part, branchGap*height) {
			if part.column = -part.column; part.column >= 0 { // 0, 1, −1, 2, −2, …
				part.column++
			}
		}
		for column, s := range part.spans {
			b.occupy(column+part.column, s)
		}
		b.occupy(part.column, span{part.energy, b.energy})
		first, last = min(first, part.column), max(last, part.column)
	}
	for column := first; column <= last; column++ {
		b.occupy(column, span{b.energy, b.energy})
	}
	return b
}

// clears reports whether a part, in its present column, lies above all that the branch holds so far.
func (b *branch) clears(part *branch, gap float64) bool {
	for column, s := range part.spans {
		if below, taken := b.spans[column+part.column]; taken && s.low <= below.high+gap {
			return false
		}
	}
	return true
}

func (b *branch) occupy(column int, s span) {
	if old, taken := b.spans[column]; taken {
		s = span{min(old.low, s.low), max(old.high, s.high)}
	}
	b.spans[column] = s
}

// A treeDrawing collects the places of the minima and the passes while the lines are drawn.
type treeDrawing struct {
	xs             []float64 // of each minimum
	passXs, passes []float64
}

// draw adds a branch's lines to the figure, with its trunk in a column and hanging from an energy.
func (g *treeDrawing) draw(f *Figure, b *branch, column int, from float64) {
	x := float64(column)
	g.xs[b.lowest] = x
	line := func(xs, ys []float64) { f.Line("", xs, ys, chart.Muted, Width(1.3)) }
	line([]float64{x, x}, []float64{from, b.energy})
	first, last := column, column
	for _, part := range b.parts {
		g.draw(f, part, column+part.column, b.energy)
		first, last = min(first, column+part.column), max(last, column+part.column)
	}
	if b.parts != nil {
		line([]float64{float64(first), float64(last)}, []float64{b.energy, b.energy})
	}
	for _, energy := range b.passes {
		g.passXs, g.passes = append(g.passXs, x), append(g.passes, energy)
	}
}
