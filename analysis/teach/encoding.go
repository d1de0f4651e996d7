package teach

import (
	"encoding/binary"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/teach/internal/threshold"
)

// An encoding states a circuit to the solver, one piece at a time as the search asks for it. It has two kinds of
// variable. A label says that a gate's net input, for given values of its sources, is above zero. That is an
// inequality on the weights. A state says that a gate is on for an input, and clauses tie it to the label that the
// states of its sources select.
type encoding struct {
	*circuit
	solver threshold.Solver
	truth  threshold.Lit
	scales []threshold.Lit // each says that a block's last coordinate is positive
	blocks []*block        // by parameter
	places []int           // of each free parameter in its block
	states map[gateOnInput]threshold.Lit
}

// A gateOnInput holds only the bits of the input that reach the gate.
type gateOnInput struct {
	gate  int
	input uint32
}

// A block is a set of parameters that no inequality links to any other: those of one gate, or of gates that share
// some. The fixed ones are multiples of one more coordinate, the last, which only has to be positive.
type block struct {
	free   []int
	scaled bool // it has that coordinate
	unit   *threshold.Unit
	labels map[string]threshold.Lit // by their coefficients
}

func newEncoding(c *circuit) *encoding {
	e := &encoding{circuit: c, places: make([]int, len(c.params)), states: map[gateOnInput]threshold.Lit{}}
	e.truth = e.solver.NewVariable()
	e.solver.Add(e.truth)
	for range c.params {
		e.blocks = append(e.blocks, &block{})
	}
	for _, g := range c.gates {
		for _, t := range g.terms {
			from, to := e.blocks[t.param], e.blocks[g.threshold]
			for p, b := range e.blocks {
				if b == from {
					e.blocks[p] = to
				}
			}
		}
	}
	for p, b := range e.blocks {
		if _, fixed := c.Fixed[c.params[p]]; fixed {
			b.scaled = true
		} else {
			e.places[p], b.free = len(b.free), append(b.free, p)
		}
	}
	for _, b := range e.blocks {
		if b.unit == nil {
			e.addUnit(b)
		}
	}
	for _, name := range c.Positive {
		p := slices.Index(c.params, name)
		x := e.blocks[p].origin()
		e.addTo(x, p, 1)
		e.solver.Add(e.label(e.blocks[p], x))
	}
	return e
}

func (e *encoding) addUnit(b *block) {
	start := b.origin()
	for j, p := range b.free {
		start[j] = e.start[p]
	}
	if b.scaled {
		start[len(b.free)] = 1
	}
	b.unit, b.labels = e.solver.NewUnit(start...), map[string]threshold.Lit{}
	if b.scaled {
		clear(start[:len(b.free)])
		positive := b.unit.Fires(start...)
		e.solver.Add(positive)
		e.scales = append(e.scales, positive)
	}
}

// scale returns the number by which the solver has multiplied the block's parameters.
func (b *block) scale() int64 {
	if b.scaled {
		return b.unit.Weights()[len(b.free)]
	}
	return 1
}

// origin returns a point of the block whose coordinates are all zero.
func (b *block) origin() []int64 {
	if b.scaled {
		return make([]int64, len(b.free)+1)
	}
	return make([]int64, len(b.free))
}

// addTo adds a multiple of a parameter to the linear form x.
func (e *encoding) addTo(x []int64, param int, times int64) {
	if value, fixed := e.Fixed[e.params[param]]; fixed {
		x[len(x)-1] += times * int64(value)
	} else {
		x[e.places[param]] += times
	}
}

// label returns the literal that says that the linear form x is above zero.
func (e *encoding) label(b *block, x []int64) threshold.Lit {
	if !slices.ContainsFunc(x[:len(b.free)], func(v int64) bool { return v != 0 }) {
		return e.truth.Is(b.scaled && x[len(b.free)] > 0)
	}
	key := make([]byte, 0, 64)
	for _, v := range x {
		key = binary.AppendVarint(key, v)
	}
	l, ok := b.labels[string(key)]
	if !ok {
		l = b.unit.Fires(x...)
		b.labels[string(key)] = l
	}
	return l
}

// state returns the literal that says that gate i is on for an input.
func (e *encoding) state(i int, input uint32) threshold.Lit {
	g := &e.gates[i]
	at := gateOnInput{i, input & g.cone}
	on, ok := e.states[at]
	if ok {
		return on
	}
	b := e.blocks[g.threshold]
	x := b.origin()
	label := func(sources uint64) threshold.Lit {
		clear(x)
		e.addTo(x, g.threshold, -1)
		for _, t := range g.terms {
			e.addTo(x, t.param, t.count(input, sources))
		}
		return e.label(b, x)
	}
	if len(g.reads) == 0 {
		e.states[at] = label(0)
		return e.states[at]
	}
	reads := make([]threshold.Lit, len(g.reads))
	for k, j := range g.reads {
		reads[k] = e.state(j, input)
	}
	on = e.solver.NewVariable()
	e.states[at] = on
	otherwise := make([]threshold.Lit, len(reads), len(reads)+2)
	for row := range 1 << len(reads) {
		var sources uint64
		for k, j := range g.reads {
			sources |= uint64(row>>k&1) << j
			otherwise[k] = reads[k].Is(row>>k&1 == 0)
		}
		fires := label(sources)
		e.solver.Add(append(otherwise, fires.Not(), on)...)
		e.solver.Add(append(otherwise, fires, on.Not())...)
	}
	return on
}

// right returns the literal that says that an observed gate is right on an input.
func (e *encoding) right(i int, input class) threshold.Lit {
	return e.state(i, input.word()).Is(e.target(input)>>e.gates[i].bit&1 == 1)
}

// weights returns the solver's present weights.
func (e *encoding) weights() []int64 {
	weights := make([]int64, len(e.params))
	for p, b := range e.blocks {
		if value, fixed := e.Fixed[e.params[p]]; fixed {
			weights[p] = int64(value) * b.scale()
		} else {
			weights[p] = b.unit.Weights()[e.places[p]]
		}
	}
	return weights
}
