package descent

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

// Online is online backpropagation: [GradientDescent] with minibatches of one term.
// An epoch costs as much as one gradient. It needs a surface with examples.
type Online struct {
	Rate float64 // by default as in [GradientDescent]
}

// Name implements [Optimiser].
func (Online) Name() string { return "online backpropagation" }

// Minimise implements [Optimiser].
func (o Online) Minimise(r *Run) (err error) {
	if r.batches != nil && r.batches.size != 1 {
		return errors.New("it takes one term at a time; use gradient descent for larger minibatches")
	}
	if r.batches, err = newMinibatches(r.Surface(), 1); err != nil {
		return err
	}
	return GradientDescent(o).Minimise(r)
}

// minibatches divide an energy into parts of a few terms each.
//
// A part is the plain sum of its terms, with a matching share of any decay, so the parts of an epoch add up
// to the energy. A rate therefore means the same at every size: an epoch of small steps is one full step.
type minibatches struct {
	size, terms int

	// A network's energy gives the gradient of a few terms directly. Any other surface must have residuals,
	// laid out as [sumnet.Energy] has them: so many rows for the errors, and then those of any decay.
	energy    *sumnet.Energy
	errorRows int
}

func newMinibatches(s sumnet.Surface, size int) (*minibatches, error) {
	energy, _ := sumnet.As[*sumnet.Energy](s)
	set, ok := sumnet.As[sumnet.Neural](s)
	if !ok || energy == nil && !hasResiduals(s) || len(set.Terms()) == 0 {
		return nil, errors.New("the surface has no examples to take a few at a time")
	}
	terms := set.Terms()
	return &minibatches{size: size, terms: len(terms), energy: energy, errorRows: len(terms) * len(terms[0].On)}, nil
}

// follow applies the update to the gradient of one minibatch after another, until the run ends.
func (m *minibatches) follow(r *Run, update func(x, gradient []float64), epochTime float64) error {
	p, gradient := &sumnet.Point{X: r.Start}, make([]float64, len(r.Start))
	for {
		r.charge(price(sumnet.Gradient, len(p.X)))
		for batch := range slices.Chunk(r.Rand.Perm(m.terms), m.size) {
			if m.energy == nil {
				m.gradientFromRows(r, gradient, p, batch)
			} else if err := m.energy.BatchGradient(gradient, p.X, batch); err != nil {
				return err
			}
			update(p.X, gradient)
		}
		r.time += epochTime
		r.probe.Evaluate(sumnet.Value, p) // This is only for the record, and so is free.
		r.Move(p)
	}
}

// gradientFromRows picks the gradient of one minibatch out of the whole Jacobian at p.
func (m *minibatches) gradientFromRows(r *Run, gradient []float64, p *sumnet.Point, batch []int) {
	r.probe.Evaluate(sumnet.Jacobian, p)
	dim := len(gradient)
	add := func(row int, share float64) {
		floats.AddScaled(gradient, 2*share*p.Residuals[row], p.Jacobian[row*dim:(row+1)*dim])
	}
	clear(gradient)
	for _, term := range batch {
		for row := term; row < m.errorRows; row += m.terms {
			add(row, 1)
		}
	}
	for row := m.errorRows; row < len(p.Residuals); row++ {
		add(row, float64(len(batch))/float64(m.terms))
	}
}
