package landscape

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

// Decays returns the family of a surface with the weight decay λ·Σp² added to it, whose setting is λ.
func Decays(s sumnet.Surface) Family {
	return Family{Setting: "decay λ", Log: true, At: func(lambda float64) (sumnet.Surface, error) {
		if s == nil {
			return nil, errors.New("there is no surface")
		}
		if !(lambda >= 0) {
			return nil, fmt.Errorf("the weight decay must be zero or a positive number, not %v", lambda)
		}
		return decayed{s, lambda}, nil
	}}
}

// decayed is any surface with a decay added. Unlike an energy with [sumnet.Decay], it costs nothing to make.
type decayed struct {
	sumnet.Surface
	lambda float64
}

func (d decayed) Evaluate(points []*sumnet.Point, order sumnet.Order) error {
	if order == sumnet.GaussNewton || order == sumnet.Jacobian {
		return sumnet.ErrNoResiduals
	}
	if err := d.Surface.Evaluate(points, order); err != nil {
		return err
	}
	addDecay(d.lambda, order, points...)
	return nil
}

// Undecayed lets the classifier read the formula of the surface.
func (d decayed) Undecayed() (sumnet.Surface, float64) { return d.Surface, d.lambda }

// MaxStep keeps the limit of the surface, if it has one.
func (d decayed) MaxStep() float64 {
	if limited, ok := sumnet.As[sumnet.StepLimited](d.Surface); ok {
		return limited.MaxStep()
	}
	return 0
}

// addDecay adds λ·Σp² to points that have been evaluated to the given order.
func addDecay(lambda float64, order sumnet.Order, points ...*sumnet.Point) {
	for _, p := range points {
		p.Energy += lambda * floats.Dot(p.X, p.X)
		if order != sumnet.Value {
			floats.AddScaled(p.Gradient, 2*lambda, p.X)
		}
		for i := 0; order == sumnet.Hessian && i < len(p.X); i++ {
			p.Hessian[i*len(p.X)+i] += 2 * lambda
		}
	}
}
