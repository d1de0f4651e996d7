package continuation

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A polynomial of this degree follows a stride, and has no room for a feature that is much narrower.
const trendDegree = 12

// A Stop is a corrected point, with the share of the way at which it lies.
type Stop struct {
	Point
	Share float64
}

// Search looks for what a stride has stepped over. It returns the stops that it makes between the stride's ends,
// in order, and reports whether the pace accepts them all. Otherwise it returns only one that is rejected.
//
// It stops at Chebyshev points, which meet any wide feature. The polynomial through them keeps to the valley's floor,
// as the chord would not. It is sampled for narrow features, and there is one more stop at each outlier.
func (s *Solver) Search(first, last Stop, pace Pace) (stops []Stop, ok bool) {
	from, to, stride := first.Point, last.Point, last.Share-first.Share
	degree, count := s.effort(first, last, pace.geometric)
	if degree == 0 {
		return nil, true
	}
	chord, held := floats.SubTo(make([]float64, len(to.X)), to.X, from.X), to.Held()
	expected := func(Point, float64) bool { return true }
	if pace.geometric {
		profile := s.interpolant(from, to, chord)
		// Walls that merely change fast are no reason to lose a valley, so on the shortest stride they need not be steady.
		steady := stride/strideFactor > pace.Least
		expected = func(p Point, u float64) bool { return profile(p, u) && s.hasWalls(from, p, to, u, steady) }
	}
	box := func(u float64) Box {
		x := floats.AddScaledTo(make([]float64, len(chord)), from.X, u, chord)
		return Holding(from.Box.towards(to.Box, u).clip(x), held)
	}
	passes := func(p Point, u float64) bool {
		stops = append(stops, Stop{p, first.Share + u*stride})
		return pace.accepts(from, p, stride) && expected(p, u)
	}
	nodes, floor, p := chebyshev(degree), [][]float64{from.X}, box(0).At(from.Point)
	p.bend = to.bend
	for _, u := range nodes[1:degree] {
		if p = s.step(p, box(u), pace.geometric); !passes(p, u) {
			return stops[len(stops)-1:], false
		}
		floor = append(floor, p.X)
	}
	if count == 0 {
		return stops, true
	}
	path := pathThrough(nodes, append(floor, to.X), count)
	energies := s.energies(path, from.X)
	found := path.outliers(energies)
	if pace.geometric {
		found = append(found, path.outliers(s.wallHeights(path, from, energies))...)
	}
	slices.Sort(found)
	for _, k := range slices.Compact(found) {
		if u := path.shares[k]; !passes(s.Correct(path.at(nil, from.X, k), box(u)), u) {
			return stops[len(stops)-1:], false
		}
	}
	slices.SortFunc(stops, func(a, b Stop) int { return cmp.Compare(a.Share, b.Share) })
	return stops, true
}

// effort returns into how many parts the stops divide a stride, and into how many the samples do.
// The count is Samples·min(1, stride/way so far), which keeps the samples equally dense on a logarithmic scale.
//
// No samples are needed where [Scale.Smooth] rules out narrow features. A level stride then needs no stops either,
// and one that falls needs two, since one alone may meet its prediction by chance. A term such as 1/x changes
// too much over a doubling of x to count as smooth, so a stride that falls is also tried in halves and quarters.
func (s *Solver) effort(first, last Stop, falls bool) (degree, count int) {
	moved := last.Share - first.Share
	if falls { // A point that has rested at the foot of a dam may leap much further than its bound moves.
		for _, i := range last.Held() {
			moved = max(moved, math.Abs(1-first.X[i]/last.X[i]))
		}
	}
	count = int(float64(s.Scale.Samples) * min(1, moved/first.Share))
	if count < 2 || !falls && s.isSmooth(first.X, last.X, 1) {
		return 0, 0
	}
	for parts := 1; falls && 3*parts <= trendDegree; parts *= 2 {
		if s.isSmooth(first.X, last.X, parts) {
			return 3 * parts, 0
		}
	}
	return min(trendDegree, count/2), count
}

// isSmooth reports whether the formula is smooth on each of some equal parts of the way from x to y.
func (s *Solver) isSmooth(x, y []float64, parts int) bool {
	chord, smooth := floats.SubTo(make([]float64, len(x)), y, x), s.Scale.Smooth != nil
	for k := 0; smooth && k < parts; k++ {
		y = floats.AddScaledTo(make([]float64, len(x)), x, 1/float64(parts), chord)
		smooth, x = s.Scale.Smooth(x, y), y
	}
	return smooth
}
