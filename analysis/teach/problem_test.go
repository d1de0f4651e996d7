package teach_test

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/internal/property"
	"github.com/sumlab-go/sumlab/sumnet"
)

var inputNames = []string{"x0", "y0", "x1", "y1", "x2", "y2"}

// reading returns a unit with a weight of its own for each source.
func reading(name string, output bool, sources ...string) sumnet.Unit {
	u := sumnet.Unit{Name: name, Threshold: name + ".h", Output: output}
	for _, s := range sources {
		u.Synapses = append(u.Synapses, sumnet.Synapse{Weight: name + "." + s, From: []string{s}})
	}
	return u
}

// corner returns the first n of the inputs x0, y0, x1, … as the bits of a number.
func corner(n, a, b int) (k int) {
	for j := range n {
		k |= [2]int{a, b}[j%2] >> (j / 2) & 1 << j
	}
	return k
}

// The essential points of a threshold function are those at which it can be changed and stay one. They are
// its only least teaching set (Hu, 1965). Here the functions are listed by trying small weights.
func TestEveryThresholdFunctionOfUpToFourInputs(t *testing.T) {
	for n := 1; n <= 4; n++ {
		points := make([][]int, 1<<n)
		for k := range points {
			for j := range n {
				points[k] = append(points[k], k>>j&1)
			}
		}
		functions := tables(points, 3, false)
		if want := []int{4, 14, 104, 1882}[n-1]; len(functions) != want {
			t.Fatalf("%d functions of %d inputs", len(functions), n)
		}
		network := must(sumnet.NewNetwork(2, reading("S", true, inputNames[:n]...)))
		corners := func(examples []sumnet.Example) (set uint32) {
			for _, e := range examples {
				set |= 1 << corner(n, e.A, e.B)
			}
			return set
		}
		for _, f := range functions {
			var want uint32
			for k := range points {
				if slices.Contains(functions, f^1<<k) {
					want |= 1 << k
				}
			}
			p := teach.Problem{Network: network, Task: func(a, b int) int { return int(f >> corner(n, a, b) & 1) }}
			least := must(p.Fewest(t.Context()))
			essential := needed(must(p.Essential(t.Context(), must(p.Inputs()))))
			if !least.Exact || corners(least.Examples) != want || corners(essential) != want {
				t.Fatalf("%b: least %+v and essential %v, want %b", f, least, essential, want)
			}
		}
	}
}

// The sizes come from an independent program that used z3.
func TestReferenceSizes(t *testing.T) {
	adder := func(a sumnet.Architecture, n int) teach.Problem { return must(teach.Reading{}.Problem(a, n)) }
	task := func(on func(a, b int) bool, units ...sumnet.Unit) teach.Problem {
		return teach.Problem{Network: must(sumnet.NewNetwork(3, units...)), Task: func(a, b int) int {
			return map[bool]int{true: 1}[on(a, b)]
		}}
	}
	count := func(n, a, b int) int { return bits.OnesCount(uint(corner(n, a, b))) }
	three := inputNames[:3]
	for i, c := range []struct {
		teach.Problem
		want [3]int // inputs, least, essential
	}{
		{adder(sumnet.TiedAdder, 2), [3]int{9, 6, 5}},
		{adder(sumnet.TiedAdder, 3), [3]int{27, 8, 4}},
		{teach.Problem{Network: must(sumnet.Adder(3, sumnet.Tied)), Task: func(a, b int) int { return a + b }},
			[3]int{27, 8, 4}},
		{adder(sumnet.UntiedAdder, 1), [3]int{4, 4, 4}},
		{adder(sumnet.UntiedAdder, 2), [3]int{16, 10, 9}},
		{adder(sumnet.SpareAdder, 2), [3]int{9, 9, 9}},
		{adder(sumnet.SpareAdder, 3), [3]int{27, 26, 26}},
		{adder(sumnet.RippleAdder, 2), [3]int{9, 4, 3}},
		{adder(sumnet.RippleAdder, 3), [3]int{27, 2, 0}},
		{task(func(a, b int) bool { return a > b }, reading("S", true, inputNames...)), [3]int{64, 15, 15}},
		{task(func(a, b int) bool { return count(5, a, b) > 2 }, reading("S", true, inputNames[:5]...)), [3]int{32, 20, 20}},
		{task(func(a, b int) bool { return count(3, a, b)%2 == 1 },
			reading("A", false, three...), reading("B", false, three...),
			reading("C", false, three...), reading("S", true, "A", "B", "C")), [3]int{8, 8, 8}},
	} {
		inputs, least := must(c.Inputs()), must(c.Fewest(t.Context()))
		got := [3]int{len(inputs), len(least.Examples), len(must(c.Essential(t.Context(), inputs)))}
		if got != c.want || !least.Exact {
			t.Errorf("case %d: got %v, want %v", i, got, c.want)
		}
		must(c.Certify(t.Context(), least.Examples))
	}
}

// A task that is given as a function hides that it is addition, so the solver runs without core, probes or symmetry.
func TestWhatIsKnownOfTheReadingsChangesNoAnswer(t *testing.T) {
	for _, r := range teach.Readings() {
		p := must(r.Problem(sumnet.TiedAdder, 3))
		known := must(p.Fewest(t.Context()))
		p.Task = func(a, b int) int { return a + b }
		if plain := must(p.Fewest(t.Context())); !plain.Exact || len(plain.Examples) != len(known.Examples) {
			t.Errorf("%v: %+v against %+v", r, plain, known)
		}
	}
}

