package claims

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/sumnet"
)

func init() {
	register(Claim{
		ID: "hard-are-essential", Says: "The classes that shape the landscape must be among the selected examples.",
		Where: "Conclusions", Notebook: "08_selecting_examples",
		Rule: "A class is hard if failed descents get it wrong more often than the average class, " +
			"under either weighting. Holds if every teaching set, under every reading, has every hard class. " +
			"Needs a correction if Figure 1's network cannot be taught without some of them.",
		judge: judgeHardAreEssential,
	}, Claim{
		ID: "ten-examples", Says: "Ten selected examples of the 27 are enough to teach three bits.",
		Where: "Improving Generalization", Notebook: "08_selecting_examples",
		Rule:  "Holds if at most ten examples teach under each of the nine readings. Needs a correction if under some only.",
		judge: judgeTen,
	}, Claim{
		ID: "bound", Says: "For any N, at most 2(2N − 1) examples are needed.",
		Where: "Improving Generalization", Notebook: "08_selecting_examples",
		Rule: "Holds if so few teach under all nine readings at every N checked. Needs a correction if the exceptions " +
			"are below N = 3, where the paper starts. The strength is that of the default reading: " +
			"proved if the set of N + 5 examples and its witnesses pass their checks.",
		judge: judgeBound,
	}, Claim{
		ID: "random-quadratic", Says: "On average, O(N²) random examples are needed.",
		Where: "Improving Generalization", Notebook: "09_random_examples",
		Rule: "A reading fails if the means from N = 3 to 7 grow faster than N², and miss the best c·N² with p < 0.001. " +
			"Otherwise it holds. The readings are the whole network, and one output with a fixed readout. " +
			"If only one of them holds, the claim holds with a correction.",
		judge: judgeRandom,
	})
}

// hardResult sets the hard classes of Figure 1's network against its teaching sets.
type hardResult struct {
	hard        []string
	essential   []string // in every teaching set of that network, whose reading is (single, free)
	core        []string // in every teaching set under every reading
	othersTeach bool     // the classes that are not hard teach that network on their own
}

func judgeHardAreEssential(ctx context.Context, shared *experiments) (Finding, error) {
	var r hardResult
	for _, weighting := range weightings {
		s, err := shared.figure1(ctx, weighting)
		if err != nil {
			return Finding{}, err
		}
		failures, err := landscape.FindFailures(ctx, s.energy, s.census)
		if err != nil {
			return Finding{}, err
		}
		average := failures.Rate(func(sumnet.Term) bool { return true }).Value
		for _, term := range failures.Terms {
			if failures.Rate(func(t sumnet.Term) bool { return t.Name == term.Name }).Value > average {
				r.hard = append(r.hard, term.Example.Class())
			}
		}
	}
	slices.Sort(r.hard)
	r.hard = slices.Compact(r.hard)

	figure1 := teach.Reading{Outputs: teach.Single}
	all, err := sumnet.AllClasses(2)
	if err != nil {
		return Finding{}, err
	}
	needs, err := teach.Essential(ctx, figure1, 2, all)
	if err != nil {
		return Finding{}, err
	}
	for _, need := range needs {
		r.essential = append(r.essential, need.Example.Class())
	}
	core, err := teach.Core(2)
	if err != nil {
		return Finding{}, err
	}
	r.core = teach.Classes(core)
	others := slices.DeleteFunc(all, func(e sumnet.Example) bool { return slices.Contains(r.hard, e.Class()) })
	v, err := teach.Teaches(ctx, figure1, 2, others)
	r.othersTeach = v.Teaches
	return r.finding(), err
}

func (r hardResult) finding() Finding {
	hardAmong := func(classes []string) int {
		absent := func(class string) bool { return !slices.Contains(classes, class) }
		return len(slices.DeleteFunc(slices.Clone(r.hard), absent))
	}
	evidence := fmt.Sprintf("The classes {%s} fail more often than average, under one weighting or the other. "+
		"Of these, %d are among the {%s} that every teaching set for Figure 1's network holds, "+
		"and %d are in the core {%s}, which every reading needs.",
		strings.Join(r.hard, " "), hardAmong(r.essential), strings.Join(r.essential, " "), hardAmong(r.core),
		strings.Join(r.core, " "))
	if r.othersTeach {
		evidence += " The other classes teach without the hard ones."
	}
	return Finding{
		Verdict: verdict(!r.othersTeach && hardAmong(r.core) == len(r.hard), !r.othersTeach), Strength: Measured,
		Evidence: evidence,
		Numbers: map[string]float64{
			"hard": float64(len(r.hard)), "hard_and_essential": float64(hardAmong(r.essential)),
			"hard_in_core": float64(hardAmong(r.core)),
		},
	}
}

// teachingSizes holds the size of a teaching set under each reading. The whole network comes first.
type teachingSizes []int

