package proof

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/sumlab-go/sumlab/analysis/proof/interval"
	"github.com/sumlab-go/sumlab/sumnet"
)

// Flat certifies that x lies on a manifold of local minima of the kind that the
// paper's Figure 4 shows. Some weights from the inputs are zero, so that the
// network cannot tell certain examples apart, and it answers each pool of such
// examples with the mean of their targets. The energy must have no weight decay.
//
// The network must have sigmoid units, the squared error and the bits of two numbers as inputs. Any δ, task and
// training set will do for which the checks pass.
//
// The certificate divides the parameters into zero, solved and free ones. Let M be the weights at which the zero ones
// are 0 and each pool is answered with its mean target. In Figure 4 the zero weights are w1 and w3, there is a pool
// for each b, and each mean is ½. Write O for a target.
//
//  1. M is stationary and level. Within a pool, the derivative of the output by any parameter is a constant plus
//     constants times the inputs of the zero weights. So the gradient vanishes on M if in each pool Σ count·(mean −
//     O) = 0, which defines the mean, and Σ count·(mean − O)·input = 0 for each such input. The checker verifies the
//     latter, and computes the level E₀ = Σ count·(mean − O)², in rational arithmetic.
//  2. M crosses the box. There is one solved parameter for each pool. Krawczyk's test is applied to the pools'
//     equations with the free parameters left as whole intervals. So for every choice of the free parameters in the
//     box, exactly one choice of the solved ones in the box lies on M, and it depends smoothly on them.
//  3. The energy curves upwards across M. The block of the Hessian for the zero and solved parameters is positive
//     definite throughout the box.
//
// Fix the free parameters anywhere in the box. By 3 the energy is strictly convex in the others, and by 1 and 2 it
// has a stationary point there with the energy E₀. So E ≥ E₀ on the whole box, with equality exactly on M.
func Flat(energy *sumnet.Energy, x []float64) (*Certificate, error) {
	m, err := prepare(energy, interval.Around(x, 0))
	if err != nil {
		return nil, err
	}
	x = slices.Clone(x)
	zero := m.vanishingWeights(x)
	for _, i := range zero {
		x[i] = 0
	}
	pooled, err := m.pool(zero)
	if err != nil {
		return nil, err
	}
	solved, err := pooled.pivots(x)
	if err != nil {
		return nil, err
	}
	solution, err := newton(pick(x, solved), func(y []float64) ([]interval.Interval, interval.Matrix) {
		put(x, solved, y)
		return pooled.equations(interval.Around(x, 0), solved)
	})
	if err != nil {
		return nil, err
	}
	put(x, solved, solution)

	// The manifold must leave the box through the faces of the free parameters,
	// so those get less room, according to how far they move the solved ones.
	steepness := pooled.steepness(x, solved)
	return widest(func(radius float64) (*Certificate, error) {
		box := interval.Around(x, radius/(4*(1+steepness)))
		across := slices.Concat(zero, solved)
		put(box, across, interval.Around(pick(x, across), radius))
		c := m.certificate(FlatMinimum, m.params, box, interval.Rational(pooled.level))
		c.Zero, c.Solved = pick(m.params, zero), pick(m.params, solved)
		return c, nil
	})
}

