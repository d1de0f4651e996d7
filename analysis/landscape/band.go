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

	// Top is the saddle at the highest image, or on a higher ridge between two images, polished by eigenvector
	// following. If none is found within two images' spacing, Top is that place on the band, and has stalled.
	Top Stop

	// Status is Converged if no image is on a hilltop, and the force across the band on each is below 10⁻⁴ of the
	// slope around it. Otherwise the band is the lowest seen on the way: still a real path, so the peak of Relaxed
	// bounds the pass from above.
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
	if band.Relaxed, err = brokenLine(quiet, s, places); err != nil {
		return Band{}, err
	}
	band.Relaxed.Name, band.Straight.Name = "elastic band", "straight line"
	err = descent.Each(quiet, s, 1, func(_ int, p *descent.Probe) error {
		band.Top = band.top(p)
		return nil
	})
	if err != nil {
		return Band{}, err
	}
	return band, nil
}

// top searches for a saddle at the highest image, and at each peak of the line that is higher still. Such a peak may be
// a ridge between two images. Or the line merely cuts a bend of its valley, and then no higher saddle is there.
func (b *Band) top(p *descent.Probe) Stop {
	images, i := b.Images.Points, floats.MaxIdx(b.Images.Energies)
	top := Stop{X: images[i], Energy: b.Images.Energies[i], Status: descent.Stalled}
	if b.Status == descent.Diverged {
		return top
	}
	want := goal{index: 1, symmetries: symmetriesNear(p, images[0])}
	reach := 2 * b.Images.Distances()[len(images)-1] / float64(len(images)-1)
	isNear := func(saddle Stop, x []float64) bool { return floats.Distance(saddle.X, x, 2) < reach }
	if 0 < i && i < len(images)-1 {
		if saddle := follow(p, top.X, want, reach/10); saddle.hasIndex(1) && isNear(saddle, top.X) {
			top = saddle
		}
	}
	for _, k := range b.Relaxed.peaks() {
		peak := Stop{X: b.Relaxed.Points[k], Energy: b.Relaxed.Energies[k], Status: descent.Stalled}
		if peak.Energy <= top.Energy {
			break
		}
		switch saddle := follow(p, peak.X, want, reach/10); {
		case !saddle.hasIndex(1) || hasKink(p, b.Relaxed.Points[k-1], b.Relaxed.Points[k+1]): // No saddle explains it.
			top = peak
		case saddle.Energy <= top.Energy:
		case isNear(saddle, peak.X):
			top = saddle
		case saddle.Energy < peak.Energy && !isNear(saddle, top.X): // The line crosses a ridge far from its pass.
			top = peak
		}
	}
	return top
}

// hasKink reports whether the gradient jumps between two points that are close together, as it does over a sharp crest.
// On smooth ground the Hessian predicts nearly all of its change.
func hasKink(p *descent.Probe, a, b []float64) bool {
	from, to := &sumnet.Point{X: a}, &sumnet.Point{X: b}
	p.Evaluate(sumnet.Hessian, from, to)
	return floats.Norm(gradientError(from, to), 2) > floats.Distance(from.Gradient, to.Gradient, 2)/2
}

// settle relaxes the images and sets the band's status. If they do not come to
// rest, it returns those of the lowest path that it saw on the way.
func (b *Band) settle(ctx context.Context, s sumnet.Surface, places [][]float64, limit int) ([][]float64, error) {
	c := chain{
		ruler:     floats.Distance(places[0], places[len(places)-1], 2),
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
			if line.Peak() <= lowest { // If the peak is an end, all tie, and the latest is the most relaxed.
				best, lowest = places, line.Peak()
			}
		}
		places = next
		progress.Report(ctx, b.Steps, limit)
	}
	return best, nil
}
