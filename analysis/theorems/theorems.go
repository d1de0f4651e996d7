package theorems

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// CheckCommand has Coq check all the proofs, and that they are about the network that package sumnet builds.
const CheckCommand = "go test ./analysis/theorems -coq"

//go:embed coq/Statements.v
var statements string

// A Theorem is one of the six. Its value is its number.
type Theorem int

const (
	// DesignedAdds says that the designed network adds.
	DesignedAdds Theorem = iota + 1
	// LocalMinimumAtEveryBit says that each output bit below the top has Figure 4's local minimum, which is not global.
	LocalMinimumAtEveryBit
	// BadBasin says that the whole tied adder has a point from which no path gets low without first climbing.
	BadBasin
	// LeastTeachingSet says that under "all, free" a least teaching set has exactly N + 5 examples, for N ≥ 3.
	LeastTeachingSet
	// UntiedNeedsExponentiallyMany says that it takes at least 2^(N+1) − 1 examples to teach the untied adder.
	UntiedNeedsExponentiallyMany
	// ProbesSuffice says that an output that is right on its probes is right everywhere.
	ProbesSuffice
)

var names = map[Theorem]string{
	DesignedAdds:                 "designed_adds",
	LocalMinimumAtEveryBit:       "local_minimum_at_every_bit",
	BadBasin:                     "bad_basin",
	LeastTeachingSet:             "least_teaching_set",
	UntiedNeedsExponentiallyMany: "untied_needs_exponentially_many",
	ProbesSuffice:                "probes_suffice",
}

// String returns the theorem's number and its name in Coq, as in "Theorem 3 (bad_basin)".
func (t Theorem) String() string {
	name, ok := names[t]
	if !ok {
		return fmt.Sprintf("Theorem(%d), which is none of the %d", int(t), len(names))
	}
	return fmt.Sprintf("Theorem %d (%s)", int(t), name)
}

// Statement returns the theorem as Coq reads it, under a comment that says it in words.
// It is empty if there is no such theorem.
func (t Theorem) Statement() string { return paragraphOf(names[t]) }

// Citation returns a sentence for a result that rests on the theorem. It says where the proof is and how
// to check it, and that this program has not done so.
func (t Theorem) Citation() string {
	if _, ok := names[t]; !ok {
		return t.String() + "."
	}
	return fmt.Sprintf("%v has a proof in Coq. This run did not check it; `%s` does.", t, CheckCommand)
}

// Definitions returns the paragraphs that define the given names, such as "teaches" or "energy", with their comments.
// A paragraph that defines several of them comes once.
func Definitions(names ...string) (string, error) {
	var found []string
	for _, name := range names {
		paragraph := paragraphOf(name)
		if paragraph == "" {
			return "", fmt.Errorf("the statements define no %q; they define %s", name,
				strings.Join(definedIn(statements), ", "))
		}
		if !slices.Contains(found, paragraph) {
			found = append(found, paragraph)
		}
	}
	return strings.Join(found, "\n\n"), nil
}

// Source returns the whole file of definitions and statements.
func Source() string {
	return strings.ReplaceAll(statements, "\r\n", "\n") // Git on Windows may have changed the line ends.
}

var definition = regexp.MustCompile(`(?m)^(?:Definition|Fixpoint|Inductive) (\w+)`)

func definedIn(text string) (defined []string) {
	for _, match := range definition.FindAllStringSubmatch(text, -1) {
		defined = append(defined, match[1])
	}
	return defined
}

func paragraphOf(name string) string {
	for paragraph := range strings.SplitSeq(Source(), "\n\n") {
		if slices.Contains(definedIn(paragraph), name) {
			return strings.TrimSpace(paragraph)
		}
	}
	return ""
}
