package teach

import (
	"slices"

	"github.com/sumlab-go/sumlab/sumnet"
)

// A class is a set of patterns that a network cannot tell apart, stored as the addends of one of them. For a tied
// network it is a list of column sums, and a has every bit that b has. It has no length: leading columns are 0.
type class struct{ a, b uint16 }

// word returns the bits of a, and those of b above them.
func (c class) word() uint32 { return uint32(c.a) | uint32(c.b)<<sumnet.MaxBits }

// classOf returns the class of an example for a tied network.
func classOf(e sumnet.Example) class { return class{uint16(e.A | e.B), uint16(e.A & e.B)} }

func (c class) example(bits int) sumnet.Example {
	return sumnet.Example{Bits: bits, A: int(c.a), B: int(c.b)}
}

// column returns the column sum s_j.
func (c class) column(j int) int { return int(c.a>>j&1 + c.b>>j&1) }

// low returns the first n columns.
func (c class) low(n int) class {
	mask := uint16(1<<n - 1)
	return class{c.a & mask, c.b & mask}
}

// with returns the first j columns, with the sum s in column j above them.
func (c class) with(j, s int) class {
	c = c.low(j)
	return class{c.a | uint16((s+1)/2)<<j, c.b | uint16(s/2)<<j}
}

// sumBit returns bit i of the sum.
func (c class) sumBit(i int) bool { return (int(c.a)+int(c.b))>>i&1 == 1 }

func examplesOf(bits int, classes []class) []sumnet.Example {
	examples := make([]sumnet.Example, len(classes))
	for i, c := range classes {
		examples[i] = c.example(bits)
	}
	return examples
}

// union returns the classes of all the lists once each, in the order of their first appearance.
func union(lists ...[]class) []class {
	var all []class
	for _, c := range slices.Concat(lists...) {
		if !slices.Contains(all, c) {
			all = append(all, c)
		}
	}
	return all
}

// Classes returns the examples as column sums, such as "120".
func Classes(examples []sumnet.Example) []string {
	names := make([]string, len(examples))
	for i, e := range examples {
		names[i] = e.Class()
	}
	return names
}
