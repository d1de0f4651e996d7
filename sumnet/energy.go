package sumnet

import (
	"errors"
	"slices"
	"sync"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/sumnet/internal/autodiff"
)

// Limits on the training set of an energy.
const (
	// MaxTerms is the largest number of terms that examples of bits may make: a tied adder has 3^N, an untied
	// one 4^N. The limit for a [Dataset] is [MaxRows].
	MaxTerms        = 2500
	maxTrainingBits = 7 // when the training set is every pattern
)

// An Energy is a network's error on a training set, as a [Surface] over its weights:
//
//	E = Σ count·(S − O)² + λ·Σ p²
//
// The first sum runs over the terms and the outputs, with S the output and O its
// target. There is no factor ½, as in the paper's Eq. 1. If the targets of a [Dataset] are
// standardised, so are S and O; [Energy.MeanError] gives the error in natural units.
type Energy struct {
	definition

	terms           []Term             // with Inputs and Targets on the network's scale, which is what the graphs need
	table           Dataset            // the data in natural units, with the network's columns
	targetsAtBounds bool               // see [Energy.lossOf]
	span            float64            // the distance from the lowest target of an output to its highest
	total           *autodiff.Function // the energy, with terms merged wherever an output cannot tell them apart
	byTerm          *autodiff.Function // one residual for each output and term
	units           *autodiff.Function // the state of every unit on every term
	example         *autodiff.Function // the loss of any one example
	tails           func() (tails, error)
}

// A definition is what the options set. The rest of an energy follows from it.
type definition struct {
	network *Network
	decay   float64
	loss    func(output, target *graph.Node) *graph.Node // nil for the squared error

	unscaled bool

	data *Dataset // If it is not nil, the fields below it are not used.

	examples  []Example
	weighting Weighting
	delta     float64
	task      func(a, b int) int
	taskKnown func(Example) bool // nil unless the task comes from a [Recipe], which holds only some answers
}

// NewEnergy returns the network's energy. With no options it is the paper's: addition, on every pattern,
// with δ = 0.1 and no decay. A [Dense] network needs a [Dataset] among the options.
// Graphs are compiled when first used.
//
// The weights act on the numbers that the table holds, and random starts and the steps of a descent suit numbers of
// order 1. So an input of a Dense network, or the target of a [Linear] output under the squared error, is refused if
// its root mean square is above 50 or it varies by less than 1/50; see [Dataset.Standardised] and [Unscaled].
// The network keeps the scale of its first table, so weights mean the same to its Predict and to its energies on
// other rows. [Energy.Test] measures a fit on any rows.
func NewEnergy(network *Network, options ...Option) (*Energy, error) {
	return definition{weighting: Patterns}.build(network, options)
}

// WithNetwork returns the same energy for another network on the same inputs, such as [Network.Split] returns.
// A network that has no activation or scale of its own gets this energy's.
func (e *Energy) WithNetwork(network *Network) (*Energy, error) {
	if network == nil {
		return nil, errors.New("there is no network")
	}
	n := *network
	if n.activation == nil && e.network.ownActivation {
		n.activation, n.ownActivation = e.network.activation, true
	}
	sameOutput := func(i, j int) bool {
		u, v := n.units[i], e.network.units[j]
		return u.Bit == v.Bit && u.Transfer == v.Transfer
	}
	sameEnds := slices.Equal(n.inputs, e.network.inputs) && slices.EqualFunc(n.Outputs(), e.network.Outputs(), sameOutput)
	if n.columns == nil && sameEnds {
		n.columns = e.network.columns
	}
	return e.build(&n, nil)
}

func (e *Energy) applyAll(options []Option) error {
	for _, o := range options {
		if o == nil {
			return errors.New("an option is nil")
		}
		if err := o.apply(e); err != nil {
			return err
		}
	}
	return nil
}

func (d definition) build(network *Network, options []Option) (*Energy, error) {
	if network == nil || len(network.units) == 0 {
		return nil, errors.New("there is no network")
	}
	if err := checkDimension(len(network.params)); err != nil {
		return nil, err
	}
	e := &Energy{definition: d}
	e.network = new(*network) // The options and the data add to this copy.
	if err := e.applyAll(options); err != nil {
		return nil, err
	}
	if past := network.past; past != nil {
		past.Lock()
		defer past.Unlock()
	}
	setTerms := e.setExampleTerms
	if e.data != nil {
		setTerms = e.setRowTerms
	}
	if err := setTerms(); err != nil {
		return nil, err
	}
	e.targetsAtBounds = e.reachesBounds()
	if err := errors.Join(e.network.checkActivation(), e.checkLoss()); err != nil {
		return nil, err
	}
	e.network.remember()
	e.tails = sync.OnceValues(e.network.activation.measureTails)
	return e, e.layOut()
}

// Network returns the network, with the energy's activation and the scale of its data.
func (e *Energy) Network() *Network { return e.network }

// Params returns the names of the network's parameters.
func (e *Energy) Params() []string { return e.network.Params() }

// Weighting returns how the examples count.
func (e *Energy) Weighting() Weighting { return e.weighting }

// Delta returns δ, or 0 if the targets come from a [Dataset].
func (e *Energy) Delta() float64 { return e.delta }

// Decay returns λ.
func (e *Energy) Decay() float64 { return e.decay }

// Tolerance returns the energy below which the task counts as learnt. One is needed because finite weights may
// never reach E = 0 itself. It is 1e-8 if the targets span 0.8 or more, as the paper's do. For targets that are closer
// together, it shrinks with the square of their span, which is 1 − 2δ for bits. With a decay it is 0.
func (e *Energy) Tolerance() float64 {
	if e.decay > 0 {
		return 0
	}
	gap := min(1, e.span/0.8)
	return 1e-8 * gap * gap
}

// Standard reports whether the energy is of the paper's kind: the examples are bits and not a [Dataset],
// all units are sigmoid, and the loss is the squared error.
func (e *Energy) Standard() bool {
	return e.data == nil && !e.network.ownActivation && e.loss == nil && e.network.allLogistic()
}

// HasResiduals reports whether the loss is the squared error. The residuals are
// √count·(S − O) for every term of the first output, then of the second, and so
// on; then, if there is a decay, √λ·p for every parameter.
func (e *Energy) HasResiduals() bool { return e.loss == nil }

// Terms returns the summands of the energy, sorted by class, or in the order of the rows of a [Dataset].
func (e *Energy) Terms() []Term {
	terms := slices.Clone(e.terms)
	for i, t := range terms {
		inputs, targets := e.naturalRow(t)
		terms[i].On, terms[i].Inputs, terms[i].Targets = slices.Clone(t.On), slices.Clone(inputs), slices.Clone(targets)
		terms[i].ScaledInputs, terms[i].ScaledTargets = slices.Clone(t.Inputs), slices.Clone(t.Targets)
	}
	return terms
}

// naturalRow returns the inputs and targets of one of e.terms in natural units.
func (e *Energy) naturalRow(t Term) (inputs, targets []float64) {
	if e.data == nil {
		return t.Inputs, t.Targets
	}
	return e.table.Inputs[t.row], e.table.Targets[t.row]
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
// terms' counts these add up to the energy, less the decay, so they are on the network's scale.
func (e *Energy) PerExample(weights []float64) ([]float64, error) {
	rows, err := e.definedUnitRows(weights)
	if err != nil {
		return nil, err
	}
	return rows[0], nil
}
