package figure

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/sumlab-go/sumlab/analysis/landscape"
)

// Disconnectivity draws a terrain's disconnectivity graph. Each minimum is the tip of a
// branch, and two branches join at the energy of the lowest pass between them.
// Sideways position means nothing. The labels name the lowest minima, in order.
func Disconnectivity(t landscape.Terrain, labels ...string) *Figure {
	f := New("The disconnectivity graph", "", "energy E").Size(680, 440)
	trees, err := t.Basins()
	if err == nil && (len(trees) == 0 || len(labels) > len(t.Minima)) {
		err = errors.New("the terrain has no minima, or fewer than there are labels")
	}
	if err != nil {
		return f.fail(err)
	}
	f.x.hidden = true
	xs, energies := make([]float64, len(t.Minima)), make([]float64, len(t.Minima))
	var forkXs, forkEnergies []float64
	tips := 0.0
	// Each basin's trunk rises from its lowest minimum, and takes in its side branches left and right by turns.
	var place func(b landscape.Basin, flip bool)
	place = func(b landscape.Basin, flip bool) {
		if b.Parts == nil {
			xs[b.Lowest], energies[b.Lowest] = tips, b.Energy
			tips++
			return
		}
		trunk, branch := b.Parts[0], b.Parts[1]
		if flip {
			place(branch, flip)
			place(trunk, !flip)
		} else {
			place(trunk, !flip)
			place(branch, flip)
		}
		from, to := xs[branch.Lowest], xs[trunk.Lowest]
		f.Line("", []float64{from, from, to}, []float64{energies[branch.Lowest], b.Energy, b.Energy}, muted, Width(1.3))
		forkXs, forkEnergies = append(forkXs, to), append(forkEnergies, b.Energy)
	}
	for _, tree := range trees {
		place(tree, false)
		x := xs[tree.Lowest]
		f.Line("", []float64{x, x}, []float64{energies[tree.Lowest], tree.Energy}, muted, Width(1.3))
	}
	f.XRange(-1, tips).Points("lowest pass between two branches", forkXs, forkEnergies, Saddle, Width(1.3)).Points("minimum", xs, energies, Minimum)
	if len(labels) > 0 {
		top := slices.Max(slices.Concat(energies, forkEnergies))
		room := 0.1 * cmp.Or(top-energies[0], 1) // for a label under the lowest tip
		f.YRange(energies[0]-room, top+room/2)
		f.backdrop = func(fr *frame) {
			for i, text := range labels {
				fr.FillText(aligned(smallText, draw.XCenter, draw.YTop), fr.point(xs[i], energies[i]).Sub(vg.Point{Y: 6}), text)
			}
		}
	}
	return f.Alt(fmt.Sprintf("A disconnectivity graph of %d minima, with energies from %.4g to %.4g, in %d connected parts.",
		len(t.Minima), energies[0], energies[len(energies)-1], len(trees)))
}
