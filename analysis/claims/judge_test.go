package claims

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var seeds = flag.Uint64("seeds", 0, "also judge the whole board under this many other seeds")

// The verdicts that the README's headline reports.
var expected = map[string]Verdict{
	"adder": Holds, "nine-classes": Holds, "synapses": HoldsWithCorrection, "xor": HoldsWithCorrection,
	"local-minima": Holds, "hessian-test": HoldsWithCorrection, "terrain": Holds, "on-off": Holds,
	"two-kinds": HoldsWithCorrection,
	"every-n":   Holds, "carry": Holds, "delta": Holds, "optimisers": Holds,
	"hard-are-essential": Holds, "ten-examples": Holds, "bound": Holds,
	"random-quadratic": Fails,
}

func TestTheBoard(t *testing.T) {
	if testing.Short() {
		t.Skip("the whole board takes thousands of descents")
	}
	// Annealing takes far longer than all the rest. The book's test judges that claim, with this same seed.
	ids := slices.DeleteFunc(slices.Collect(maps.Keys(expected)), func(id string) bool {
		return id == "random-quadratic" && *seeds == 0
	})
	first, err := Judge(t.Context(), 1, ids...)
	if err != nil {
		t.Fatal(err)
	}
	if len(first) != len(ids) || len(expected) != len(order) {
		t.Errorf("%d of %d claims were judged", len(first), len(order))
	}
	numbers := map[string]map[string]float64{}
	for _, r := range first {
		if want := expected[r.ID]; r.Verdict != want {
			t.Errorf("%s: %s, want %s: %s", r.ID, r.Verdict, want, r.Evidence)
		}
		if _, err := json.Marshal(r); err != nil || r.Evidence == "" || r.Strength == "" || r.CheckedBy == "" ||
			len(r.Numbers) == 0 {
			t.Errorf("%s is incomplete: %+v, %v", r.ID, r, err)
		}
		for name, c := range r.Certificates {
			if _, err := c.Verify(); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
		numbers[r.ID] = r.Numbers
	}
	for name, want := range map[string]float64{"flat_patterns": 2.56, "flat_classes": 1.28,
		"infinity_patterns": 0.8073273019148639, "infinity_classes": 0.8553896670298427} {
		if got := numbers["local-minima"][name]; math.Abs(got-want) > 1e-10 {
			t.Errorf("%s is proved at %v, want %v", name, got, want)
		}
	}
	if got := numbers["xor"]["tied_minimum"]; math.Abs(got-0.64) > 1e-10 {
		t.Errorf("the 1-bit minimum is proved at %v", got)
	}

	for seed := uint64(2); seed < 2+*seeds; seed++ {
		other, err := Judge(t.Context(), seed)
		if err != nil {
			t.Fatal(err)
		}
		for i, r := range other {
			if r.Verdict != first[i].Verdict || r.Strength != first[i].Strength {
				t.Errorf("seed %d: %s %s (%s): %s", seed, r.ID, r.Verdict, r.Strength, r.Evidence)
			}
		}
	}
}

func TestAVerdictThatCitesCoqSaysThatCoqDidNotRun(t *testing.T) {
	results, err := Judge(t.Context(), 1, "adder", "every-n", "bound")
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range results {
		if r.Verdict != expected[r.ID] || r.Basis() != "proved (Coq)" || !strings.Contains(r.Evidence, "did not check it") {
			t.Errorf("%s: %s, %s: %s", r.ID, r.Verdict, r.Basis(), r.Evidence)
		}
	}
}

// At two bits the wall is 128/75 = 1.70666…, the floor 0.0041326…, and the point a little above 1.28.
func TestTheBasinsBoundsAreRoundedOutwards(t *testing.T) {
	results, err := Judge(t.Context(), 1, "every-n")
	if err != nil {
		t.Fatal(err)
	}
	if want := "E ≤ 1.281 gets below 0.0041 without climbing to 1.706."; !strings.HasSuffix(results[0].Evidence, want) {
		t.Error(results[0].Evidence)
	}
}

// All the claims here read the same two censuses, which the first to be judged takes for the rest. In company, the
// claim under test comes last, so it sees whatever the others have done to them.
func TestAResultDependsOnTheSeedAndNotOnItsCompany(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes six censuses")
	}
	last := func(seed uint64, ids ...string) Finding {
		results, err := Judge(t.Context(), seed, ids...)
		if err != nil || len(results) != len(ids) || results[len(ids)-1].ID != "carry" {
			t.Fatal(results, err)
		}
		return results[len(ids)-1].Finding
	}
	alone := last(7, "carry")
	together := last(7, "carry", "two-kinds", "local-minima", "hessian-test", "terrain")
	if !reflect.DeepEqual(alone, together) {
		t.Errorf("alone: %v\ntogether: %v", alone, together)
	}
	if other := last(8, "carry"); reflect.DeepEqual(alone, other) {
		t.Error("the seed changes nothing")
	}
}

func TestJudgeStopsAndRefuses(t *testing.T) {
	if _, err := Judge(t.Context(), 1, "adder", "fermat"); err == nil || !strings.Contains(err.Error(), `"fermat"`) {
		t.Errorf("an unknown claim gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Judge(ctx, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled context gave %v", err)
	}
}
