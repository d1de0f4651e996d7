package proof

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/sumlab-go/sumlab/analysis/proof/internal/jet"
	"github.com/sumlab-go/sumlab/analysis/proof/interval"
)

// A function is anything whose stationary points can be proved.
type function interface {
	// Over encloses the function over a box, with its derivatives up to the order 1 or 2.
	Over(box interval.Box, order int) jet.Jet
	// Precisely encloses the value and the gradient at one point, as narrowly as it can.
	Precisely(x []float64) (value interval.Interval, gradient []interval.Interval)
}

// A newtonStep is Krawczyk's test on the gradient over a box.
type newtonStep struct {
	value   interval.Interval // at the middle of the box
	hessian interval.Matrix
	image   interval.Box // holds every stationary point of the box
}

func krawczyk(f function, box interval.Box) (step newtonStep, err error) {
	whole := f.Over(box, 2)
	if whole.Regularity != jet.Smooth {
		return step, notProved("the energy may have a kink or a jump in the box, or be undefined there")
	}
	value, gradient := f.Precisely(box.Mid())
	step = newtonStep{value: value, hessian: whole.Hessian(len(box))}
	if step.image, err = interval.Krawczyk(box, gradient, step.hessian); err != nil {
		return step, notProved("Krawczyk's test cannot start: %v", err)
	}
	return step, nil
}

// stationary proves that the box holds exactly one stationary point of f, in its
// interior. It returns f's value there, and the number of negative eigenvalues
// that the Hessian has at every point of the box, where none is zero.
func stationary(f function, box interval.Box) (value interval.Interval, index int, err error) {
	step, err := krawczyk(f, box)
	if err != nil {
		return value, 0, err
	}
	if !box.Surrounds(step.image) {
		return value, 0, notProved("Krawczyk's test does not map the box into its interior")
	}
	if index, err = interval.Inertia(step.hessian); err != nil {
		return value, 0, notProved("in the Hessian over the box, %v", err)
	}
	// Taylor's theorem about the stationary point x, where the linear term vanishes, says that
	// f(x) = f(c) − ½·(x − c)ᵀ·H·(x − c), with H taken somewhere between x and the middle c.
	return step.value.Sub(halfQuadratic(step.hessian, offsets(step.image, box.Mid()))), index, nil
}

// offsets returns box − centre.
func offsets(box interval.Box, centre []float64) interval.Box {
	d := make(interval.Box, len(box))
	for i, side := range box {
		d[i] = side.Sub(interval.Point(centre[i]))
	}
	return d
}

// halfQuadratic encloses ½·dᵀ·H·d for a symmetric H.
func halfQuadratic(hessian interval.Matrix, d interval.Box) (sum interval.Interval) {
	for i, row := range hessian {
		sum = sum.Add(row[i].Mul(d[i].Square()).Mul(interval.Point(0.5)))
		for j, h := range row[:i] {
			sum = sum.Add(h.Mul(d[i]).Mul(d[j]))
		}
	}
	return sum
}

// negligible is a length that provers take for 0. Its square is still a normal float.
const negligible = 1e-150

// inflate looks for a box round x that passes Krawczyk's test, by Rump's ε-inflation: it starts from the point, and
// replaces each box that fails by its image, made larger. So each side gets the width that it needs and no more.
// That matters, because a box that is too wide in any direction fails as surely as one that is too narrow.
func inflate(f function, x []float64) (interval.Box, error) {
	const maxRounds = 10
	box := interval.Around(x, 0)
	for range maxRounds {
		step, err := krawczyk(f, box)
		if err != nil {
			return nil, err
		}
		// Passing with room to spare leaves nothing to the rounding of another machine's linear algebra.
		passes := true
		for i, d := range offsets(step.image, x) {
			passes = passes && 1.2*d.Abs().Hi < box[i].Width()/2
			step.image[i] = interval.Around(x[i:i+1], 2*d.Abs().Hi+negligible)[0]
		}
		if passes {
			return box, nil
		}
		box = step.image
	}
	return nil, notProved("Krawczyk's test maps no box round the point into its interior: the Hessian may be singular")
}

// polish moves x to a stationary point of f close by.
func polish(f function, x []float64) ([]float64, error) {
	if f.Over(interval.Around(x, 0), 1).Regularity != jet.Smooth {
		return nil, notProved("the energy may have a kink or a jump at the point, or be undefined there")
	}
	return newton(x, func(x []float64) ([]interval.Interval, interval.Matrix) {
		_, gradient := f.Precisely(x)
		return gradient, f.Over(interval.Around(x, 0), 2).Hessian(len(x))
	})
}

// maxMove is how far a prover may move a coordinate of the point that it was given. For a coordinate above 1
// it is a share of that coordinate.
const maxMove = 0.1

// newton solves a system of equations from a start close to a solution. Only
// provers use it, and nothing relies on its being right.
func newton(start []float64, system func(x []float64) ([]interval.Interval, interval.Matrix)) ([]float64, error) {
	const maxSteps = 30
	x := slices.Clone(start)
	for range maxSteps {
		values, jacobian := system(x)
		// A large condition number is only a warning, and may come from the units of the variables.
		var step mat.VecDense
		err := step.SolveVec(midpoints(jacobian), mat.NewVecDense(len(x), interval.Box(values).Mid()))
		if errors.Is(err, mat.Condition(math.Inf(1))) {
			return nil, notProved("Newton's method met a singular matrix")
		}
		floats.Sub(x, step.RawVector().Data)
		settled := true
		for i := range x {
			if !(math.Abs(x[i]-start[i]) <= maxMove*max(1, math.Abs(start[i]))) {
				return nil, notProved("Newton's method finds no regular solution close to the point")
			}
			settled = settled && math.Abs(step.AtVec(i)) <= 1e-14*math.Abs(x[i])+negligible
		}
		if settled {
			break
		}
	}
	return x, nil
}

func midpoints(m interval.Matrix) *mat.Dense {
	mid := mat.NewDense(len(m), len(m[0]), nil)
	for i, row := range m {
		mid.SetRow(i, interval.Box(row).Mid())
	}
	return mid
}
