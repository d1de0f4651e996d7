package descent

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

// Online is online backpropagation: it steps down the gradient of one term at a time,
// and takes the terms in a new random order in every epoch. An epoch costs one gradient.
// It needs a surface with examples and residuals.
type Online struct {
	Rate float64 // 0.25 by default
}

// Name implements [Optimiser].
func (Online) Name() string { return "online backpropagation" }

// Minimise implements [Optimiser].
func (o Online) Minimise(r *Run) error {
	rate, err := setting("rate", o.Rate, 0.25, math.Inf(1))
	if err != nil {
		return err
	}
	set, ok := sumnet.As[sumnet.Itemised](r.Surface())
	if !ok || !hasResiduals(r.Surface()) {
		return errors.New("the surface has no examples with squared errors to take one at a time")
	}
	terms := set.Terms()
	n, dim := len(terms), len(r.Start)
	errorRows := n * len(terms[0].On)
	p := &sumnet.Point{X: r.Start}
	for {
		r.charge(2)
		for _, term := range r.Rand.Perm(n) {
			r.probe.Evaluate(sumnet.Jacobian, p)
			r.Move(p)
			for row, residual := range p.Residuals {
				share := 1.0
				if row >= errorRows {
					share /= float64(n) // the decay is spread over the epoch
				} else if row%n != term {
					continue
				}
				floats.AddScaled(p.X, -2*rate*share*residual, p.Jacobian[row*dim:(row+1)*dim])
			}
		}
	}
}
