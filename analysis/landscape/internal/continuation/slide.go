package continuation

import (
	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	slideStrides = 1000 // limits a slide
	leastSlide   = 1e-4 // the valley is lost when a stride would have to be a smaller share of the one that is wanted
)

// Fixed returns the family that is one surface at every setting.
func Fixed(evaluate func(sumnet.Order, ...*sumnet.Point)) Family {
	return func(_ float64, p *sumnet.Point) []float64 {
		evaluate(sumnet.Hessian, p)
		return make([]float64, len(p.X))
	}
}

// Slide follows the valley of stationary points that the zero modes of a station span, at a fixed setting.
// From each station, lead gives the stride that is wanted, along its zero modes, or nil to stop there. A stride is
// shortened until it ends in the same valley, and is accepted.
//
// Slide returns the last station, and reports false if the valley was lost before lead or [slideStrides] stopped it.
func (f Family) Slide(
	from Station, lead func(Station) []float64, accept func(from, to Station) bool,
) (last Station, open bool) {
	last, way, strides := from, lead(from), 0
	Pace{First: 1, Least: leastSlide}.stride(func() float64 { return 1 }, func(share float64) outcome {
		if open = way == nil || strides == slideStrides; open {
			return finished
		}
		guess := floats.AddScaledTo(make([]float64, len(way)), last.X, share, way)
		next, ok := f.Settle(guess, last.T, share*floats.Norm(way, 2)/2, last.symmetries)
		if !ok || !next.continues(last) || !accept(last, next) {
			return tooLong
		}
		last, way, strides = next, lead(next), strides+1
		return taken
	})
	return last, open
}

// continues reports whether a station is in the valley of an earlier one. They must be alike, and the chord between
// them must be within 30° of the valley at both ends, or the stride may have jumped to another valley or another bend.
func (s Station) continues(earlier Station) bool {
	chord := floats.SubTo(make([]float64, len(s.X)), s.X, earlier.X)
	across := max(floats.Distance(chord, s.Along(chord), 2), floats.Distance(chord, earlier.Along(chord), 2))
	return s.Index == earlier.Index && len(s.ZeroModes) == len(earlier.ZeroModes) && across < floats.Norm(chord, 2)/2
}
