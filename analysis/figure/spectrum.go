package figure

import (
	"fmt"
	"math"

	"github.com/sumlab-go/sumlab/analysis/landscape"
)

// Spectrum draws the size of each eigenvalue on a logarithmic axis, with its sign as a colour.
// Those that are zero to rounding lie on the floor of the chart.
func Spectrum(s landscape.Spectrum) *Figure {
	const floor = 1e-9
	f := New("Eigenvalues", "eigenvalue, lowest first", "size").LogY().XRange(0.5, float64(len(s.Values))+0.5)
	negative, zero, _ := s.Inertia()
	top := 1.0
	var ticks []float64
	for k, v := range s.Values {
		x, size := []float64{float64(k + 1)}, []float64{max(math.Abs(v), floor)}
		switch {
		case k < negative:
			f.Points("negative", x, size, Saddle, Triangle, Thick)
		case k < negative+zero:
			f.Points("zero", x, []float64{floor}, Grey, Ring, Thick)
		default:
			f.Points("positive", x, size, Total, Thick)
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
	return Matrix("Eigenvectors, by eigenvalue", rows, s.Params, s.Vectors)
}
