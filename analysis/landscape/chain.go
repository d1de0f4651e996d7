package landscape

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

// bandTolerance is the force at which an image is at rest, relative to the slope around it.
const bandTolerance = 1e-4

// evenlySpaced returns n points at equal distances along a broken line.
func evenlySpaced(corners [][]float64, n int) [][]float64 {
	along, points := Path{Points: corners}.Distances(), make([][]float64, n)
	for i, k := 1, 1; i < n-1; i++ {
		at := along[len(along)-1] * float64(i) / float64(n-1)
		for along[k] < at {
			k++
		}
		share := (at - along[k-1]) / max(along[k]-along[k-1], math.SmallestNonzeroFloat64)
		points[i] = partWay(corners[k-1], corners[k], share)
	}
	points[0], points[n-1] = corners[0], corners[len(corners)-1]
	return points
}

// A chain is a band while it relaxes.
type chain struct {
	images    []*sumnet.Point
	ruler     float64 // the distance between its ends, which shows the units of the parameters
	climbing  bool
	modes     *modes
	stepShare []float64   // the share of its Newton step that each image takes
	last      [][]float64 // each image's last step
}

// path returns the places and energies of the images.
func (c *chain) path() (path Path) {
	for _, p := range c.images {
		path.Points, path.Energies = append(path.Points, p.X), append(path.Energies, p.Energy)
	}
	return path
}

// slopeAround returns the steepest slope at image i and its two neighbours, which is not zero even on a saddle.
// One slope cannot serve the whole band: beside a tall wall or ridge, every force in a gentle valley would seem 0.
func (c *chain) slopeAround(i int) float64 {
	steepest := math.SmallestNonzeroFloat64
	for _, p := range c.images[i-1 : i+2] {
		steepest = max(steepest, floats.Norm(p.Gradient, 2))
	}
	return steepest
}

// relax returns the images' next places, and the largest force on them relative to the slopes.
func (c *chain) relax() (places [][]float64, residual float64) {
	path := c.path()
	places, along := path.Points, path.Distances()
	n, top := len(places), floats.MaxIdx(path.Energies)
	// The highest image climbs along the band. At a sharp corner, that direction may point up the wall of
	// the valley, from which it would never come back. So no image climbs there, which top = 0 stands for.
	if !c.climbing || top == 0 || top == n-1 ||
		floats.Dot(heading(places[top-1], places[top]), heading(places[top], places[top+1])) < 0.3 {
		top = 0
	}
	for i := 1; i < n-1; i++ {
		p, tangent, steepest := c.images[i], c.tangent(i), c.slopeAround(i)
		first, last := top, n-1
		if i < top {
			first, last = 0, top
		}
		spacing := (along[last] - along[first]) / float64(last-first)
		slope := floats.Dot(p.Gradient, tangent)
		force := displaced(p.Gradient, -slope, tangent)
		across, curvature := acrossTangent(p.Hessian, tangent)
		c.modes.decompose(across)

		// Moving an image turns its tangent, and that acts as a spring of stiffness slope/spacing.
		// On level ground there is neither force nor stiffness, and the step must be 0 and not 0/0.
		turning := max((math.Abs(slope)+floats.Norm(force, 2)+bandTolerance*steepest)/spacing, math.SmallestNonzeroFloat64)
		step := c.modes.filter(force, func(k int, f float64) float64 {
			return -f / (math.Abs(c.modes.values[k]) + turning)
		})
		if i == top {
			floats.AddScaled(step, slope/(math.Abs(curvature)+turning), tangent)
			force = p.Gradient
		}
		if !atRest(p, c.modes, c.ruler) { // Along a level valley even the steepest slope is rounding error.
			residual = max(residual, floats.Norm(force, 2)/steepest)
		}
		if c.last[i] != nil && floats.Dot(step, c.last[i]) < 0 {
			c.stepShare[i] = max(c.stepShare[i]/2, 0.02)
		} else {
			c.stepShare[i] = min(c.stepShare[i]*1.2, 0.7)
		}
		c.last[i], places[i] = step, displaced(p.X, c.stepShare[i]*min(1, spacing/2/floats.Norm(step, 2)), step)
	}
	// Balanced springs space the images evenly on each side of the climber.
	copy(places, evenlySpaced(places[:top+1], top+1))
	copy(places[top:], evenlySpaced(places[top:], n-top))
	return places, residual
}

// leaveHilltops moves each peak of the band that can go down sideways, and reports whether there was one.
// A band that starts on a line of symmetry feels no force across it, even where that line runs over a hilltop.
func (c *chain) leaveHilltops(s sumnet.Surface, places [][]float64) (moved bool, err error) {
	for _, i := range c.path().peaks() {
		p, tangent, spacing := c.images[i], c.tangent(i), floats.Distance(places[i-1], places[i+1], 2)/2
		across, _ := acrossTangent(p.Hessian, tangent)
		c.modes.decompose(across)

		// Curvature alone cannot tell a hilltop as flat as −y⁴ from a symmetry. So the energy is tried along every
		// mode that does not curve up, and must fall by more than the slope and rounding explain.
		var trials [][]float64
		negative, flat := c.modes.index()
		for k := range negative + flat {
			mode := c.modes.vector(k)
			sideways := displaced(mode, -floats.Dot(mode, tangent), tangent)
			for _, share := range []float64{0.5, -0.5, 0.05, -0.05} {
				trials = append(trials, displaced(p.X, share*spacing, sideways))
			}
		}
		points := pointsAt(trials)
		if err := s.Evaluate(points, sumnet.Value); err != nil {
			return false, err
		}
		lowest := -energyNoise(p, c.modes.stiffest(), c.ruler)
		for _, q := range points {
			if change := q.Energy - p.Energy - floats.Dot(p.Gradient, displaced(q.X, -1, p.X)); change < lowest &&
				q.Energy < p.Energy {
				places[i], lowest, moved = q.X, change, true
			}
		}
	}
	return moved, nil
}

// tangent points along the band at image i, as seen from its higher neighbour, which is called the upwind tangent.
// At a top or a bottom it blends the two, so that it turns smoothly.
func (c *chain) tangent(i int) []float64 {
	before, here, after := c.images[i-1], c.images[i], c.images[i+1]
	back, ahead := heading(before.X, here.X), heading(here.X, after.X)
	rise, fall := after.Energy-here.Energy, before.Energy-here.Energy
	share := 0.5
	switch {
	case rise > 0 && fall < 0:
		share = 1
	case rise < 0 && fall > 0:
		share = 0
	case rise != fall:
		if share = max(math.Abs(rise), math.Abs(fall)) / math.Abs(rise+fall); rise < fall {
			share = 1 - share
		}
	}
	return unitVector(partWay(back, ahead, share))
}

// acrossTangent returns the Hessian restricted to the directions across a unit vector, and the curvature along it.
func acrossTangent(hessian, t []float64) (across []float64, along float64) {
	n := len(t)
	ht, across := make([]float64, n), make([]float64, n*n)
	for i := range ht {
		ht[i] = floats.Dot(hessian[i*n:i*n+n], t)
	}
	along = floats.Dot(ht, t)
	for i := range n {
		for j := range n {
			across[i*n+j] = hessian[i*n+j] - ht[i]*t[j] - t[i]*ht[j] + along*t[i]*t[j]
		}
	}
	return across, along
}
