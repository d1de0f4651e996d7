package descent

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/sumnet"
)

// GradientFlow follows dx/dt = −∇E in true time, which is what gradient descent does as its rate tends to zero.
// [Iterate.Time] holds t.
//
// The flow is stiff: a steep valley's walls relax in an instant, while its floor may take ages. An explicit
// method would need steps as short as the fastest motion. This is Rodas3 (Sandu and others, 1997), an
// implicit Rosenbrock method of order 3, whose steps grow as long as the slow motion allows.
// A step costs one Hessian and two gradients.
//
// The budget still applies, so look at the status: only a flow that is Stopped has reached Until.
type GradientFlow struct {
	// Until is the time at which the run ends, as Stopped. If it is 0, the flow goes on until it is at rest.
	Until float64

	// Tolerance is the error allowed in one step, relative to each parameter's size or to how far it has moved,
	// whichever is less. It is 1e-6 by default. For the weights of a network it is relative to the largest.
	Tolerance float64
}

const (
	// Near a saddle, a small offset grows exponentially. A long implicit step would damp it instead, and the
	// error estimate would not notice while the offset is below the tolerance. The flow would then stay on the
	// saddle. So a step must be short enough that no offset grows by more than this share during it.
	maxGrowth = 0.2

	// A flow with no end in time is given up here, well before anything overflows.
	maxTime = 1e100
)

// Name implements [Optimiser].
func (GradientFlow) Name() string { return "gradient flow" }

// Minimise implements [Optimiser].
func (o GradientFlow) Minimise(r *Run) error {
	until, errUntil := setting("end of the flow", o.Until, maxTime, maxTime)
	tolerance, errTolerance := setting("tolerance", o.Tolerance, 1e-6, 1)
	if err := errors.Join(errUntil, errTolerance); err != nil {
		return err
	}
	f := newFlow(r)
	r.Evaluate(sumnet.Hessian, f.here)
	r.Move(f.here)
	// The first step is short beside the fastest relaxation, and beside the time taken to move by 1.
	h := min(until, 0.01/max(linear.Largest(f.here.Hessian), linear.Largest(f.here.Gradient)))
	for r.time < until {
		if o.Until == 0 && f.atRest(tolerance) {
			if f.curvesDown(linear.Largest(f.here.Hessian)) {
				return nil
			}
			panic(finished{Converged})
		}
		end := min(r.time+h, until)
		if h = end - r.time; h == 0 {
			return nil // The flow has met a kink or the edge of the domain, or runs to infinity in a finite time.
		}
		excess := f.try(h, tolerance)
		if excess <= 1 {
			if r.Evaluate(sumnet.Hessian, f.trial); f.trial.Finite() {
				r.time, f.lastSlope = end, linear.Largest(f.here.Gradient)
				f.accept()
			} else {
				excess = math.Inf(1)
			}
		}
		if math.IsNaN(excess) {
			excess = math.Inf(1)
		}
		h *= max(0.25, min(0.9/math.Cbrt(excess), 4)) // The error estimate grows like h³.
		if excess > 1 && r.time+h == end {
			return nil // Rounding leaves no shorter step.
		}
	}
	if o.Until == 0 {
		panic(finished{OutOfBudget})
	}
	panic(finished{Stopped})
}

// A flow is the memory of Rodas3's steps.
type flow struct {
	*damped
	stages [4][]float64
	start  []float64
	travel []float64     // the furthest that each parameter has been from the start
	factor []float64     // the work space of [linear.SolveShifted]
	inner  *sumnet.Point // where a stage takes the gradient

	lastSlope float64 // the largest entry of the gradient one step ago
}

func newFlow(r *Run) *flow {
	dim := len(r.Start)
	f := &flow{
		damped: r.damped(r.Start), inner: &sumnet.Point{X: make([]float64, dim)},
		start: r.Start, travel: make([]float64, dim), factor: make([]float64, dim*dim+dim), lastSlope: math.Inf(1),
	}
	for i := range f.stages {
		f.stages[i] = make([]float64, dim)
	}
	return f
}

// atRest reports whether all that is left of the gradient is rounding error. That may come from the parameters, or from
// terms that cancel, whose size is not known. It shows as a gradient that has stopped shrinking, although Newton's step
// puts a minimum within the tolerance.
func (f *flow) atRest(tolerance float64) bool {
	here, step := f.here, f.newton.Step
	return gradientIsRounding(here) || linear.Largest(here.Gradient) >= f.lastSlope &&
		linear.SolveShifted(step, here.Hessian, here.Gradient, f.factor, 0) && f.excess(here.X, step, tolerance, 0) <= 1
}

// Stage i of Rodas3 is k[i] = (H + 2/h)⁻¹·(−∇E(x + Σ offsets[i][j]·k[j]) + Σ couplings[i][j]·k[j]/h).
// The last stage is taken at an answer of order 2. Adding it gives one of order 3, so it also measures the error.
var (
	offsets   = [4][]float64{{}, {0}, {2, 0}, {2, 0, 1}}
	couplings = [4][]float64{{}, {4}, {1, -1}, {1, -1, -8.0 / 3}}
)

// try puts the end of a step of length h in f.trial.X, and returns its estimated error over the error allowed.
func (f *flow) try(h, tolerance float64) float64 {
	here, right := f.here, f.newton.Step
	if !linear.SolveShifted(right, here.Hessian, here.Gradient, f.factor, maxGrowth/h) {
		return math.Inf(1)
	}
	for i, stage := range f.stages {
		copy(right, here.Gradient)
		if i >= 2 { // The first two stages are taken at x itself.
			copy(f.inner.X, here.X)
			for j, offset := range offsets[i] {
				floats.AddScaled(f.inner.X, offset, f.stages[j])
			}
			if f.evaluate(sumnet.Gradient, f.inner); !f.inner.Finite() {
				return math.Inf(1)
			}
			copy(right, f.inner.Gradient)
		}
		for j, coupling := range couplings[i] {
			floats.AddScaled(right, -coupling/h, f.stages[j])
		}
		linear.SolveShifted(stage, here.Hessian, right, f.factor, 2/h) // It succeeded above, with a smaller shift.
	}
	floats.AddTo(f.trial.X, f.inner.X, f.stages[3])
	// A parameter may move only by the rounding errors of the others, which no step could follow.
	return f.excess(f.trial.X, f.stages[3], tolerance, rounding(linear.Largest(here.X)))
}

// excess returns the largest ratio of a parameter's error to what the tolerance allows, on a step to the given place.
// Errors below the noise are always allowed.
func (f *flow) excess(to, errs []float64, tolerance, noise float64) (worst float64) {
	// A parameter that tends to zero has no size of its own, and keeps a share of the way that it has come.
	size := func(i int) float64 { return max(math.Abs(f.here.X[i]), math.Abs(to[i]), 1e-3*f.travel[i]) }
	largest := 1e-300
	for i, x := range f.here.X {
		f.travel[i] = max(f.travel[i], math.Abs(x-f.start[i]))
		largest = max(largest, size(i))
	}
	if f.maxStep > 0 {
		return linear.Largest(errs) / (tolerance * largest)
	}
	for i, e := range errs {
		// The size of a date says where its zero lies, and nothing about the features of the surface.
		moved := max(f.travel[i], math.Abs(to[i]-f.start[i]))
		worst = max(worst, math.Abs(e)/(tolerance*min(size(i), moved)+max(noise, rounding(size(i)), 1e-300)))
	}
	return worst
}
