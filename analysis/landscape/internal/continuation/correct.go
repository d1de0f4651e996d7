package continuation

import (
	"math"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	epsilon = 0x1p-52 // the spacing of floats near 1

	// A rejected step gets this many second-order corrections. Each is damped by this multiple of the curvature
	// along the step, so that it goes across the valley and little further along it.
	corrections       = 4
	correctionDamping = 3

	// A corrector starts next to its answer. So once a step gains what the model predicts,
	// the damping falls by this much more than it would in a descent from afar.
	trustedFall = 30
)

// A Point is the lowest place that a [Solver] found in a box, with its gradient and Hessian.
type Point struct {
	*sumnet.Point
	Box       Box
	Free      []int // the coordinates that the box does not hold here, ascending
	Converged bool

	bend []float64 // by how much the tangent missed on the way here, over the square of the stride
}

// A Solver minimises the energy of one surface within boxes. It is not safe for concurrent use.
type Solver struct {
	Scale Scale

	// Steps limits the steps of one call of the corrector, and Budget is how many are left for all calls together.
	// The corrector also stops at the first energy below Target.
	Steps, Budget int
	Target        float64

	// Noise is the rounding error of the energy, if that has been measured. In a stiff valley large terms
	// cancel, and it is far above the last digit. A corrector that is not told so chases gains that it cannot see.
	Noise float64

	// Landed is the energy at which the last stride of [Solver.Follow] ended, even if that was rejected.
	Landed float64

	evaluate func(sumnet.Order, ...*sumnet.Point)
	damped   *linear.Damped
	unit     float64   // the scale's energy, where the corrector began
	sizes    []float64 // and the sizes of the coordinates there

	one      [1]*sumnet.Point // the argument of evaluate, which would otherwise be allocated at every step
	samples  []*sumnet.Point  // and those of energies
	trial    *sumnet.Point
	gradient []float64 // of the free coordinates
	hessian  []float64
}

// NewSolver returns a solver for a surface of n parameters, which the function evaluates.
func NewSolver(n int, scale Scale, evaluate func(sumnet.Order, ...*sumnet.Point)) *Solver {
	s := &Solver{Scale: scale, Steps: 60, Budget: math.MaxInt, Target: math.Inf(-1)}
	s.evaluate, s.damped = evaluate, linear.NewDamped(n)
	s.sizes, s.damped.Sizes, s.gradient = make([]float64, n), make([]float64, n), make([]float64, n)
	s.hessian, s.trial = make([]float64, n*n), newPoint(make([]float64, n))
	return s
}

// At returns the energy, gradient and Hessian at a copy of x.
func (s *Solver) At(x []float64) *sumnet.Point { return s.evaluateAt(sumnet.Hessian, newPoint(x)) }

func (s *Solver) evaluateAt(order sumnet.Order, p *sumnet.Point) *sumnet.Point {
	s.one[0] = p
	s.evaluate(order, s.one[:]...)
	return p
}

// newPoint returns a point at a copy of x, with room for its derivatives.
func newPoint(x []float64) *sumnet.Point {
	n := len(x)
	room := make([]float64, n*n+2*n)
	copy(room, x)
	return &sumnet.Point{X: room[:n:n], Gradient: room[n : n : 2*n], Hessian: room[2*n : 2*n]}
}

// Correct minimises the energy within the box, starting from the guess.
//
// It is an active-set method (Nocedal and Wright, "Numerical Optimization", 2006, section 16.5). A coordinate that
// reaches a bound is held there until the others have converged, and is let go if the gradient then pulls it back in.
func (s *Solver) Correct(guess []float64, box Box) Point {
	start := newPoint(guess)
	box.clip(start.X)
	p := box.At(s.evaluateAt(sumnet.Hessian, start))
	if !p.Finite() {
		return p
	}
	s.rescale(p.Point)
	d := s.damped
	d.Reset(d.MinDamping)
	last, rejected := math.Inf(1), false
	for range s.Steps {
		if s.Budget--; s.Budget < 0 || p.Energy < s.Target {
			break
		}
		rounding := max(s.Noise, s.Scale.Resolution/100+4*epsilon*math.Abs(p.Energy)+16*epsilon*epsilon*s.unit)
		predicted := s.solve(p.Hessian, p.Gradient, p.Free)
		if predicted <= rounding && !rejected && d.Damping > d.MinDamping {
			d.Reset(d.MinDamping) // Damping hides what a long, nearly level valley still has to give.
			predicted = s.solve(p.Hessian, p.Gradient, p.Free)
		}
		share, blocked := box.advance(s.trial.X, p.X, d.Step, p.Free)

		// Once the predicted reduction is below the rounding of the energy, the gradient still tells places apart for as
		// long as Newton's method converges quadratically: each step is at most a quarter of the last, and so predicts
		// a sixteenth as much. When that ends, or the step is a millionth of one that would show, the face is solved.
		unseen := predicted <= rounding
		spent := unseen && (rejected || predicted > last/16 || predicted < 1e-12*rounding)
		if spent || share == 1 && slices.Equal(s.trial.X, p.X) {
			if p.Converged = !s.release(&p, rounding); p.Converged {
				break
			}
			last, rejected = math.Inf(1), false
			continue
		}
		last, predicted = predicted, predicted*share*(2-share)
		free := p.Free
		if blocked >= 0 {
			free = slices.Delete(slices.Clone(free), blocked, blocked+1)
		}
		ratio := s.try(p, free, predicted, rounding)
		if rejected = !d.Update(ratio); !rejected {
			p.Point, s.trial, p.Free = s.trial, p.Point, free
			if math.Abs(ratio-1) < 0.25 {
				d.Damping = max(d.Damping/trustedFall, d.MinDamping)
			}
		}
	}
	return p
}

