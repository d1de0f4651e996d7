package teach

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sumlab-go/sumlab/sumnet"
)

// This file holds the two halves of a theorem: when all outputs are seen and every weight is free, a least teaching
// set has exactly N + 5 examples, for every N ≥ 3. analysis/theorems has the proof.

// theoremBits is the least N for which the theorem holds.
const theoremBits = 3

// A Witness is a wrong network whose mistakes all lie in one family of classes. So a set teaches only if it has an
// example from that family.
type Witness struct {
	// Family describes the classes, as in "s1 s0 = 02", or is the one class itself.
	Family string
	Counterexample
}

// windows returns the four examples that the theorem adds to the core. They are the four stretches of …10221022…,
// except that the one that would begin with 1 begins with 0.
func windows(bits int) []class {
	return []class{
		repeating(bits, "0", "0221"), repeating(bits, "", "0221"), repeating(bits, "", "2210"), repeating(bits, "", "2102"),
	}
}

// MissingCases tests a condition that is enough for a set to teach the whole network, for N ≥ 2, and that looks at one
// column at a time. It returns what the examples lack, in words, and nothing if they meet the condition.
//
// The set must hold the [Core]. Each column above the lowest must show a 0 that receives a carry; a 2 with a 2 in the
// column below; a 2 that receives no carry, with a 1 below; and a 1 with a 0 below. In the top column, a 0 that
// receives no carry takes the place of the last. A set that fails the condition may teach all the same.
func MissingCases(bits int, examples []sumnet.Example) ([]string, error) {
	whole, err := Reading{}.circuit(bits)
	if err != nil {
		return nil, err
	}
	shown, err := whole.classesOf(examples)
	if err != nil {
		return nil, err
	}
	if bits < 2 {
		return nil, errors.New("the condition is for 2 bits or more")
	}
	var missing []string
	for _, c := range core(bits) {
		if !slices.Contains(shown, c) {
			missing = append(missing, "the core example "+c.example(bits).Class())
		}
	}
	const either = -1
	type columnCase struct {
		sum, below int
		carry      bool
		words      string
	}
	for i := 1; i < bits; i++ {
		cases := []columnCase{
			{0, either, true, "a 0 that receives a carry"},
			{2, 2, true, "a 2 with a 2 below"},
			{2, 1, false, "a 2 that receives no carry, with a 1 below"},
			{1, 0, false, "a 1 with a 0 below"},
		}
		if i == bits-1 {
			cases[3] = columnCase{0, either, false, "a 0 that receives no carry"}
		}
		for _, want := range cases {
			if !slices.ContainsFunc(shown, func(c class) bool {
				carry := c.low(i).sumBit(i)
				return c.column(i) == want.sum && carry == want.carry && (want.below == either || c.column(i-1) == want.below)
			}) {
				missing = append(missing, fmt.Sprintf("in column %d, %s", i, want.words))
			}
		}
	}
	return missing, nil
}

// A fault is a change to the lowest units of the designed adder, which makes it wrong on one family of classes.
// The four families are disjoint, and none meets the core.
type fault struct {
	family  string
	holds   func(s2, s1, s0 int) bool
	changes map[string]int // to the designed weights, doubled
}

var faults = []fault{
	{ // Output 1 gives so much weight to its own column that a carry alone cannot turn it on.
		family: "s1 s0 = 02", holds: func(_, s1, s0 int) bool { return s1 == 0 && s0 == 2 },
		changes: map[string]int{"S1.s1": 4, "S1.H1": -6, "S1.h": 3},
	},
	{ // Output 1 is always off when its column carries out.
		family: "s1 s0 = 22", holds: func(_, s1, s0 int) bool { return s1 == 2 && s0 == 2 },
		changes: map[string]int{"S1.H1": -6},
	},
	{ // Hidden unit 0 is the mirrored carry: it treats a 0 in its column as a 2. Outputs 0 and 1 make up for it.
		family: "s0 = 1 ≠ s1", holds: func(_, s1, s0 int) bool { return s0 == 1 && s1 != 1 },
		changes: map[string]int{"H0.s0": -2, "H0.h": -1, "S0.s0": -2, "S0.h": -3, "S1.H0": -2, "S1.h": -1},
	},
	{ // The same, one column higher.
		family: "s1 = 1 ≠ s2", holds: func(s2, s1, _ int) bool { return s1 == 1 && s2 != 1 },
		changes: map[string]int{"H1.s1": -4, "H1.h": -1, "S1.s1": -2, "S1.h": -3, "S2.H1": -2, "S2.h": -1},
	},
}

// leastByTheorem answers [Fewest] for the whole network without a search, and checks both halves of the answer.
func (c *circuit) leastByTheorem(ctx context.Context) (Least, error) {
	set, err := c.checkedConstruction(ctx)
	if err != nil {
		return Least{}, err
	}
	least := Least{Examples: examplesOf(c.bits, set)}
	if least.Witnesses, err = c.witnesses(ctx); err != nil {
		return Least{}, err
	}
	least.LowerBound, least.Networks = len(least.Witnesses), len(least.Witnesses)
	least.Exact = least.LowerBound == len(set)
	return least, nil
}

// witnesses returns a wrong network for each member of the core, and one for each fault.
func (c *circuit) witnesses(ctx context.Context) ([]Witness, error) {
	bits := c.bits
	var all []Witness
	add := func(family string, weights []int64, wrong class, right []class) error {
		confirmed, err := c.confirm(ctx, weights, right, wrong)
		if err == nil {
			all = append(all, Witness{family, *confirmed})
		}
		return err
	}
	for i, member := range core(bits) {
		err := add(member.example(bits).Class(), c.missCore(i), member, carryEdgeWithout(bits, member))
		if err != nil {
			return nil, err
		}
	}
	// A fault can only show in the three lowest outputs, which see only the three lowest columns.
	for _, f := range faults {
		weights := c.edited(f.changes)
		var outside, wrong []class
		for k := range 27 {
			input := class{}.with(0, k%3).with(1, k/3%3).with(2, k/9)
			if !f.holds(k/9, k/3%3, k%3) {
				outside = append(outside, input)
			} else if c.firstWrong(weights, input) >= 0 {
				wrong = append(wrong, input)
			}
		}
		if len(wrong) == 0 {
			return nil, fmt.Errorf("internal error: the network for %s makes no mistake", f.family)
		}
		if err := add(f.family, weights, wrong[0], outside); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// carryEdgeWithout returns the classes that decide whether a unit with no negative weight is the top carry on every
// class but one member of the core. Such a unit never falls when a column rises. So it is enough to try the least
// classes that carry, which are 1…120…0, the greatest that do not, which are 1…1 and 1…102…2,
// and the member's neighbours.
func carryEdgeWithout(bits int, member class) []class {
	edge := core(bits)
	for j := range bits {
		edge = append(edge, repeating(bits, strings.Repeat("1", j)+"0", "2"))
		for sum := range 3 {
			neighbour := member.with(j, sum)
			for k := j + 1; k < bits; k++ {
				neighbour = neighbour.with(k, member.column(k))
			}
			edge = append(edge, neighbour)
		}
	}
	return slices.DeleteFunc(edge, func(c class) bool { return c == member })
}
