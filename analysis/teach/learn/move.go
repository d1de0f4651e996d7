package learn

import (
	"math"
	"slices"
)

// A block is the learnt parameters of one unit, which move together.
type block struct {
	params    []learnt
	threshold int
	turns     bool       // the threshold is learnt too
	users     unitSet    // the units that have one of the parameters: more than one if they are shared
	feeds     unitSet    // the users, and every unit that depends on them
	steps     [256]int32 // the sizes of a move
}

type learnt struct {
	param   int
	largest int32 // value of the source that it weighs; 0 for a threshold
}

// learntBlocks returns a block for each unit that has something to learn. Of units that share all their
// parameters, one stands for the rest.
func (s *searchSpace) learntBlocks() (blocks []block) {
	for _, u := range s.units {
		b := s.blockOf(u)
		if len(b.params) > 0 && !slices.ContainsFunc(blocks, b.within) {
			blocks = append(slices.DeleteFunc(blocks, func(other block) bool { return other.within(b) }), b)
		}
	}
	return blocks
}

func (s *searchSpace) blockOf(u unit) block {
	b := block{threshold: u.terms[0].param}
	for k, t := range u.terms {
		switch {
		case s.low[t.param] == s.high[t.param]:
		case k == 0:
			b.params, b.turns = append(b.params, learnt{param: t.param}), true
		default:
			b.params = append(b.params, learnt{t.param, int32(s.largest(t.source))})
		}
	}
	for i, other := range s.units {
		if slices.ContainsFunc(other.terms, func(t term) bool { return b.has(t.param) }) {
			b.users |= 1 << i
		}
		if b.feeds |= b.users; b.feeds>>i&1 == 1 {
			b.feeds |= other.readers
		}
	}
	// A threshold unit may need weights that differ by a factor exponential in their number,
	// so the more it has, the finer its finest step.
	octaves := 1 + 0.8*float64(len(u.terms)-1)
	for i := range b.steps {
		b.steps[i] = max(1, int32(float64(s.reach)*math.Exp2(-octaves*float64(i)/float64(len(b.steps)))))
	}
	return b
}

func (b *block) has(param int) bool {
	return slices.ContainsFunc(b.params, func(l learnt) bool { return l.param == param })
}

func (b *block) within(other block) bool {
	return !slices.ContainsFunc(b.params, func(l learnt) bool { return !other.has(l.param) })
}

// A move adds a step to each of three parameters, which need not differ.
// It is small enough to stay in registers.
type move struct{ first, second, threshold nudge }

type nudge struct {
	param int32
	step  int16
}

// propose turns 64 random bits into a move of one of the block's parameters. A move and its reverse are equally likely.
//
// Three times in four, a second parameter takes a step of the same size. The threshold follows, so that the unit's
// boundary turns about a point among the inputs and does not swing away from them all. That point is mostly their
// middle, and sometimes an end of the first source's range.
func (b *block) propose(first learnt, coins uint64) move {
	second := b.params[(coins>>16&0xffff)*uint64(len(b.params))>>16]
	step := b.steps[coins>>56] * (int32(coins&2) - 1)
	other := step * partners[coins>>2&7]
	var shift int32
	if b.turns {
		shift = (step*first.largest*pivots[coins>>5&7] + other*second.largest) / 2
	}
	return move{
		nudge{int32(first.param), int16(step)}, nudge{int32(second.param), int16(other)},
		nudge{int32(b.threshold), int16(shift)},
	}
}

var (
	partners = [8]int32{0, 0, 1, 1, 1, -1, -1, -1} // the second step, as a multiple of the first
	pivots   = [8]int32{0, 1, 1, 1, 1, 1, 1, 2}    // in halves of the source's range
)
