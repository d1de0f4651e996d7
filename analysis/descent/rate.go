package descent

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	// Gradient descent is stable while its rate is below 2/L, where L is the largest curvature.
	// The default rate is stableRate/L, which leaves a margin.
	stableRate = 1.5

	// maxDefaultRate limits the default where L is small, since a faint curvature says little about what lies a
	// long step away. It applies on Figure 1, where L is 4.8.
	maxDefaultRate = 0.25
)

// defaultRate returns the rate of gradient descent, or of momentum with the given inertia, for a run that sets none.
//
// An energy is a sum over its examples, so its curvature grows with their number and no one rate suits all. For a
// network, L is at least [outputCurvature]. Only the paper's networks have nothing but bounded inputs, units and
// losses. On any other surface, L is also at least the curvature at the start, which is measured free of charge.
func (r *Run) defaultRate(inertia float64) float64 {
	var curvature, heaviest float64 // L, and the part of it that one term can have
	e, isNetwork := sumnet.As[*sumnet.Energy](r.Surface())
	if isNetwork {
		curvature, heaviest = outputCurvature(e)
	}
	if !isNetwork || !e.Standard() {
		order, start := sumnet.Hessian, &sumnet.Point{X: r.Start}
		if isNetwork && e.HasResiduals() {
			order = sumnet.GaussNewton
		}
		if r.probe.Evaluate(order, start); start.Finite() {
			curvature = max(curvature, floats.Norm(start.Hessian, 2)) // Frobenius's norm bounds every eigenvalue.
		}
	}
	if b := r.batches; b != nil && b.size < b.terms && isNetwork {
		// A minibatch with a share f of the terms has about f·L of the curvature. But a rate that much higher would
		// leave the weights jumping with the noise of the samples, so it rises only as 1/√f (Krizhevsky's square-root
		// scaling). Momentum adds up the steps of 1/(1 − inertia) minibatches before it feels their effect.
		share := math.Sqrt(float64(b.size)/float64(b.terms)) / (1 - inertia)
		curvature = max(curvature*min(share, 1), heaviest/(1-inertia))
	}
	return min(maxDefaultRate, stableRate/curvature)
}

// squaredSlope is the square of a transfer function's slope, averaged over its range of activities. A bounded
// output is steeper in the middle, but a step that overshoots lands where it is flatter, so it cannot run away.
var squaredSlope = map[sumnet.Transfer]float64{sumnet.Logistic: 1.0 / 30, sumnet.Tanh: 8.0 / 15, sumnet.Linear: 1}

// outputCurvature returns the trace of the Gauss–Newton matrix along the parameters of an output unit, for the output
// that has the most. An example adds 2·s²·(1 + Σa²), where s is the unit's slope and a is what each of its synapses
// receives. Hidden units are taken to be fully on, as training may well leave them. It also returns the most that
// one term adds.
func outputCurvature(e *sumnet.Energy) (whole, heaviest float64) {
	inputs, terms := e.Network().Inputs(), e.Terms()
	for _, u := range e.Network().Units() {
		if !u.Output {
			continue
		}
		squares := slices.Repeat([]float64{1}, len(terms)) // The threshold is a weight on a constant.
		for _, synapse := range u.Synapses {
			received := make([]float64, len(terms))
			for _, source := range synapse.From {
				input := slices.Index(inputs, source)
				for k, t := range terms {
					if input < 0 {
						received[k]++
					} else {
						received[k] += math.Abs(t.ScaledInputs[input])
					}
				}
			}
			floats.Add(squares, floats.MulTo(received, received, received))
		}
		for k, t := range terms {
			squares[k] *= 2 * squaredSlope[u.Transfer] * t.Count
		}
		whole, heaviest = max(whole, floats.Sum(squares)), max(heaviest, floats.Max(squares))
	}
	return whole + 2*e.Decay(), heaviest
}
