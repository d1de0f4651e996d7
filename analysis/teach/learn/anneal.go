package learn

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A Schedule says how long annealing tries. The zero value has the defaults.
//
// The energy is the number of wrong output bits, each class counted once. An attempt starts from
// random weights, and stops as soon as the energy is 0. With m classes, its temperature falls
// geometrically from max(1, m/20) to 0.1.
//
// A Metropolis move changes one parameter by a step whose logarithm is uniformly random. Half of the
// moves of a weight shift its unit's threshold too. Hidden weights stay in ±1, and the rest in ±3.
type Schedule struct {
	// Sweeps is the number of moves per learnt parameter in the first attempt; 300 by default.
	// Each further attempt is half as long again.
	Sweeps int `json:"sweeps"`
	// Attempts is how often annealing starts before it gives up; 12 by default.
	Attempts int `json:"attempts"`
}

func (s Schedule) filled() (Schedule, error) {
	const maxSweeps, maxAttempts = 1_000_000, 30
	if s.Sweeps < 0 || s.Sweeps > maxSweeps || s.Attempts < 0 || s.Attempts > maxAttempts {
		return s, fmt.Errorf("a schedule has from 1 to %d sweeps and from 1 to %d attempts, not %d and %d", maxSweeps,
			maxAttempts, s.Sweeps, s.Attempts)
	}
	return Schedule{Sweeps: cmp.Or(s.Sweeps, 300), Attempts: cmp.Or(s.Attempts, 12)}, nil
}

// Annealed is where annealing stopped.
type Annealed struct {
	Weights []float64 // of the reading's network, in the order of its Params
	// Wrong is the energy: 0 if the network fits the examples, and more if annealing gave up.
	Wrong int
	// Energies follows the energy, once a sweep, through all the attempts (for a million sweeps at most).
	Energies []float64
}

// Anneal searches for binary-neuron weights that are right on the examples.
func Anneal(
	ctx context.Context, r teach.Reading, bits int, examples []sumnet.Example, schedule Schedule, seed uint64,
) (Annealed, error) {
	s, err := newSearchSpace(r, bits)
	if err != nil {
		return Annealed{}, err
	}
	if schedule, err = schedule.filled(); err != nil {
		return Annealed{}, err
	}
	c := newCounter(s)
	for _, e := range examples {
		if err := s.checkExample(e); err != nil {
			return Annealed{}, err
		}
		c.add(e)
	}
	const longest = 1_000_000
	var energies []float64
	a, err := c.anneal(ctx, schedule, rand.New(rand.NewPCG(seed, 0)), func(energy int) {
		if len(energies) < longest {
			energies = append(energies, float64(energy))
		}
	})
	a.Energies = append(energies, float64(a.Wrong))
	return a, err
}

func (c *counter) anneal(
	ctx context.Context, schedule Schedule, rng *rand.Rand, watch func(energy int),
) (Annealed, error) {
	const cold = 0.1
	hot := max(1, float64(c.examples)/20)
	var a Annealed
	longer := func(sweeps int) int { return sweeps + (sweeps+1)/2 }
	for attempt, sweeps := 0, schedule.Sweeps; attempt < schedule.Attempts; attempt, sweeps = attempt+1, longer(sweeps) {
		a.Wrong = c.start(c.randomWeights(rng))
		cooling := math.Pow(cold/hot, 1/float64(sweeps))
		for i, temperature := 0, hot; i < sweeps && a.Wrong > 0; i, temperature = i+1, temperature*cooling {
			if err := ctx.Err(); err != nil {
				return Annealed{}, err
			}
			watch(a.Wrong)
			a.Wrong = c.sweep(a.Wrong, temperature, rng)
		}
		if a.Wrong == 0 {
			break
		}
	}
	for _, w := range c.weights {
		a.Weights = append(a.Weights, float64(w)/one)
	}
	return a, ctx.Err()
}

// sweep proposes one move for each learnt parameter, and returns the new energy.
func (c *counter) sweep(energy int, temperature float64, rng *rand.Rand) int {
	for _, m := range c.moves {
		coins := rng.Uint64()
		size := c.steps[coins>>56] * (int32(coins&2) - 1)
		m.shift |= m.step & int32(coins)
		m.step, m.shift = size*m.step, size*m.shift
		if !c.inRange(m.unit.weights[m.synapse], m.step) || !c.inRange(m.unit.threshold, m.shift) {
			continue
		}
		// Metropolis's rule, with the random number drawn first.
		if energy += c.try(m, int(temperature*rng.ExpFloat64())); energy == 0 {
			break
		}
	}
	return energy
}

func (c *counter) inRange(p int, change int32) bool {
	return c.low[p] <= c.weights[p]+change && c.weights[p]+change <= c.high[p]
}
