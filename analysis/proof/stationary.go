package proof

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/sumlab-go/sumlab/analysis/proof/interval"
)

// A function is a smooth function, written in jets.
type function func(x []jet) jet

func (f function) over(box interval.Box) Enclosure { return f(variables(box)).enclosure(len(box)) }

func (f function) at(x []float64) Enclosure { return f.over(interval.Around(x, 0)) }

// stationary proves that the box holds exactly one stationary point of f, in its
// interior. It returns f's value there, and the number of negative eigenvalues
// that the Hessian has at every point of the box, where none is zero.
func (f function) stationary(box interval.Box) (value interval.Interval, index int, err error) {
	centre := box.Mid()
	middle, whole := f.at(centre), f.over(box)
	image, err := interval.Krawczyk(box, middle.Gradient, whole.Hessian)
	if err != nil {
		return value, 0, notProved("Krawczyk's test cannot start: %v", err)
	}
	if !box.Surrounds(image) {
		return value, 0, notProved("Krawczyk's test does not map the box into its interior")
	}
	if index, err = interval.Inertia(whole.Hessian); err != nil {
		return value, 0, notProved("in the Hessian over the box, %v", err)
	}

	// Taylor's theorem about the stationary point x, where the linear term vanishes:
	// f(x) = f(c) − ½·(c − x)ᵀ·H·(c − x), with H taken somewhere between the two.
	var remainder interval.Interval
	for i, row := range whole.Hessian {
		for j, h := range row {
			remainder = remainder.Add(h.Mul(image[i].Sub(interval.Point(centre[i]))).Mul(image[j].Sub(interval.Point(centre[j]))))
		}
	}
	return middle.Energy.Sub(remainder.Mul(interval.Point(0.5))), index, nil
}

// polish moves x to a stationary point of f close by.
func (f function) polish(x []float64) ([]float64, error) {
	return newton(x, func(x []float64) ([]interval.Interval, interval.Matrix) {
		e := f.at(x)
		return e.Gradient, e.Hessian
	})
}

// reach is how far, in any coordinate, a prover may move from the point that it was given.
const reach = 0.1

// newton solves a system of equations from a start close to a solution. Only
// provers use it, and nothing relies on its being right.
func newton(start []float64, system func(x []float64) ([]interval.Interval, interval.Matrix)) ([]float64, error) {
	const maxSteps = 20
	x := slices.Clone(start)
	for range maxSteps {
		values, jacobian := system(x)
		var step mat.VecDense
		if err := step.SolveVec(midpoints(jacobian), mat.NewVecDense(len(x), interval.Box(values).Mid())); err != nil {
			return nil, notProved("Newton's method met a singular matrix")
		}
		floats.Sub(x, step.RawVector().Data)
		if floats.HasNaN(x) || floats.Distance(x, start, math.Inf(1)) > reach {
			return nil, notProved("Newton's method finds no regular solution within %g of the point", reach)
		}
		if step.Norm(math.Inf(1)) < 1e-11 {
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
