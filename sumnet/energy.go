package sumnet

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/sumnet/internal/autodiff"
)

// Limits on the training set of an energy.
const (
	// MaxTerms is the largest number of terms: a tied adder has 3^N, an untied one 4^N.
	MaxTerms        = 2500
	maxTrainingBits = 7 // when the training set is every pattern
)

// An Energy is a network's error on a training set, as a [Surface] over its weights:
//
//	E = Σ count·(S − O)² + λ·Σ p²
//
// The first sum runs over the terms and the outputs, with S the output and O its
// target. There is no factor ½, as in the paper's Eq. 1.
type Energy struct {
	network    *Network
	examples   []Example
	weighting  Weighting
	delta      float64
	decay      float64
	task       func(a, b int) int
	activation func(*graph.Node) *graph.Node                // nil for the sigmoid
	loss       func(output, target *graph.Node) *graph.Node // nil for the squared error

	terms     []Term
	total     *autodiff.Function // laid out for speed
	byTerm    *autodiff.Function // one residual for each output and term
	units     *autodiff.Function // the state of every unit on every term
	steepness func() (float64, error)
}

// NewEnergy returns the network's energy. With no options it is the paper's:
// addition, on every pattern, with δ = 0.1 and no decay. Graphs are compiled when first used.
func NewEnergy(network *Network, options ...Option) (*Energy, error) {
	if network == nil || len(network.units) == 0 {
		return nil, errors.New("there is no network")
	}
	if err := checkDimension(len(network.params)); err != nil {
		return nil, err
	}
	e := &Energy{network: network, weighting: Patterns, delta: 0.1, task: func(a, b int) int { return a + b }}
	for _, o := range options {
		if o == nil {
			return nil, errors.New("an option is nil")
		}
		if err := o.apply(e); err != nil {
			return nil, err
		}
	}
	if e.loss != nil {
		if err := e.checkLoss(); err != nil {
			return nil, err
		}
	}
	if e.examples == nil {
		if network.Bits() > maxTrainingBits {
			return nil, fmt.Errorf("an energy over every pattern takes at most %d bits, not %d; choose some examples", maxTrainingBits, network.Bits())
		}
		e.examples, _ = AllPatterns(network.Bits()) // the size was just checked
	}
	if e.terms = e.groupExamples(); len(e.terms) > MaxTerms {
		return nil, fmt.Errorf("the training set has %d different examples, and the limit is %d", len(e.terms), MaxTerms)
	}
	e.steepness = sync.OnceValues(e.measureSteepness)
	return e, e.layOut()
}

// Network returns the network.
func (e *Energy) Network() *Network { return e.network }

// Params returns the names of the network's parameters.
func (e *Energy) Params() []string { return e.network.Params() }

// Weighting returns how the examples count.
func (e *Energy) Weighting() Weighting { return e.weighting }

// Delta returns δ.
func (e *Energy) Delta() float64 { return e.delta }

// Decay returns λ.
func (e *Energy) Decay() float64 { return e.decay }

// Tolerance returns the energy below which the task counts as learnt, since E = 0 itself
// may be out of reach of finite weights. It is 1e-8, and shrinks with (1 − 2δ)² as δ rises
// above 0.1 and the targets draw together. With a decay it is 0.
func (e *Energy) Tolerance() float64 {
	if e.decay > 0 {
		return 0
	}
	gap := min(1, (1-2*e.delta)/0.8)
	return 1e-8 * gap * gap
}

// Standard reports whether all units are sigmoid and the loss is the squared error.
func (e *Energy) Standard() bool { return e.activation == nil && e.loss == nil }

// HasResiduals reports whether the loss is the squared error. The residuals are
// √count·(S − O) for every term of the first output, then of the second, and so
// on; then, if there is a decay, √λ·p for every parameter.
func (e *Energy) HasResiduals() bool { return e.loss == nil }

// Terms returns the summands of the energy, sorted by class.
func (e *Energy) Terms() []Term {
	terms := slices.Clone(e.terms)
	for i, t := range terms {
		terms[i].On, terms[i].Inputs, terms[i].Targets = slices.Clone(t.On), slices.Clone(t.Inputs), slices.Clone(t.Targets)
	}
	return terms
}

// Evaluate implements [Surface].
func (e *Energy) Evaluate(points []*Point, order Order) error {
	f := e.total
	if order == Jacobian {
		f = e.byTerm
	}
	if (order == Jacobian || order == GaussNewton) && !e.HasResiduals() {
		return ErrNoResiduals
	}
	return evaluate(f, e.network.params, points, order)
}

// PerExample returns the energy of one example of each term. Multiplied by the
// terms' counts these add up to the energy, less the decay.
func (e *Energy) PerExample(weights []float64) ([]float64, error) {
	rows, err := e.unitRows(weights)
	if err != nil {
		return nil, err
	}
	return rows[0], nil
}
