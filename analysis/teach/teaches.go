package teach

import (
	"context"
	"fmt"
	"slices"

	"github.com/sumlab-go/sumlab/sumnet"
)

// A Verdict says whether a set of examples teaches, and why.
type Verdict struct {
	Teaches bool
	// Counterexample is nil if the set teaches.
	Counterexample *Counterexample
	// Refutations counts the Farkas vectors that were found and checked on the way.
	Refutations int
}

// A Counterexample is a network that is right on every example of a set and wrong on some input.
type Counterexample struct {
	Network   *sumnet.Network // the reading's network
	Weights   []float64       // whole numbers, in the order of Network.Params
	Input     sumnet.Example
	Got, Want int // the network's answer to Input, and the reading's target
}

// Teaches decides whether every binary network that the reading allows, and that is right on
// the examples, is right on all inputs. The answer is exact, over all real weights.
// The order of the examples and any duplicates make no difference to it.
func Teaches(ctx context.Context, r Reading, bits int, examples []sumnet.Example) (Verdict, error) {
	shown, err := classesOf(r, bits, examples)
	if err != nil {
		return Verdict{}, err
	}
	v, _, err := decide(ctx, r, bits, shown)
	return v, err
}

// decide is [Teaches] on classes. For a set that teaches, it also returns a part of the set that is enough to teach.
func decide(ctx context.Context, r Reading, bits int, shown []class) (v Verdict, enough []class, err error) {
	if err := ctx.Err(); err != nil {
		return Verdict{}, nil, err
	}
	for i, k := range core(bits) {
		if !slices.Contains(shown, k) {
			v.Counterexample, err = confirm(ctx, r, missCore(r, bits, i), shown, k)
			return v, nil, err
		}
	}
	s := newSearch(r, bits, shown)
	wrong, found, err := s.refute(ctx)
	if err != nil {
		return Verdict{}, nil, err
	}
	v = Verdict{Teaches: !found, Refutations: s.solver.Refutations}
	if found {
		v.Counterexample, err = confirm(ctx, r, s.network, shown, wrong)
	}
	return v, s.used, err
}

// missCore returns a network that is wrong on member i of the core and nowhere else.
// Only its last hidden unit differs from the designed one.
func missCore(r Reading, bits, i int) network {
	// With centred inputs the core asks for t > 0 and w_j > t + Σ_(k<j) w_k, one inequality
	// for each member. Miss one by 1, and meet the others with room to spare.
	margin := func(member int) int64 {
		if member == i {
			return -1
		}
		return 3
	}
	n := designedNetwork(r, bits)
	w := n.hidden[bits-1]
	w[bits] = margin(0)
	sum := w[bits]
	for j := range bits {
		w[j] = sum + margin(j+1)
		sum += w[j]
	}
	return n
}

// confirm runs a network that the search found through sumnet, which shares no code with it.
func confirm(ctx context.Context, r Reading, n network, shown []class, wrong class) (*Counterexample, error) {
	net, err := r.Network(n.bits)
	if err != nil {
		return nil, err
	}
	c := &Counterexample{Network: net, Input: wrong.example(n.bits)}
	named := n.parameters()
	for _, name := range net.Params() {
		c.Weights = append(c.Weights, float64(named[name]))
	}
	for _, e := range examplesOf(n.bits, append(slices.Clip(shown), wrong)) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if c.Got, err = net.Binary(c.Weights, e); err != nil {
			return nil, err
		}
		if c.Want = r.Target(e); (c.Got != c.Want) != (e == c.Input) {
			return nil, fmt.Errorf("internal error: the counterexample %v fails its check on %v", c.Weights, e)
		}
	}
	return c, nil
}
