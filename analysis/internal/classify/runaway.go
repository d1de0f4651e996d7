package classify

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/internal/linear"
)

// Finish takes the end of a network's descent that ran out of steps, and returns a point that is no higher.
// A descent that creeps along a stiff valley must take tiny steps, and so leaves all else unsettled.
// Holding the runaway weights lets the rest come to the valley's floor, which is where a channel is recognised.
func (c *Classifier) Finish(p *descent.Probe, x []float64) Place {
	v := c.viewThrough(p)
	run := course{steps: finishSteps, target: c.tolerance / 10, bound: max(finishSize, linear.Largest(x))}
	for range finishRounds {
		// The runaways are let go for a moment too, in case one of them would rather shrink.
		free := v.descend(x, run)
		run.bound = 1.5 * max(run.bound, linear.Largest(free.X))
		rest := v.sectionAt(c.largestOfUnits(free.X), free.X).descend(free.X, run)
		if x = rest.X; rest.converged && free.Energy-rest.Energy < approachFall*c.unit {
			break
		}
	}
	return Place{X: x, Energy: v.bare(x)}
}

// largestOfUnits returns the largest parameter of each unit that has a large weight on another unit.
// Each unit can have a channel of its own, in which all its parameters grow together.
func (c *Classifier) largestOfUnits(x []float64) []int {
	var held []int
	for i := 0; c.network != nil && i < len(c.network.units); i++ {
		u := c.network.units[i]
		runs := func(p int) bool { return math.Abs(x[p]) > channelWeight && slices.Contains(c.network.between, p) }
		if slices.ContainsFunc(u.params, runs) {
			held = append(held, u.params[biggest(u.own(x))])
		}
	}
	return held
}

// guessHeld yields sets of parameters that may be running away. That is mostly the largest one. But if several valleys
// run away at once, each must be held. And a saturated weight may be the largest, so at last growth is the guide.
func (s site) guessHeld(yield func([]int) bool) {
	first, several := biggest(s.X), s.largestOfUnits(s.X)
	if len(several) > 1 {
		more := yield(several)
		for _, i := range several {
			more = more && yield([]int{i})
		}
		return
	}
	if !yield([]int{first}) {
		return
	}
	for _, held := range [][]int{{first}, nil} {
		for len(held) < channelParams {
			next, runs := s.runaway(held)
			if !runs || held == nil && next == first {
				break
			}
			if held = append(slices.Clone(held), next); !yield(held) {
				return
			}
		}
	}
}

// biggest returns the index of the entry of largest magnitude.
func biggest(x []float64) int {
	size := linear.Largest(x)
	return slices.IndexFunc(x, func(v float64) bool { return math.Abs(v) == size })
}

// runaway returns the parameter that grows fastest in a descent with some others held, unless that comes to rest.
func (s site) runaway(held []int) (param int, runs bool) {
	v := s.sectionAt(held, s.X)
	midway := v.limitFrom(s.X, math.Inf(-1), runawaySteps)
	last := v.descend(midway.X, course{steps: runawaySteps, target: math.Inf(-1), gain: settledGain * s.unit})
	if last.converged || !last.Finite() || s.Solves(last.Energy) {
		return 0, false
	}
	growth := make([]float64, len(s.X))
	for i, x := range last.X {
		if !slices.Contains(held, i) {
			growth[i] = math.Abs(x) - math.Abs(midway.X[i])
		}
	}
	return floats.MaxIdx(growth), floats.Max(growth) > 0
}
