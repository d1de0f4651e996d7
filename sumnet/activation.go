package sumnet

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/internal/tape"
	"github.com/sumlab-go/sumlab/sumnet/internal/autodiff"
)

var errOwnActivation = errors.New("the network had its own activation, which cannot be saved; " +
	"pass that sumnet.Activation again")

// An activation is a reader's own function for hidden units, both for graphs and for single numbers.
type activation struct {
	graph   func(*graph.Node) *graph.Node
	surface Surface
	program *tape.Program
}

// seamWidth is how near to a seam a net input counts as on it: the six decimals that a reader would type.
const seamWidth = 1e-6

// onSeam reports whether two pieces of the activation's formula meet at a net input.
// A nil activation is the sigmoid, which has one piece.
func (a *activation) onSeam(net float64) bool {
	return a != nil &&
		!slices.Equal(a.program.Piece([]float64{net - seamWidth}), a.program.Piece([]float64{net + seamWidth}))
}

// onKink reports whether the activation or its slope jumps on a seam at a net input. By the mean value theorem,
// neither could otherwise change by much more than its derivative times the width.
func (a *activation) onKink(net float64) bool {
	if !a.onSeam(net) {
		return false
	}
	p, q := &Point{X: []float64{net - seamWidth}}, &Point{X: []float64{net + seamWidth}}
	steady := func(change, left, right float64) bool {
		return math.Abs(change) <= 4*seamWidth*max(math.Abs(left), math.Abs(right))
	}
	return a.surface.Evaluate([]*Point{p, q}, Hessian) != nil ||
		!steady(q.Energy-p.Energy, p.Gradient[0], q.Gradient[0]) ||
		!steady(q.Gradient[0]-p.Gradient[0], p.Hessian[0], q.Hessian[0])
}

// at returns the activation of x, or NaN where it has none.
func (a *activation) at(x float64) float64 {
	p := &Point{X: []float64{x}}
	if a.surface.Evaluate([]*Point{p}, Value) != nil {
		return math.NaN()
	}
	return p.Energy
}

// Activation replaces the sigmoid of the hidden units by an element-wise GoMLX
// function, such as graph.Tanh. Outputs stay sigmoid, so that the targets keep their meaning.
// Units that are [Tanh] or [Linear] stay so too.
func Activation(f func(x *graph.Node) *graph.Node) Option {
	return option(func(e *Energy) error {
		if f == nil {
			return errors.New("the activation is nil")
		}
		ofPoint := func(p []*graph.Node) *graph.Node { return f(p[0]) }
		if err := autodiff.Elementwise(1, ofPoint); err != nil {
			return fmt.Errorf("the activation: %w", err)
		}
		s, err := NewSurface([]string{"x"}, ofPoint)
		if err != nil {
			return fmt.Errorf("the activation: %w", err)
		}
		program, err := Program(s)
		if err != nil {
			return fmt.Errorf("the activation: %w", err)
		}
		e.network.activation, e.network.ownActivation = &activation{f, s, program}, true
		return nil
	})
}

// checkActivation refuses an activation that is missing, or that would silently have no effect.
func (n *Network) checkActivation() error {
	replaced := func(u Unit) bool { return !u.Output && u.Transfer == Logistic }
	switch {
	case n.ownActivation && n.activation == nil:
		return errOwnActivation
	case n.ownActivation && !n.allLogistic() && !slices.ContainsFunc(n.units, replaced):
		return errors.New("an activation replaces the sigmoid of hidden units, and the network has no such unit")
	}
	return nil
}
