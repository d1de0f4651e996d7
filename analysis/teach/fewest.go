package teach

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/progress"
	"github.com/sumlab-go/sumlab/analysis/teach/internal/threshold"
	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	maxFewestBits = 12
	// effort bounds the search by the number of times that it runs a network on an input or
	// takes a branch. Counting work, not seconds, gives every machine the same answer.
	effort = 30_000_000
)

// Least is the smallest teaching set that a search found.
type Least struct {
	Examples []sumnet.Example // they teach
	// LowerBound is proved: no smaller set teaches.
	LowerBound int
	// Exact says that the set has reached the lower bound.
	Exact bool
	// Networks counts the wrong networks behind the lower bound.
	Networks int
}

// Fewest searches for a least teaching set, for N up to 12. The result is exact under every
// reading up to N = 5. Beyond, the search may run out of effort before its bounds meet.
//
// A set teaches if it holds a mistake of every wrong network. So Fewest keeps a list of wrong
// networks, finds a least set that catches them all, and asks [Teaches] for one that the set
// misses, until there is none or nothing smaller than the [Construction] is left.
func Fewest(ctx context.Context, r Reading, bits int) (Least, error) {
	if err := cmp.Or(checkBits(bits, maxFewestBits), r.check(bits)); err != nil {
		return Least{}, err
	}
	h, err := newHunt(r, bits)
	if err != nil {
		return Least{}, err
	}
	best, necessary := construction(r, bits), core(bits)
	least := Least{LowerBound: len(necessary), Networks: len(necessary)}
	stop := func() bool { h.work += len(h.mistakes); return h.work > effort || ctx.Err() != nil }
	for least.LowerBound < len(best) && !stop() {
		progress.Report(ctx, least.LowerBound, len(best))
		more, ok := h.catchAll(least.LowerBound-len(necessary), stop)
		if !ok {
			if !stop() {
				least.LowerBound++
			}
			continue
		}
		candidate := union(necessary, more)
		found, err := h.addNetwork(ctx, candidate)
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
	least.Networks += len(h.mistakes)
	return least, nil
}

// A hunt collects wrong networks that are right on the core.
type hunt struct {
	reading  Reading
	bits     int
	all      []class  // in a fixed, shuffled order
	mistakes []bitset // of each network, by place in all
	groups   [][]int  // places in all; the classes of a group catch the same networks
	work     int
}

func newHunt(r Reading, bits int) (*hunt, error) {
	examples, err := sumnet.AllClasses(bits)
	if err != nil {
		return nil, err
	}
	h := &hunt{reading: r, bits: bits, groups: [][]int{nil}}
	for place, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(examples)) {
		h.all, h.groups[0] = append(h.all, classOf(examples[i])), append(h.groups[0], place)
	}
	return h, nil
}

// catchAll looks for at most size classes among which every network so far has a mistake.
func (h *hunt) catchAll(size int, stop func() bool) ([]class, bool) {
	allowed := newBitset(len(h.groups))
	sets := make([]bitset, len(h.mistakes))
	for i := range sets {
		sets[i] = newBitset(len(h.groups))
	}
	for g, group := range h.groups {
		allowed.add(g)
		for i, mistakes := range h.mistakes {
			if mistakes.has(group[0]) {
				sets[i].add(g)
			}
		}
	}
	chosen, ok := hit(sets, allowed, size, stop)
	var classes []class
	for _, g := range chosen {
		classes = append(classes, h.all[h.groups[g][0]])
	}
	return classes, ok
}

// addNetwork finds a wrong network that the lesson does not catch, if there is one.
func (h *hunt) addNetwork(ctx context.Context, lesson []class) (found bool, err error) {
	s := newSearch(h.reading, h.bits, lesson)
	if _, found, err = s.refute(ctx); !found {
		return false, err
	}
	mistakes, err := h.mend(ctx, s)
	if err != nil {
		return false, err
	}
	h.mistakes = append(h.mistakes, mistakes)
	var groups [][]int
	for _, group := range h.groups {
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
	h.groups = groups
	return true, nil
}

// mend takes the wrong network that a search has found, and puts its mistakes right one by one
// for as long as it stays wrong. The fewer mistakes remain, the more sets the network refutes.
func (h *hunt) mend(ctx context.Context, s *search) (bitset, error) {
	const patience = 30 // mistakes in a row that cannot be put right
	mistakes := h.mark(s)
	var wrong []threshold.Lit
	for i := s.first; i <= s.last; i++ {
		for _, p := range probes(i, s.bits) {
			wrong = append(wrong, s.right(i, p).Not())
		}
	}
	s.solver.Add(wrong...)
	for at, failures := 0, 0; at < len(h.all) && failures < patience && h.work+s.runs <= effort; at++ {
		if !mistakes.has(at) {
			continue
		}
		mended := s.solver.NewVariable()
		for i := s.first; i <= s.last; i++ {
			s.solver.Add(mended.Not(), s.right(i, h.all[at]))
		}
		found, err := s.find(ctx, mended)
		if err != nil {
			return nil, err
		}
		if failures++; found {
			mistakes, failures = h.mark(s), 0
		}
	}
	h.work += s.runs
	return mistakes, nil
}

// mark returns the mistakes of a search's network, and makes everything else its lesson.
func (h *hunt) mark(s *search) bitset {
	mistakes := newBitset(len(h.all))
	s.lesson = make([]class, 0, len(h.all))
	for i, c := range h.all {
		if s.slip(c) >= 0 {
			mistakes.add(i)
		} else {
			s.lesson = append(s.lesson, c)
		}
	}
	s.runs += len(h.all)
	s.requireProbes()
	return mistakes
}
