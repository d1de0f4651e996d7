package claims

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sumlab-go/sumlab/analysis/progress"
	"github.com/sumlab-go/sumlab/analysis/proof"
)

// A Verdict says how a claim fared.
type Verdict string

// The verdicts.
const (
	Holds               Verdict = "holds"
	HoldsWithCorrection Verdict = "holds-with-correction" // the idea stands, but not as it is written
	Fails               Verdict = "fails"
)

// Strength says what a verdict rests on.
type Strength string

// The strengths.
const (
	Proved   Strength = "proved"   // a proof that a machine has checked
	Computed Strength = "computed" // a deterministic computation, for the sizes that the evidence names
	Measured Strength = "measured" // an experiment whose numbers depend on the seed
)

// A Checker says who checked what a verdict rests on.
type Checker string

// The checkers. All but Coq do their work while the claim is judged.
const (
	// Coq checks a theorem of package theorems. Judging a claim does not run it, and the evidence says so.
	Coq         Checker = "Coq"
	Intervals   Checker = "intervals"    // interval arithmetic, with a certificate
	ExactSearch Checker = "exact search" // a search or a count that covers every case
	Measurement Checker = "measurement"  // an experiment in floating point
)

// A Claim is one statement of the paper, and the way to judge it.
type Claim struct {
	ID       string `json:"id"`
	Says     string `json:"says"`     // the statement, in our words
	Where    string `json:"where"`    // its place in the paper
	Rule     string `json:"rule"`     // how the result becomes a verdict
	Notebook string `json:"notebook"` // the notebook that explains it, such as "04_local_minima"

	// judge measures, and hands the result to a rule that tests can call with other results.
	judge func(ctx context.Context, shared *experiments) (Finding, error)
}

// A Finding is what the computation made of a claim.
type Finding struct {
	Verdict   Verdict            `json:"verdict"`
	Strength  Strength           `json:"strength"`
	CheckedBy Checker            `json:"checked_by"`
	Evidence  string             `json:"evidence"` // a sentence or two
	Numbers   map[string]float64 `json:"numbers"`  // the figures behind it, all finite

	// Certificates holds the proofs that the verdict rests on, if any, under names that suit files.
	Certificates map[string]*proof.Certificate `json:"-"`
}

// Basis returns the strength with its checker, as in "proved (intervals)". A measurement needs only the one word.
func (f Finding) Basis() string {
	if f.Strength == Measured {
		return string(Measured)
	}
	return fmt.Sprintf("%s (%s)", f.Strength, f.CheckedBy)
}

// A Result is one row of the scoreboard.
type Result struct {
	Claim
	Finding
}

// order lists the claims as the scoreboard shows them.
var order = []string{
	"adder", "nine-classes", "synapses", "xor", "local-minima", "every-n", "hessian-test", "terrain", "on-off",
	"two-kinds", "carry", "hard-are-essential", "delta", "optimisers", "ten-examples", "bound", "random-quadratic",
}

var registry = map[string]Claim{}

// register is called from the init function of the file that defines the claims.
func register(claims ...Claim) {
	for _, c := range claims {
		registry[c.ID] = c
	}
}

// All returns every claim, in the order of the scoreboard.
func All() []Claim {
	all := make([]Claim, len(order))
	for i, id := range order {
		all[i] = registry[id]
	}
	return all
}

// Judge judges the claims with the given IDs, or all of them if there are none,
// in the order of the scoreboard. A claim's result depends on the seed, and not
// on which others are judged with it. Progress is counted in claims.
func Judge(ctx context.Context, seed uint64, ids ...string) ([]Result, error) {
	for _, id := range ids {
		if _, ok := registry[id]; !ok {
			return nil, fmt.Errorf("there is no claim %q; the claims are %s", id, strings.Join(order, ", "))
		}
	}
	chosen := slices.DeleteFunc(All(), func(c Claim) bool { return len(ids) > 0 && !slices.Contains(ids, c.ID) })
	quiet := progress.With(ctx, nil)
	shared := &experiments{seed: seed}
	results := make([]Result, len(chosen))
	for i, c := range chosen {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		progress.Report(ctx, i, len(chosen))
		finding, err := c.judge(quiet, shared)
		if err != nil {
			return nil, fmt.Errorf("judging the claim %s: %w", c.ID, err)
		}
		if finding.Strength == Measured {
			finding.CheckedBy = Measurement
		}
		results[i] = Result{c, finding}
	}
	progress.Report(ctx, len(chosen), len(chosen))
	return results, nil
}

// verdict is the common shape of a rule: a claim holds if it is true as written,
// holds with a correction if only its idea stands, and otherwise fails.
func verdict(asWritten, inSubstance bool) Verdict {
	switch {
	case asWritten:
		return Holds
	case inSubstance:
		return HoldsWithCorrection
	}
	return Fails
}
