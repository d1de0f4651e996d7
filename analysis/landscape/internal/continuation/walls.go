package continuation

import (
	"math"
	"slices"
)

const (
	// Singular is the share of its diagonal entry below which a pivot is rounding: about 500 spacings of floats.
	Singular = 1e-13

	wallOffset = 0.1 // how many sizes from the floor of a valley its walls are sampled
	wallError  = 0.1 // by how much the logarithm of a curvature across the valley may miss its prediction
)

// onWall returns a place beside p, in no special direction. Where the valley turns into a ridge its floor
// looks the same as ever, but a line through such a place dips.
func (s *Solver) onWall(p Point) []float64 {
	x, sizes := slices.Clone(p.X), make([]float64, len(p.X))
	s.Scale.At(p.Point, sizes)
	for k, i := range p.Free {
		x[i] += wallOffset * sizes[i] * math.Cos(float64(k*k))
	}
	return x
}

// steadyWalls returns a test of the stop at the share u of a stride: each pivot of H_ff must lie geometrically between
// its values at the ends, as a power or an exponential nearly does. Next to a zero of the pivot it does not.
// So strides close in on a short stretch of ridge, even if the curvature changes too smoothly for samples to show it.
func (s *Solver) steadyWalls(from, to Point) func(at Point, u float64) bool {
	n := len(from.X)
	sizes, least := make([]float64, n), slices.Repeat([]float64{math.Inf(1)}, n)
	s.Scale.At(from.Point, sizes)
	for _, i := range from.Free {
		least[i] = Singular * math.Abs(from.Hessian[i*n+i])
	}
	var middle, last Reduced
	first := Split(from.Hessian, sizes, least)
	curvesUp := last.Factorize(to.Hessian, n, first.Free)
	return func(at Point, u float64) bool {
		strays := func(i int) bool {
			start := first.Row(i)[i]
			return math.Abs(math.Log(middle.Row(i)[i]/start)-u*math.Log(last.Row(i)[i]/start)) > wallError
		}
		return curvesUp && middle.Factorize(at.Hessian, n, first.Free) && !slices.ContainsFunc(first.Free, strays)
	}
}
