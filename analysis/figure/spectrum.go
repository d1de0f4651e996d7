package figure

import (
	"fmt"
	"math"

	"github.com/sumlab-go/sumlab/analysis/figure/internal/chart"
	"github.com/sumlab-go/sumlab/analysis/landscape"
)

// Spectrum draws the size of each eigenvalue on a logarithmic axis, with its sign as a colour.
// Those that are zero to rounding lie on the floor of the chart.
func Spectrum(s landscape.Spectrum) *Figure {
	f := New("Eigenvalues", "eigenvalue, lowest first", "size").LogY().XRange(0.5, float64(len(s.Values))+0.5)
	negative, zero, _ := s.Inertia()
	floor, top := 1e-9, 1.0
	for k, v := range s.Values {
		if k < negative || k >= negative+zero {
			floor = min(floor, math.Abs(v)/10)
		}
	}
	var ticks []float64
	for k, v := range s.Values {
		x, size := []float64{float64(k + 1)}, []float64{max(math.Abs(v), floor)}
		value := chart.Exactly(func(_ int, d *chart.Datum) { d.Y, d.Value = math.Abs(v), v })
		switch {
		case k < negative:
			f.Points("negative", x, size, Saddle, Triangle, Thick, value)
		case k < negative+zero:
			f.Points("zero", x, []float64{floor}, Grey, Ring, Thick, value)
		default:
			f.Points("positive", x, size, Total, Thick, value)
		}
		top = max(top, size[0])
		if k%(len(s.Values)/12+1) == 0 {
			ticks = append(ticks, x[0])
		}
	}
	return f.XTicks(ticks).YRange(floor/4, 4*top).
		Alt(fmt.Sprintf("The eigenvalues of a Hessian, of which %d are negative and %d zero: %.3g.",
			negative, zero, s.Values))
}

// Eigenvectors shows which parameters each eigenvector moves, one eigenvector a row.
func Eigenvectors(s landscape.Spectrum) *Figure {
	negative, zero, _ := s.Inertia()
	rows := make([]string, len(s.Values))
	for k, v := range s.Values {
		if rows[k] = fmt.Sprintf("%.2g", v); k >= negative && k < negative+zero {
			rows[k] = "0"
		}
	}
	f := Matrix("Eigenvectors, by eigenvalue", rows, s.Params, s.Vectors)
	if f.Err() == nil {
		exact := chart.Cells("", s.Params, s.Values, s.Vectors)
		f.chart.BackdropData = func() []chart.Layer { return exact }
	}
	return f
}
