package landscape

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	stationarySlope = 1e-6  // relative to the largest curvature, if that is above 1
	approachSlope   = 1e-3  // the same, for weights on their way to a limit
	approachEnergy  = 1e-4  // how far above its limit such a point may be
	clearCurvature  = 1e-5  // a negative eigenvalue, relative, that no saturated tail explains
	sameLevel       = 1e-8  // energies that a census does not tell apart
	levelTolerance  = 1e-11 // differences of energy that may be rounding, or the end of a tail
	relaxSteps      = 60
)

// Classify says what kind of point x is, and why.
//
// Eigenvalues settle only strict minima and plain saddles. Where some are zero, it
// steps along their directions and lets the energy relax. On a [Neural] surface it also
// eases saturated units back in each way that might lower the energy. A saddle or a
// plateau always comes with a lower point; a minimum is where every such search failed.
func Classify(ctx context.Context, s sumnet.Surface, x []float64) (Classification, error) {
	if _, err := sumnet.At(s, x); err != nil {
		return Classification{}, err
	}
	var c Classification
	judge := newClassifier(s)
	err := descent.Each(ctx, s, 1, func(_ int, p *descent.Probe) (err error) {
		c, err = judge.classify(p, x, true)
		return err
	})
	return c, err
}

// A classifier holds what all points of one surface have in common.
type classifier struct {
	network *anatomy // nil unless the surface is a network without decay
	unit    float64  // the size of the surface's energies, if that is known to be below 1
}

func newClassifier(s sumnet.Surface) *classifier {
	c := &classifier{unit: 1}
	if n, ok := sumnet.As[Neural](s); ok && n.Tolerance() > 0 {
		c.network = newAnatomy(n)
		c.unit = n.Tolerance() / sameLevel
	}
	return c
}

func (c *classifier) solves(energy float64) bool {
	return c.network != nil && energy < sameLevel*c.unit
}

// An inquiry is the examination of one point.
type inquiry struct {
	*classifier
	probe    *descent.Probe
	point    *sumnet.Point
	spectrum Spectrum
	states   []sumnet.UnitState
	result   Classification
}

// classify examines x. Without full, the evidence may be left out.
func (c *classifier) classify(p *descent.Probe, x []float64, full bool) (Classification, error) {
	q := &inquiry{classifier: c, probe: p}
	ok, err := q.moveTo(x)
	if !ok {
		return Classification{Kind: Undecided, Reason: "the energy or its derivatives are not finite"}, err
	}
	q.result = Classification{Energy: q.point.Energy, Slope: slopeAt(q.point), Eigenvalues: q.spectrum.Values}
	if err := q.decide(); err != nil {
		return Classification{}, err
	}
	if full && c.network != nil {
		q.result.Saturated = c.network.saturations(q.states)
	}
	return q.result, nil
}

func slopeAt(p *sumnet.Point) float64 { return floats.Norm(p.Gradient, math.Inf(1)) }

// moveTo makes x the point under examination, and reports whether all is finite there.
func (q *inquiry) moveTo(x []float64) (ok bool, err error) {
	q.point = q.evaluate(sumnet.Hessian, x)
	if q.spectrum, ok = spectrumOf(q.point); ok && q.network != nil {
		q.states, err = q.network.surface.States(x)
	}
	return ok && err == nil, err
}

func (q *inquiry) evaluate(order sumnet.Order, x []float64) *sumnet.Point {
	p := &sumnet.Point{X: x}
	q.probe.Evaluate(order, p)
	return p
}

func (q *inquiry) conclude(kind Kind, format string, args ...any) {
	q.result.Kind, q.result.Reason = kind, fmt.Sprintf(format, args...)
}

func (q *inquiry) concludeLower(kind Kind, x []float64, energy float64, how string) {
	q.result.WayDown = &WayDown{X: x, Energy: energy}
	q.conclude(kind, "%s lowers the energy by %.2g", how, q.result.Energy-energy)
}

// noise is the largest difference of energies that still counts as level.
func (q *inquiry) noise() float64 { return levelTolerance * max(q.unit, math.Abs(q.point.Energy)) }

// relax descends from x until it is back on the level of the point, or below it.
func (q *inquiry) relax(x []float64) (end descent.End, lower bool) { return q.relaxTo(x, q.noise()/2) }

// relaxTo descends from x until it is less than the excess above the point.
func (q *inquiry) relaxTo(x []float64, excess float64) (end descent.End, lower bool) {
	end = q.probe.Relax(x, relaxSteps, q.point.Energy+excess)
	lower = end.Status != descent.Diverged && end.Energy < q.point.Energy-q.noise()
	if floor := q.point.Energy - sameLevel*q.unit; lower && end.Energy > floor && deepestMargin(q.states) > saturatedMargin {
		// So slight a fall may only be the last of the approach to the point's own limit.
		lower = q.probe.Relax(end.X, 2*relaxSteps, floor).Status != descent.Converged
	}
	return end, lower
}

