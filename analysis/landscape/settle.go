package landscape

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/analysis/landscape/internal/classify"
	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
)

// At this size of a network's weight a channel is plain, and not yet stiff.
const plainChannel = 300

// settle takes the end of a network's descent that ran out of steps, and returns one that is no higher.
//
// A descent that creeps along a stiff valley must take tiny steps, and so leaves all else unsettled. With as many steps
// again, settle finds the valley's floor, and follows it until it comes to rest or every runaway weight is large.
// It goes further only if it would reach a solution before a channel could show,
// to judge by the power d log E / d log x with which the energy falls.
func settle(p *descent.Probe, c *classify.Classifier, end descent.End) descent.End {
	solver := continuation.NewSolver(len(end.X), c.Scale, p.Evaluate)
	section := solver.Section(solver.At(end.X))
	solver.Budget = end.Steps
	small := func(i int) bool { return math.Abs(section.X[i]) < plainChannel }
	noHigher := func(_, to continuation.Point, _ float64) bool { return to.Energy <= section.Energy+c.Resolution }
	solving := func() bool {
		power := floats.Dot(section.Gradient, section.X) / section.Energy
		return !c.Solves(section.Energy) && c.Solves(section.Energy*math.Pow(classify.ChannelSpan, power))
	}
	for arrived := section.Converged; arrived && (slices.ContainsFunc(section.Held(), small) || solving()); {
		least := classify.LeastStride
		if solving() {
			// A valley is about 1 wide however far out it is, so a stride that is sure to stay in it is a share that
			// shrinks as the weights grow. Only a solution is worth such strides.
			least = min(least, 0.1/linear.Largest(section.X))
		}
		section, arrived = solver.Along(section, 2, continuation.Pace{Least: least, Accept: noHigher})
	}
	if section.Energy < end.Energy {
		end.X, end.Energy = section.X, section.Energy
	}
	return end
}
