package teach_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/analysis/progress"
	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/internal/property"
	"github.com/sumlab-go/sumlab/sumnet"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func allClasses(bits int) []sumnet.Example { return must(sumnet.AllClasses(bits)) }

func subset(classes []sumnet.Example, set uint32) (chosen []sumnet.Example) {
	for k, e := range classes {
		if set>>k&1 == 1 {
			chosen = append(chosen, e)
		}
	}
	return chosen
}

func needed(needs []teach.Need) (examples []sumnet.Example) {
	for _, need := range needs {
		examples = append(examples, need.Example)
	}
	return examples
}

// decide returns the verdict, having checked any counterexample afresh.
func decide(t interface{ Fatalf(string, ...any) }, r teach.Reading, bits int, set []sumnet.Example) bool {
	v, err := teach.Teaches(context.Background(), r, bits, set)
	if err != nil || v.Teaches != (v.Counterexample == nil) {
		t.Fatalf("%v on %v: %+v, %v", r, set, v, err)
	}
	c := v.Counterexample
	if c == nil {
		return true
	}
	for _, e := range set {
		if must(c.Network.Binary(c.Weights, e)) != r.Target(e) {
			t.Fatalf("%v: the counterexample to %v is wrong on %v", r, set, e)
		}
	}
	if got := must(c.Network.Binary(c.Weights, c.Input)); got != c.Got || c.Want != r.Target(c.Input) || got == c.Want {
		t.Fatalf("%v: the counterexample to %v gives %d: %+v", r, set, got, c)
	}
	adder := must(sumnet.Adder(bits, sumnet.Tied))
	designed := must(adder.Designed())
	for i, name := range c.Network.Params() {
		w, output := c.Weights[i], name[0] == 'S'
		if w != math.Round(w) ||
			output && r.Readout == teach.Positive && strings.Contains(name, ".s") && w <= 0 ||
			output && r.Readout == teach.Fixed && w != 2*designed[slices.Index(adder.Params(), name)] {
			t.Fatalf("%v does not allow %s = %v", r, name, w)
		}
	}
	return false
}

func TestReferenceVerdicts(t *testing.T) {
	var cases []struct {
		teach.Reading
		Bits     int
		Examples []string
		Teaches  bool
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/teaching.json")), &cases); err != nil || len(cases) == 0 {
		t.Fatal(err)
	}
	for _, c := range cases {
		var set []sumnet.Example
		for _, text := range c.Examples {
			set = append(set, must(sumnet.ParseExample(c.Bits, text)))
		}
		if decide(t, c.Reading, c.Bits, set) != c.Teaches {
			t.Errorf("wrong on %+v", c)
		}
	}
}

func TestConstructionsTeach(t *testing.T) {
	for n := 1; n <= sumnet.MaxBits; n++ {
		sizes := []int{n + 5, n + 4, n + 1, n + 7, n + 4, n + 1, 2*n + 3, 2*n + 1, 2*n + 1}
		for i, r := range teach.Readings() {
			if set := must(teach.Construction(r, n)); !decide(t, r, n, set) || n >= 3 && len(set) != sizes[i] {
				t.Errorf("%v, N = %d: %v", r, n, teach.Classes(set))
			}
		}
		if n == 1 {
			continue
		}
		set := must(teach.AtBound(n))
		if distinct := slices.Compact(slices.Sorted(slices.Values(teach.Classes(set)))); len(distinct) != 4*n-2 ||
			!decide(t, teach.Reading{}, n, set) {
			t.Errorf("at the bound, N = %d: %v", n, distinct)
		}
	}
}

func TestEachCoreExampleRulesOutANetworkWithNoOtherMistake(t *testing.T) {
	for _, r := range teach.Readings() {
		for n := 1; n <= 5; n++ {
			needs := must(teach.Essential(t.Context(), r, n, allClasses(n)))
			for _, e := range must(teach.Core(n)) {
				if !slices.Contains(needed(needs), e) {
					t.Errorf("%v: %s is not essential", r, e.Class())
				}
			}
			for _, need := range needs {
				if got := must(r.Mistakes(n, need.RulesOut.Weights)); len(got) != 1 || got[0] != need.Example {
					t.Errorf("%v: %s rules out a network that is wrong on %v", r, need.Example.Class(), got)
				}
			}
		}
	}
}

