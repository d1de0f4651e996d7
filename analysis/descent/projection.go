package descent

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/sumnet"
)

// VariableProjection is the method of Golub and Pereyra (1973), with Kaufman's simpler Jacobian.
// It takes Levenberg–Marquardt steps in the hidden units' parameters alone, and at every point
// that it tries it fits the output units afresh, starting from zero.
//
// On a whole adder most methods end in a channel: a valley along which an output weight grows without
// bound. The solutions lie where that weight has the other sign, and no continuous path gets there without
// climbing. Since the outputs are fitted afresh, this method can cross in one step. From a random start
// it does little better than the others, so give it a WarmUp.
//
// It needs the squared error. It has channels of its own, and fails more often as the adder grows; see [Solve].
type VariableProjection struct {
	// WarmUp is the most steps of plain Levenberg–Marquardt that come first. 50 suits the adders.
	WarmUp int

	// Refit names the parameters that are fitted afresh. The default, on a network, is those of
	// its output units. On a surface of your own, name those in which the residuals are linear.
	Refit []string
}

const (
	// A warm-up ends early on a step that gains less than this share of the energy.
	warmUpSlow = 1e-6

	// The outputs are fitted inexactly, so at a minimum with E > 0 the reduced gradient does not quite vanish,
	// and cannot be the test. Projection ends on a step that gains less than this share of the energy.
	projectionSlow = 1e-12

	// The outputs count as fitted when a Gauss–Newton step promises less than the share
	// refitSlow of the energy, or after refitSteps. Linear outputs need only one step.
	refitSlow  = 1e-3
	refitSteps = 20

	// When two hidden units do the same, the fit of the outputs has no single answer. So the curvature
	// along each refitted parameter is raised by the share refitRidge, as in ridge regression.
	refitRidge = 1e-12

	// ridgeShare is the largest share of a reduced curvature that may be due to the ridge.
	ridgeShare = 0.1

	// A column of the Jacobian adds nothing new if no more than this share of its length lies outside the span
	// of the earlier columns. The ridge keeps a fit from using so small a part.
	dependentShare = 1e-7

	// Outputs that are fitted afresh cannot be left behind in saturation, so the hidden
	// units may take steps this many times longer than usual. That halves the cost on the adders.
	projectedStepFactor = 5
)

// Name implements [Optimiser].
func (o VariableProjection) Name() string {
	if o.WarmUp > 0 {
		return "Levenberg–Marquardt, then projection"
	}
	return "variable projection"
}

// Minimise implements [Optimiser].
func (o VariableProjection) Minimise(r *Run) error {
	if o.WarmUp < 0 {
		return fmt.Errorf("the warm-up cannot have %d steps", o.WarmUp)
	}
	if !hasResiduals(r.Surface()) {
		return sumnet.ErrNoResiduals
	}
	refitted, err := o.refitted(r.Surface())
	if err != nil {
		return err
	}
	p, x := newProjection(r, refitted), r.Start
	if o.WarmUp > 0 {
		x = warmUp(r, x, o.WarmUp)
	}
	// The reduced surface has no Hessian with which to tell a minimum, so Newton's method finishes the run.
	end := p.descend(x, math.MaxInt, projectionSlow)
	panic(finished{r.damped(end.X).run(sumnet.Hessian, math.MaxInt, 0)})
}

// warmUp returns where some steps of Levenberg–Marquardt lead from x.
func warmUp(r *Run, x []float64, steps int) []float64 {
	d := r.damped(x)
	d.advance(sumnet.GaussNewton, steps, warmUpSlow)
	return slices.Clone(d.here.X)
}

