package descent

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

// GradientDescent is batch backpropagation: x ← x − Rate·g.
type GradientDescent struct {
	// Rate is by default 1.5 over an estimate of the largest curvature, and at most 0.25, which it is on Figure 1.
	// So it falls as examples are added. It is higher with minibatches, each of which has less curvature.
	Rate float64
}

// Name implements [Optimiser].
func (GradientDescent) Name() string { return "gradient descent" }

// Minimise implements [Optimiser].
func (o GradientDescent) Minimise(r *Run) error {
	rate, err := setting("rate", o.Rate, 0, math.Inf(1))
	if err != nil {
		return err
	}
	if rate == 0 {
		rate = r.defaultRate(0)
	}
	return followGradient(r, rate, func(x, g []float64) { floats.AddScaled(x, -rate, g) })
}

// Momentum is Polyak's heavy ball: v ← Inertia·v − Rate·g, then x ← x + v.
type Momentum struct {
	Rate    float64 // by default as in [GradientDescent]
	Inertia float64 // 0.9 by default
}

// Name implements [Optimiser].
func (Momentum) Name() string { return "momentum" }

// Minimise implements [Optimiser].
func (o Momentum) Minimise(r *Run) error {
	rate, errRate := setting("rate", o.Rate, 0, math.Inf(1))
	inertia, errInertia := setting("inertia", o.Inertia, 0.9, 1)
	if err := errors.Join(errRate, errInertia); err != nil {
		return err
	}
	if rate == 0 {
		rate = r.defaultRate(inertia)
	}
	velocity := make([]float64, len(r.Start))
	return followGradient(r, 0, func(x, g []float64) {
		floats.Scale(inertia, velocity)
		floats.AddScaled(velocity, -rate, g)
		floats.Add(x, velocity)
	})
}

// Adam is Kingma and Ba's method, with their β₁ = 0.9, β₂ = 0.999 and ε = 1e-8.
type Adam struct {
	Rate float64 // 0.05 by default
}

// Name implements [Optimiser].
func (Adam) Name() string { return "Adam" }

// Minimise implements [Optimiser].
func (o Adam) Minimise(r *Run) error {
	const beta1, beta2, guard = 0.9, 0.999, 1e-8
	rate, err := setting("rate", o.Rate, 0.05, math.Inf(1))
	if err != nil {
		return err
	}
	mean, square := make([]float64, len(r.Start)), make([]float64, len(r.Start))
	bias1, bias2 := 1.0, 1.0
	return followGradient(r, 0, func(x, gradient []float64) {
		bias1, bias2 = bias1*beta1, bias2*beta2
		for i, g := range gradient {
			mean[i] = beta1*mean[i] + (1-beta1)*g
			square[i] = beta2*square[i] + (1-beta2)*g*g
			x[i] -= rate * mean[i] / (1 - bias1) / (math.Sqrt(square[i]/(1-bias2)) + guard)
		}
	})
}

// followGradient applies the update until the run ends. Each iteration takes the given time, or 0 if it has none.
func followGradient(r *Run, time float64, update func(x, gradient []float64)) error {
	if r.batches != nil {
		return r.batches.follow(r, update, time)
	}
	p := &sumnet.Point{X: r.Start}
	for {
		r.Evaluate(sumnet.Gradient, p)
		r.Move(p)
		update(p.X, p.Gradient)
		r.time += time
	}
}
