package claims

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/analysis/theorems"
	"github.com/sumlab-go/sumlab/sumnet"
)

func init() {
	register(Claim{
		ID: "hard-are-essential", Says: "The classes that shape the landscape must be among the selected examples.",
		Where: "Conclusions", Notebook: "09_selecting_examples",
		Rule: "The paper's hard classes are those with a carry, which we take to be into bit 1, as in the claim carry. " +
			"Holds if every teaching set has them all, for Figure 1's network and for the whole 2-bit adder. " +
			"Needs a correction if each network needs some of them.",
		judge: judgeHardAreEssential,
	}, Claim{
		ID: "ten-examples", Says: "Ten selected examples of the 27 are enough to teach three bits.",
		Where: "Improving Generalization", Notebook: "09_selecting_examples",
		Rule:  "Holds if at most ten examples teach under each of the nine readings. Needs a correction if under some only.",
		judge: judgeTen,
	}, Claim{
		ID: "bound", Says: "For any N, at most 2(2N − 1) examples are needed.",
		Where: "Improving Generalization", Notebook: "09_selecting_examples",
		Rule: "Holds if so few teach under all nine readings at every N checked from 3, where the paper starts. " +
			"Needs a correction if they do for the whole network, but not under every reading. The strength is that " +
			"of the whole network: proved if this program's sets have the N + 5 examples of Theorem 4.",
		judge: judgeBound,
	}, Claim{
		ID: "random-quadratic", Says: "On average, O(N²) random examples are needed.",
		Where: "Improving Generalization", Notebook: "10_random_examples",
		Rule: "A reading fails if the means from N = 3 to 7 grow faster than N², and miss the best c·N² with p < 0.001. " +
			"Otherwise it holds. The readings are the whole network, and one output with a fixed readout. " +
			"If only one of them holds, the claim holds with a correction.",
		judge: judgeRandom,
	})
}

// hardResult sets the 2-bit classes with a carry against the essential ones, which every teaching set holds.
type hardResult struct {
	hard           []string // a carry into bit 1
	topOnly        []string // a carry out of the top column, and none into it
	figure1, whole []string // essential for each network
}

func judgeHardAreEssential(ctx context.Context, _ *experiments) (Finding, error) {
	all, err := sumnet.AllClasses(2)
	if err != nil {
		return Finding{}, err
	}
	var r hardResult
	for _, e := range all {
		if carriesIn(e) {
			r.hard = append(r.hard, e.Class())
		} else if carriesAnywhere(e) {
			r.topOnly = append(r.topOnly, e.Class())
		}
	}
	for outputs, essential := range map[teach.Outputs]*[]string{teach.Single: &r.figure1, teach.All: &r.whole} {
		needs, err := teach.Essential(ctx, teach.Reading{Outputs: outputs}, 2, all)
		if err != nil {
			return Finding{}, err
		}
		for _, need := range needs {
			*essential = append(*essential, need.Example.Class())
		}
	}
	return r.finding(), nil
}

// among returns how many of the classes are in the set.
func among(classes, set []string) int {
	return len(slices.DeleteFunc(slices.Clone(classes), func(class string) bool { return !slices.Contains(set, class) }))
}

func (r hardResult) finding() Finding {
	inFigure1, inWhole := among(r.hard, r.figure1), among(r.hard, r.whole)
	return Finding{
		Verdict:  verdict(min(inFigure1, inWhole) == len(r.hard), min(inFigure1, inWhole) > 0),
		Strength: Proved, CheckedBy: ExactSearch,
		Evidence: fmt.Sprintf("Of the classes {%s}, which carry into bit 1, %d are among the {%s} that every teaching set "+
			"for Figure 1's network holds, and %d among the {%s} of the whole 2-bit adder. Of {%s}, which carry only out "+
			"of the top, %d and %d are. Our own remark, on a converse that the paper does not state: Figure 1's network "+
			"also needs %d classes with no carry into bit 1.",
			strings.Join(r.hard, " "), inFigure1, strings.Join(r.figure1, " "), inWhole, strings.Join(r.whole, " "),
			strings.Join(r.topOnly, " "), among(r.topOnly, r.figure1), among(r.topOnly, r.whole), len(r.figure1)-inFigure1),
		Numbers: map[string]float64{
			"hard": float64(len(r.hard)), "hard_and_essential": float64(inFigure1),
			"hard_and_essential_whole_adder": float64(inWhole), "essential_not_hard": float64(len(r.figure1) - inFigure1),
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
		Verdict: verdict(s.above(10) == 0, s.above(10) < len(s)), Strength: Proved, CheckedBy: ExactSearch,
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
type boundResult struct{ sizes []teachingSizes }

func judgeBound(ctx context.Context, _ *experiments) (Finding, error) {
	var r boundResult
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
	}
	return r.finding(), nil
}

func (r boundResult) finding() Finding {
	var small, large, tight int
	wholeWithin, asTheorem := true, true
	for i, sizes := range r.sizes {
		bits, bound := i+1, teach.Bound(i+1)
		if bits < 3 {
			small += sizes.above(bound)
			continue
		}
		large, tight = large+sizes.above(bound), tight+sizes.above(bound-1)-sizes.above(bound)
		wholeWithin, asTheorem = wholeWithin && sizes[0] <= bound, asTheorem && sizes[0] == bits+5
	}
	f := Finding{
		Verdict: verdict(large == 0, wholeWithin), Strength: Computed, CheckedBy: ExactSearch,
		Evidence: fmt.Sprintf("By exact search from N = 3 to %d, under all %d readings, the bound is exceeded in %d cases "+
			"and met with nothing to spare in %d. At N = 1 and 2, below where the paper starts, it is too small in "+
			"%d cases of %d.", len(r.sizes), len(r.sizes[0]), large, tight, small, len(r.sizes[0])+len(r.sizes[1])),
		Numbers: map[string]float64{
			"bits": float64(len(r.sizes)), "exceeded_from_3": float64(large), "tight_from_3": float64(tight),
			"exceeded_below_3": float64(small), "least_at_5": float64(r.sizes[exactBits-1][0]),
		},
	}
	if asTheorem {
		f.Strength, f.CheckedBy = Proved, Coq
		f.Evidence = "For the whole network the bound is true for every N ≥ 3, and we sharpen it to exactly N + 5. " +
			theorems.LeastTeachingSet.Citation() + " " + f.Evidence
	} else {
		f.Evidence = "The sizes for the whole network disagree with Theorem 4. " + f.Evidence
	}
	return f
}