func (q *inquiry) decide() error {
	if q.solves(q.point.Energy) {
		q.conclude(Solution, "every example is learnt: the energy is below %.2g", sameLevel*q.unit)
		return nil
	}
	slope, scale := q.result.Slope, max(q.unit, q.spectrum.radius())
	if q.network != nil {
		scale = min(scale, 10*q.unit) // huge weights make a network stiff, and that must not excuse a slope
	}
	saturated := deepestMargin(q.states) > easedMargin
	stationary := slope <= stationarySlope*scale
	if stationary && q.curvesDown() {
		return nil
	}
	if stationary || saturated && slope <= approachSlope*scale {
		if err := q.decideLevel(saturated); err != nil {
			return err
		}
	}
	if !stationary && q.result.Kind != MinimumAtInfinity && q.result.Kind != Solution {
		q.result.WayDown = nil
		q.conclude(NotStationary, "the gradient has an entry of size %.2g", slope)
	}
	return nil
}

// curvesDown looks for the way down of a plain saddle.
func (q *inquiry) curvesDown() bool {
	curvature := q.spectrum.Values[0]
	if curvature >= -clearCurvature*max(q.unit, q.spectrum.radius()) {
		return false
	}
	for _, t := range []float64{0.1, -0.1, 0.01, -0.01, 1e-3, -1e-3} {
		p := q.evaluate(sumnet.Value, displaced(q.point.X, t, q.spectrum.Vectors[0]))
		if fall := q.point.Energy - p.Energy; fall > q.noise()+4*math.Abs(t)*floats.Norm(q.point.Gradient, 2) && !math.IsInf(fall, 0) {
			q.concludeLower(Saddle, p.X, p.Energy, fmt.Sprintf("a step along the eigenvector of curvature %.3g", curvature))
			return true
		}
	}
	return false
}

// decideLevel goes on from a point with next to no slope and no clear negative curvature.
func (q *inquiry) decideLevel(saturated bool) error {
	// Settle on the stationary point, or the limit, that the point stands for.
	allowance := 1e-7 * max(q.unit, math.Abs(q.point.Energy))
	if saturated {
		allowance = approachEnergy * q.unit
	}
	end := q.probe.Relax(q.point.X, 5*relaxSteps, q.point.Energy-allowance)
	if negative, _, _ := q.spectrum.Inertia(); end.Status == descent.Succeeded && negative > 0 && !saturated {
		q.concludeLower(Saddle, end.X, end.Energy, "following the negative curvature")
		return nil
	}
	switch {
	case q.solves(end.Energy):
		q.result.Energy = end.Energy
		q.conclude(Solution, "the weights stand for a limit in which every example is learnt")
		return nil
	case end.Status == descent.Succeeded:
		q.concludeLower(Plateau, end.X, end.Energy, "following the slight slope")
		return nil
	case end.Status != descent.Converged:
		q.conclude(Undecided, "descent from here does not settle")
		return nil
	case !slices.Equal(end.X, q.point.X):
		if ok, err := q.moveTo(end.X); !ok {
			q.conclude(Undecided, "the derivatives nearby are not finite")
			return err
		}
		if q.curvesDown() {
			return nil
		}
	}
	if q.isStrict() {
		q.conclude(StrictMinimum, "every eigenvalue is positive; the smallest is %.3g", q.spectrum.Values[0])
		return nil
	}

	var eased easing
	if q.network != nil {
		var err error
		eased, err = q.ease(saturatedMargin)
		if err == nil && q.result.Kind == "" && eased.infinite && nearlySaturated(q.states) {
			// Such examples were held in place, and letting them go may open another way out.
			_, err = q.ease(easedMargin + 1)
		}
		if err != nil || q.result.Kind != "" {
			return err
		}
	}
	if q.probeFlat(); q.result.Kind != FlatMinimum {
		return nil
	}
	if q.network == nil || eased.blind {
		q.followLevel()
	} else if err := q.followTails(eased.pinned); err != nil {
		return err
	}
	if q.result.Kind == FlatMinimum && eased.doubt != "" {
		q.conclude(Undecided, "%s", eased.doubt)
	}
	if q.result.Kind == FlatMinimum && eased.infinite {
		q.result.Energy = q.point.Energy
		q.conclude(MinimumAtInfinity, "the energy tends to %.10g as saturation deepens, and no way of easing the units back lowers it", q.point.Energy)
	}
	return nil
}

// isStrict reports whether the Hessian is positive definite, and stays so over twice the
// Newton step. Near an inflection, or on the tail of an exponential, it does not.
func (q *inquiry) isStrict() bool {
	least := q.spectrum.Values[0]
	if least <= 1e-11*q.spectrum.radius() || least <= 1e-14 {
		return false
	}
	for _, steps := range []float64{1, 2} {
		x := slices.Clone(q.point.X)
		for k, v := range q.spectrum.Vectors {
			floats.AddScaled(x, -steps*floats.Dot(v, q.point.Gradient)/q.spectrum.Values[k], v)
		}
		if there, ok := spectrumOf(q.evaluate(sumnet.Hessian, x)); !ok || math.Abs(there.Values[0]-least) > 0.1*least {
			return false
		}
	}
	return true
}
