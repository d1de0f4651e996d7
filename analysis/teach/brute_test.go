package teach_test

import (
	"maps"
	"math/bits"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/internal/property"
)

// This file lists every network by its truth tables, and shares nothing with the solver.

// tables returns the functions on the points that some unit with small whole weights computes, as bit masks.
func tables(points [][]int, reach int, firstPositive bool) []uint32 {
	found := map[uint32]bool{}
	var try func(w []int)
	try = func(w []int) {
		if len(w) < len(points[0]) {
			for v := -reach; v <= reach; v++ {
				if len(w) > 0 || !firstPositive || v > 0 {
					try(append(w, v))
				}
			}
			return
		}
		nets := make([]int, len(points))
		for k, x := range points {
			for j := range x {
				nets[k] += w[j] * x[j]
			}
		}
		for _, threshold := range append(slices.Clone(nets), slices.Min(nets)-1) {
			var table uint32
			for k, net := range nets {
				if net > threshold {
					table |= 1 << k
				}
			}
			found[table] = true
		}
	}
	try(nil)
	return slices.Collect(maps.Keys(found))
}

// errorSets returns, for every network of a reading that is wrong somewhere, the classes that it gets wrong.
// The work grows so fast that three bits are within reach only for a single, fixed output.
func errorSets(r teach.Reading, n int) []uint32 {
	classes := allClasses(n)
	var rows [][]int
	for row := range 12 {
		rows = append(rows, []int{row / 4, row / 2 % 2, row % 2})
	}
	outputs, tops := tables(rows, 6, r.Readout == teach.Positive), []uint32{0, 1, 2, 3}
	if r.Readout == teach.Fixed {
		outputs, tops = []uint32{0}, []uint32{2}
		for k, x := range rows {
			if x[0]-2*x[1]+x[2] > 0 {
				outputs[0] |= 1 << k
			}
		}
	}
	type state struct{ hidden, wrong uint32 }
	states := map[state]bool{{}: true}
	for i := range n {
		var points [][]int
		for _, e := range classes {
			points = append(points, e.Columns()[:i+1])
		}
		next := map[state]bool{}
		for _, hidden := range tables(points, 9, false) {
			if r.Outputs == teach.Single && i < n-1 {
				next[state{hidden, 0}] = true
				continue
			}
			for below := range states {
				for _, table := range outputs {
					s := state{hidden, below.wrong}
					for k, e := range classes {
						row := 4*uint32(points[k][i]) + 2*(hidden>>k&1) + below.hidden>>k&1
						s.wrong |= (table>>row&1 ^ uint32(e.Sum()>>i&1)) << k
					}
					next[s] = true
				}
			}
		}
		states = next
	}
	sets := map[uint32]bool{}
	for s := range states {
		for _, table := range tops {
			wrong := s.wrong
			for k, e := range classes {
				if r.Outputs == teach.All {
					wrong |= (table>>(s.hidden>>k&1)&1 ^ uint32(e.Sum()>>n)) << k
				}
			}
			sets[wrong] = true
		}
	}
	delete(sets, 0)
	return slices.Collect(maps.Keys(sets))
}

func catchesAll(set uint32, errorSets []uint32) bool {
	return !slices.ContainsFunc(errorSets, func(wrong uint32) bool { return wrong&set == 0 })
}

func TestEverySetOfOneAndTwoBitsAgreesWithBruteForce(t *testing.T) {
	for _, r := range teach.Readings() {
		for n := 1; n <= 2; n++ {
			wrong, classes := errorSets(r, n), allClasses(n)
			least, inAll := len(classes), ^uint32(0)
			for set := range uint32(1) << len(classes) {
				want := catchesAll(set, wrong)
				if got := decide(t, r, n, subset(classes, set)); got != want {
					t.Fatalf("%v on %v: got %v", r, teach.Classes(subset(classes, set)), got)
				}
				if want {
					least, inAll = min(least, bits.OnesCount32(set)), inAll&set
				}
			}
			if got := must(teach.Fewest(t.Context(), r, n)); len(got.Examples) != least {
				t.Errorf("%v, N = %d: fewest %d, want %d", r, n, len(got.Examples), least)
			}
			if got := needed(must(teach.Essential(t.Context(), r, n, classes))); !slices.Equal(got, subset(classes, inAll)) {
				t.Errorf("%v, N = %d: essential %v, want %v", r, n, got, subset(classes, inAll))
			}
		}
	}
}

func TestThreeBitsAgreeWithBruteForce(t *testing.T) {
	r := teach.Reading{Outputs: teach.Single, Readout: teach.Fixed}
	wrong, classes := errorSets(r, 3), allClasses(3)
	var core uint32
	for _, e := range must(teach.Core(3)) {
		core |= 1 << slices.Index(classes, e)
	}
	property.Check(t, func(t *rapid.T) {
		set := core | ^rapid.Uint32().Draw(t, "left out")
		if got := decide(t, r, 3, subset(classes, set)); got != catchesAll(set, wrong) {
			t.Fatalf("got %v", got)
		}
	})
}
