package teach

import (
	"context"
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
// with a wrong network that it alone rules out. Given all the [Problem.Inputs], it returns the examples
// that every teaching set must hold. A set that does not teach is an error.
func (p Problem) Essential(ctx context.Context, examples []sumnet.Example) ([]Need, error) {
	c, err := p.solved(ctx)
	if err != nil {
		return nil, err
	}
	shown, err := c.classesOf(examples)
	if err != nil {
		return nil, err
	}
	v, enough, err := c.decide(ctx, shown)
	if err != nil {
		return nil, err
	}
	if !v.Teaches {
		return nil, c.notTaught(v.Counterexample.Input)
	}
	enough = union(enough)
	var needs []Need
	tried := 0
	for i, input := range shown {
		if !slices.Contains(enough, input) {
			continue
		}
		wrong, err := c.wrongOnlyOn(ctx, input, slices.Concat(shown[:i], shown[i+1:]))
		if err != nil {
			return nil, err
		}
		if wrong != nil {
			needs = append(needs, Need{input.example(c.bits), wrong})
		}
		tried++
		progress.Report(ctx, tried, len(enough))
	}
	return needs, nil
}

// Essential is [Problem.Essential] for a reading of the tied adder.
func Essential(ctx context.Context, r Reading, bits int, examples []sumnet.Example) ([]Need, error) {
	p, err := r.Problem(sumnet.TiedAdder, bits)
	if err != nil {
		return nil, err
	}
	return p.Essential(ctx, examples)
}

// wrongOnlyOn returns a network that is wrong on one example of a teaching set and right on the others, or nil.
func (c *circuit) wrongOnlyOn(ctx context.Context, input class, others []class) (*Counterexample, error) {
	if c.known != nil { // The core and the probes settle it sooner.
		v, _, err := c.decide(ctx, others)
		return v.Counterexample, err
	}
	s := c.newSearch(ctx.Err, others)
	for _, i := range c.outputs {
		if found, err := s.find(s.right(i, input).Not()); err != nil {
			return nil, err
		} else if found {
			return c.confirm(ctx, s.found, others, input)
		}
	}
	return nil, nil
}