// rescale adapts the damping to the scale of the surface at p.
func (s *Solver) rescale(p *sumnet.Point) {
	s.unit = s.Scale.At(p, s.sizes)

	// A step moves along a level direction by the gradient's rounding error over the damping, so some must remain.
	s.damped.MinDamping = max(s.Scale.Resolution/1000, epsilon*epsilon*s.unit)
	s.damped.MaxDamping, s.damped.MaxStep = s.unit/(epsilon*epsilon), s.Scale.MaxStep
}

// solve leaves the damped Newton step of the free coordinates in s.damped.Step, and returns its predicted gain.
func (s *Solver) solve(hessian, gradient []float64, free []int) float64 {
	n, m, d := len(gradient), len(free), s.damped
	for a, i := range free {
		row := s.hessian[a*m:][:a+1]
		for b := range row {
			row[b] = hessian[i*n+free[b]]
		}
		row[a] *= 1 + 8*epsilon // so that rounding cannot make a stiff, singular matrix indefinite
		s.gradient[a], d.Sizes[a] = gradient[i], s.sizes[i]
	}
	predicted, _ := d.Solve(s.hessian[:m*m], s.gradient[:m]) // If there is no step, it predicts no gain.
	return predicted
}

// try evaluates the trial point, and returns the ratio of the actual to the predicted reduction. If rounding hides
// the prediction, the model is trusted and the ratio is 1, unless the energy has plainly risen.
//
// A straight step along a curved valley runs up its wall, and shorter steps would only crawl. So a trial that is no
// lower is first brought back down across the valley, by second-order corrections (Nocedal and Wright, section 15.6).
func (s *Solver) try(from Point, free []int, predicted, rounding float64) float64 {
	d, trial := s.damped, s.trial
	length := 0.0
	for i, x := range trial.X {
		change := (x - from.X[i]) / s.sizes[i]
		length += change * change
	}
	// If E = r² and r is a difference of terms of order √unit, then δr = ε·√unit, and δE = 2r·δr is far above ε·E.
	rounding = max(rounding, 2*epsilon*math.Sqrt(math.Abs(from.Energy)*s.unit))
	damping := d.Damping
	s.evaluateAt(sumnet.Hessian, trial)
	if predicted <= rounding && trial.Energy <= from.Energy+100*rounding && trial.Finite() {
		return 1
	}
	for k, excess := 0, math.Inf(1); k < corrections && predicted > rounding; k++ {
		if rise := trial.Energy - from.Energy; rise < 0 || rise > excess/2 || !trial.Finite() {
			break
		}
		excess, d.Damping = trial.Energy-from.Energy, correctionDamping*max(damping, predicted/length)
		s.solve(trial.Hessian, trial.Gradient, free)
		from.Box.advance(trial.X, trial.X, d.Step, free)
		s.evaluateAt(sumnet.Hessian, trial)
	}
	if d.Damping = damping; trial.Finite() && trial.Energy < from.Energy {
		return (from.Energy - trial.Energy) / predicted
	}
	d.Damping = max(damping, predicted/length) // A damping below the curvature along the step would not shorten it.
	return 0
}

// release lets go of the coordinates that do not press against their bounds, and reports whether the reduced gradient
// pulls one of them inwards. Of those it lets go only the first. s.damped must hold the Newton step at p.
func (s *Solver) release(p *Point, rounding float64) (pulled bool) {
	free := p.Free
	for i, x := range p.X {
		if p.Box.Lower[i] == p.Box.Upper[i] || slices.Contains(p.Free, i) {
			continue
		}
		pull := s.reducedGradient(*p, i) * s.sizes[i]
		if x == p.Box.Lower[i] {
			pull = -pull
		}
		if pulled = pull > rounding; pulled {
			free = append(slices.Clip(p.Free), i)
			break
		}
		if pull > -rounding {
			free = append(slices.Clip(free), i)
		}
	}
	p.Free = free
	slices.Sort(p.Free)
	return pulled
}

// reducedGradient returns entry i of the gradient after the Newton step at p, which s.damped must hold.
//
// It needs the whole of that step. With a shortened one it may have the wrong sign, and then a coordinate
// that is let go is put straight back on its bound, for ever.
func (s *Solver) reducedGradient(p Point, i int) float64 {
	g := p.Gradient[i]
	for k, j := range p.Free {
		g += p.Hessian[i*len(p.X)+j] * s.damped.Step[k] / s.damped.Kept
	}
	return g
}
