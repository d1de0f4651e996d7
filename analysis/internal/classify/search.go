package classify

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/sumnet"
)

// lowerNearby searches for a way down from a site that no evidence has settled. The way down from a degenerate
// saddle may be a thin, curved wedge that no straight line stays in. So it holds the distance along one
// direction, and lets all the others relax into the wedge. To find nothing means nothing, and it then passes.
func lowerNearby(s site) *Verdict {
	rng := newRand()
	weak := s.vectors[:max(len(s.null()), 1)]
	var lines [][]float64
	for i := range searchLines {
		switch {
		case i < len(weak) && i < searchLines/2:
			lines = append(lines, weak[i])
		case len(weak) > 1:
			lines = append(lines, randomIn(rng, weak))
		}
		if !s.analytic() { // at a kink, the way down may lie in any direction
			lines = append(lines, randomIn(rng, s.vectors))
		}
	}
	for _, direction := range bothWays(lines...) {
		if lower := s.searchAlong(direction); lower != nil {
			return s.fallsTo(s.levelKind(lower), lower, "a short step, with the other directions relaxed,")
		}
	}
	return nil
}

// searchAlong goes out along a direction until the relaxed energy is seen to fall, or to rise.
// After a rise it gives up, since a lower point further on may lie behind a barrier.
func (s site) searchAlong(direction []float64) *sumnet.Point {
	for _, radius := range searchRadii {
		start := s.evaluate(sumnet.Hessian, displaced(s.X, radius, direction))
		if !start.Finite() {
			return nil
		}
		hold := spring{[][]float64{direction}, start.X, searchSpring * max(s.stiffness, linear.Largest(start.Hessian))}
		target := s.Energy - searchFall*s.level(radius)
		p := s.holding(hold).descend(start.X, course{steps: searchSteps, maxStep: radius / 2, target: target}).Point
		hold.addTo(p, sumnet.Value, -1)
		rise := s.rise(p)
		if rise < 0 && floats.Distance(p.X, s.X, 2) <= searchSpread*radius*math.Sqrt(float64(len(s.X))) {
			return s.confirmed(p)
		}
		// The next step goes on the way that this one relaxed, so that it stays in the same valley.
		if direction = normalised(displaced(p.X, -1, s.X)); rise != 0 || direction == nil {
			return nil
		}
	}
	return nil
}

// confirmed returns a lower point that is joined to the site, given one that is merely near it, or else nil.
// A true minimum may lie close to lower ground, behind a slight barrier or past the edge of its floor. So it goes
// there along the null space, relaxing across, and the curvature across must last all the way.
func (s site) confirmed(lower *sumnet.Point) *sumnet.Point {
	null := s.null()
	if len(null) == 0 || len(null) == len(s.X) {
		return lower
	}
	along := projected(displaced(lower.X, -1, s.X), null)
	for _, share := range []float64{0.25, 0.5, 0.75, 1} {
		hold := s.spring(null, displaced(s.X, share, along))
		p, ok := s.holding(hold).polish(hold.anchor)
		if !ok || !s.scratch.factor.Factorise(p.Hessian, len(p.X), -s.values[len(null)]/fadeInStride) {
			return nil
		}
		if hold.addTo(p, sumnet.Value, -1); s.rise(p) < 0 {
			return p
		}
	}
	return nil
}
