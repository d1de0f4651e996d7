package proof

import (
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/proof/interval"
	"github.com/sumlab-go/sumlab/sumnet"
)

// Isolated certifies the stationary point near x as a strict minimum, or as a
// saddle with its number of negative eigenvalues. The Hessian must be regular
// there, which in Figure 1's network takes weight decay.
func Isolated(energy *sumnet.Energy, x []float64) (*Certificate, error) {
	m, err := prepare(energy, interval.Around(x, 0))
	if err != nil {
		return nil, err
	}
	if x, err = function(m.energy).polish(x); err != nil {
		return nil, err
	}
	return widest(func(radius float64) (*Certificate, error) {
		box := interval.Around(x, radius)
		value, index, err := function(m.energy).stationary(box)
		if err != nil {
			return nil, err
		}
		c := m.certificate(StrictMinimum, m.params, box, value)
		if index > 0 {
			c.Kind, c.Index = Saddle, index
		}
		return c, nil
	})
}

func (c *Certificate) verifyIsolated(m *model) (*Theorem, error) {
	box, err := c.sides(m.params)
	if err != nil {
		return nil, err
	}
	value, index, err := function(m.energy).stationary(box)
	if err != nil {
		return nil, err
	}
	statement := "The box holds exactly one stationary point, and it is a strict local minimum."
	if index > 0 {
		statement = fmt.Sprintf("The box holds exactly one stationary point, and it is a saddle of index %d.", index)
	}
	if index != c.Index || (index == 0) != (c.Kind == StrictMinimum) {
		return nil, notProved("the certificate offers a %s of index %d, but the Hessian has %d negative of %d eigenvalues", c.Kind, c.Index, index, len(box))
	}
	return &Theorem{Energy: value, Statement: statement, Steps: []string{
		"Krawczyk's test on the gradient maps the box into its interior.",
		fmt.Sprintf("Throughout the box the Hessian has %d negative and %d positive eigenvalues.", index, len(box)-index),
	}}, nil
}
