package learn

import (
	"math/bits"
	"slices"

	"github.com/sumlab-go/sumlab/sumnet"
)

// A board counts the wrong bits of a network on a set of examples, and recounts only
// what one move can change. Numbers are packed three examples to a word, so that one
// addition serves them all, and sets of examples are bit masks.
type board struct {
	*student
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

// A mask has bit t of lane l of word i for the example in lane l of packed word laneBits·i + t.
type mask []uint64

const (
	lanes    = 3
	laneBits = 21 // room for net inputs in ±32; they stay within ±(2·maxBits + 3)
	eachLane = 1 | 1<<laneBits | 1<<(2*laneBits)
)

func newBoard(s *student) *board {
	return &board{
		student: s, known: map[[2]int]bool{},
		columns: make([][]uint64, s.bits), sums: make([][3]mask, s.bits), targets: make([]mask, s.bits+1),
		nets: make([][]uint64, s.bits), fires: make([]mask, s.bits), wrong: make([]int, s.bits+1),
	}
}

// add takes in an example, unless its class is there already.
func (b *board) add(e sumnet.Example) (isNew bool) {
	class := [2]int{e.A | e.B, e.A & e.B}
	if b.known[class] {
		return false
	}
	b.known[class] = true
	word, lane := b.examples/lanes, b.examples%lanes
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
			b.columns[j], b.nets[j] = append(b.columns[j], 0), append(b.nets[j], 0)
		}
		b.columns[j][word] |= uint64(sum) << (lane * laneBits)
		for s := range 3 {
			push(&b.sums[j][s], s == sum)
		}
		push(&b.fires[j], false)
	}
	for i := range b.targets {
		push(&b.targets[i], e.Sum()>>i&1 == 1)
	}
	push(&b.every, true)
	push(&b.none, false)
	push(&b.spare, false)
	b.examples++
	return true
}

// start sets the weights, and returns the number of wrong bits.
func (b *board) start(weights []int32) (energy int) {
	b.weights = weights
	for _, u := range b.hidden {
		nets := b.nets[u.index]
		for k := range nets {
			nets[k] = uint64(1<<(laneBits-1)-1-weights[u.threshold]) * eachLane
			for j, p := range u.weights {
				nets[k] += uint64(weights[p]) * b.columns[j][k]
			}
		}
		signs(b.fires[u.index], nets, b.columns[0], 0, 0)
	}
	for _, u := range b.outputs {
		b.wrong[u.index] = b.count(u)
		energy += b.wrong[u.index]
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
func (b *board) count(u *unit) (wrong int) {
	own, below, sums := b.none, b.none, [3]mask{b.every, b.none, b.none}
	var direct, fromOwn, fromBelow int32
	if u.index > 0 {
		below, fromBelow = b.fires[u.index-1], b.weights[u.weights[len(u.weights)-1]]
	}
	if u.index < b.bits {
		own, fromOwn = b.fires[u.index], b.weights[u.weights[1]]
		sums, direct = b.sums[u.index], b.weights[u.weights[0]]
	}
	var table [3][4]uint64 // all ones where the unit fires
	for s := range table {
		off := b.weights[u.threshold] - direct*int32(s)
		table[s] = [4]uint64{negative(off), negative(off - fromBelow), negative(off - fromOwn),
			negative(off - fromOwn - fromBelow)}
	}
	for i, target := range b.targets[u.index] {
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
func (b *board) try(m move, allowed int) (change int) {
	u := m.unit
	if u.output {
		b.apply(m, 1)
		if change = b.count(u) - b.wrong[u.index]; change > allowed {
			b.apply(m, -1)
			return 0
		}
		b.wrong[u.index] += change
		return change
	}
	nets, column := b.nets[u.index], b.columns[m.synapse]
	step, shift := uint64(m.step), uint64(m.shift)*eachLane
	signs(b.spare, nets, column, step, shift)
	if !slices.Equal(b.spare, b.fires[u.index]) {
		b.spare, b.fires[u.index] = b.fires[u.index], b.spare
		var wrong [2]int
		for i, out := range u.feeds {
			wrong[i] = b.count(out)
			change += wrong[i] - b.wrong[out.index]
		}
		if change > allowed {
			b.spare, b.fires[u.index] = b.fires[u.index], b.spare
			return 0
		}
		for i, out := range u.feeds {
			b.wrong[out.index] = wrong[i]
		}
	}
	b.apply(m, 1)
	for k, sum := range column[:len(nets)] {
		nets[k] += step*sum - shift
	}
	return change
}

func (b *board) apply(m move, sign int32) {
	b.weights[m.unit.weights[m.synapse]] += sign * m.step
	b.weights[m.unit.threshold] += sign * m.shift
}
