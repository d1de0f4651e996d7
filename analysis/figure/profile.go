package figure

import (
	"errors"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/figure/internal/chart"
	"github.com/sumlab-go/sumlab/analysis/landscape"
)

// Profile draws the total energy along a line or a curve.
func Profile(p landscape.Profile) *Figure {
	return New("The energy along the way", "position t", "energy E").Line("", p.T, p.Energies, Total)
}

// ExampleProfile draws the energy as the paper's Figure 3 does: the total dotted and
// one example of each term dashed, coloured by the target of the network's first output.
func ExampleProfile(p landscape.Profile) *Figure {
	f := New("The energy of each example", "position t", "energy")
	if len(p.Terms) == 0 || len(p.Terms) != len(p.PerExample) {
		return f.fail(errors.New("the surface has no examples"))
	}
	f.Line("total", p.T, p.Energies, Total, Dotted)
	for k, term := range p.Terms {
		name, colour := "OFF examples", Low
		if slices.Index(term.On, true) == 0 {
			name, colour = "ON examples", High
		}
		f.Line(name, p.T, p.PerExample[k], colour, Dashed, Width(1.4),
			chart.Exactly(func(_ int, d *chart.Datum) { d.Label = term.Name }))
	}
	return f
}

// Band draws the energy along an elastic band beside that along the straight line, with both peaks marked.
func Band(b landscape.Band) *Figure {
	f := New("The straight line and the elastic band", "share of the way", "energy E")
	for i, p := range []landscape.Profile{b.Straight, b.Relaxed} {
		colour := Palette(i)
		f.Line(p.Name, p.T, p.Energies, colour)
		if top := slices.Index(p.Energies, p.Peak()); f.Err() == nil && top >= 0 {
			f.Mark(p.T[top], p.Peak(), "peak "+chart.Number(p.Peak(), 4), []Colour{chart.Muted, Saddle}[i])
		}
	}
	return f
}
