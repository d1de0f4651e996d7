package classify

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A valley is described by the parameters that run away along it. Holding them, and relaxing the rest, gives a
// section across it. From one section to the next the moving ones are multiplied by a factor, and mostly all move.
type valley struct {
	held, moving []int
}

// A rung is the lowest point of one section.
type rung struct {
	view // with the section's springs
	valley
	*sumnet.Point
	noise      float64     // of the energy, from rounding or because relaxing did not finish
	unfinished bool        // it is the latter
	previous   [][]float64 // the bottoms of the last two sections on the way here
}

// sectionAt returns the view in which the given parameters are held at their values in x.
func (v view) sectionAt(held []int, x []float64) view {
	v.springs = nil
	if len(held) == 0 {
		return v
	}
	p, n := v.evaluate(sumnet.Hessian, x), len(x)
	for _, i := range held {
		// A spring in proportion to the parameter's own curvature holds it, and leaves the Hessian well scaled.
		stiffness := sectionSpring * (math.Abs(p.Hessian[i*n+i]) + math.Abs(p.Gradient[i]/x[i]))
		v.springs = append(v.springs, spring{[][]float64{axis(n, i)}, x, max(stiffness, v.unit)})
	}
	return v
}

// rungAt relaxes the section through x, and reports whether all is finite there.
func (v view) rungAt(along valley, x []float64, steps int) (rung, bool) {
	section := v.sectionAt(along.held, x)
	bottom := section.limitFrom(x, math.Inf(-1), steps)
	r := rung{view: section, valley: along, Point: section.evaluate(sumnet.Hessian, bottom.X)}
	if r.Finite() {
		rounding := max(section.noiseAt(r.Point, floorSamples).energy, ladderLevel*v.unit)
		r.noise, r.unfinished = max(rounding, bottom.progress), bottom.progress > rounding
	}
	return r, r.Finite()
}

// only returns the rung as the start of a ladder on which just some of the held parameters move.
func (r rung) only(moving ...int) rung {
	r.moving, r.previous = moving, nil
	return r
}

// beyond reports whether a network's stiffness, or a moving weight, has grown past the bound.
func (r rung) beyond(bound float64) bool {
	isLarge := func(i int) bool { return math.Abs(r.X[i]) > bound }
	return r.unit > 0 && (linear.Largest(r.Hessian) > bound*r.unit || slices.ContainsFunc(r.moving, isLarge))
}

// curvesDown reports whether the section has a negative curvature, so that the valley has become a ridge.
func (r rung) curvesDown() bool {
	slight := ridgeCurvature*linear.Largest(r.Hessian) + networkRidge*r.unit
	return !new(linear.Cholesky).Factorise(r.Hessian, len(r.X), slight)
}

// decide says what kind of point the rung is within its section.
func (r rung) decide() *Verdict {
	section, failure := r.siteAt(r.X)
	if failure != nil {
		return failure
	}
	return stationary(section.polished())
}

// scaledBy moves to the section in which the moving parameters are multiplied by the factor. It goes
// in stages, each of which predicts the next bottom and then relaxes. A stage that is too long throws the point
// out of the valley, which shows as a rise, so then it tries shorter ones. A rise that remains is real.
func (r rung) scaledBy(factor float64) (rung, bool) {
	for left, stage := 1.0, longestStage; left > 0; {
		stage = min(stage, left)
		x, shortest := r.predict(math.Pow(factor, stage)), stage <= shortestStage
		if r.unit > 0 && !shortest && !(r.bare(x) < r.Energy+predictionRise*r.unit) {
			stage /= 2
			continue
		}
		next, ok := r.rungAt(r.valley, x, rungSteps)
		rose := !ok || factor > 1 && next.Energy > r.Energy+next.noise
		if (rose || next.unfinished && next.noise*ladderMargin > math.Abs(r.Energy-next.Energy)) && !shortest {
			stage /= 4
			continue
		}
		if next.previous = slices.Concat(r.previous[max(len(r.previous)-1, 0):], [][]float64{r.X}); rose {
			return next, ok
		}
		r, left, stage = next, left-stage, min(2*stage, longestStage)
	}
	return r, true
}

// predict estimates the bottom of a nearby section, from the tangent or from the last three bottoms. With t a moving
// parameter, the others mostly go like a·t + b + c/t, so t times each is a parabola through those three. That still
// works far out, where the Hessian has become too stiff to give a good tangent.
func (r rung) predict(factor float64) []float64 {
	tangent := r.tangentStep(factor)
	if len(r.previous) < 2 {
		return tangent
	}
	bottoms := [][]float64{r.previous[0], r.previous[1], r.X}
	first, curve := r.moving[0], make([]float64, len(r.X))
	t := factor * r.X[first]
	for j, x := range bottoms {
		weight := x[first] / t
		for k, other := range bottoms {
			if k != j {
				weight *= (t - other[first]) / (x[first] - other[first])
			}
		}
		floats.AddScaled(curve, weight, x)
	}
	curve = r.withoutDrift(curve)
	for _, i := range r.held {
		curve[i] = tangent[i]
	}
	if r.bare(curve) < r.bare(tangent) {
		return curve
	}
	return tangent
}

// withoutDrift takes out of a prediction the changes that only move tails which are lost in rounding already.
// Nothing holds those, so each prediction would magnify the drift of the last.
func (r rung) withoutDrift(x []float64) []float64 {
	if r.network == nil {
		return x
	}
	states, err := r.network.surface.States(r.X)
	for i := 0; i < len(states) && err == nil; i++ {
		u := r.network.units[i]
		drift := rejected(u.own(displaced(r.X, -1, x)), r.heldDirections(states, i, lostMargin))
		if states[i].Steepness*linear.Largest(states[i].Net) > lostMargin {
			x = u.change(x, drift)
		}
	}
	return x
}

// tangentStep predicts the bottom of a nearby section, from how the Hessian answers a pull on the springs.
func (r rung) tangentStep(factor float64) []float64 {
	pull := &sumnet.Point{X: r.X, Gradient: make([]float64, len(r.X)), Hessian: r.Hessian}
	for k, i := range r.held {
		if slices.Contains(r.moving, i) {
			pull.Gradient[i] = -r.springs[k].stiffness * (factor - 1) * r.X[i]
		}
	}
	x := make([]float64, len(r.X))
	r.damper(0, tangentDamping*cmp.Or(r.unit, linear.Largest(r.Hessian))).step(x, pull)
	for _, i := range r.moving {
		x[i] = factor * r.X[i]
	}
	return x
}
