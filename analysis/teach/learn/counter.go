package learn

import (
	"slices"

	"github.com/sumlab-go/sumlab/analysis/teach/learn/internal/lanes"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A counter counts the wrong bits of a network on a set of examples, and recounts only the units that a move reaches.
type counter struct {
	*searchSpace
	known   map[string]bool // the examples so far, as the network sees them
	weights []int16
	sources []lanes.Row // the value of each source on every example
	states  []unitState

	energy  int     // the number of wrong bits
	failing unitSet // the outputs that have any
}

type unitState struct {
	terms         []lanes.Term
	target, spare lanes.Row // spare holds the activity before a move, until the move is kept or undone
	wrong, next   int       // an output's wrong bits, before and after a move
}

func newCounter(s *searchSpace) *counter {
	c := &counter{searchSpace: s, known: map[string]bool{}, weights: slices.Clone(s.low),
		sources: make([]lanes.Row, len(s.units)+1+len(s.sums)), states: make([]unitState, len(s.units))}
	for i, u := range s.units {
		for _, t := range u.terms {
			c.states[i].terms = append(c.states[i].terms, lanes.Term{Weight: &c.weights[t.param], Source: &c.sources[t.source]})
		}
	}
	return c
}

// add takes in an example, unless the network cannot tell it from one that is there already.
func (c *counter) add(e sumnet.Example) (isNew bool) {
	seen, place := c.seen(e), len(c.known)
	if c.known[seen] {
		return false
	}
	c.known[seen] = true
	target := c.problem.Target(e)
	for i, u := range c.units {
		c.sources[i].Put(place, 0)
		c.states[i].spare.Put(place, 0)
		c.states[i].target.Put(place, target>>u.bit&1)
	}
	for k, value := range []byte("\x01" + seen) { // the constant, then the sums
		c.sources[len(c.units)+k].Put(place, int(value))
	}
	return true
}

// recount runs the given units again after their parameters have changed, and then any unit whose sources change.
// It returns the units whose activity it replaced, and the change in energy. Either keep or undo must follow.
func (c *counter) recount(stale unitSet) (replaced unitSet, change int) {
	for ; stale != 0; stale &= stale - 1 {
		i := stale.first()
		u, state := &c.units[i], &c.states[i]
		if u.output {
			state.next = lanes.Fire(state.spare, state.target, state.terms)
			change += state.next - state.wrong
		} else if lanes.Fire(state.spare, c.sources[i], state.terms) == 0 {
			continue
		}
		state.spare, c.sources[i] = c.sources[i], state.spare
		replaced, stale = replaced|1<<i, stale|u.readers
	}
	return replaced, change
}

func (c *counter) keep(replaced unitSet, change int) {
	c.energy += change
	for ; replaced != 0; replaced &= replaced - 1 {
		i := replaced.first()
		state := &c.states[i]
		state.wrong = state.next
		c.failing = c.failing&^(1<<i) | unitSet(min(state.wrong, 1))<<i
	}
}

func (c *counter) undo(replaced unitSet) {
	for ; replaced != 0; replaced &= replaced - 1 {
		i := replaced.first()
		c.states[i].spare, c.sources[i] = c.sources[i], c.states[i].spare
	}
}

// shift makes a move, or takes it back if the sign is −1.
func (c *counter) shift(m move, sign int16) {
	w := c.weights
	w[m.first.param] += sign * m.first.step
	w[m.second.param] += sign * m.second.step
	w[m.threshold.param] += sign * m.threshold.step
}

// room is negative if a parameter is outside its range.
func (c *counter) room(p int32) int {
	w := int(c.weights[p])
	return (w - int(c.low[p])) | (int(c.high[p]) - w)
}
