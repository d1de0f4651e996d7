package landscape

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/sumnet"
)

// climbSteps limits a climb. Most reach the rim of their basin in under ten steps.
const climbSteps = 40

// activate returns the k-th start of a saddle search around a minimum that has zero modes, and a trust
// radius for the search.
//
// Under a continuous symmetry, the way to another minimum and the distance to it depend on how the two
// happen to be turned, so they are no guide. Instead the point is pushed along each eigenvector of the Hessian
// in turn, in both senses, while it relaxes in all other directions. That is the first stage of the
// activation–relaxation technique (Barkema and Mousseau, 1996). Some pushes are along a random direction.
func activate(p *descent.Probe, minimum Stop, k int, rng *rand.Rand) (start []float64, radius float64) {
	here, m := modesAt(p, minimum.X)
	dim := len(minimum.X)
	way := unitVector(m.filter(randomHeading(rng, dim), func(k int, component float64) float64 {
		if k < minimum.Flat {
			return 0
		}
		return component
	}))
	if k%3 > 0 {
		// A search along a pure mode would keep some of the minimum's symmetry, so a little noise is added.
		mode := m.vector(minimum.Flat + k/3%(dim-minimum.Flat))
		way = unitVector(displaced(floats.ScaleTo(way, 0.02, way), []float64{1, -1}[k%3-1], mode))
	}
	length := harmonicRange(p, here, way, longestStep(here.X)) * (1 + 3*rng.Float64())

	// Where the curvature first turns negative, a search tends to slip to the lowest saddles.
	// So most pushes go on for a few steps more.
	start, highest, beyond := here.X, math.Inf(-1), rng.IntN(6)
	for range climbSteps {
		if p.Evaluate(sumnet.Hessian, here); !here.Finite() || !m.decompose(here.Hessian) {
			break
		}
		if here.Energy < highest {
			break // The push has gone over the top, and would carry on into the next basin.
		}
		start, highest = here.X, here.Energy
		if m.values[modeToClimb(m, symmetryModes(m, here.Gradient, minimum.Flat, length), nil)] < 0 {
			if beyond--; beyond < 0 {
				break
			}
		}
		here.X = displaced(displaced(here.X, length, way), 1, stepAcross(m, here.Gradient, way, length))
	}
	return start, length
}

// stepAcross returns a damped Newton step downhill, at right angles to the way and no longer than length.
func stepAcross(m *modes, gradient, way []float64, length float64) []float64 {
	damping := floats.Norm(gradient, 2)/(4*length) + 1e-6*m.stiffest()
	solve := func(k int, component float64) float64 { return component / (math.Abs(m.values[k]) + damping) }
	free, held := m.filter(gradient, solve), m.filter(way, solve)
	step := displaced(free, -floats.Dot(free, way)/floats.Dot(held, way), held)
	floats.Scale(-min(1, length/floats.Norm(step, 2)), step)
	return step
}
