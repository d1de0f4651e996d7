package teach

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/progress"
	"github.com/sumlab-go/sumlab/analysis/teach/internal/threshold"
	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	maxSearchBits = 12
	// A limit in seconds would give different answers on different machines. So effort limits
	// the number of times that the search runs a network on an input, or takes a branch.
	effort = 30_000_000
)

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
// For the whole network, which is the zero [Reading], a theorem gives the exact answer at once for N from 3 to 16.
// Every other case takes a search, for N up to 12. Its result is exact up to N = 5. Beyond that, it may run out of
// effort before its bounds meet.
func Fewest(ctx context.Context, r Reading, bits int) (Least, error) {
	if err := r.check(bits); err != nil {
		return Least{}, err
	}
	if r == (Reading{}) && bits >= theoremBits {
		return leastByTheorem(ctx, bits)
	}
	if bits > maxSearchBits {
		return Least{}, fmt.Errorf("under the reading (%v) the number of bits must be from 1 to %d, not %d",
			r, maxSearchBits, bits)
	}
	return leastBySearch(ctx, r, bits)
}

// leastBySearch rests on the fact that a set teaches if it holds a mistake of every wrong network. It keeps a list of
// wrong networks, finds a least set that catches them all, and asks [Teaches] for one that the set misses. It stops
// when there is none, or when nothing smaller than the [Construction] is left.
func leastBySearch(ctx context.Context, r Reading, bits int) (Least, error) {
	defer progress.Report(ctx, effort, effort)
	c, err := newWrongNetworks(r, bits)
	if err != nil {
		return Least{}, err
	}
	best, necessary := construction(r, bits), core(bits)
	least := Least{LowerBound: len(necessary), Networks: len(necessary)}
	stop := func() bool { c.work += len(c.mistakes); return c.work > effort || ctx.Err() != nil }
	for least.LowerBound < len(best) && !stop() {
		progress.Report(ctx, c.work, effort)
		more, ok := c.catchAll(least.LowerBound-len(necessary), stop)
		if !ok {
			if !stop() {
				least.LowerBound++
			}
			continue
		}
		candidate := union(necessary, more)
		found, err := c.addNetwork(ctx, candidate)
		if err != nil {
			return Least{}, err
		}
		if !found {
			best = candidate
		}
	}
	v, _, err := decide(ctx, r, bits, best)
	if err != nil {
		return Least{}, err
	}
	if !v.Teaches {
		return Least{}, errors.New("internal error: the best set found does not teach")
	}
	least.Examples, least.Exact = examplesOf(bits, best), least.LowerBound == len(best)
	least.Networks += len(c.mistakes)
	return least, nil
}

// wrongNetworks is a list of networks that are right on the core and wrong elsewhere. An example "catches" a network
// that is wrong on it, and a teaching set must catch them all.
type wrongNetworks struct {
	reading  Reading
	bits     int
	all      []class  // in a fixed, shuffled order
	mistakes []bitset // of each network, by place in all
	groups   [][]int  // places in all; the classes of a group catch the same networks
	work     int
}

func newWrongNetworks(r Reading, bits int) (*wrongNetworks, error) {
	examples, err := sumnet.AllClasses(bits)
	if err != nil {
		return nil, err
	}
	c := &wrongNetworks{reading: r, bits: bits, groups: [][]int{nil}}
	for place, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(examples)) {
		c.all, c.groups[0] = append(c.all, classOf(examples[i])), append(c.groups[0], place)
	}
	return c, nil
}

// catchAll looks for at most size classes among which every network so far has a mistake.
func (c *wrongNetworks) catchAll(size int, stop func() bool) ([]class, bool) {
	allowed := newBitset(len(c.groups))
	sets := make([]bitset, len(c.mistakes))
	for i := range sets {
		sets[i] = newBitset(len(c.groups))
	}
	for g, group := range c.groups {
		allowed.add(g)
		for i, mistakes := range c.mistakes {
			if mistakes.has(group[0]) {
				sets[i].add(g)
			}
		}
	}
	chosen, ok := hittingSet(sets, allowed, size, stop)
	var classes []class
	for _, g := range chosen {
		classes = append(classes, c.all[c.groups[g][0]])
	}
	return classes, ok
}

// addNetwork finds a wrong network that the shown classes do not catch, if there is one.
func (c *wrongNetworks) addNetwork(ctx context.Context, shown []class) (found bool, err error) {
	s := newSearch(c.reading, c.bits, shown)
	if _, found, err = s.refute(ctx); !found {
		return false, err
	}
	mistakes, err := c.reduceMistakes(ctx, s)
	if err != nil {
		return false, err
	}
	c.mistakes = append(c.mistakes, mistakes)
	var groups [][]int
	for _, group := range c.groups {
		var parts [2][]int
		for _, i := range group {
			if mistakes.has(i) {
				parts[0] = append(parts[0], i)
			} else {
				parts[1] = append(parts[1], i)
			}
		}
		groups = append(groups, slices.DeleteFunc(parts[:], func(part []int) bool { return part == nil })...)
	}
	c.groups = groups
	return true, nil
}

// reduceMistakes takes the wrong network that a search has found, puts right as many of its mistakes as it can
// while leaving one, and returns the rest. The fewer mistakes a network has, the more sets fail to catch it.
func (c *wrongNetworks) reduceMistakes(ctx context.Context, s *search) (bitset, error) {
	const patience = 30 // mistakes in a row that cannot be put right
	mistakes := c.mark(s)
	var wrong []threshold.Lit
	for i := s.first; i <= s.last; i++ {
		for _, p := range probes(i, s.bits) {
			wrong = append(wrong, s.right(i, p).Not())
		}
	}
	s.solver.Add(wrong...)
	for at, failures := 0, 0; at < len(c.all) && failures < patience && c.work+s.runs <= effort; at++ {
		if !mistakes.has(at) {
			continue
		}
		mended := s.solver.NewVariable()
		for i := s.first; i <= s.last; i++ {
			s.solver.Add(mended.Not(), s.right(i, c.all[at]))
		}
		found, err := s.find(ctx, mended)
		if err != nil {
			return nil, err
		}
		if failures++; found {
			mistakes, failures = c.mark(s), 0
		}
	}
	c.work += s.runs
	return mistakes, nil
}

// mark returns the mistakes of a search's network, and requires it to stay right on everything else.
func (c *wrongNetworks) mark(s *search) bitset {
	mistakes := newBitset(len(c.all))
	s.shown = make([]class, 0, len(c.all))
	for i, input := range c.all {
		if s.firstWrong(input) >= 0 {
			mistakes.add(i)
		} else {
			s.shown = append(s.shown, input)
		}
	}
	s.runs += len(c.all)
	s.requireProbes()
	return mistakes
}