// verifyFlat splits the parameters into zero, solved and free ones. For each
// choice of the free ones it finds a stationary point at the manifold's level,
// and shows that the energy is strictly convex in the others.
func (c *Certificate) verifyFlat(m *model) (*Theorem, error) {
	box, err := c.sides(m.params)
	if err != nil {
		return nil, err
	}
	across, err := places(m.params, slices.Concat(c.Zero, c.Solved))
	if err != nil {
		return nil, err
	}
	zero, solved := across[:len(c.Zero)], across[len(c.Zero):]
	pooled, err := m.pool(zero)
	if err != nil {
		return nil, err
	}
	if len(solved) != len(pooled.pools) {
		return nil, notProved("%d equations cannot be solved for %d parameters", len(pooled.pools), len(solved))
	}
	if len(across) == len(box) {
		return nil, notProved("no parameter is left free, so nothing is flat")
	}
	for i, side := range box {
		if !(side.Lo < side.Hi) || slices.Contains(zero, i) && !side.Surrounds(interval.Point(0)) {
			return nil, notProved("the box leaves %s no room on both sides of the manifold", m.params[i])
		}
	}

	// The free parameters keep their whole intervals, so the test covers every choice of them at once.
	section := slices.Clone(box)
	put(section, zero, make(interval.Box, len(zero)))
	_, jacobian := pooled.equations(section, solved)
	unknowns := interval.Box(pick(box, solved))
	put(section, solved, interval.Around(unknowns.Mid(), 0))
	values, _ := pooled.equations(section, solved)
	if image, err := interval.Krawczyk(unknowns, values, jacobian); err != nil || !unknowns.Surrounds(image) {
		return nil, notProved("Krawczyk's test does not show that the manifold crosses the box")
	}

	hessian := pick(m.energy.Over(box, 2).Hessian(len(box)), across)
	for i, row := range hessian {
		hessian[i] = pick(row, across)
	}
	if negative, err := interval.Inertia(hessian); err != nil || negative > 0 {
		return nil, notProved("the curvature across the manifold is not shown to be positive")
	}

	level := pooled.level.RatString()
	return &Theorem{
		Energy: interval.Rational(pooled.level),
		Statement: fmt.Sprintf("Throughout the box E ≥ %s, with equality exactly on a manifold of dimension %d. "+
			"Each of its points inside the box is a local minimum.", level, len(box)-len(across)),
		Steps: []string{
			fmt.Sprintf("Where %s = 0 and each pool of examples that then look alike is answered with its "+
				"mean target, the gradient is 0 and E = %s, in exact arithmetic.", strings.Join(c.Zero, " = "), level),
			fmt.Sprintf("Krawczyk's test solves those conditions for %s inside the box, whatever the free parameters are.",
				strings.Join(c.Solved, ", ")),
			fmt.Sprintf("Throughout the box the Hessian in %s is positive definite.",
				strings.Join(pick(m.params, across), ", ")),
		},
	}, nil
}

// vanishingWeights returns the weights from inputs that a descent has brought close to zero.
func (m *model) vanishingWeights(x []float64) []int {
	const small = 1e-4
	var zero []int
	for _, s := range m.synapses {
		if len(s.inputs) > 0 && math.Abs(x[s.weight]) < small {
			zero = append(zero, s.weight)
		}
	}
	slices.Sort(zero)
	return slices.Compact(zero)
}

// gradients returns the Jacobian of the equations in all parameters, in floating point.
func (p *pooling) gradients(x []float64) *mat.Dense {
	all := make([]int, len(x))
	for i := range all {
		all[i] = i
	}
	_, jacobian := p.equations(interval.Around(x, 0), all)
	return midpoints(jacobian)
}

// pivots chooses one parameter to solve each equation for, by Gram–Schmidt with column pivoting.
func (p *pooling) pivots(x []float64) ([]int, error) {
	jacobian := p.gradients(x)
	var solved []int
	for range p.pools {
		best, length := -1, 0.0
		for j := range x {
			available := !slices.Contains(p.zero, j) && !slices.Contains(solved, j)
			if l := mat.Norm(jacobian.ColView(j), 2); available && l > length {
				best, length = j, l
			}
		}
		if length < 1e-12 {
			return nil, notProved("the conditions on the pools of examples are not independent at this point")
		}
		solved = append(solved, best)
		var direction, shares mat.VecDense
		direction.ScaleVec(1/length, jacobian.ColView(best))
		shares.MulVec(jacobian.T(), &direction)
		jacobian.RankOne(jacobian, -1, &direction, &shares)
	}
	slices.Sort(solved)
	return solved, nil
}

// steepness estimates how far the solved parameters must move when the others move by one.
func (p *pooling) steepness(x []float64, solved []int) float64 {
	_, square := p.equations(interval.Around(x, 0), solved)
	var inverse mat.Dense
	if inverse.Inverse(midpoints(square)) != nil {
		return math.Inf(1)
	}
	return inverse.Norm(math.Inf(1)) * p.gradients(x).Norm(math.Inf(1))
}

// pick returns the elements at the given places.
func pick[T any](from []T, at []int) []T {
	picked := make([]T, len(at))
	for i, place := range at {
		picked[i] = from[place]
	}
	return picked
}

// put sets the elements at the given places.
func put[T any](into []T, at []int, values []T) {
	for i, place := range at {
		into[place] = values[i]
	}
}