// refitted returns the indices of the parameters that are fitted afresh.
func (o VariableProjection) refitted(s sumnet.Surface) ([]int, error) {
	names, params := slices.Clone(o.Refit), s.Params()
	if e, ok := sumnet.As[*sumnet.Energy](s); ok && len(names) == 0 {
		hidden := slices.Concat(hiddenParams(e.Network())...)
		for i, name := range params {
			if !slices.Contains(hidden, i) {
				names = append(names, name)
			}
		}
	}
	if len(names) == 0 {
		return nil, errors.New("the surface has no output units; list in Refit the parameters in which it is linear")
	}
	var indices []int
	for _, name := range names {
		i := slices.Index(params, name)
		if i < 0 {
			return nil, fmt.Errorf("there is no parameter %q to refit; the parameters are %v", name, params)
		}
		indices = append(indices, i)
	}
	slices.Sort(indices)
	return slices.Compact(indices), nil
}

// A projection computes the reduced surface, which is the energy as a function of the other parameters
// once the refitted ones have been fitted. An ordinary damped descent then runs on that surface.
type projection struct {
	run             *Run
	refitted, other []int

	full, trial *sumnet.Point // on the whole surface; full is the last point fitted

	// These serve the linear systems in the refitted parameters.
	newton       *linear.Damped
	block, right []float64
}

func newProjection(r *Run, refitted []int) *projection {
	dim, n := len(r.Start), len(refitted)
	p := &projection{
		run: r, refitted: refitted,
		full: &sumnet.Point{X: make([]float64, dim)}, trial: &sumnet.Point{X: make([]float64, dim)},
		newton: linear.NewDamped(n), block: make([]float64, n*n), right: make([]float64, n),
	}
	// The ridge keeps the systems solvable whatever the units, so no more damping is needed until a step fails.
	p.newton.MinDamping = 1e-300
	for i := range dim {
		if !slices.Contains(refitted, i) {
			p.other = append(p.other, i)
		}
	}
	return p
}

// descend goes downhill on the reduced surface from x, with the limits of [damped.advance].
// It returns the last place that it moved to.
func (p *projection) descend(x []float64, limit int, slow float64) (end End) {
	move := func(*sumnet.Point) {
		p.run.Move(p.full)
		end.X, end.Energy = append(end.X[:0], p.full.X...), p.full.Energy
	}
	d := p.run.damped(x)
	d.workspace, d.evaluate, d.accepted = newWorkspace(len(p.other)), p.evaluate, move
	d.maxStep *= projectedStepFactor
	for k, i := range p.other {
		d.here.X[k] = x[i]
	}
	p.evaluate(sumnet.GaussNewton, d.here)
	move(nil)
	if len(p.other) > 0 {
		d.advance(sumnet.GaussNewton, limit, slow)
	}
	return end
}

// evaluate computes the reduced surface at a point, always to the order GaussNewton.
func (p *projection) evaluate(_ sumnet.Order, reduced *sumnet.Point) {
	clear(p.full.X)
	for k, i := range p.other {
		p.full.X[i] = reduced.X[k]
	}
	p.refit()
	if accurate := p.reduce(reduced); !accurate {
		p.reduceOrthogonally(reduced)
	}
}

// refit takes Levenberg–Marquardt steps in the refitted parameters of p.full. The first has no damping, so from
// zero it is a linear regression of the targets on what the output units see.
func (p *projection) refit() {
	d := p.newton
	p.run.Evaluate(sumnet.GaussNewton, p.full)
	d.Reset(d.MinDamping)
	for range refitSteps {
		predicted := p.solve(p.full.Gradient)
		if !(predicted > refitSlow*p.full.Energy) {
			return
		}
		copy(p.trial.X, p.full.X)
		for k, i := range p.refitted {
			p.trial.X[i] += d.Step[k]
		}
		p.run.Evaluate(sumnet.GaussNewton, p.trial)
		if p.trial.Finite() && d.Update((p.full.Energy-p.trial.Energy)/predicted) {
			p.full, p.trial = p.trial, p.full
		} else { // A damping below the curvature along the step would not shorten it.
			d.Damping = 4 * max(d.Damping, predicted/floats.Dot(d.Step, d.Step))
		}
	}
}

