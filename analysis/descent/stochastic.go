package descent

import (
	"errors"
	"math"
	"slices"

	"github.com/sumlab-go/sumlab/sumnet"
)

// Annealing is simulated annealing. A Metropolis move changes one parameter by a normal
// step, whose width adapts so that about 40% of moves are accepted. The temperature falls
// geometrically from Hot to Cold over the budget.
type Annealing struct {
	Hot  float64 // 0.1 by default
	Cold float64 // 1e-5 by default
}

// Name implements [Optimiser].
func (Annealing) Name() string { return "simulated annealing" }

// Minimise implements [Optimiser].
func (o Annealing) Minimise(r *Run) error {
	hot, errHot := setting("first temperature", o.Hot, 0.1, math.Inf(1))
	cold, errCold := setting("last temperature", o.Cold, 1e-5, math.Inf(1))
	if err := errors.Join(errHot, errCold); err != nil {
		return err
	}
	p := &sumnet.Point{X: r.Start}
	r.Evaluate(sumnet.Value, p)
	widths := slices.Repeat([]float64{0.5}, len(p.X))
	for temperature, cooling := hot, math.Pow(cold/hot, 1/r.budget); ; temperature *= cooling {
		i := r.Rand.IntN(len(p.X))
		was, energy := p.X[i], p.Energy
		p.X[i] += widths[i] * r.Rand.NormFloat64()
		r.Evaluate(sumnet.Value, p)
		if r.metropolis(p.Energy-energy, temperature) {
			r.Move(p)
			widths[i] = min(widths[i]*1.06, 1)
		} else {
			p.X[i], p.Energy = was, energy
			widths[i] /= 1.04
		}
	}
}

// metropolis accepts every fall, a rise with probability exp(−rise/temperature), and never NaN.
func (r *Run) metropolis(rise, temperature float64) bool {
	return rise <= temperature*r.Rand.ExpFloat64()
}

// BasinHopping is Wales and Doye's method: a Metropolis walk from minimum to minimum,
// in which a move is a random kick followed by a short second-order descent.
type BasinHopping struct {
	Kick        float64 // the deviation of each parameter's kick; 2 by default
	Temperature float64 // 0.5 by default
}

// Name implements [Optimiser].
func (BasinHopping) Name() string { return "basin hopping" }

// Minimise implements [Optimiser].
func (o BasinHopping) Minimise(r *Run) error {
	kick, errKick := setting("kick", o.Kick, 2, math.Inf(1))
	temperature, errTemperature := setting("temperature", o.Temperature, 0.5, math.Inf(1))
	if err := errors.Join(errKick, errTemperature); err != nil {
		return err
	}
	order := sumnet.Hessian
	if hasResiduals(r.Surface()) {
		order = sumnet.GaussNewton
	}
	basin, energy := slices.Clone(r.Start), math.Inf(1)
	for x := r.Start; ; {
		// The descent is short, since a full one would saturate units so deeply that no kick could free them.
		d := r.damped(x)
		if d.run(order, 100, 1e-4) != Diverged && r.metropolis(d.here.Energy-energy, temperature) {
			energy = d.here.Energy
			copy(basin, d.here.X)
		}
		for i, v := range basin {
			x[i] = v + kick*r.Rand.NormFloat64()
		}
	}
}
