package sumnet

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/sumnet/internal/autodiff"
)

// An Option changes an [Energy] from the paper's.
type Option interface {
	apply(*Energy) error
}

type option func(*Energy) error

func (o option) apply(e *Energy) error { return o(e) }

// A Weighting says how often each example counts in the energy. It is an [Option].
type Weighting string

const (
	// Patterns counts every pattern once, and so a class as often as it has patterns. It is the default.
	Patterns Weighting = "patterns"
	// Classes counts every class once, shared equally among its patterns.
	Classes Weighting = "classes"
)

func (w Weighting) apply(e *Energy) error {
	if w != Patterns && w != Classes {
		return fmt.Errorf("the weighting must be %s or %s, not %q", Patterns, Classes, string(w))
	}
	e.weighting = w
	return nil
}

// Delta sets the targets to δ for OFF and 1 − δ for ON. The default is 0.1.
func Delta(delta float64) Option {
	return option(func(e *Energy) error {
		if !(delta > 0 && delta < 0.5) {
			return fmt.Errorf("δ must lie strictly between 0 and 0.5, not %v", delta)
		}
		e.delta = delta
		return nil
	})
}

// Decay adds λ·Σp² over all parameters, thresholds included. The default is 0.
func Decay(lambda float64) Option {
	return option(func(e *Energy) error {
		if !(lambda >= 0) || math.IsInf(lambda, 0) {
			return fmt.Errorf("the weight decay must be zero or a positive number, not %v", lambda)
		}
		e.decay = lambda
		return nil
	})
}

// Examples sets the training set. Repeats count once. The default is every pattern.
func Examples(examples ...Example) Option {
	return option(func(e *Energy) error {
		if len(examples) == 0 {
			return errors.New("the training set is empty")
		}
		if e.network.bits == 0 {
			return examples[0].check(0)
		}
		e.examples = slices.Clone(examples)
		return nil
	})
}

// Task sets what is to be learnt: the output for bit k should give bit k of
// answer(A, B), in two's complement if that is negative. The default is A + B.
// A task in which some output's bit never varies is refused, since there would be nothing to learn.
func Task(answer func(a, b int) int) Option {
	return option(func(e *Energy) error {
		if answer == nil {
			return errors.New("the task is nil")
		}
		e.task, e.taskKnown = answer, nil
		return nil
	})
}

// Loss replaces the squared error by an element-wise GoMLX function, which must be
// zero where the output equals the target and positive elsewhere. The energy then has no residuals.
// It may take logarithms, as the cross-entropy does, even if the targets of a sigmoid are 0 and 1.
func Loss(f func(output, target *graph.Node) *graph.Node) Option {
	return option(func(e *Energy) error {
		if f == nil {
			return errors.New("the loss is nil")
		}
		if err := autodiff.Elementwise(2, func(p []*graph.Node) *graph.Node { return f(p[0], p[1]) }); err != nil {
			return fmt.Errorf("the loss: %w", err)
		}
		e.loss = f
		return nil
	})
}

// lossOf returns the error of an output.
func (e *Energy) lossOf(output, target *graph.Node) *graph.Node {
	if e.loss == nil {
		return graph.Square(graph.Sub(output, target))
	}
	if e.targetsAtBounds {
		// A term such as t·log t has a limit at 0 but no value, and a saturated sigmoid rounds to 1. So the loss
		// sees [0, 1] shrunk by a few roundings at each end. Unlike clipping, that leaves the energy smooth.
		const margin = 0x1p-50
		inside := func(x *graph.Node) *graph.Node { return graph.AddScalar(graph.MulScalar(x, 1-2*margin), margin) }
		output, target = inside(output), inside(target)
	}
	return e.loss(output, target)
}

// reachesBounds reports whether some target of a sigmoid output is exactly 0 or 1.
func (e *Energy) reachesBounds() bool {
	for k, unit := range e.network.Outputs() {
		if low, high := e.targetRange(k); e.network.units[unit].Transfer == Logistic && (low == 0 || high == 1) {
			return true
		}
	}
	return false
}

// zeroLoss is the most that rounding leaves of the loss of an output that is on its target.
const zeroLoss = 1e-12

// checkLoss tries the loss at each output's extreme targets, because "E is nearly 0" has to mean "solved".
func (e *Energy) checkLoss() error {
	if e.loss == nil {
		return nil
	}
	s, err := NewSurface([]string{"output", "target"}, func(p []*graph.Node) *graph.Node { return e.lossOf(p[0], p[1]) })
	if err != nil {
		return fmt.Errorf("the loss: %w", err)
	}
	for k, unit := range e.network.Outputs() {
		off, on := e.delta, 1-e.delta
		if e.data != nil {
			off, on = e.targetRange(k)
		}
		// An output never reaches its bounds, and a loss such as the cross-entropy is not defined there.
		low, high := e.network.units[unit].Transfer.bounds()
		for _, pair := range [][2]float64{{off, off}, {on, on}, {off, on}, {on, off}} {
			p := &Point{X: []float64{min(max(pair[0], low+1e-15), high-1e-15), pair[1]}}
			if err := s.Evaluate([]*Point{p}, Value); err != nil {
				return fmt.Errorf("the loss: %w", err)
			}
			if fitted := pair[0] == pair[1]; fitted && !(math.Abs(p.Energy) < zeroLoss) || !fitted && !(p.Energy > 0) {
				return fmt.Errorf("the loss must be 0 where output and target agree and positive elsewhere, "+
					"but is %.3g at output %g and target %g; subtract its least value", p.Energy, pair[0], pair[1])
			}
		}
	}
	return nil
}