// Figure 1 has other names and another order of inputs than the cut of the adder that it is.
func TestFigure1IsTheSingleOutputOfTwoBits(t *testing.T) {
	got := needed(must(teach.Problem{Network: sumnet.Figure1()}.Essential(t.Context(), allClasses(2))))
	want := needed(must(teach.Essential(t.Context(), teach.Reading{Outputs: teach.Single}, 2, allClasses(2))))
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// The networks have up to three layers, and draw all their weights and thresholds from four names, of which one may
// be fixed and one positive. A "no" is checked by running its network, and a "yes" by its certificate and on a grid.
func TestRandomNetworksWithSharedWeights(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		ctx, name := context.Background(), rapid.SampledFrom([]string{"p", "q", "r", "s"})
		sources := slices.Clone(inputNames[:4])
		var units []sumnet.Unit
		for i := range 3 {
			u := sumnet.Unit{Name: fmt.Sprint("U", i), Threshold: name.Draw(t, "h"), Bit: i}
			u.Output = i == 2 || rapid.Bool().Draw(t, "output")
			for range rapid.IntRange(1, 3).Draw(t, "synapses") {
				from := rapid.SliceOfN(rapid.SampledFrom(sources), 1, 2).Draw(t, "from")
				u.Synapses = append(u.Synapses, sumnet.Synapse{Weight: name.Draw(t, "w"), From: from})
			}
			units, sources = append(units, u), append(sources, u.Name)
		}
		network := must(sumnet.NewNetwork(2, units...))
		params := network.Params()
		teacher := make([]float64, len(params))
		for i := range teacher {
			teacher[i] = float64(rapid.IntRange(-3, 3).Draw(t, "teacher"))
		}
		p := teach.Problem{Network: network, Task: func(a, b int) int {
			return must(network.Binary(teacher, sumnet.Example{Bits: 2, A: a, B: b}))
		}}
		last := len(params) - 1
		if rapid.Bool().Draw(t, "fixed") {
			p.Fixed = map[string]int{params[last]: int(teacher[last])}
		}
		if teacher[0] > 0 && rapid.Bool().Draw(t, "positive") {
			p.Positive = params[:1]
		}
		allowed := func(w []float64) bool { // up to a positive factor
			return (p.Fixed == nil || w[last]*teacher[last] > 0 || w[last] == 0 && teacher[last] == 0) &&
				(p.Positive == nil || w[0] > 0)
		}
		all := must(sumnet.AllPatterns(2))
		set := subset(all, rapid.Uint32().Draw(t, "set"))
		fits := func(w []float64, examples []sumnet.Example) bool {
			return !slices.ContainsFunc(examples, func(e sumnet.Example) bool {
				return must(network.Binary(w, e)) != p.Task(e.A, e.B)
			})
		}
		if w := must(p.Solution(ctx)); !allowed(w) || !fits(w, all) {
			t.Fatalf("%v is no solution", w)
		}
		if wrong := must(p.Teaches(ctx, set)).Counterexample; wrong != nil {
			if !allowed(wrong.Weights) || !fits(wrong.Weights, set) || fits(wrong.Weights, all) {
				t.Fatalf("%+v is no counterexample", wrong)
			}
			return
		}
		must(p.Certify(ctx, set))
		for k := range 7 * 7 * 7 * 7 {
			w := []float64{float64(k%7 - 3), float64(k/7%7 - 3), float64(k/49%7 - 3), float64(k/343 - 3)}[:len(params)]
			if allowed(w) && fits(w, set) && !fits(w, all) {
				t.Fatalf("the set is said to teach, but %v fits it", w)
			}
		}
	})
}

func TestBadProblems(t *testing.T) {
	one := must(sumnet.NewNetwork(1, reading("S", true, "x0", "y0")))
	tied := must(sumnet.Adder(2, sumnet.Tied))
	tanh := reading("S", true, "x0")
	tanh.Transfer = sumnet.Tanh
	for want, p := range map[string]teach.Problem{
		"whose inputs are bits":   {},
		"cannot do the task: no":  {Network: one}, // XOR
		"cannot do the task: it":  {Network: tied, Task: func(a, b int) int { return a - b }},
		"only sigmoid":            {Network: must(sumnet.NewNetwork(1, tanh))},
		"none of the network's":   {Network: one, Positive: []string{"w"}},
		"both positive and fixed": {Network: one, Positive: []string{"S.h"}, Fixed: map[string]int{"S.h": 0}},
		"within ±":                {Network: one, Fixed: map[string]int{"S.h": 1 << 40}},
		"more than 8192 inputs":   {Network: must(sumnet.Adder(7, sumnet.Untied))},
		"from 1 to 8, not 9":      {Network: must(sumnet.RippleAdder.Network(9))},
	} {
		_, err := p.Teaches(t.Context(), nil)
		if err == nil || !strings.Contains(err.Error(), want) ||
			errors.Is(err, teach.ErrCannot) != strings.HasPrefix(want, "cannot") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func BenchmarkFewestOfEveryArchitecture(b *testing.B) {
	for _, a := range sumnet.Architectures() {
		for n := 3; n <= 4; n++ {
			b.Run(fmt.Sprintf("%v/N=%d", a, n), func(b *testing.B) {
				for b.Loop() {
					must(must(teach.Reading{}.Problem(a, n)).Fewest(b.Context()))
				}
			})
		}
	}
}
