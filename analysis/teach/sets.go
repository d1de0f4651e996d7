package teach

import (
	"fmt"

	"github.com/sumlab-go/sumlab/sumnet"
)

// Core returns K_N, the N+1 examples that every teaching set holds under every reading:
// 1…1, the largest sum with no carry out, and every 1…120…0, the smallest sums with one.
func Core(bits int) ([]sumnet.Example, error) {
	if err := checkBits(bits, sumnet.MaxBits); err != nil {
		return nil, err
	}
	return examplesOf(bits, core(bits)), nil
}

func core(bits int) []class {
	k := []class{ones(bits)}
	for j := range bits {
		k = append(k, class{a: ones(bits).a >> j << j, b: 1 << j})
	}
	return k
}

// Probes returns a few inputs that stand for all: if an output of the tied adder is right on these, it is right
// everywhere. They have 0, 1 or 2 in the output's column, and below it either a member of the core or 0…0. The top
// output's are the core. This is the probe lemma, which analysis/theorems proves.
func Probes(bits, output int) ([]sumnet.Example, error) {
	if err := checkBits(bits, sumnet.MaxBits); err != nil {
		return nil, err
	}
	if output < 0 || output > bits {
		return nil, fmt.Errorf("the output must be from 0 to %d, not %d", bits, output)
	}
	return examplesOf(bits, probes(bits, output)), nil
}

func probes(bits, output int) []class {
	if output == bits {
		return core(bits)
	}
	return withTopColumn(output, union(core(output), []class{{}}), 0, 1, 2)
}

func ones(bits int) class { return repeating(bits, "", "1") }

// repeating returns the class whose digits, from the most significant, are start and then rest over and over.
func repeating(bits int, start, rest string) (c class) {
	for len(start) < bits {
		start += rest
	}
	for j := range bits {
		c = c.with(j, int(start[bits-1-j]-'0'))
	}
	return c
}

// withTopColumn returns the first j columns of each class with each of the sums in column j.
func withTopColumn(j int, classes []class, sums ...int) []class {
	var all []class
	for _, s := range sums {
		for _, c := range classes {
			all = append(all, c.with(j, s))
		}
	}
	return all
}

// Construction returns a small teaching set that is written down by rule, with no search: the
// core, then what the reading needs besides. [Teaches] confirms it, and [Fewest] may improve on it.
// For the whole network and N ≥ 3 nothing can: the set has N + 5 examples, which is proved to be the least.
func Construction(r Reading, bits int) ([]sumnet.Example, error) {
	if err := r.check(bits); err != nil {
		return nil, err
	}
	return examplesOf(bits, construction(r, bits)), nil
}

func construction(r Reading, bits int) []class {
	top, below := bits-1, core(bits-1)
	evens := []class{repeating(bits, "", "2"), repeating(bits, "", "02"), repeating(bits, "0", "02")}
	odds := []class{repeating(bits, "", "01"), repeating(bits, "", "10")}
	var more []class
	switch {
	case r.Outputs == Single && r.Readout == Fixed:
		more = union(withTopColumn(top, below[:1], 2), withTopColumn(top, below[1:], 0))
	case r.Outputs == Single && r.Readout == Positive && bits > 2:
		more = union(withTopColumn(top, below[1:2], 2), withTopColumn(top, below[:1], 0), withTopColumn(top, below[2:], 0))
	case r.Outputs == Single:
		more = union([]class{{}}, withTopColumn(top, below[1:min(2, bits)], 0), withTopColumn(top, below, 2))
	case r.Readout == Positive:
		more = evens
	case r == Reading{All, Free}:
		more = windows(bits)
	case r == Reading{Low, Free}:
		more = union(evens, odds, []class{{}})
	}
	return union(core(bits), more)
}

// Bound returns the paper's upper bound on the size of a least teaching set, 2(2N−1).
func Bound(bits int) int { return 2 * (2*bits - 1) }

// AtBound returns a set of exactly 2(2N−1) examples that teaches the whole network, for N ≥ 2.
// The paper lists no examples, so the set is ours: the core, and the digits 01, 02 and 22 at each
// of the N−1 places among zeros. They show a column that does not carry, a carry that arrives at
// a 0, and one that arrives at a 2.
func AtBound(bits int) ([]sumnet.Example, error) {
	if bits < 2 || bits > sumnet.MaxBits {
		return nil, fmt.Errorf("the set of 2(2N−1) examples needs from 2 to %d bits, not %d", sumnet.MaxBits, bits)
	}
	set := core(bits)
	for j := range bits - 1 {
		one, two := class{}.with(j, 1), class{}.with(j, 2)
		set = append(set, one, two, two.with(j+1, 2))
	}
	return examplesOf(bits, set), nil
}
