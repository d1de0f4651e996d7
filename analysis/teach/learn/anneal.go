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
// The energy is the number of wrong output bits, with examples that the network cannot tell apart counted once.
// Annealing stops as soon as it is 0. An attempt starts from random weights and cools up to six times, each time
// geometrically from the temperature max(0.25, m/100) to 0.12, where m is the number of examples.
//
// The search is focused: a unit moves only while an output that depends on it is wrong, and between coolings only
// those units get new random weights. So the parts of a large network need not all be lucky at once. A part that is
// right may still be of no use to its neighbour, which is why a new attempt keeps nothing.
type Schedule struct {
	// Sweeps is the length of a cooling in the first attempt; 400 by default. A sweep proposes one move for each
	// parameter that may move. Each further attempt is half as long again.
	Sweeps int `json:"sweeps"`
	// Attempts is how often annealing starts before it gives up; 12 by default.
	Attempts int `json:"attempts"`
}

// These were chosen for how soon the whole adder fits random sets of examples, at N = 6 and 7.
const (
	coolings                      = 6
	leastHot, hotPerExample, cold = 0.25, 0.01, 0.12
)

func (s Schedule) filled() (Schedule, error) {
	const maxSweeps, maxAttempts = 1_000_000, 30
	if s.Sweeps < 0 || s.Sweeps > maxSweeps || s.Attempts < 0 || s.Attempts > maxAttempts {
		return s, fmt.Errorf("a schedule has from 1 to %d sweeps and from 1 to %d attempts, not %d and %d", maxSweeps,
			maxAttempts, s.Sweeps, s.Attempts)
	}
	return Schedule{Sweeps: cmp.Or(s.Sweeps, 400), Attempts: cmp.Or(s.Attempts, 12)}, nil
}

// Annealed is where annealing stopped.
type Annealed struct {
	Weights []float64 // of the network, in the order of its Params
	// Wrong is the energy: 0 if the network fits the examples, and more if annealing gave up.
	Wrong int
	// Energies follows the energy, once a sweep, through all the attempts (for a million sweeps at most).
	Energies []float64
}

// Anneal is [AnnealProblem] for a reading of the paper's adder.
func Anneal(
	ctx context.Context, r teach.Reading, bits int, examples []sumnet.Example, schedule Schedule, seed uint64,
) (Annealed, error) {
	p, err := Experiment{Reading: r, Bits: bits}.problem()
	if err != nil {
		return Annealed{}, err
	}
	return AnnealProblem(ctx, p, examples, schedule, seed)
}

// AnnealProblem searches for binary-neuron weights that are right on the examples. The search uses only the
// network's wiring and the examples' targets. A task that the network cannot do is refused with [teach.ErrCannot].
func AnnealProblem(
	ctx context.Context, p teach.Problem, examples []sumnet.Example, schedule Schedule, seed uint64,
) (Annealed, error) {
	s, err := newSearchSpace(p)
	if err != nil {
		return Annealed{}, err
	}
	if schedule, err = schedule.filled(); err != nil {
		return Annealed{}, err
	}
	if _, err := p.Solution(ctx); err != nil {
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
	a, err := c.anneal(ctx, schedule, rand.NewPCG(seed, 0), func(energy int) {
		if len(energies) < longest {
			energies = append(energies, float64(energy))
		}
	})
	a.Energies = append(energies, float64(a.Wrong))
	return a, err
}

func (c *counter) anneal(
	ctx context.Context, schedule Schedule, coins *rand.PCG, watch func(energy int),
) (Annealed, error) {
	hot := max(leastHot, hotPerExample*float64(len(c.known)))
	rng := rand.New(coins)
	restart, sweeps := everyUnit, schedule.Sweeps
	for done := 1; done <= schedule.Attempts*coolings; done++ {
		c.restart(restart, rng)
		cooling := math.Pow(cold/hot, 1/float64(sweeps))
		for i, temperature := 0, hot; i < sweeps && c.energy > 0; i, temperature = i+1, temperature*cooling {
			if err := ctx.Err(); err != nil {
				return Annealed{}, err
			}
			watch(c.energy)
			c.sweep(temperature, coins, rng)
		}
		if c.energy == 0 {
			break
		}
		if restart = c.failing; done%coolings == 0 {
			restart, sweeps = everyUnit, sweeps+(sweeps+1)/2
		}
	}
	a := Annealed{Wrong: c.energy, Weights: make([]float64, len(c.weights))}
	for p, w := range c.weights {
		a.Weights[p] = float64(w) / float64(c.one)
	}
	return a, ctx.Err()
}

// restart gives uniformly random weights to the given units and to all on which they depend,
// with thresholds that put each unit's boundary through the middle of its inputs.
func (c *counter) restart(units unitSet, rng *rand.Rand) {
	for i := range c.blocks {
		b, middle := &c.blocks[i], 0
		if b.feeds&units == 0 {
			continue
		}
		for _, l := range b.params {
			w := int(c.low[l.param]) + rng.IntN(int(c.high[l.param])-int(c.low[l.param])+1)
			c.weights[l.param], middle = int16(w), middle+w*int(l.largest)/2
		}
		c.weights[b.threshold] = int16(min(max(middle, int(c.low[b.threshold])), int(c.high[b.threshold])))
	}
	c.keep(c.recount(everyUnit >> (64 - len(c.units))))
}

// sweep proposes one move for each parameter of the units on which a wrong output depends, and keeps it by
// Metropolis's rule. The generator comes twice because its bare form is quicker.
func (c *counter) sweep(temperature float64, coins *rand.PCG, rng *rand.Rand) {
	for i := range c.blocks {
		b := &c.blocks[i]
		for _, l := range b.params {
			if b.feeds&c.failing == 0 {
				break
			}
			m := b.propose(l, coins.Uint64())
			if c.shift(m, 1); c.room(m.first.param)|c.room(m.second.param)|c.room(m.threshold.param) >= 0 {
				replaced, change := c.recount(b.users)
				if change <= 0 || float64(change) < temperature*rng.ExpFloat64() {
					c.keep(replaced, change)
					continue
				}
				c.undo(replaced)
			}
			c.shift(m, -1)
		}
	}
}
