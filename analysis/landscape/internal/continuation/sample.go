package continuation

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

// The chord of a stride runs into the walls of a curved valley. A polynomial of this degree takes up what they add.
const trendDegree = 12

// A Stop is a corrected point, with the share of the way at which it lies.
type Stop struct {
	Point
	Share float64
}

// Search looks for what a stride has stepped over. It returns the stops that it makes between the stride's ends,
// in order, and reports whether the pace accepts them all. Otherwise it returns only one that is rejected.
func (s *Solver) Search(first, last Stop, pace Pace) (stops []Stop, ok bool) {
	from, to, start, end := first.Point, last.Point, first.Share, last.Share
	chord := floats.SubTo(make([]float64, len(to.X)), to.X, from.X)
	shares := s.innerShares(from, to, chord, (end-start)/start, pace.geometric)
	expected := func(Point, float64) bool { return true }
	if pace.geometric && len(shares) > 0 {
		profile := s.interpolant(from, to, chord)
		// Walls that merely change fast are no reason to lose a valley, so on the shortest stride they need not be steady.
		shortest := (end-start)/strideFactor <= pace.Least
		expected = func(p Point, u float64) bool { return profile(p, u) && s.hasWalls(from, p, to, u, !shortest) }
	}
	held := to.Held()
	p := Holding(from.X, held).At(from.Point)
	p.bend = to.bend // Each stop is predicted from the last, since the chord may lie far up a wall.
	for _, u := range shares {
		x := floats.AddScaledTo(make([]float64, len(chord)), from.X, u, chord)
		p = s.step(p, Holding(from.Box.towards(to.Box, u).clip(x), held), pace.geometric)
		at := Stop{p, start + u*(end-start)}
		if !pace.accepts(from, p, end-start) || !expected(p, u) {
			return []Stop{at}, false
		}
		stops = append(stops, at)
	}
	return stops, true
}

// innerShares returns, in order, where to stop within a stride that adds the given share to the way so far.
// The samples lie as close as they would in a stride that doubles the way, however short this one is.
//
// A smooth formula has no narrow features. If it is level at stop after stop it is level between them, and if it falls
// then two stops check its shape. One alone may meet its prediction by chance, with a zero of a curvature beside it.
func (s *Solver) innerShares(from, to Point, chord []float64, growth float64, falls bool) []float64 {
	count := int(float64(s.Scale.Samples) * min(1, growth))
	if count < 2 {
		return nil
	}
	if s.Scale.Smooth != nil && s.Scale.Smooth(from.X, to.X) {
		if falls {
			return []float64{1.0 / 3, 2.0 / 3}
		}
		return nil
	}
	shares := s.outliers(from.X, chord, count)
	if falls {
		shares = append(shares, s.outliers(s.onWall(from), chord, count)...)
	}
	slices.Sort(shares)
	return slices.Compact(shares)
}

// outliers looks for what a stride has stepped over, such as a dam or a well, and returns the shares of the stride at
// which to stop. The chord between its ends leaves the floor of a curved valley, but smoothly.
func (s *Solver) outliers(from, chord []float64, count int) []float64 {
	for len(s.samples) <= count {
		s.samples = append(s.samples, &sumnet.Point{X: make([]float64, len(chord))})
	}
	samples, shares := s.samples[:count+1], floats.Span(make([]float64, count+1), 0, 1)
	for k, p := range samples {
		floats.AddScaledTo(p.X, from, shares[k], chord)
	}
	s.evaluate(sumnet.Value, samples...)
	rises := make([]float64, len(samples))
	for k, p := range samples {
		rises[k] = p.Energy - samples[0].Energy
	}
	return extremes(rises, shares)
}

// extremes returns the shares at which the values are highest and lowest once their trend is removed, which is where
// a narrow feature lies. One that is wide enough to pass for trend covers a Chebyshev point, so those are returned too.
// If a value is not finite there is no trend, and only its share is returned.
func extremes(values, shares []float64) []float64 {
	if k := slices.IndexFunc(values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }); k >= 0 {
		return shares[k : k+1]
	}
	last := len(values) - 1
	detrend(values, shares, min(trendDegree, last/2))
	for k, u := range shares { // A fit misses most at its ends, even where there is no feature.
		values[k] *= math.Sqrt(u * (1 - u))
	}
	stops := []float64{shares[1+floats.MaxIdx(values[1:last])], shares[1+floats.MinIdx(values[1:last])]}
	for k := 1.0; k < trendDegree; k++ {
		stops = append(stops, shares[max(1, int(float64(last)*(1-math.Cos(k*math.Pi/trendDegree))/2))])
	}
	return stops
}

// detrend subtracts from values the polynomial that fits them best, at shares that are equally spaced from 0 to 1.
// It projects out orthogonal polynomials, which follow a three-term recurrence (Forsythe, "Generation and use of
// orthogonal polynomials for data-fitting with a digital computer", 1957).
func detrend(values, shares []float64, degree int) {
	before, p, last := make([]float64, len(values)), slices.Repeat([]float64{1}, len(values)), 1.0
	for range degree + 1 {
		norm := floats.Dot(p, p)
		floats.AddScaled(values, -floats.Dot(values, p)/norm, p)
		beta := norm / last
		for k, u := range shares {
			before[k] = (u-0.5)*p[k] - beta*before[k]
		}
		before, p, last = p, before, norm
	}
}
