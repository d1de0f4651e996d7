package sumnet

import (
	"fmt"
	"math"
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
}

// States returns the state of each unit, in the order of [Network.Units].
func (e *Energy) States(weights []float64) ([]UnitState, error) {
	rows, err := e.definedUnitRows(weights)
	if err != nil {
		return nil, err
	}
	hidden, err := e.steepness()
	if err != nil {
		return nil, err
	}
	states := make([]UnitState, len(e.network.units))
	for i, u := range e.network.units {
		states[i] = UnitState{Net: rows[1+3*i], Activity: rows[2+3*i], Pull: rows[3+3*i], Steepness: hidden}
		switch {
		case u.Transfer == Linear:
			states[i].Steepness = 0
		case u.Transfer == Tanh:
			states[i].Steepness = 2
		case u.Output:
			states[i].Steepness = 1
		}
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

// measureSteepness reads the hidden activation's rate of saturation off its slope in both tails.
func (e *Energy) measureSteepness() (float64, error) {
	if e.network.activation == nil {
		return 1, nil
	}
	p := []*Point{{X: []float64{5}}, {X: []float64{6}}, {X: []float64{7}}, {X: []float64{-6}}, {X: []float64{-7}}}
	if err := e.network.activation.surface.Evaluate(p, Gradient); err != nil {
		return 0, err
	}
	rate := func(i int) float64 { return math.Log(p[i].Gradient[0] / p[i+1].Gradient[0]) }
	if r := rate(1); p[1].Gradient[0] > 0 && r > 0 && math.Abs(rate(0)-r) < 0.05*r && math.Abs(rate(3)-r) < 0.05*r {
		return r, nil
	}
	return 0, nil
}
