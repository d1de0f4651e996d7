package descent

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	// An attempt has this many steps of Levenberg–Marquardt and then of variable
	// projection. The second part also ends on a step that gains less than attemptSlow.
	attemptWarmUp = 30
	attemptSteps  = 100
	attemptSlow   = 1e-3

	// The energy in a channel keeps falling a little for ever. So an attempt counts as better
	// than the last only if it lowers the energy by this share.
	betterShare = 0.05

	// After this many attempts for each hidden unit with nothing better,
	// the search starts afresh. It gives up after freshStarts.
	attemptsPerUnit = 4
	freshStarts     = 10
)

// Solve trains a network until its energy is below [sumnet.Energy.Tolerance], and returns the weights.
// It is for when you want a network that works, and do not care how it learns.
//
// Each attempt is a short run of [VariableProjection]. After one that fails, a hidden unit gets new random
// weights and the rest are kept, so that what has been learnt is not lost. The result depends only on the seed.
// If the task seems out of the network's reach, Solve returns the best weights that it found, and an error.
func Solve(ctx context.Context, e *sumnet.Energy, seed uint64) ([]float64, error) {
	switch {
	case e == nil:
		return nil, errors.New("there is no energy")
	case !e.HasResiduals():
		return nil, sumnet.ErrNoResiduals
	case e.Tolerance() == 0:
		return nil, errors.New("with a weight decay no energy counts as solved; use Descend or Train")
	}
	var end End
	err := Each(ctx, e, 1, func(_ int, p *Probe) (err error) {
		training := Training{Budget: math.Inf(1), Target: e.Tolerance(), Seed: seed}
		start := Starts{Seed: seed, Scales: []float64{1}}.At(0, p.dim)
		end, err = training.newRun(p, 0, start).minimise(restarting{e.Network()})
		return err
	})
	if err != nil {
		return nil, err
	}
	if end.Status != Succeeded {
		return end.X, fmt.Errorf("no solution was found: the lowest energy was %.4g, and a solution has under %.2g; "+
			"the network may need more hidden units", end.Energy, e.Tolerance())
	}
	return end.X, nil
}

// restarting is the optimiser behind [Solve]. It draws new weights for one hidden unit after each failed attempt.
type restarting struct{ network *sumnet.Network }

func (restarting) Name() string { return "variable projection with restarts" }

func (o restarting) Minimise(r *Run) error {
	refitted, err := VariableProjection{}.refitted(r.Surface())
	if err != nil {
		return err
	}
	p := newProjection(r, refitted)
	attempt := func(x []float64, redrawn ...int) End {
		x = slices.Clone(x)
		for _, i := range slices.Concat(refitted, redrawn) {
			x[i] = 2*r.Rand.Float64() - 1
		}
		return p.descend(warmUp(r, x, attemptWarmUp), attemptSteps, attemptSlow)
	}
	hidden := hiddenParams(o.network)
	for range freshStarts {
		best := attempt(r.Start, p.other...)
		for failures, unit := 0, 0; failures < attemptsPerUnit*len(hidden); failures, unit = failures+1, unit+1 {
			if end := attempt(best.X, hidden[unit%len(hidden)]...); end.Energy < (1-betterShare)*best.Energy {
				best, failures = end, -1
			}
		}
	}
	return nil
}

// hiddenParams returns, for each hidden unit, the indices of its weights and its threshold.
func hiddenParams(n *sumnet.Network) (units [][]int) {
	params := n.Params()
	for _, u := range n.Units() {
		if u.Output {
			continue
		}
		indices := []int{slices.Index(params, u.Threshold)}
		for _, s := range u.Synapses {
			indices = append(indices, slices.Index(params, s.Weight))
		}
		units = append(units, indices)
	}
	return units
}