func (s teachingSizes) above(limit int) (n int) {
	for _, size := range s {
		if size > limit {
			n++
		}
	}
	return n
}

// leastSizes returns the exact minima.
func leastSizes(ctx context.Context, bits int) (sizes teachingSizes, err error) {
	for _, r := range teach.Readings() {
		least, err := teach.Fewest(ctx, r, bits)
		if err != nil {
			return nil, err
		}
		if !least.Exact {
			return nil, fmt.Errorf("the search for a least set at N = %d (%v) did not finish", bits, r)
		}
		sizes = append(sizes, len(least.Examples))
	}
	return sizes, nil
}

// constructedSizes returns the sizes of the constructions, once each is shown to teach.
func constructedSizes(ctx context.Context, bits int) (sizes teachingSizes, err error) {
	for _, r := range teach.Readings() {
		set, err := teach.Construction(r, bits)
		if err != nil {
			return nil, err
		}
		v, err := teach.Teaches(ctx, r, bits, set)
		if err != nil {
			return nil, err
		}
		if !v.Teaches {
			return nil, fmt.Errorf("the construction at N = %d (%v) does not teach", bits, r)
		}
		sizes = append(sizes, len(set))
	}
	return sizes, nil
}

func judgeTen(ctx context.Context, _ *experiments) (Finding, error) {
	sizes, err := leastSizes(ctx, 3)
	if err != nil {
		return Finding{}, err
	}
	return tenFinding(sizes), nil
}

func tenFinding(s teachingSizes) Finding {
	return Finding{
		Verdict: verdict(s.above(10) == 0, s.above(10) < len(s)), Strength: Proved,
		Evidence: fmt.Sprintf("Decided over all real weights: %d examples teach the whole network, and no fewer do. "+
			"Under the %d readings the least sets have from %d to %d.",
			s[0], len(s), slices.Min(s), slices.Max(s)),
		Numbers: map[string]float64{
			"least": float64(s[0]), "least_of_any_reading": float64(slices.Min(s)),
			"most_of_any_reading": float64(slices.Max(s)),
		},
	}
}

// exactBits is the last N at which a boundResult holds minima, and not constructions.
const exactBits = 5

// A boundResult holds the sizes for N = 1, 2, …, and reaches exactBits at least.
type boundResult struct {
	sizes []teachingSizes
	// theorem says that the computable steps of the theorem for the whole network passed at every N from 3.
	theorem bool
}

// theoremHolds checks that the set of N + 5 meets the proof's condition, and that there is a witness for each example.
func theoremHolds(ctx context.Context, bits int) (bool, error) {
	least, err := teach.Fewest(ctx, teach.Reading{}, bits)
	if err != nil {
		return false, err
	}
	missing, err := teach.MissingCases(bits, least.Examples)
	return len(missing) == 0 && len(least.Examples) == bits+5 && len(least.Witnesses) == bits+5, err
}

func judgeBound(ctx context.Context, _ *experiments) (Finding, error) {
	r := boundResult{theorem: true}
	for bits := 1; bits <= sumnet.MaxBits; bits++ {
		find := constructedSizes
		if bits <= exactBits {
			find = leastSizes
		}
		sizes, err := find(ctx, bits)
		if err != nil {
			return Finding{}, err
		}
		r.sizes = append(r.sizes, sizes)
		if bits >= 3 && r.theorem {
			if r.theorem, err = theoremHolds(ctx, bits); err != nil {
				return Finding{}, err
			}
		}
	}
	return r.finding(), nil
}

func (r boundResult) finding() Finding {
	var small, large, tight int
	for i, sizes := range r.sizes {
		if bound := teach.Bound(i + 1); i+1 < 3 {
			small += sizes.above(bound)
		} else {
			large, tight = large+sizes.above(bound), tight+sizes.above(bound-1)-sizes.above(bound)
		}
	}
	f := Finding{
		Verdict: verdict(small+large == 0, large == 0), Strength: Computed,
		Evidence: fmt.Sprintf("The other readings are computed: from N = 3 to %d, under all %d, the bound is exceeded in "+
			"%d cases and met with nothing to spare in %d. At N = 1 and 2 it is too small in %d cases of %d.",
			len(r.sizes), len(r.sizes[0]), large, tight, small, len(r.sizes[0])+len(r.sizes[1])),
		Numbers: map[string]float64{
			"bits": float64(len(r.sizes)), "exceeded_from_3": float64(large), "tight_from_3": float64(tight),
			"exceeded_below_3": float64(small), "least_at_5": float64(r.sizes[exactBits-1][0]),
		},
	}
	if r.theorem {
		f.Strength = Proved
		f.Evidence = "Proved for every N ≥ 3: the whole network needs exactly N + 5 examples, not 4N − 2. " + f.Evidence
	} else {
		f.Evidence = "The theorem for the whole network failed its checks. " + f.Evidence
	}
	return f
}
