package continuation

import (
	"cmp"
	"math"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A reader types six decimals of a parameter, and five digits of a tiny one.
const (
	TypedDistance = 1e-6
	TypedShare    = 1e-5
)

// A Scale is what is known of the size of a surface's features. The zero value knows nothing.
type Scale struct {
	// Energy is a typical difference of energy, which a change of order 1 in a parameter may bring.
	// If it is 0, then it and the sizes of the parameters are estimated afresh at each point. Least bounds the estimate.
	Energy, Least float64

	// Units holds, for each parameter that is known to be in large units, the size that takes the place of 1.
	Units map[int]float64

	// Relative lists the parameters whose size grows with them once they pass Large.
	// Along a valley to infinity the energy depends on the ratios of such parameters.
	// [Solver.Section] takes no parameter for a runaway before it has Large sizes.
	Relative []int
	Large    float64

	// Resolution is a difference of energy that does not matter, however little rounding there is.
	Resolution float64

	// MaxStep, unless it is 0, is the most that a step of the corrector may change a parameter, in sizes.
	MaxStep float64

	// Samples is at how many places a long stride is searched for features narrower than itself.
	// Smooth, unless it is nil, reports whether the formula shows that there are none between two places.
	Samples int
	Smooth  func(x, y []float64) bool
}

// At fills in the size of each parameter at p, and returns the energy that goes with changes of those sizes.
// Unless the scale knows them, they are estimated as
//
//	energy = max(|E|, maxᵢ |gᵢ·xᵢ|, maxᵢⱼ |Hᵢⱼ·xᵢ·xⱼ|),   sizeᵢ = min(max(|xᵢ|, 1), √(energy/|Hᵢᵢ|)).
//
// So both follow the units of the energy, and of every parameter that is below 1.
func (s Scale) At(p *sumnet.Point, sizes []float64) (energy float64) {
	n := len(p.X)
	if s.Energy > 0 {
		for i := range sizes {
			sizes[i] = 1
		}
		for _, i := range s.Relative {
			sizes[i] = max(1, math.Abs(p.X[i])/s.Large)
		}
		return s.Energy
	}
	energy = max(math.Abs(p.Energy), s.Least)
	for i, x := range p.X {
		energy = max(energy, term(p, i))
		for j, y := range p.X[:i] { // At a saddle these may be the only terms.
			energy = max(energy, math.Abs(p.Hessian[i*n+j]*x*y))
		}
	}
	energy = max(energy, estimateAtZero(p, energy))
	energy = max(cmp.Or(energy, linear.Largest(p.Hessian), linear.Largest(p.Gradient), 1), 1e-250)
	for i, x := range p.X {
		sizes[i] = min(max(math.Abs(x), 1, s.Units[i]), math.Sqrt(energy/math.Abs(p.Hessian[i*n+i])))
	}
	return energy
}

// term returns how much the energy would change if coordinate i changed by its own value.
func term(p *sumnet.Point, i int) float64 {
	x := p.X[i]
	return max(math.Abs(p.Hessian[i*len(p.X)+i])*x*x, math.Abs(p.Gradient[i]*x))
}

// estimateAtZero returns the energy that goes with giving the size 1 to coordinates at 0, whose values suggest no size.
// That is max(|gᵢ|, |Hᵢᵢ|) for an exact 0, and |gᵢ/xᵢ| for a tiny xᵢ that [standsForZero] and matters to the estimate
// so far. If a tiny one matters and does not stand for 0, the surface really is in tiny units, and the result is 0.
func estimateAtZero(p *sumnet.Point, sofar float64) (energy float64) {
	negligible := TypedShare * TypedShare * sofar
	for i, x := range p.X {
		switch slope := p.Gradient[i]; {
		case x == 0:
			energy = max(energy, math.Abs(p.Hessian[i*len(p.X)+i]), math.Abs(slope))
		case math.Abs(x) > TypedDistance || term(p, i) <= negligible:
		case !standsForZero(p, i):
			return 0
		case math.Abs(slope*x) > negligible:
			energy = max(energy, math.Abs(slope/x))
		}
	}
	return energy
}

// standsForZero reports whether the slope of a tiny coordinate is homogeneous in all the tiny ones, like a polynomial
// or a cone. By Euler's theorem H·x is then a small whole multiple of the gradient. Such a value says nothing of the
// coordinate's size: x² looks the same at 1e-20 as at 1, and would never seem stationary.
// For a cone the multiple is 0. That counts if the terms of H·x cancel, and not if they are merely small.
func standsForZero(p *sumnet.Point, i int) bool {
	degree, terms := 0.0, 0.0
	for j, x := range p.X {
		if math.Abs(x) <= TypedDistance {
			part := p.Hessian[i*len(p.X)+j] * x / p.Gradient[i]
			degree, terms = degree+part, terms+math.Abs(part)
		}
	}
	return degree < 1/TypedShare && math.Abs(degree-max(0, math.Round(degree))) < TypedShare*min(1, terms)
}
