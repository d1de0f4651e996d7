package landscape

import (
	"math"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
)

const (
	ordinaryWeight = 20  // a weight may reach this size without being held
	runawayWeight  = 300 // a channel is plain by this size, and not yet stiff
	settleSteps    = 600 // as many as the descent had
)

// settle takes the end of a network's descent that ran out of steps, and returns one that is no higher.
//
// A descent that creeps along a stiff valley must take tiny steps, and so leaves all else unsettled. Bounding
// the weights holds those that run away, and lets the rest come to the valley's floor. The bounds are then doubled
// until no weight presses against them, or all that do are large.
func settle(solver *continuation.Solver, end descent.End) descent.End {
	bounds := make([]float64, len(end.X))
	for i, x := range end.X {
		bounds[i] = max(math.Abs(x), ordinaryWeight)
	}
	solver.Steps, solver.Budget = settleSteps, settleSteps
	small := func(i int) bool { return bounds[i] < runawayWeight }
	for x := end.X; ; {
		p := solver.Correct(x, continuation.Within(bounds))
		if p.Energy < end.Energy {
			end.X, end.Energy = p.X, p.Energy
		}
		if !p.Converged || !slices.ContainsFunc(p.Held(), small) {
			return end
		}
		for i := range bounds {
			if small(i) || slices.Contains(p.Free, i) {
				bounds[i] *= 2
			}
		}
		x = solver.Predict(p, continuation.Within(bounds))
	}
}
