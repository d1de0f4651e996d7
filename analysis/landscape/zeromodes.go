package landscape

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/internal/spectral"
	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
)

// A zero mode is an eigenvector of the Hessian whose eigenvalue is zero. A continuous symmetry, such as
// turning a molecule, gives one at every stationary point. The stationary points then form a smooth, level
// valley, and for a map of the terrain the whole valley is one point. But an eigenvalue is also zero at an
// inflection, or far out on the tail of an exponential, and those are no minima. This file tells the two
// apart by walking along the valley: the zero modes of a symmetry stay zero.

const (
	// The target is abreast, and a slide has stopped nearing it, if less than this share of the way lies along the valley.
	abreast = 1e-3

	// A slide gives up on a target after detours of this many times its distance.
	longestDetour = 20
)

// A levelValley is the set of stationary points to which the zero modes of one of them lead.
type levelValley struct {
	surface continuation.Family
	start   continuation.Station
}

// valleyAt returns the valley of the stationary point next to x, with no more than the given number of zero modes.
// If Newton's method does not come to rest there, the valley has none.
func valleyAt(surface continuation.Family, x []float64, most int) levelValley {
	start, _ := surface.Settle(x, 0, longestStep(x), most)
	return levelValley{surface, start}
}

// longestStep is the longest step along a valley. It is short enough not to leap a feature as large as the point.
func longestStep(x []float64) float64 { return (1 + floats.Norm(x, 2)) / 4 }

func (v levelValley) isLevel(s continuation.Station) bool {
	return math.Abs(s.Energy-v.start.Energy) <= energyNoise(s.Point, s.Stiffest, 1) && hasNoSlope(s.Point)
}

// approach slides as near to the target as the valley leads, and returns the distance that is left. It reports whether
// the way was open, which it is not if the valley ends or ceases to be level.
//
// A valley that bends may lead away from the target before it gets there, as a ring does from the far side. So where
// the distance stops falling, the slide goes on along the heading, turning as the valley does, until the target lies
// ahead again. It goes no further than detour in that way.
func (v levelValley) approach(target, heading []float64, detour float64) (left float64, open bool) {
	distance := func(s continuation.Station) float64 { return floats.Distance(s.X, target, 2) }
	leaving := false
	lead := func(s continuation.Station) []float64 {
		way := s.Along(displaced(target, -1, s.X))
		ahead := floats.Norm(way, 2)
		heading = unitVector(s.Along(heading))
		leaving = ahead <= abreast*distance(s) || leaving && floats.Dot(way, heading) < 0
		switch {
		case distance(s) < samePlaceWithin(s.X) || leaving && detour <= 0:
			return nil
		case leaving: // A longer stride could pass the target unseen.
			return floats.ScaleTo(way, min(longestStep(s.X), distance(s)/2), heading)
		}
		return floats.ScaleTo(way, min(1, longestStep(s.X)/ahead), way)
	}
	last, open := v.surface.Slide(v.start, lead, func(from, to continuation.Station) bool {
		if leaving && v.isLevel(to) {
			detour -= floats.Distance(from.X, to.X, 2)
		}
		return v.isLevel(to) && (leaving || distance(to) < distance(from))
	})
	return distance(last), open
}

// reaches reports whether the valley leads to the target, with its detours taken in one sense or in the other.
//
// A detour in a direction in which the valley is straight, such as that of an unused parameter, gets round no bend.
// Such a direction is a zero mode at the target too, so the heading is taken at right angles to those.
// A trace of them is left, since on the far side of a ring there would otherwise be no heading at all.
func (v levelValley) reaches(target []float64) bool {
	heading := randomHeading(rand.New(rand.NewPCG(0, 0)), len(target))
	floats.AddScaled(heading, 1e-9-1, valleyAt(v.surface, target, len(v.start.ZeroModes)).start.Along(heading))
	detour := longestDetour * (floats.Distance(v.start.X, target, 2) + longestStep(v.start.X))
	for range 2 {
		if left, _ := v.approach(target, heading, detour); left < 10*samePlaceWithin(target) {
			return true
		}
		floats.Scale(-1, heading)
	}
	return false
}

// symmetries returns the number of the valley's zero modes if they stay zero along it, and otherwise 0.
//
// A short slide in a random direction shows up an inflection. A tail is level to rounding for a long way, but it ends
// where the surface has its features, so the test also slides towards a landmark and towards the origin.
func (v levelValley) symmetries(landmark []float64) int {
	count, dim := len(v.start.ZeroModes), len(landmark)
	if count == 0 || count == dim {
		return 0
	}
	heading := unitVector(v.start.Along(randomHeading(rand.New(rand.NewPCG(0, 0)), dim)))
	nearby, origin := displaced(v.start.X, longestStep(v.start.X), heading), make([]float64, dim)
	for _, target := range [][]float64{nearby, landmark, origin} {
		if _, open := v.approach(target, heading, 0); !open {
			return 0
		}
	}
	return count
}

// staysFlat reports whether every zero mode of a stop is that of a symmetry.
func staysFlat(p *descent.Probe, stop Stop, landmark []float64) bool {
	return stop.Flat == 0 || valleyAt(continuation.Fixed(p.Evaluate), stop.X, stop.Flat).symmetries(landmark) == stop.Flat
}

// symmetriesNear counts the zero modes that stay zero at the stationary point below x. It returns 0 if it finds none.
func symmetriesNear(p *descent.Probe, x []float64) int {
	if stop := minimumBelow(p, x); staysFlat(p, stop, x) {
		return stop.Flat
	}
	return 0
}

// symmetryModes returns the modes that belong to a symmetry, given how many of them the surface has.
//
// Away from a stationary point the eigenvalue of such a mode is not zero. It is about the gradient divided
// by the radius on which the symmetry turns, and so is often the lowest of all. But the mode has next to no
// slope either, so these are the modes with the least of both. The length makes the two comparable.
func symmetryModes(m *modes, gradient []float64, symmetries int, length float64) []int {
	if symmetries == 0 {
		return nil
	}
	slopes, order := m.components(gradient), make([]int, len(gradient))
	for k := range order {
		order[k] = k
	}
	size := func(k int) float64 { return math.Hypot(m.values[k], slopes[k]/length) }
	slices.SortStableFunc(order, func(j, k int) int { return cmp.Compare(size(j), size(k)) })
	// A point that a symmetry leaves in place has fewer zero modes, and the curvature there is real.
	explained := spectral.Zero*m.stiffest() + 2*floats.Norm(gradient, 2)/length
	return slices.DeleteFunc(order[:symmetries], func(k int) bool { return math.Abs(m.values[k]) > explained })
}
