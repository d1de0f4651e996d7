package teach

import (
	"context"
	"fmt"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/progress"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A Need is an example that a teaching set cannot do without.
type Need struct {
	Example sumnet.Example
	// RulesOut is right on all the other examples of the set, and wrong on this one.
	RulesOut *Counterexample
}

// Essential returns the examples of a teaching set without which it no longer teaches, each
// with a wrong network that it alone rules out. Given all 3^N classes, it returns the examples
// that every teaching set must hold. A set that does not teach is an error.
func Essential(ctx context.Context, r Reading, bits int, examples []sumnet.Example) ([]Need, error) {
	shown, err := classesOf(r, bits, examples)
	if err != nil {
		return nil, err
	}
	v, enough, err := decide(ctx, r, bits, shown)
	if err != nil {
		return nil, err
	}
	if !v.Teaches {
		return nil, fmt.Errorf("the examples do not teach (%v): a network that fits them gets %s wrong", r,
			v.Counterexample.Input.Class())
	}
	enough = union(enough)
	var needs []Need
	tried := 0
	for i, c := range shown {
		if !slices.Contains(enough, c) {
			continue
		}
		v, _, err := decide(ctx, r, bits, slices.Concat(shown[:i], shown[i+1:]))
		if err != nil {
			return nil, err
		}
		if !v.Teaches {
			needs = append(needs, Need{c.example(bits), v.Counterexample})
		}
		tried++
		progress.Report(ctx, tried, len(enough))
	}
	return needs, nil
}
