package sumnet

import (
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet/internal/autodiff"
)

// BatchGradient sets gradient to that of a minibatch: the given terms, by their indices in [Energy.Terms],
// and their share of the decay. The gradients of minibatches that divide up the terms add up to
// the energy's. The time that it takes depends on the size of the minibatch, and not of the training set.
// As in [Energy.Evaluate], a result that is not finite is left for the caller to see.
func (e *Energy) BatchGradient(gradient, weights []float64, terms []int) error {
	dim := len(e.network.params)
	if len(gradient) != dim || len(weights) != dim {
		return fmt.Errorf("got %d weights and room for %d derivatives, for %d parameters", len(weights), len(gradient), dim)
	}
	results := make([]autodiff.Result, len(terms))
	for k, i := range terms {
		if i < 0 || i >= len(e.terms) {
			return fmt.Errorf("there is no term %d among %d", i, len(e.terms))
		}
		results[k].X = slices.Concat(weights, e.terms[i].Inputs, e.terms[i].Targets)
	}
	err := e.example.Evaluate(autodiff.Gradient, len(terms), func(k int) *autodiff.Result { return &results[k] })
	if err != nil {
		return err
	}
	floats.ScaleTo(gradient, 2*e.decay*float64(len(terms))/float64(len(e.terms)), weights)
	for k, i := range terms {
		floats.AddScaled(gradient, e.terms[i].Count, results[k].Gradient[:dim])
	}
	return nil
}

// exampleLoss returns the loss of any one example, as a function of the weights, then its inputs, then its targets.
func (e *Energy) exampleLoss() *autodiff.Function {
	outputs := e.network.Outputs()
	firstInput := len(e.network.params)
	firstTarget := firstInput + len(e.network.inputs)
	build := func(p []*graph.Node) (*graph.Node, []*graph.Node) {
		b := e.newBuilder(p[:firstInput], 1)
		_, activity := b.feed(e.network, p[firstInput:firstTarget])
		loss := b.scalar(0)
		for k, unit := range outputs {
			loss = graph.Add(loss, b.loss(activity[unit], p[firstTarget+k]))
		}
		return loss, nil
	}
	dim := firstTarget + len(outputs)
	return autodiff.New(dim, autodiff.Part{Params: autodiff.All(dim), Build: build})
}
