package teach

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sumlab-go/sumlab/sumnet"
)

// ErrCannot is the error for a problem in which no weights do the task, so that there is nothing to teach.
var ErrCannot = errors.New("the network cannot do the task")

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
	Network *sumnet.Network // the problem's network
	// Weights are whole numbers, in the order of Network.Params. If a unit has both fixed and free parameters, the
	// fixed ones may have been multiplied by a positive number to make the free ones whole.
	Weights   []float64
	Input     sumnet.Example
	Got, Want int // the network's answer to Input, and the target
}

// Teaches decides whether every binary network that the problem allows, and that is right on
// the examples, is right on all inputs. The answer is exact, over all real weights.
// The order of the examples and any duplicates make no difference to it.
func (p Problem) Teaches(ctx context.Context, examples []sumnet.Example) (Verdict, error) {
	c, err := p.solved(ctx)
	if err != nil {
		return Verdict{}, err
	}
	return c.teaches(ctx, examples)
}

// Teaches is [Problem.Teaches] for a reading of the tied adder.
func Teaches(ctx context.Context, r Reading, bits int, examples []sumnet.Example) (Verdict, error) {
	c, err := r.circuit(bits)
	if err != nil {
		return Verdict{}, err
	}
	return c.teaches(ctx, examples)
}

func (c *circuit) teaches(ctx context.Context, examples []sumnet.Example) (Verdict, error) {
	shown, err := c.classesOf(examples)
	if err != nil {
		return Verdict{}, err
	}
	v, _, err := c.decide(ctx, shown)
	return v, err
}

// Solution returns whole weights with which the network is right on every input, or [ErrCannot] if there are none.
// They are scaled like those of a [Counterexample].
func (p Problem) Solution(ctx context.Context) ([]float64, error) {
	c, err := p.solved(ctx)
	if err != nil {
		return nil, err
	}
	return floats(c.start), nil
}

// solved compiles the problem, and finds weights that do its task.
func (p Problem) solved(ctx context.Context) (*circuit, error) {
	c, err := p.compile()
	if err != nil || c.known != nil {
		return c, err
	}
	s := c.newSearch(ctx.Err, c.inputs)
	found, err := s.find(s.truth)
	if err == nil && !found {
		err = fmt.Errorf("%w: no weights are right on all of %v", ErrCannot, p.Names(examplesOf(c.bits, union(s.used))))
	}
	c.start = s.found
	return c, err
}

// decide says whether classes teach. If they do, it also returns a part of them that is enough to teach.
func (c *circuit) decide(ctx context.Context, shown []class) (v Verdict, enough []class, err error) {
	if err := ctx.Err(); err != nil {
		return Verdict{}, nil, err
	}
	for i, k := range c.necessary() {
		if !slices.Contains(shown, k) {
			v.Counterexample, err = c.confirm(ctx, c.missCore(i), shown, k)
			return v, nil, err
		}
	}
	s := c.newSearch(ctx.Err, shown)
	wrong, found, err := s.refute()
	if err != nil {
		return Verdict{}, nil, err
	}
	v = Verdict{Teaches: !found, Refutations: s.solver.Refutations}
	if found {
		v.Counterexample, err = c.confirm(ctx, s.found, shown, wrong)
	}
	return v, s.used, err
}

func (c *circuit) notTaught(wrong sumnet.Example) error {
	return fmt.Errorf("the examples do not teach: a network that is right on them gets %s wrong",
		c.Names([]sumnet.Example{wrong})[0])
}

// necessary returns the inputs that every teaching set is known to hold, before any search.
func (c *circuit) necessary() []class {
	if c.known == nil {
		return nil
	}
	return core(c.bits)
}

// missCore returns weights for the tied adder that are wrong on member i of the core and nowhere else.
// Only its last hidden unit differs from the designed one.
func (c *circuit) missCore(i int) []int64 {
	// With inputs centred as s − 1 the core asks for t > 0 and w_j > t + Σ_(k<j) w_k, one inequality
	// for each member. Miss one by 1, and meet the others with room to spare.
	margin := func(member int) int {
		if member == i {
			return -1
		}
		return 3
	}
	unit, changes, sum := fmt.Sprint("H", c.bits-1), map[string]int{}, margin(0)
	for j := range c.bits {
		w := sum + margin(j+1)
		changes[fmt.Sprint(unit, ".s", j)], sum = w, sum+w
	}
	changes[unit+".h"] = sum // t + Σ w, which undoes the centring
	return c.edited(changes)
}

// confirm runs a network that the search found through sumnet, which shares no code with it.
func (c *circuit) confirm(ctx context.Context, weights []int64, shown []class, wrong class) (*Counterexample, error) {
	found := &Counterexample{Network: c.Network, Weights: floats(weights), Input: wrong.example(c.bits)}
	for _, input := range append(slices.Clip(shown), wrong) {
		e, err := input.example(c.bits), ctx.Err()
		if err != nil {
			return nil, err
		}
		if found.Got, err = c.Network.Binary(found.Weights, e); err != nil {
			return nil, err
		}
		if found.Want = c.target(input); (found.Got != found.Want) != (input == wrong) {
			return nil, fmt.Errorf("internal error: the counterexample %v fails its check on %v", found.Weights, e)
		}
	}
	return found, nil
}

func floats(weights []int64) []float64 {
	converted := make([]float64, len(weights))
	for i, w := range weights {
		converted[i] = float64(w)
	}
	return converted
}