// reduce fills in the reduced point from p.full. Its curvature is the Schur complement of the refitted
// block, which is what remains of JᵀJ once the Jacobian is projected off the refitted columns.
// It reports whether that curvature is accurate, or owes much to the ridge.
func (p *projection) reduce(reduced *sumnet.Point) (accurate bool) {
	dim, accurate := len(p.full.X), true
	reduced.Energy, reduced.Gradient, reduced.Hessian = p.full.Energy, reduced.Gradient[:0], reduced.Hessian[:0]
	p.newton.Reset(p.newton.MinDamping)
	for _, i := range p.other {
		// The solution says how the refitted parameters follow a change of parameter i.
		p.solve(p.full.Hessian[i*dim : (i+1)*dim])
		solution := p.newton.Step
		along := func(v []float64) float64 {
			sum := v[i]
			for k, j := range p.refitted {
				sum += solution[k] * v[j]
			}
			return sum
		}
		reduced.Gradient = append(reduced.Gradient, along(p.full.Gradient))
		for _, j := range p.other {
			reduced.Hessian = append(reduced.Hessian, along(p.full.Hessian[j*dim:(j+1)*dim]))
		}
		fromRidge := 0.0
		for k, j := range p.refitted {
			fromRidge += refitRidge * p.full.Hessian[j*dim+j] * solution[k] * solution[k]
		}
		if fromRidge > ridgeShare*along(p.full.Hessian[i*dim:(i+1)*dim]) {
			accurate = false
		}
	}
	return accurate
}

// reduceOrthogonally computes the same gradient and curvature as [projection.reduce], but from the Jacobian itself,
// by the modified Gram–Schmidt process. That takes longer, and keeps twice as many digits.
//
// The digits matter deep in a channel. With an output weight v, the ridge and the rounding of JᵀJ both add a false
// curvature that grows like v⁴. Near v = 1000 it begins to hold back the very step that would leave the channel.
func (p *projection) reduceOrthogonally(reduced *sumnet.Point) {
	// A Jacobian can be large. Taking it outside the batch means that only one job on each core holds one.
	dim, at := len(p.full.X), &sumnet.Point{X: p.full.X}
	p.run.charge(price(sumnet.Jacobian, dim))
	if err := p.run.Surface().Evaluate([]*sumnet.Point{at}, sumnet.Jacobian); err != nil {
		panic(failed{err})
	}
	jacobian := mat.NewDense(len(at.Residuals), dim, at.Jacobian)
	var basis [][]float64 // orthonormal, and spanning the refitted columns
	projectOff := func(column []float64) []float64 {
		for _, q := range basis {
			floats.AddScaled(column, -floats.Dot(q, column), q)
		}
		return column
	}
	for _, i := range p.refitted {
		column := mat.Col(nil, i, jacobian)
		whole := floats.Norm(column, 2)
		if rest := floats.Norm(projectOff(column), 2); rest > dependentShare*whole {
			basis = append(basis, floats.ScaleTo(column, 1/rest, column))
		}
	}
	n, columns := len(p.other), make([][]float64, len(p.other))
	for k, i := range p.other {
		columns[k] = projectOff(mat.Col(nil, i, jacobian))
		reduced.Gradient[k] = 2 * floats.Dot(columns[k], at.Residuals)
		for l, earlier := range columns[:k+1] {
			curvature := 2 * floats.Dot(columns[k], earlier)
			reduced.Hessian[k*n+l], reduced.Hessian[l*n+k] = curvature, curvature
		}
	}
}

// solve sets p.newton.Step to −(C + μ)⁻¹v, where C is the curvature at p.full, and both are cut down to the
// refitted parameters. It returns the gain that such a step predicts.
func (p *projection) solve(v []float64) float64 {
	dim, n := len(v), len(p.refitted)
	for k, i := range p.refitted {
		for l, j := range p.refitted[:k+1] {
			p.block[k*n+l] = p.full.Hessian[i*dim+j]
		}
		p.block[k*n+k] *= 1 + refitRidge
		p.right[k] = v[i]
	}
	predicted, _ := p.newton.Solve(p.block, p.right) // If there is no step, it predicts no gain.
	return predicted
}
