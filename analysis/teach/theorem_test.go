package teach_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/sumnet"
)

func TestTheLeastSetOfTheWholeNetworkHasNPlusFive(t *testing.T) {
	for n := 3; n <= sumnet.MaxBits; n++ {
		least := must(teach.Fewest(t.Context(), teach.Reading{}, n))
		if !least.Exact || len(least.Examples) != n+5 || least.LowerBound != n+5 || len(least.Witnesses) != n+5 {
			t.Errorf("N = %d: %d examples, and a lower bound of %d", n, len(least.Examples), least.LowerBound)
		}
		if missing := must(teach.MissingCases(n, least.Examples)); len(missing) > 0 {
			t.Errorf("N = %d: the set lacks %q", n, missing)
		}
	}
	got := strings.Join(teach.Classes(must(teach.Construction(teach.Reading{}, 7))[8:]), " ")
	if got != "0022102 0221022 2210221 2102210" {
		t.Errorf("the windows at N = 7 are %s", got)
	}
}

// Fewest checks each witness on a few classes, and argues for the rest. Here it is run on every class.
func TestNoTwoWitnessesShareAMistake(t *testing.T) {
	for n := 3; n <= 6; n++ {
		catches := map[sumnet.Example]string{}
		for _, w := range must(teach.Fewest(t.Context(), teach.Reading{}, n)).Witnesses {
			mistakes := must(teach.Reading{}.Mistakes(n, w.Weights))
			if !slices.Contains(mistakes, w.Input) {
				t.Errorf("N = %d: the witness for %s is right on %v", n, w.Family, w.Input)
			}
			for _, e := range mistakes {
				if other, ok := catches[e]; ok {
					t.Fatalf("N = %d: %s catches the witnesses for both %s and %s", n, e.Class(), other, w.Family)
				}
				catches[e] = w.Family
			}
		}
	}
}

// Each set is drawn at random until it meets the condition, and then thinned until it only just does. Last, one more
// example is dropped, to show that the exact search can tell the difference.
func TestEverySetThatMeetsTheLocalConditionTeaches(t *testing.T) {
	whole, rng, spoilt := teach.Reading{}, rand.New(rand.NewPCG(1, 5)), 0
	for trial := range 300 {
		n := 2 + trial%6
		meets := func(set []sumnet.Example) bool { return len(must(teach.MissingCases(n, set))) == 0 }
		set := must(teach.Core(n))
		for !meets(set) {
			set = append(set, sumnet.Example{Bits: n, A: rng.IntN(1 << n), B: rng.IntN(1 << n)})
		}
		for i := range slices.Backward(set) {
			if fewer := slices.Concat(set[:i], set[i+1:]); meets(fewer) {
				set = fewer
			}
		}
		if !decide(t, whole, n, set) {
			t.Fatalf("%v meets the condition, and does not teach", teach.Classes(set))
		}
		if !decide(t, whole, n, set[:len(set)-1]) {
			spoilt++
		}
	}
	if spoilt < 50 {
		t.Errorf("only %d sets needed their last example", spoilt)
	}
}

func TestMissingCasesNamesWhatIsMissing(t *testing.T) {
	set := must(teach.Construction(teach.Reading{}, 3)) // 111 112 120 200 002 022 221 210
	want := []string{
		"the core example 111",
		"in column 1, a 1 with a 0 below",
		"in column 2, a 2 that receives no carry, with a 1 below",
	}
	if got := must(teach.MissingCases(3, set[1:7])); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
