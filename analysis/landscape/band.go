package landscape

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/progress"
	"github.com/sumlab-go/sumlab/sumnet"
)

// maxImages is the largest number of images in a band.
const maxImages = 500

// BandSettings say how to relax a band. The zero value works.
type BandSettings struct {
	Images int         // points on the band, its ends included; 0 means 48
	Steps  int         // the most relaxation steps; 0 means 500
	Via    [][]float64 // points that the band passes at first; with none it starts straight
}

// A Band is a path of least energy between two points, beside the straight line.
type Band struct {
	Images   Path
	Relaxed  Profile // the broken line through the images, finely sampled
	Straight Profile

	// Top is the saddle at the highest image, polished by eigenvector following.
	// If there is none so near, it is that image, and has stalled.
	Top Stop

	// Status is Converged if no force is left across the band, and none of its peaks is a hilltop. Otherwise
	// the band is the lowest seen on the way: still a real path, whose peak bounds the pass from above.
	Status descent.Status
	Steps  int
}

// ElasticBand relaxes a chain of points, the images, into a path of least energy
// between two fixed ends. It finds the path nearest to where it starts, which need
// not be the lowest of all; [Explore] looks more widely.
//
// The method is the nudged elastic band with a climbing image (Henkelman, Uberuaga and Jónsson, 2000).
// Images move across the band by damped Newton steps, and along it to where springs between them would
// balance. The highest image ignores the springs, and climbs along the band to the saddle.
// A band that comes to rest over a hilltop is pushed off it, and relaxes further.
//
// A band often fails to converge on ground that is nearly level, along a level valley that bends, and where the path
// turns a corner sharper than its spacing. See [Band.Status] for what it is then worth.
func ElasticBand(ctx context.Context, s sumnet.Surface, from, to []float64, settings BandSettings) (Band, error) {
	n, limit := cmp.Or(settings.Images, 48), cmp.Or(settings.Steps, 500)
	if n < 3 || n > maxImages || limit < 0 {
		return Band{}, fmt.Errorf("a band needs from 3 to %d images and a positive number of steps, not %d and %d",
			maxImages, n, limit)
	}
	corners, quiet := slices.Concat([][]float64{from}, settings.Via, [][]float64{to}), progress.With(ctx, nil)
	straight, err := brokenLine(quiet, s, [][]float64{from, to})
	if err = cmp.Or(err, checkPlaces(s, corners...)); err != nil {
		return Band{}, err
	}
	band := Band{Straight: straight, Status: descent.OutOfBudget}
	places, err := band.settle(ctx, s, evenlySpaced(corners, n), limit)
	if err != nil {
		return Band{}, err
	}
	progress.Report(ctx, limit, limit)
	if band.Images, err = PathOf(quiet, s, "elastic band", places); err != nil {
		return Band{}, err
	}
	top := floats.MaxIdx(band.Images.Energies)
	band.Top = Stop{X: places[top], Energy: band.Images.Energies[top], Status: descent.Stalled}
	if band.Status != descent.Diverged && top > 0 && top < n-1 {
		err = descent.Each(quiet, s, 1, func(_ int, p *descent.Probe) error {
			reach := floats.Distance(places[top-1], places[top+1], 2)
			saddle := follow(p, places[top], goal{index: 1, symmetries: symmetriesNear(p, from)}, reach/10)
			if saddle.Status == descent.Converged && floats.Distance(saddle.X, places[top], 2) < reach {
				band.Top = saddle
			}
			return nil
		})
		if err != nil {
			return Band{}, err
		}
	}
	if band.Relaxed, err = brokenLine(quiet, s, places); err != nil {
		return Band{}, err
	}
	band.Relaxed.Name, band.Straight.Name = "elastic band", "straight line"
	return band, nil
}

// settle relaxes the images and sets the band's status. If they do not come to
// rest, it returns those of the lowest path that it saw on the way.
func (b *Band) settle(ctx context.Context, s sumnet.Surface, places [][]float64, limit int) ([][]float64, error) {
	c := chain{
		modes:     newModes(len(places[0])),
		stepShare: slices.Repeat([]float64{0.5}, len(places)),
		last:      make([][]float64, len(places)),
	}
	best, lowest := places, math.Inf(1)
	for ; b.Steps < limit; b.Steps++ {
		c.images = pointsAt(places)
		if err := cmp.Or(ctx.Err(), s.Evaluate(c.images, sumnet.Hessian)); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(c.images, func(p *sumnet.Point) bool { return !p.Finite() }) {
			b.Status = descent.Diverged
			break
		}
		next, residual := c.relax()
		if c.climbing && residual < bandTolerance {
			next = slices.Clone(places)
			moved, err := c.leaveHilltops(s, next)
			if err != nil {
				return nil, err
			}
			if !moved {
				b.Status = descent.Converged
				return places, nil
			}
		}
		c.climbing = c.climbing || residual < 100*bandTolerance || b.Steps >= limit/4
		if b.Steps%10 == 0 || b.Steps == limit-1 {
			line, err := brokenLine(progress.With(ctx, nil), s, places)
			if err != nil {
				return nil, err
			}
			if line.Peak() < lowest {
				best, lowest = places, line.Peak()
			}
		}
		places = next
		progress.Report(ctx, b.Steps, limit)
	}
	return best, nil
}

// bandTolerance is the force at which a band is at rest, relative to the steepest slope on it.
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
	climbing  bool
	modes     *modes
	stepShare []float64   // the share of its Newton step that each image takes
	last      [][]float64 // each image's last step
}

// relax returns the images' next places, and the largest force on them relative to the steepest slope.
func (c *chain) relax() (places [][]float64, residual float64) {
	n, top, steepest := len(c.images), 0, math.SmallestNonzeroFloat64
	for i, p := range c.images {
		places, steepest = append(places, p.X), max(steepest, floats.Norm(p.Gradient, 2))
		if p.Energy > c.images[top].Energy {
			top = i
		}
	}
	// The highest image climbs along the band. At a sharp corner, that direction may point up the wall of
	// the valley, from which it would never come back. So no image climbs there, which top = 0 stands for.
	if !c.climbing || top == 0 || top == n-1 ||
		floats.Dot(heading(places[top-1], places[top]), heading(places[top], places[top+1])) < 0.3 {
		top = 0
	}
	along := Path{Points: places}.Distances()
	for i := 1; i < n-1; i++ {
		p, tangent := c.images[i], c.tangent(i)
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
		if !atRest(p, c.modes) { // Along a level valley even the steepest slope is rounding error.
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
	for i := 1; i < len(c.images)-1; i++ {
		before, p, after := c.images[i-1], c.images[i], c.images[i+1]
		if p.Energy <= before.Energy || p.Energy < after.Energy {
			continue
		}
		tangent, spacing := c.tangent(i), floats.Distance(before.X, after.X, 2)/2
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
		lowest := -energyNoise(p, c.modes.stiffest())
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
