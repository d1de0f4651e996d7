package continuation

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// Singular is the share of its diagonal entry below which a pivot is rounding: about 500 spacings of floats.
	Singular = 1e-13

	// A curvature counts only if Hᵢᵢ·sizeᵢ² ≥ OffFloor·maxⱼ |gⱼ|·sizeⱼ. Beside a valley that bends with a radius of one
	// size, a gradient g across it adds about g/size to the curvature along it.
	OffFloor = 30

	wallOffset = 3e-4 // how many sizes from the floor of a valley its walls are sampled
	wallError  = 0.1  // by how much the logarithm of a curvature across the valley may miss its prediction
)

// wallHeights returns E(x + v) − 2·E(x) + E(x − v) at each sample x of a path, given the energies E(x). Where the
// valley turns into a ridge E(x) looks as before, but this dips. The entries cos(k²) give v no special direction.
// It is short, since it may also move a coordinate that changes along the valley, and meet the ridge at another sample.
func (s *Solver) wallHeights(p path, from Point, energies []float64) []float64 {
	sizes, heights := make([]float64, len(from.X)), floats.ScaleTo(make([]float64, len(energies)), -2, energies)
	s.Scale.At(from.Point, sizes)
	for _, offset := range []float64{wallOffset, -wallOffset} {
		x := slices.Clone(from.X)
		for k, i := range from.Free {
			x[i] += offset * sizes[i] * math.Cos(float64(k*k))
		}
		floats.Add(heights, s.energies(p, x))
	}
	return heights
}

// hasWalls tests the curvature across a valley, at the stop at the share u of a stride. None may be negative by more
// than its error, which comes of rounding and of the corrector's stopping beside the floor.
//
// If the walls must be steady too, each pivot of H_ff that exceeds its error must lie geometrically between its values
// at the ends, as a power or an exponential nearly does. Next to a zero of the pivot it does not. So strides
// close in on a short stretch of ridge, even if the curvature changes too smoothly for samples to show it.
func (s *Solver) hasWalls(from, at, to Point, u float64, steady bool) bool {
	n, raised := len(from.X), slices.Clone(at.Hessian)
	sizes, least := make([]float64, n), slices.Repeat([]float64{math.Inf(1)}, n)
	slope := epsilon * epsilon * s.Scale.At(from.Point, sizes) // Above 0, so that an idle parameter passes.
	for _, i := range from.Free {
		slope = max(slope, sizes[i]*max(math.Abs(from.Gradient[i]), math.Abs(at.Gradient[i]), math.Abs(to.Gradient[i])))
	}
	for i, size := range sizes {
		if slices.Contains(from.Free, i) {
			least[i] = Singular*math.Abs(from.Hessian[i*n+i]) + OffFloor*slope/(size*size)
		}
		raised[i*n+i] += least[i]
	}
	var middle, last Reduced
	if curvesUp := middle.Factorize(raised, n, at.Free); !curvesUp || !steady {
		return curvesUp
	}
	first := Split(from.Hessian, sizes, least)
	strays := func(i int) bool {
		start := first.Row(i)[i]
		return math.Abs(math.Log(middle.Row(i)[i]/start)-u*math.Log(last.Row(i)[i]/start)) > wallError
	}
	return last.Factorize(to.Hessian, n, first.Free) && middle.Factorize(at.Hessian, n, first.Free) &&
		!slices.ContainsFunc(first.Free, strays)
}

// IsRidge reports whether a curvature across a valley is negative at a stop, by more than its error.
func (s *Solver) IsRidge(from, at Point) bool { return !s.hasWalls(from, at, at, 1, false) }
