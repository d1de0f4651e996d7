package learn

import (
	"math/bits"
	"slices"

	"github.com/sumlab-go/sumlab/sumnet"
)

// A counter counts the wrong bits of a network on a set of examples, and recounts only
// what one move can change. Numbers are packed three examples to a word, so that one
// addition serves them all, and sets of examples are bit masks.
type counter struct {
	*searchSpace
	examples int
	known    map[[2]int]bool // the classes so far
	columns  [][]uint64      // s_j of every example, packed
	sums     [][3]mask       // [j][s] marks the examples with s_j = s
	targets  []mask          // by output bit
	every    mask
	none     mask

	// The state of a run.
	weights []int32
	nets    [][]uint64 // the net inputs of each hidden unit, packed, and offset so that the top bit says it fires
	fires   []mask     // by hidden unit
	wrong   []int      // by output bit
	spare   mask
}

// A mask has one bit for each example. A packed word holds three numbers, in lanes of laneBits bits, and a mask
// keeps the same lanes so that it can be filled by shifting. The example in lane l of packed word laneBits·i + t
// has bit t of lane l of word i.
type mask []uint64

const (
	lanes    = 3
	laneBits = 21 // room for net inputs in ±32; they stay within ±(2·maxBits + 3)
	eachLane = 1 | 1<<laneBits | 1<<(2*laneBits)
)

func newCounter(s *searchSpace) *counter {
	return &counter{
		searchSpace: s, known: map[[2]int]bool{},
		columns: make([][]uint64, s.bits), sums: make([][3]mask, s.bits), targets: make([]mask, s.bits+1),
		nets: make([][]uint64, s.bits), fires: make([]mask, s.bits), wrong: make([]int, s.bits+1),
	}
}

// add takes in an example, unless its class is there already.
func (c *counter) add(e sumnet.Example) (isNew bool) {
	class := [2]int{e.A | e.B, e.A & e.B}
	if c.known[class] {
		return false
	}
	c.known[class] = true
	word, lane := c.examples/lanes, c.examples%lanes
	push := func(m *mask, on bool) {
		if len(*m) <= word/laneBits {
			*m = append(*m, 0)
		}
		if on {
			(*m)[word/laneBits] |= 1 << (lane*laneBits + word%laneBits)
		}
	}
	for j, sum := range e.Columns() {
		if lane == 0 {
			c.columns[j], c.nets[j] = append(c.columns[j], 0), append(c.nets[j], 0)
		}
		c.columns[j][word] |= uint64(sum) << (lane * laneBits)
		for s := range 3 {
			push(&c.sums[j][s], s == sum)
		}
		push(&c.fires[j], false)
	}
	for i := range c.targets {
		push(&c.targets[i], e.Sum()>>i&1 == 1)
	}
	push(&c.every, true)
	push(&c.none, false)
	push(&c.spare, false)
	c.examples++
	return true
}

// start sets the weights, and returns the number of wrong bits.
func (c *counter) start(weights []int32) (energy int) {
	c.weights = weights
	for _, u := range c.hidden {
		nets := c.nets[u.index]
		for k := range nets {
			nets[k] = uint64(1<<(laneBits-1)-1-weights[u.threshold]) * eachLane
			for j, p := range u.weights {
				nets[k] += uint64(weights[p]) * c.columns[j][k]
			}
		}
		signs(c.fires[u.index], nets, c.columns[0], 0, 0)
	}
	for _, u := range c.outputs {
		c.wrong[u.index] = c.count(u)
		energy += c.wrong[u.index]
	}
	return energy
}

// signs marks the examples on which a hidden unit would fire after a move. Most of a run is spent here.
func signs(on mask, nets, column []uint64, step, shift uint64) {
	for i := range on {
		part := nets[laneBits*i : min(laneBits*(i+1), len(nets))]
		sums := column[laneBits*i:][:len(part)]
		var word uint64
		for k := len(part) - 1; k >= 0; k-- {
			word = word<<1 | (part[k]+step*sums[k]-shift)>>(laneBits-1)&eachLane
		}
		on[i] = word
	}
}

// count returns on how many examples an output unit is wrong.
func (c *counter) count(u *unit) (wrong int) {
	own, below, sums := c.none, c.none, [3]mask{c.every, c.none, c.none}
	var direct, fromOwn, fromBelow int32
	if u.index > 0 {
		below, fromBelow = c.fires[u.index-1], c.weights[u.weights[len(u.weights)-1]]
	}
	if u.index < c.bits {
		own, fromOwn = c.fires[u.index], c.weights[u.weights[1]]
		sums, direct = c.sums[u.index], c.weights[u.weights[0]]
	}
	var table [3][4]uint64 // all ones where the unit fires
	for s := range table {
		off := c.weights[u.threshold] - direct*int32(s)
		table[s] = [4]uint64{negative(off), negative(off - fromBelow), negative(off - fromOwn),
			negative(off - fromOwn - fromBelow)}
	}
	for i, target := range c.targets[u.index] {
		h, g := own[i], below[i]
		var on uint64
		for s := range table {
			t := &table[s]
			on |= sums[s][i] & (^h&(^g&t[0]|g&t[1]) | h&(^g&t[2]|g&t[3]))
		}
		wrong += bits.OnesCount64(on ^ target)
	}
	return wrong
}

func negative(v int32) uint64 { return uint64(v >> 31) }

// A move adds a step to one weight of a unit, and a shift to its threshold.
type move struct {
	unit        *unit
	synapse     int
	step, shift int32
}

// try makes a move if it adds at most the allowed number of wrong bits, and returns the change.
func (c *counter) try(m move, allowed int) (change int) {
	u := m.unit
	if u.output {
		c.apply(m, 1)
		if change = c.count(u) - c.wrong[u.index]; change > allowed {
			c.apply(m, -1)
			return 0
		}
		c.wrong[u.index] += change
		return change
	}
	nets, column := c.nets[u.index], c.columns[m.synapse]
	step, shift := uint64(m.step), uint64(m.shift)*eachLane
	signs(c.spare, nets, column, step, shift)
	if !slices.Equal(c.spare, c.fires[u.index]) {
		c.spare, c.fires[u.index] = c.fires[u.index], c.spare
		var wrong [2]int
		for i, out := range u.feeds {
			wrong[i] = c.count(out)
			change += wrong[i] - c.wrong[out.index]
		}
		if change > allowed {
			c.spare, c.fires[u.index] = c.fires[u.index], c.spare
			return 0
		}
		for i, out := range u.feeds {
			c.wrong[out.index] = wrong[i]
		}
	}
	c.apply(m, 1)
	for k, sum := range column[:len(nets)] {
		nets[k] += step*sum - shift
	}
	return change
}

func (c *counter) apply(m move, sign int32) {
	c.weights[m.unit.weights[m.synapse]] += sign * m.step
	c.weights[m.unit.threshold] += sign * m.shift
}
