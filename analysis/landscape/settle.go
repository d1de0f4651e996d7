package landscape

import (
	"math"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
)

// At this size of a network's weight a channel is plain, and not yet stiff.
const plainChannel = 300

// settle takes the end of a network's descent that ran out of steps, and returns one that is no higher.
//
// A descent that creeps along a stiff valley must take tiny steps, and so leaves all else unsettled. With as many steps
// again, settle finds the valley's floor, and follows it until it comes to rest or every runaway weight is large.
func settle(p *descent.Probe, scale continuation.Scale, end descent.End) descent.End {
	solver := continuation.NewSolver(len(end.X), scale, p.Evaluate)
	section := solver.Floor(solver.At(end.X))
	solver.Budget = end.Steps
	small := func(i int) bool { return math.Abs(section.X[i]) < plainChannel }
	noHigher := func(_, to continuation.Point) bool { return to.Energy <= section.Energy+scale.Resolution }
	for arrived := section.Converged; arrived && slices.ContainsFunc(section.Held(), small); {
		section, arrived = solver.Along(section, 2, noHigher)
	}
	if section.Energy < end.Energy {
		end.X, end.Energy = section.X, section.Energy
	}
	return end
}
