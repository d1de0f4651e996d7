package sumnet

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet/internal/autodiff"
)

// A UnitState is what one unit does at some weights, on the scale of the weights. Each slice has
// one entry for each term of the energy.
type UnitState struct {
	Net      []float64 // the net input
	Activity []float64
	Pull     []float64 // ∂E/∂activity: how the energy would change if this activity alone did

	// Steepness is the rate r at which the activity saturates: its distance from its limit falls like
	// exp(−r·|net|). It is 1 for the sigmoid and 2 for tanh. It is 0 for a [Linear] unit, and for
	// an activation that does not saturate exponentially on both sides.
	Steepness float64

	// InTail reports whether, on some term, a function of the reader's own is in a tail that no Steepness describes.
	// A hidden unit's activation is then nearly straight, but not exactly, as softplus is at ±20 and ReLU never is.
	// An output's loss has then levelled off far from its target, as a bounded one does.
	InTail bool
}

// States returns the state of each unit, in the order of [Network.Units].
func (e *Energy) States(weights []float64) ([]UnitState, error) {
	rows, err := e.definedUnitRows(weights)
	if err != nil {
		return nil, err
	}
	hidden, err := e.tails()
	if err != nil {
		return nil, err
	}
	states := make([]UnitState, len(e.network.units))
	for i, u := range e.network.units {
		states[i] = UnitState{Net: rows[1+3*i], Activity: rows[2+3*i], Pull: rows[3+3*i]}
		switch {
		case u.Transfer == Linear:
		case u.Transfer == Tanh:
			states[i].Steepness = 2
		case u.Output:
			states[i].Steepness = 1
		default:
			states[i].Steepness, states[i].InTail = hidden.steepness, hidden.hold(states[i].Net)
		}
	}
	if e.loss != nil {
		e.markLossTails(states, rows[0])
	}
	return states, nil
}

// unitRows returns, by term, the energy of one example and then each unit's net input, activity and pull.
func (e *Energy) unitRows(weights []float64) ([][]float64, error) {
	if err := checkPoint(e.network.params, weights); err != nil {
		return nil, err
	}
	r := autodiff.Result{X: weights}
	if err := e.units.Evaluate(autodiff.Rows, 1, func(int) *autodiff.Result { return &r }); err != nil {
		return nil, err
	}
	rows := make([][]float64, 0, len(r.Residuals)/len(e.terms))
	return slices.AppendSeq(rows, slices.Chunk(r.Residuals, len(e.terms))), nil
}

// definedUnitRows is like [Energy.unitRows], but a NaN anywhere in the rows is an error.
func (e *Energy) definedUnitRows(weights []float64) ([][]float64, error) {
	rows, err := e.unitRows(weights)
	if slices.ContainsFunc(rows, floats.HasNaN) {
		return nil, errUndefinedAt(weights)
	}
	return rows, err
}

func errUndefinedAt(weights []float64) error {
	return fmt.Errorf("the network's activities are not defined at %v", weights)
}
