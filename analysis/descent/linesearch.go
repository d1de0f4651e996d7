package descent

import (
	"math"

	"gonum.org/v1/gonum/optimize"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/sumnet"
)

// ConjugateGradient is gonum's nonlinear conjugate gradient with its default settings:
// the Hestenes–Stiefel update and the Moré–Thuente line search.
type ConjugateGradient struct{}

// Name implements [Optimiser].
func (ConjugateGradient) Name() string { return "conjugate gradient" }

// Minimise implements [Optimiser].
func (ConjugateGradient) Minimise(r *Run) error {
	cg := &optimize.CG{
		Variant: &optimize.HestenesStiefel{}, InitialStep: &optimize.FirstOrderStepSize{},
		IterationRestartFactor: 6, AngleRestartThreshold: -0.9,
	}
	searchLines(r, cg, &optimize.MoreThuente{CurvatureFactor: 0.1}, 0.1)
	return nil
}

// BFGS is gonum's quasi-Newton method with its default line search.
type BFGS struct{}

// Name implements [Optimiser].
func (BFGS) Name() string { return "BFGS" }

// Minimise implements [Optimiser].
func (BFGS) Minimise(r *Run) error {
	searchLines(r, &optimize.BFGS{}, &optimize.Bisection{CurvatureFactor: 0.9}, 0.9)
	return nil
}

// searchLines drives a gonum method until its line search fails. It does not use optimize.Minimize,
// which would evaluate on goroutines of its own, outside the batch, and give up on plateaus.
// A line search is done when the slope along the line has shrunk to the given share.
func searchLines(r *Run, directions optimize.NextDirectioner, search optimize.Linesearcher, share float64) {
	method := &optimize.LinesearchMethod{
		NextDirectioner: directions,
		Linesearcher:    &retreating{usual: search, fallback: &optimize.Bisection{CurvatureFactor: share}},
	}
	p := &sumnet.Point{X: r.Start}
	r.Evaluate(sumnet.Gradient, p)
	r.Move(p)
	level := 1e-12 * min(1, linear.Largest(p.Gradient))
	at := &optimize.Location{X: p.X, F: p.Energy, Gradient: p.Gradient} // shares both slices with p
	for op, err := method.Init(at); err == nil; op, err = method.Iterate(at) {
		switch op {
		case optimize.MajorIteration:
			r.Move(p)
			if linear.Largest(p.Gradient) <= level {
				return
			}
		case optimize.FuncEvaluation:
			r.Evaluate(sumnet.Value, p)
		default:
			r.Evaluate(sumnet.Gradient, p)
		}
		if math.IsInf(p.Energy, -1) {
			r.Move(p) // The surface has no bottom, and this ends the run as diverged.
		}
		at.F = p.Energy
		copy(at.Gradient, p.Gradient)
	}
}

// retreating is a line search that steps back from a point outside the energy's domain.
// Such a point is treated as infinitely high. Interpolation can do nothing with
// that, so the rest of the line is searched by bisection.
type retreating struct {
	usual, fallback, current optimize.Linesearcher

	energy, slope float64 // at the start of the line
	step          float64 // the last one asked for
}

// Init implements [optimize.Linesearcher].
func (l *retreating) Init(energy, slope, step float64) optimize.Operation {
	l.current, l.energy, l.slope, l.step = l.usual, energy, slope, step
	return l.usual.Init(energy, slope, step)
}

// Iterate implements [optimize.Linesearcher].
func (l *retreating) Iterate(energy, slope float64) (op optimize.Operation, step float64, err error) {
	if math.IsNaN(energy) || math.IsInf(energy, 1) {
		energy = math.Inf(1)
		if l.current != l.fallback {
			l.current = l.fallback
			l.fallback.Init(l.energy, l.slope, l.step)
		}
	}
	op, l.step, err = l.current.Iterate(energy, slope)
	return op, l.step, err
}
