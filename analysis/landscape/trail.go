package landscape

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
	"github.com/sumlab-go/sumlab/sumnet"
)

// An optimiser may jump a ridge, and the gradient flow cannot get along a valley whose floor is a hundred million times
// less curved than its walls. So on such ground a descent leaves a trail, whose straight pieces are checked.

const (
	levelRise     = 1e-5 // as a share of the size of the energies; the final decay itself makes rises of about this much
	trailSteps    = 1500 // Most descents to a hollow take under a hundred.
	chordSpacing  = 0.25 // A sigmoid takes a change of several units in a weight to turn, so no ridge is narrower.
	returnSteps   = 8    // Newton's method needs only a few from the middle of a piece down to the floor.
	chordHalvings = 9    // Each leaves a sixteenth of the climb up the wall of a bend.
)

// A trail is a broken line, given by its corners.
type trail [][]float64

func (t trail) end() []float64 { return t[len(t)-1] }

func (t trail) reversed() trail {
	t = slices.Clone(t)
	slices.Reverse(t)
	return t
}

// A hiker lays trails on a network's energy, within one job of [descent.Each].
type hiker struct {
	*descent.Probe
	unit float64 // the size of the network's energies
}

// slack is the rise of a trail that does not count as a climb.
func (h hiker) slack() float64 { return levelRise * h.unit }

// energy returns the energy at x, with a decay added.
func (h hiker) energy(x []float64, lambda float64) float64 {
	p := &sumnet.Point{X: x}
	h.Evaluate(sumnet.Value, p)
	addDecay(lambda, sumnet.Value, p)
	return p.Energy
}

// toHollow extends a trail to the minimum under the final decay. The decay's pull vanishes at the origin, so a descent
// stops just short of it. The trail goes on, since the origin may have a way down that no point beside it has.
func (h hiker) toHollow(t trail) trail {
	t = h.down(t, finalDecay*h.unit, 0, trailSteps)
	if origin := make([]float64, len(t.end())); sameHollow(origin, t.end()) {
		return append(t, origin)
	}
	return t
}

// down extends a trail downhill under the given decay, until it rests, gets below the target or has used its steps.
// A step that would cross a ridge is refused, so no new piece rises above the highest stop so far.
func (h hiker) down(t trail, lambda, target float64, steps int) trail {
	n, lowest, highest := len(t.end()), math.Inf(1), h.energy(t[0], 0)
	scale := continuation.Scale{Energy: h.unit, Large: 10, MaxStep: 1}
	for i := range n {
		scale.Relative = append(scale.Relative, i)
	}
	t = slices.Clip(t)
	solver := continuation.NewSolver(n, scale, func(order sumnet.Order, points ...*sumnet.Point) {
		h.Evaluate(order, points...)
		p, bare := points[0], points[0].Energy
		if addDecay(lambda, order, p); !(p.Energy < lowest && p.Finite()) {
			return
		}
		piece := h.keptBelow(trail{t.end(), slices.Clone(p.X)}, max(highest, bare)+h.slack())
		if piece == nil {
			p.Energy = math.Inf(1) // The solver takes that for a wall, and tries a shorter step.
			return
		}
		lowest, highest, t = p.Energy, max(highest, bare), append(t, piece[1:]...)
	})
	solver.Steps, solver.Target = steps, target
	solver.Correct(t.end(), continuation.Holding(t.end(), nil))
	return t
}

// keptBelow returns the trail with corners added wherever a piece cuts a bend of its valley, so that it
// stays below the ceiling. It returns nil if a piece crosses a ridge, which no bending brings down.
func (h hiker) keptBelow(t trail, ceiling float64) trail {
	kept := trail{t[0]}
	var join func(to []float64, halvings int) bool
	join = func(to []float64, halvings int) bool {
		from := kept.end()
		switch {
		case slices.Equal(from, to):
			return true
		case h.peak(from, to) <= ceiling:
			kept = append(kept, to)
			return true
		case halvings == 0:
			return false
		}
		middle := h.floorBetween(from, to)
		return h.energy(middle, 0) <= ceiling && join(middle, halvings-1) && join(to, halvings-1)
	}
	for _, corner := range t[1:] {
		if !join(corner, chordHalvings) {
			return nil
		}
	}
	return kept
}

// thinned returns the trail without the corners that a straight piece can skip with no hump between its ends.
func (h hiker) thinned(t trail) trail {
	kept := trail{t[0]}
	for i := 1; i < len(t); i++ {
		from := kept.end()
		if i == len(t)-1 || h.peak(from, t[i+1]) > max(h.energy(from, 0), h.energy(t[i+1], 0)) {
			kept = append(kept, t[i])
		}
	}
	return kept
}

// samples returns the places at which a straight piece is checked. The last is its end.
func samples(from, to []float64) [][]float64 {
	count := min(4+math.Floor(floats.Distance(from, to, math.Inf(1))/chordSpacing), 1000)
	places := make([][]float64, int(count))
	for k := range places {
		places[k] = partWay(from, to, float64(k+1)/count)
	}
	return places
}

// peak returns the highest energy among the samples of a straight piece.
func (h hiker) peak(from, to []float64) float64 {
	points, peak := pointsAt(samples(from, to)), math.Inf(-1)
	h.Evaluate(sumnet.Value, points...)
	for _, p := range points {
		peak = max(peak, p.Energy)
	}
	return peak
}

// floorBetween returns the middle of a piece, after it has slid down at right angles to the piece.
func (h hiker) floorBetween(from, to []float64) []float64 {
	here, m := &sumnet.Point{X: partWay(from, to, 0.5)}, newModes(len(from))
	for range returnSteps {
		if h.Evaluate(sumnet.Hessian, here); !here.Finite() || !m.decompose(here.Hessian) {
			break
		}
		next := displaced(here.X, 1, stepAcross(m, here.Gradient, heading(from, to), floats.Distance(from, to, 2)/8))
		if !(h.energy(next, 0) < here.Energy) {
			break
		}
		here.X = next
	}
	return here.X
}
