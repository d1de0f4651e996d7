package proof

import (
	"fmt"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/proof/interval"
	"github.com/sumlab-go/sumlab/sumnet"
)

// Isolated is [IsolatedOn] for a network. Figure 1's network needs a weight decay for this, because without one
// the Hessian at each of its minima has a zero eigenvalue.
func Isolated(energy *sumnet.Energy, x []float64) (*Certificate, error) { return IsolatedOn(energy, x) }

// IsolatedOn certifies the stationary point near x as a strict minimum, or as a saddle with its number of negative
// eigenvalues. The surface may be any that package sumnet has made. It must be smooth near the point, and its Hessian
// must be regular there, which means that no eigenvalue is zero.
//
// The proof has three steps, on a box with the centre c:
//
//  1. Krawczyk's test shows that the box holds exactly one zero of the gradient; see [interval.Krawczyk].
//  2. Every Hessian in the box has the same number of negative eigenvalues, and none that is zero; see
//     [interval.Inertia].
//  3. Taylor's theorem about the stationary point x puts its energy in E(c) − ½·(x − c)ᵀ·H·(x − c).
//
// Finding a box that passes is hard if the Hessian's least eigenvalue μ is far below its largest. An error ε in the
// gradient at c forces the box to be ε/μ wide, and over the box the Hessian must vary by less than μ. In float64 the
// two demands collide near μ = 10⁻⁷. So that gradient is computed to about 30 digits, as far as it is made of +, −,
// ×, ÷, √, exp, log, tanh and the sigmoid. The tests reach a μ of 10⁻¹¹ of the largest eigenvalue.
func IsolatedOn(surface sumnet.Surface, x []float64) (*Certificate, error) {
	o, err := objectiveOn(surface, interval.Around(x, 0))
	if err != nil {
		return nil, err
	}
	_, c, err := o.isolate(x)
	return c, err
}

// isolate returns a narrow box that holds the stationary point near x and no other, and that point's certificate.
func (o *objective) isolate(x []float64) (interval.Box, *Certificate, error) {
	x, err := polish(o.energy, x)
	if err != nil {
		return nil, nil, err
	}
	narrow, err := inflate(o.energy, x)
	if err != nil {
		return nil, nil, err
	}
	// Newton's method leaves noise in a coordinate that may well be 0, and a table would show that noise as −0.000.
	rounded := slices.Clone(x)
	for i, side := range narrow {
		if side.Contains(interval.Point(0)) {
			rounded[i] = 0
		}
	}
	if !slices.Equal(rounded, x) {
		if box, err := inflate(o.energy, rounded); err == nil {
			x, narrow = rounded, box
		}
	}
	// A wider box says more, since it too holds no other stationary point.
	c, err := widest(func(radius float64) (*Certificate, error) {
		if box := interval.Around(x, radius); box.Surrounds(narrow) {
			return o.certifyIsolated(box)
		}
		return nil, ErrNotProved
	})
	if err != nil {
		c, err = o.certifyIsolated(narrow)
	}
	return narrow, c, err
}

func (o *objective) certifyIsolated(box interval.Box) (*Certificate, error) {
	value, index, err := stationary(o.energy, box)
	if err != nil {
		return nil, err
	}
	if !value.Bounded() {
		return nil, notProved("the energy is too large for a float64")
	}
	c := o.certificate(StrictMinimum, o.params, box, value)
	if index > 0 {
		c.Kind, c.Index = Saddle, index
	}
	return c, nil
}

func (c *Certificate) verifyIsolated(o *objective) (*Theorem, error) {
	box, err := c.sides(o.params)
	if err != nil {
		return nil, err
	}
	value, index, err := stationary(o.energy, box)
	if err != nil {
		return nil, err
	}
	if index != c.Index || (index == 0) != (c.Kind == StrictMinimum) {
		return nil, notProved("the certificate offers a %s of index %d, but the Hessian has %d negative of %d eigenvalues",
			c.Kind, c.Index, index, len(box))
	}
	nature := fmt.Sprintf("a saddle of index %d", index)
	switch index {
	case 0:
		nature = "a strict local minimum"
	case len(box):
		nature += ", which is a strict local maximum"
	}
	return &Theorem{
		Energy:    value,
		Statement: "The box holds exactly one stationary point, and it is " + nature + ".",
		Steps: []string{
			"Krawczyk's test on the gradient maps the box into its interior.",
			fmt.Sprintf("Throughout the box the Hessian has %d negative and %d positive eigenvalues.", index, len(box)-index),
		},
	}, nil
}
