package teach

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/progress"
	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	maxSearchBits = 12
	// A limit in seconds would give different answers on different machines. So effort limits
	// the steps of the search: the units that it runs, and the clauses, rows and branches that it visits.
	effort = 2_000_000_000
)

var errEffort = errors.New("the effort is spent")

// Least is the smallest teaching set that [Fewest] found.
type Least struct {
	Examples []sumnet.Example // they teach
	// LowerBound is proved: no smaller set teaches.
	LowerBound int
	// Exact says that the set has reached the lower bound.
	Exact bool
	// Networks counts the wrong networks behind the lower bound.
	Networks int
	// Witnesses are those networks, if the answer comes from the theorem for the whole network and not from a search.
	// No two of them make the same mistake, so a teaching set needs a different example for each.
	Witnesses []Witness
}

// Fewest returns a least teaching set.
//
// For the whole tied adder, a theorem gives the exact answer at once for N from 3 to 16. Every other case takes a
// search, which may run out of effort before its bounds meet. The tied adder's other readings go up to N = 12.
func (p Problem) Fewest(ctx context.Context) (Least, error) {
	c, err := p.solved(ctx)
	switch {
	case err != nil:
		return Least{}, err
	case c.known != nil && *c.known == Reading{} && c.bits >= theoremBits:
		return c.leastByTheorem(ctx)
	case c.bits > maxSearchBits:
		return Least{}, fmt.Errorf("under the reading (%v) the number of bits must be from 1 to %d, not %d",
			c.known, maxSearchBits, c.bits)
	}
	return c.leastBySearch(ctx, effort)
}

// Fewest is [Problem.Fewest] for a reading of the tied adder. Its result is exact up to N = 5 at least.
func Fewest(ctx context.Context, r Reading, bits int) (Least, error) {
	p, err := r.Problem(sumnet.TiedAdder, bits)
	if err != nil {
		return Least{}, err
	}
	return p.Fewest(ctx)
}

// checkedConstruction returns the tied adder's [Construction], having decided that it teaches.
func (c *circuit) checkedConstruction(ctx context.Context) ([]class, error) {
	set := construction(*c.known, c.bits)
	v, _, err := c.decide(ctx, set)
	if err == nil && !v.Teaches {
		err = errors.New("internal error: the construction does not teach")
	}
	return set, err
}

// leastBySearch rests on the fact that a set teaches if it holds a mistake of every wrong network. It keeps a list of
// wrong networks, finds a least set that catches them all, and looks for one that the set misses. It stops
// when there is none, or when nothing smaller than a set that is known to teach is left.
func (c *circuit) leastBySearch(ctx context.Context, effort int) (Least, error) {
	defer progress.Report(ctx, effort, effort)
	w, err := newWrongNetworks(ctx, c, effort)
	if err != nil {
		return Least{}, err
	}
	best, necessary := c.inputs, c.necessary()
	if c.known != nil {
		best, err = c.checkedConstruction(ctx)
	} else if set, ok := w.complete(nil); ok {
		best = set
	}
	lower := len(necessary) + w.apart()
	for err == nil && w.err == nil && lower < len(best) {
		more, ok := w.catchAll(lower - len(necessary))
		if !ok && w.err == nil {
			lower++
		}
		if candidate := union(necessary, more); ok && !w.addNetwork(candidate) && w.err == nil {
			best = candidate
		}
	}
	if err == nil && !errors.Is(w.err, errEffort) {
		err = w.err
	}
	if err != nil {
		return Least{}, err
	}
	if c.known == nil {
		best = slices.DeleteFunc(slices.Clone(c.inputs), func(input class) bool { return !slices.Contains(best, input) })
	}
	return Least{
		Examples: examplesOf(c.bits, best), LowerBound: lower, Exact: lower == len(best),
		Networks: len(necessary) + len(w.mistakes),
	}, nil
}
