package classify

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A ladder is a series of sections of a valley, each with the held parameters twice as large as the last.
type ladder struct {
	held  []int
	rungs []rung // from the innermost
	start int    // the rung that passes through the site
	lost  bool   // the valley could not be followed far, although rounding would have allowed it
}

// A rung is the lowest point of one section.
type rung struct {
	view // with the section's springs
	*sumnet.Point
	noise      float64 // of the energy, from rounding or because relaxing did not quite finish
	unfinished bool
	previous   [][]float64 // the bottoms of the last two sections on the way here
}

// ladderFrom follows the valley outwards from the site, for as far as its falls can be seen.
// It fails as soon as the valley rises, bends down again, or turns into a ridge.
func (s site) ladderFrom(held []int) (ladder, bool) {
	l := ladder{held: held}
	if slices.ContainsFunc(held, func(i int) bool { return s.X[i] == 0 }) {
		return l, false
	}
	first, ok := s.rungAt(held, s.X, settleSteps)
	if !ok {
		return l, false
	}
	l.rungs = []rung{first}
	fall := math.Inf(1)
	for last := first; len(l.rungs) < ladderRungs && !last.beyond(ladderStiffness); last = l.rungs[len(l.rungs)-1] {
		next, ok := last.scaledBy(held, held, 2)
		drop, visible := last.Energy-next.Energy, ladderMargin*max(last.noise, next.noise)
		if ok && (drop > fall+visible || drop < -visible || drop > visible && next.curvesDown()) {
			if last.beyond(trustedStiffness) {
				break
			}
			return l, false
		}
		if !ok || drop < visible {
			l.lost = (!ok || last.unfinished || next.unfinished) && len(l.rungs) < leastRungs
			break
		}
		l.rungs, fall = append(l.rungs, next), drop
	}
	// A site that is far out already has most of its visible rungs behind it.
	for (len(l.rungs) < leastRungs || l.rungs[0].beyond(sectionStiffness)) && len(l.rungs) < ladderRungs && !l.lost {
		inner, ok := l.rungs[0].scaledBy(held, held, 0.5)
		if !ok || inner.Energy-l.rungs[0].Energy < ladderMargin*inner.noise {
			return l, len(l.rungs) >= leastRungs
		}
		l.rungs, l.start = slices.Insert(l.rungs, 0, inner), l.start+1
	}
	return l, true
}

// rungAt relaxes the section through x, and reports whether all is finite there.
func (v view) rungAt(held []int, x []float64, steps int) (rung, bool) {
	section := v.sectionAt(held, x)
	bottom := section.limitFrom(x, math.Inf(-1), steps)
	r := rung{view: section, Point: section.evaluate(sumnet.Hessian, bottom.X)}
	if r.Finite() {
		rounding := max(section.noiseAt(r.Point, floorSamples).energy, ladderLevel*v.unit)
		r.noise, r.unfinished = max(rounding, bottom.progress), bottom.progress > rounding
	}
	return r, r.Finite()
}

// beyond reports whether a network's weights have grown so large that its stiffness, or they, pass the bound.
func (r rung) beyond(stiffness float64) bool {
	return r.unit > 0 && (largest(r.Hessian) > stiffness*r.unit || largest(r.X) > stiffness)
}

// scaledBy moves to the section in which some of the held parameters are multiplied by the factor. It goes
// in stages, each of which predicts the next bottom and then relaxes. A stage that is too long throws the point
// out of the valley, which shows as a rise, so then it tries shorter ones. A rise that remains is real.
func (r rung) scaledBy(held, moving []int, factor float64) (rung, bool) {
	for left, stage := 1.0, longestStage; left > 0; {
		stage = min(stage, left)
		x, shortest := r.predict(held, moving, math.Pow(factor, stage)), stage <= shortestStage
		if r.unit > 0 && !shortest && !(r.bare(x) < r.Energy+predictionRise*r.unit) {
			stage /= 2
			continue
		}
		next, ok := r.rungAt(held, x, rungSteps)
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

// predict estimates the bottom of a nearby section, from the tangent or from the last three bottoms. With t a held
// parameter, the others mostly go like a·t + b + c/t, so t times each is a parabola through those three. That still
// works far out, where the Hessian has become too stiff to give a good tangent.
func (r rung) predict(held, moving []int, factor float64) []float64 {
	tangent := r.tangentStep(held, moving, factor)
	if len(r.previous) < 2 || len(moving) < len(held) {
		return tangent
	}
	bottoms := [][]float64{r.previous[0], r.previous[1], r.X}
	lead, curve := held[0], make([]float64, len(r.X))
	t := factor * r.X[lead]
	for j, x := range bottoms {
		weight := x[lead] / t
		for k, other := range bottoms {
			if k != j {
				weight *= (t - other[lead]) / (x[lead] - other[lead])
			}
		}
		floats.AddScaled(curve, weight, x)
	}
	curve = r.withoutDrift(curve)
	for _, i := range held {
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
		if states[i].Steepness*largest(states[i].Net) > lostMargin {
			x = u.change(x, drift)
		}
	}
	return x
}

// tangentStep predicts the bottom of a nearby section, from how the Hessian answers a pull on the springs.
func (r rung) tangentStep(held, moving []int, factor float64) []float64 {
	pull := &sumnet.Point{X: r.X, Gradient: make([]float64, len(r.X)), Hessian: r.Hessian}
	for k, i := range held {
		if slices.Contains(moving, i) {
			pull.Gradient[i] = -r.springs[k].stiffness * (factor - 1) * r.X[i]
		}
	}
	x, _ := (&damper{unit: r.unit, damping: tangentDamping * cmp.Or(r.unit, largest(r.Hessian))}).step(pull)
	for _, i := range moving {
		x[i] = factor * r.X[i]
	}
	return x
}

// curvesDown reports whether the section has a negative curvature, so that the valley has become a ridge.
func (r rung) curvesDown() bool {
	return !new(linear.Cholesky).Factorise(r.Hessian, len(r.X), ridgeCurvature*largest(r.Hessian))
}