func TestFewestFindsTheKnownMinima(t *testing.T) {
	known := [][]int{
		{3, 6, 8, 9, 10}, {3, 6, 7, 8, 9}, {2, 3, 4, 5, 6},
		{3, 7, 9, 10, 11}, {3, 6, 7, 8, 9}, {2, 3, 4, 5, 6},
		{3, 7, 9, 11, 13}, {3, 6, 7, 9, 11}, {2, 5, 7, 9, 11},
	}
	for i, r := range teach.Readings() {
		for j, want := range known[i] {
			got := must(teach.Fewest(t.Context(), r, j+1))
			if len(got.Examples) != want || got.LowerBound != want || !got.Exact || !decide(t, r, j+1, got.Examples) {
				t.Errorf("%v, N = %d: got %+v, want %d", r, j+1, got, want)
			}
		}
	}
}

func TestFewestOutOfEffortBracketsTheMinimum(t *testing.T) {
	if testing.Short() {
		t.Skip("the search runs until its effort is spent")
	}
	r, known := teach.Reading{Outputs: teach.Low}, 8+6
	got := must(teach.Fewest(t.Context(), r, 8))
	if got.LowerBound > known || len(got.Examples) < known || got.Exact != (got.LowerBound == len(got.Examples)) ||
		!decide(t, r, 8, got.Examples) {
		t.Errorf("got %+v", got)
	}
}

// A set that teaches still does when it is shuffled, grown, mirrored into other patterns, or the readout is narrowed.
func TestVerdictsAreConsistent(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(2, 9).Draw(t, "bits")
		r := rapid.SampledFrom(teach.Readings()).Draw(t, "reading")
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		set := must(teach.Construction(r, n))
		i := rng.IntN(len(set))
		set = slices.Delete(set, i, i+1)
		for range rapid.IntRange(0, 40).Draw(t, "more") {
			set = append(set, sumnet.Example{Bits: n, A: rng.IntN(1 << n), B: rng.IntN(1 << n)})
		}
		teaches := decide(t, r, n, set)
		rng.Shuffle(len(set), func(i, j int) { set[i], set[j] = set[j], set[i] })
		for i, e := range set {
			set[i].A, set[i].B = e.B, e.A
		}
		if decide(t, r, n, append(set, set[0])) != teaches {
			t.Fatalf("the order changed the verdict")
		}
		r.Readout = min(r.Readout+1, teach.Fixed)
		if narrower := decide(t, r, n, set); teaches && !narrower {
			t.Fatalf("a narrower readout is not taught")
		}
	})
}

func TestBadQuestionsAndCancellation(t *testing.T) {
	failure := func(_ any, err error) error { return err }
	ctx, whole, low := t.Context(), teach.Reading{}, teach.Reading{Outputs: teach.Low}
	for want, err := range map[string]error{
		"from 1 to 16, not 0":  failure(teach.Teaches(ctx, whole, 0, nil)),
		"from 1 to 16, not 17": failure(teach.Construction(whole, 17)),
		"from 1 to 16, not -1": failure(teach.Core(-1)),
		"from 1 to 12, not 13": failure(teach.Fewest(ctx, low, 13)),
		"2 bits or more":       failure(teach.MissingCases(1, nil)),
		"from 2 to 16":         failure(teach.AtBound(1)),
		"nine readings":        failure(teach.Fewest(ctx, teach.Reading{Readout: 3}, 2)),
		"8+0":                  failure(teach.Teaches(ctx, whole, 3, []sumnet.Example{{Bits: 3, A: 8}})),
		"-1+0":                 failure(teach.Teaches(ctx, whole, 3, []sumnet.Example{{Bits: 3, A: -1}})),
		"with 2 bits":          failure(teach.Teaches(ctx, whole, 3, allClasses(2))),
		"do not teach":         failure(teach.Essential(ctx, whole, 3, must(teach.Core(3)))),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if _, err := teach.Fewest(progress.With(ctx, func(int, int) { cancel() }), low, 9); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted search gave %v", err)
	}
}

func BenchmarkTeaches(b *testing.B) {
	for _, n := range []int{3, 5, 12} {
		all, rng := allClasses(n), rand.New(rand.NewPCG(1, 1))
		random := must(teach.Core(n))
		for range 1000 {
			random = append(random, all[rng.IntN(len(all))])
		}
		construction := must(teach.Construction(teach.Reading{}, n))
		sets := [][]sumnet.Example{construction, construction[:len(construction)-2], random, all}
		for i, name := range []string{"construction", "near", "random", "all"} {
			b.Run(fmt.Sprintf("N=%d/%s", n, name), func(b *testing.B) {
				for b.Loop() {
					must(teach.Teaches(b.Context(), teach.Reading{}, n, sets[i]))
				}
			})
		}
	}
}

func BenchmarkFewestOfEveryReading(b *testing.B) {
	for b.Loop() {
		for _, r := range teach.Readings() {
			must(teach.Fewest(b.Context(), r, 5))
		}
	}
}
