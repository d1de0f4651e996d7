package classify

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/spectral"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A site is a point under examination, with all that is known there.
type site struct {
	view
	*sumnet.Point

	values    []float64   // the eigenvalues of the Hessian, ascending
	vectors   [][]float64 // and their eigenvectors
	stiffness float64     // the largest eigenvalue in magnitude
	noise     noise
	states    []sumnet.UnitState // nil unless units can saturate
}

// siteAt examines x, or returns the verdict that it cannot be examined.
func (v view) siteAt(x []float64) (site, *Verdict) {
	s := site{view: v, Point: v.evaluate(sumnet.Hessian, x)}
	ok := s.Finite()
	if ok {
		s.values, s.vectors, ok = spectral.Decompose(s.Hessian, len(x))
	}
	if !ok {
		return s, verdict(Undecided, "the energy or its derivatives are not finite")
	}
	s.stiffness, s.noise = spectral.Radius(s.values), v.noiseAt(s.Point, v.samples())
	if v.network != nil {
		var err error
		if s.states, err = v.network.surface.States(x); err != nil {
			return s, verdict(Undecided, "%v", err)
		}
	}
	return s, nil
}

// analytic reports whether the surface is known to be smooth, and its tails to be those of saturated units.
func (v view) analytic() bool { return v.network != nil && v.network.analytic }

// samples returns in how many directions to probe around a point. A kink may show in only a few.
func (v view) samples() int {
	if v.analytic() {
		return smoothSamples
	}
	return kinkSamples
}

// noise is how far the computed energy and gradient stray from a smooth function near one point.
type noise struct {
	energy    float64
	gradients [][]float64 // a sample of errors of the gradient
	nudge     []float64   // one of the displacements that drew them
}

// noiseAt measures the rounding error at p. It moves by some thousands of the last digits of p.X, in a number
// of directions and their opposites, and compares what it finds with the quadratic model at p. Measuring is the
// only way to learn the error of a reader's formula, whose terms may be far larger than their sum.
func (v view) noiseAt(p *sumnet.Point, directions int) noise {
	rng, points := newRand(), make([]*sumnet.Point, 0, 2*directions)
	n := noise{energy: epsilon * math.Abs(p.Energy), nudge: make([]float64, len(p.X))}
	for range directions {
		for i, x := range p.X {
			n.nudge[i] = noiseNudge * max(math.Abs(x), noiseLeastSize) * rng.NormFloat64()
		}
		points = append(points, &sumnet.Point{X: displaced(p.X, 1, n.nudge)}, &sumnet.Point{X: displaced(p.X, -1, n.nudge)})
	}
	v.evaluateAll(sumnet.Gradient, points...)
	for _, q := range points {
		step := displaced(q.X, -1, p.X)
		change := times(p.Hessian, step)
		predicted := floats.Dot(step, p.Gradient) + floats.Dot(step, change)/2
		floats.Sub(q.Gradient, p.Gradient)
		floats.Sub(q.Gradient, change)
		if !q.Finite() {
			return noise{energy: math.Inf(1)}
		}
		n.energy, n.gradients = max(n.energy, math.Abs(q.Energy-p.Energy-predicted)), append(n.gradients, q.Gradient)
	}
	return n
}

// along returns the largest error of the slope along any of some unit vectors.
func (n noise) along(directions [][]float64) float64 {
	largest := 0.0
	for _, g := range n.gradients {
		largest = max(largest, lengthAlong(g, directions))
	}
	return largest
}

// level returns the largest difference from the site's energy that still counts as level, at the given distance.
// On a turned copy of the surface the stiffest curvature would leak into every direction, so that is allowed for.
func (s site) level(distance float64) float64 {
	if s.unit > 0 {
		return max(networkLevel*max(s.unit, math.Abs(s.Energy)), noiseMargin*s.noise.energy)
	}
	return noiseMargin * (s.noise.energy + epsilon*s.stiffness*distance*distance)
}

// spring returns a spring that holds some directions at an anchor. It is as stiff as the site, but on
// a network no stiffer than an ordinary one, since its rounding error would hide the weaker curvatures.
func (s site) spring(directions [][]float64, anchor []float64) spring {
	if s.unit > 0 {
		return spring{directions, anchor, min(s.stiffness, networkStiffness*s.unit)}
	}
	return spring{directions, anchor, s.stiffness}
}

// resolution returns by how much two ends at one stationary point may differ in energy.
func (s site) resolution() float64 {
	if s.unit > 0 {
		return networkResolution * max(s.unit, math.Abs(s.Energy))
	}
	return max(s.level(0), typedDistance*typedDistance*s.stiffness)
}

// rise returns how far p is above the site, negative if it is below, and 0 if rounding could explain the difference.
func (s site) rise(p *sumnet.Point) float64 {
	rise, level := p.Energy-s.Energy, s.level(floats.Distance(p.X, s.X, 2))
	if !(math.Abs(rise) > level) || !p.Finite() {
		return 0
	}
	if s.unit == 0 && math.Abs(rise) <= noiseMargin*s.noiseAt(s.evaluate(sumnet.Hessian, p.X), floorSamples).energy {
		return 0
	}
	return rise
}

// fallsTo returns a verdict with a way down, given a lower point. A few short steps make the fall plainer to see.
func (s site) fallsTo(kind string, lower *sumnet.Point, how string) *Verdict {
	short := s.view
	short.springs = nil
	lower = short.descend(lower.X, course{steps: wayDownSteps, maxStep: wayDownStride, target: math.Inf(-1)}).Point
	v := verdict(kind, "%s lowers the energy by %.2g", how, s.Energy-lower.Energy)
	v.Lower = &Place{X: lower.X, Energy: lower.Energy}
	return v
}

// levelKind names a level site that has a way down at some distance: a plateau if it is
// level only because it lies far out on a tail, and a saddle if the way down is at hand.
func (s site) levelKind(lower *sumnet.Point) string {
	if deepestMargin(s.states) > hiddenMargin || floats.Distance(lower.X, s.X, 2) > saddleReach {
		return Plateau
	}
	return Saddle
}

// newRand returns the same stream every time, so that a verdict depends on the point alone.
func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }
