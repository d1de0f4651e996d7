package teach

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/progress"
	"github.com/sumlab-go/sumlab/analysis/teach/internal/threshold"
	"github.com/sumlab-go/sumlab/sumnet"
)

// wrongNetworks is a list of networks that are wrong somewhere. An example "catches" a network
// that is wrong on it, and a teaching set must catch them all.
type wrongNetworks struct {
	*circuit
	all      []class  // in a fixed, shuffled order
	mistakes []bitset // of each network, by place in all
	groups   [][]int  // places in all; the classes of a group catch the same networks

	// spend counts steps against the effort. Once that is spent or the context ends, it sets err and
	// returns it. A method that fails with err set has proved nothing.
	spend func(steps int) error
	err   error
}

func newWrongNetworks(ctx context.Context, c *circuit, effort int) (*wrongNetworks, error) {
	inputs := c.inputs
	if c.known != nil {
		examples, err := sumnet.AllClasses(c.bits)
		if err != nil {
			return nil, err
		}
		for _, e := range examples {
			inputs = append(inputs, classOf(e))
		}
	}
	w, work := &wrongNetworks{circuit: c, groups: [][]int{nil}}, 0
	for place, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(inputs)) {
		w.all, w.groups[0] = append(w.all, inputs[i]), append(w.groups[0], place)
	}
	w.spend = func(steps int) error {
		if work/(effort/100+1) != (work+steps)/(effort/100+1) {
			progress.Report(ctx, min(work+steps, effort), effort)
		}
		if work += steps; w.err == nil && work > effort {
			w.err = errEffort
		}
		if err := ctx.Err(); err != nil {
			w.err = err
		}
		return w.err
	}
	return w, nil
}

// byGroup returns the mistakes of each network as a set of groups, and the set of all groups.
func (w *wrongNetworks) byGroup() (sets []bitset, all bitset) {
	all = newBitset(len(w.groups))
	for range w.mistakes {
		sets = append(sets, newBitset(len(w.groups)))
	}
	for g, group := range w.groups {
		all.add(g)
		for i, mistakes := range w.mistakes {
			if mistakes.has(group[0]) {
				sets[i].add(g)
			}
		}
	}
	return sets, all
}

// apart counts some networks of which no two share a mistake. A teaching set needs an example for each.
func (w *wrongNetworks) apart() int {
	sets, all := w.byGroup()
	return len(disjoint(smallestFirst(sets, all), all))
}

// catchAll looks for at most size classes among which every network so far has a mistake.
func (w *wrongNetworks) catchAll(size int) ([]class, bool) {
	sets, all := w.byGroup()
	chosen, ok := hittingSet(sets, all, size, func(sets int) bool { return w.spend(4*sets*len(all)) != nil })
	var classes []class
	for _, g := range chosen {
		classes = append(classes, w.all[w.groups[g][0]])
	}
	return classes, ok
}

// complete adds to a set a mistake of each network that slips through, until the set teaches.
func (w *wrongNetworks) complete(set []class) ([]class, bool) {
	for w.addNetwork(set) {
		best, most := 0, 0
		for i := range w.mistakes[len(w.mistakes)-1].members() {
			caught := 0
			for _, mistakes := range w.mistakes {
				if mistakes.has(i) {
					caught++
				}
			}
			if caught > most {
				best, most = i, caught
			}
		}
		set = append(set, w.all[best])
	}
	return set, w.err == nil
}

// addNetwork finds a wrong network that the shown classes do not catch, if there is one.
func (w *wrongNetworks) addNetwork(shown []class) bool {
	s := w.newSearch(nil, shown)
	s.stop = func() error {
		steps := s.solver.Steps
		s.solver.Steps = 0
		return w.spend(steps)
	}
	_, found, err := s.refute()
	var mistakes bitset
	if found {
		mistakes, err = w.reduceMistakes(s)
	}
	if err != nil {
		w.err = err
	}
	if !found || err != nil {
		return false
	}
	w.mistakes = append(w.mistakes, mistakes)
	var groups [][]int
	for _, group := range w.groups {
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
	w.groups = groups
	return true
}

// reduceMistakes takes the wrong network that a search has found, puts right as many of its mistakes as it can
// while leaving one, and returns the rest. The fewer mistakes a network has, the more sets fail to catch it.
func (w *wrongNetworks) reduceMistakes(s *search) (bitset, error) {
	const patience = 30 // mistakes in a row that cannot be put right
	mistakes := w.mark(s)
	var wrong []threshold.Lit
	for _, i := range s.outputs {
		for _, p := range s.probes(i) {
			wrong = append(wrong, s.right(i, p).Not())
		}
	}
	s.solver.Add(wrong...)
	for at, failures := 0, 0; at < len(w.all) && failures < patience; at++ {
		if !mistakes.has(at) {
			continue
		}
		mended := s.solver.NewVariable()
		for _, i := range s.outputs {
			s.solver.Add(mended.Not(), s.right(i, w.all[at]))
		}
		found, err := s.find(mended)
		if err != nil {
			return nil, err
		}
		if failures++; found {
			mistakes, failures = w.mark(s), 0
		}
	}
	return mistakes, s.stop()
}

// mark returns the mistakes of a search's network, and requires it to stay right on everything else.
func (w *wrongNetworks) mark(s *search) bitset {
	mistakes := newBitset(len(w.all))
	s.shown = make([]class, 0, len(w.all))
	for i, input := range w.all {
		if s.wrongOn(input) >= 0 {
			mistakes.add(i)
		} else {
			s.shown = append(s.shown, input)
		}
	}
	s.requireProbes()
	return mistakes
}
