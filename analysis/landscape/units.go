package landscape

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
	"github.com/sumlab-go/sumlab/sumnet"
)

// The searches of the terrain are written for parameters of order 1. This file adapts them to other units.

// sizesAt estimates the size of each parameter at p, and the energy that goes with changes of those sizes.
func sizesAt(p *sumnet.Point) (sizes []float64, energy float64) {
	sizes = make([]float64, len(p.X))
	return sizes, continuation.Scale{}.At(p, sizes)
}

// ruler returns 1, or the largest size of a parameter at p if all of them are in smaller units.
func ruler(p *sumnet.Point) float64 {
	sizes, _ := sizesAt(p)
	return min(1, floats.Max(sizes))
}

// unitsAt returns a unit for each parameter that suits it at p, and at the same place on a later surface of a family.
// A network's are 1. Others are powers of 2, which add no rounding.
//
// A parameter may also be large because its origin is far off. Its size then makes the curvatures far less alike
// than they were, and all parameters keep one unit.
func unitsAt(s sumnet.Surface, p, later *sumnet.Point) []float64 {
	units := slices.Repeat([]float64{1}, len(p.X))
	if limited, ok := sumnet.As[sumnet.StepLimited](s); ok && limited.MaxStep() > 0 {
		return units
	}
	sizes, _ := sizesAt(p)
	laterSizes, _ := sizesAt(later)
	for i, size := range laterSizes {
		sizes[i] = max(sizes[i], size)
	}
	if spread(p, sizes) > 1e4*spread(p, units) {
		sizes = slices.Repeat([]float64{floats.Min(sizes)}, len(sizes))
	}
	for i, size := range sizes {
		units[i] = math.Exp2(math.Round(math.Log2(size)))
	}
	return units
}

// spread returns the ratio of the largest curvature along a parameter to the least that is not 0, in the given units.
func spread(p *sumnet.Point, units []float64) float64 {
	least, largest := math.Inf(1), 0.0
	for i, unit := range units {
		if curvature := math.Abs(p.Hessian[i*len(units)+i]) * unit * unit; curvature > 0 {
			least, largest = min(least, curvature), max(largest, curvature)
		}
	}
	return largest / least
}
