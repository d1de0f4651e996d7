package sumnet

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/sumnet/internal/autodiff"
)

var errOwnActivation = errors.New("the network had its own activation, which cannot be saved; " +
	"pass that sumnet.Activation again")

// An activation is a reader's own function for hidden units, both for graphs and for single numbers.
type activation struct {
	graph   func(*graph.Node) *graph.Node
	surface Surface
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
		e.network.activation, e.network.ownActivation = &activation{f, s}, true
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
