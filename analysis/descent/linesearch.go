package descent

import (
	"gonum.org/v1/gonum/optimize"

	"github.com/sumlab-go/sumlab/sumnet"
)

// ConjugateGradient is gonum's nonlinear conjugate gradient with its default settings:
// the Hestenes–Stiefel update and the Moré–Thuente line search.
type ConjugateGradient struct{}

// Name implements [Optimiser].
func (ConjugateGradient) Name() string { return "conjugate gradient" }

// Minimise implements [Optimiser].
func (ConjugateGradient) Minimise(r *Run) error {
	cg := &optimize.CG{Variant: &optimize.HestenesStiefel{}, InitialStep: &optimize.FirstOrderStepSize{}, IterationRestartFactor: 6, AngleRestartThreshold: -0.9}
	searchLines(r, &optimize.LinesearchMethod{NextDirectioner: cg, Linesearcher: &optimize.MoreThuente{CurvatureFactor: 0.1}})
	return nil
}

// BFGS is gonum's quasi-Newton method with its default line search.
type BFGS struct{}

// Name implements [Optimiser].
func (BFGS) Name() string { return "BFGS" }

// Minimise implements [Optimiser].
func (BFGS) Minimise(r *Run) error {
	searchLines(r, &optimize.LinesearchMethod{NextDirectioner: &optimize.BFGS{}, Linesearcher: &optimize.Bisection{}})
	return nil
}

// searchLines drives a gonum method until its line search fails. optimize.Minimize
// would evaluate on goroutines of its own, outside the batch, and give up on plateaus.
func searchLines(r *Run, method *optimize.LinesearchMethod) {
	p := &sumnet.Point{X: r.Start}
	r.Evaluate(sumnet.Gradient, p)
	r.Move(p)
	at := &optimize.Location{X: p.X, F: p.Energy, Gradient: p.Gradient} // shares both slices with p
	for op, err := method.Init(at); err == nil; op, err = method.Iterate(at) {
		switch op {
		case optimize.MajorIteration:
			r.Move(p)
			if largest(p.Gradient) < 1e-12 {
				return
			}
		case optimize.FuncEvaluation:
			r.Evaluate(sumnet.Value, p)
		default:
			r.Evaluate(sumnet.Gradient, p)
		}
		if !p.Finite() {
			r.Move(p)
		}
		at.F = p.Energy
		copy(at.Gradient, p.Gradient)
	}
}
