package landscape

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/internal/spectral"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A zero mode is an eigenvector of the Hessian whose eigenvalue is zero. A continuous symmetry, such as
// turning a molecule, gives one at every stationary point. The stationary points then form a smooth, level
// valley, and for a map of the terrain the whole valley is one point. But an eigenvalue is also zero at an
// inflection, or far out on the tail of an exponential, and those are no minima. This file tells the two
// apart by walking along the valley: the zero modes of a symmetry stay zero.

const (
	slideSteps = 150
	// Newton's method converges in a few steps from just beside a valley, or the valley is not there.
	returnSteps = 8
)

// A valleyWalker moves along a valley of stationary points.
type valleyWalker struct {
	probe  *descent.Probe
	valley Stop // the point at which it set out, whose energy, index and number of zero modes it must keep
	here   *sumnet.Point
	modes  *modes // of the Hessian at here
}

// newValleyWalker sets out from a stop that has converged.
func newValleyWalker(p *descent.Probe, from Stop) *valleyWalker {
	s := &valleyWalker{probe: p, valley: from, here: &sumnet.Point{X: from.X}, modes: newModes(len(from.X))}
	p.Evaluate(sumnet.Hessian, s.here)
	s.modes.decompose(s.here.Hessian) // This succeeded when the search converged.
	return s
}

// along returns the part of v that lies along the valley.
func (s *valleyWalker) along(v []float64) []float64 {
	return s.modes.filter(v, func(k int, component float64) float64 {
		if s.isZeroMode(k) {
			return component
		}
		return 0
	})
}

// isZeroMode goes by a mode's place in the order of eigenvalues. Just beside a valley that bends,
// the eigenvalues of its zero modes are not zero, but they still lie between the negative and the positive ones.
func (s *valleyWalker) isZeroMode(k int) bool {
	return k >= s.valley.Index && k < s.valley.Index+s.valley.Flat
}

// longestStep is the longest step along a valley. It is short enough not to leap a feature as large as the point.
func (s *valleyWalker) longestStep() float64 { return (1 + floats.Norm(s.here.X, 2)) / 4 }

// stepped returns the valleyWalker after a step along the valley and a return to its floor, or nil if there is none.
func (s *valleyWalker) stepped(step []float64) *valleyWalker {
	aim := displaced(s.here.X, 1, step)
	next := &valleyWalker{probe: s.probe, valley: s.valley, here: &sumnet.Point{X: aim}, modes: newModes(len(aim))}
	for range returnSteps {
		p, m := next.here, next.modes
		if s.probe.Evaluate(sumnet.Hessian, p); !p.Finite() || !m.decompose(p.Hessian) {
			return nil
		}
		if atRest(p, m) {
			index, flat := m.index()
			level := math.Abs(p.Energy-s.valley.Energy) <= energyNoise(p, m)
			if level && index == s.valley.Index && flat == s.valley.Flat {
				return next
			}
			return nil
		}
		p.X = displaced(p.X, -1, m.filter(p.Gradient, func(k int, slope float64) float64 {
			if s.isZeroMode(k) {
				return 0
			}
			return slope / m.values[k]
		}))
		if !(floats.Distance(p.X, aim, 2) <= floats.Norm(step, 2)/2+samePlaceWithin(aim)) {
			return nil // It is heading for some other stationary point.
		}
	}
	return nil
}

// towards slides as near to the target as the valley leads. It reports whether the way was open,
// which it is not if the valley ends, or ceases to be level, while the target still lies ahead.
func (s *valleyWalker) towards(target []float64) (open bool) {
	length, near := s.longestStep(), samePlaceWithin(s.here.X)
	for range slideSteps {
		distance, way := floats.Distance(s.here.X, target, 2), s.along(displaced(target, -1, s.here.X))
		ahead := floats.Norm(way, 2)
		if distance < near || ahead < 1e-3*distance {
			break
		}
		length = min(length, ahead, s.longestStep())
		floats.Scale(length/ahead, way)
		switch next := s.stepped(way); {
		case next == nil && length < 1e-3*s.longestStep():
			return false
		case next != nil && floats.Distance(next.here.X, target, 2) < distance:
			*s, length = *next, 1.5*length
		default:
			length /= 2
		}
	}
	return true
}

// slideAtRandom slides a given distance in a random direction, turning as the valley does.
// It reports whether the way was open.
func (s *valleyWalker) slideAtRandom(rng *rand.Rand, distance float64) (open bool) {
	way, length := randomHeading(rng, len(s.here.X)), s.longestStep()
	for step := 0; step < slideSteps && distance > 0; step++ {
		way, length = unitVector(s.along(way)), min(length, distance, s.longestStep())
		switch next := s.stepped(floats.ScaleTo(make([]float64, len(way)), length, way)); {
		case next != nil:
			*s, distance, length = *next, distance-length, 1.5*length
		case length < 1e-3*s.longestStep():
			return false
		default:
			length /= 2
		}
	}
	return true
}

// reaches reports whether the valley leads to the target. A valley that bends may first lead away from it,
// as a ring does from the far side, so a slide that stops short tries again from somewhere else.
func (s valleyWalker) reaches(target []float64) bool {
	rng := rand.New(rand.NewPCG(0, 0))
	for try := range 6 {
		s.towards(target)
		distance := floats.Distance(s.here.X, target, 2)
		if distance < 10*samePlaceWithin(target) {
			return true
		}
		s.slideAtRandom(rng, float64(1+try)*distance)
	}
	return false
}

// staysFlat reports whether the zero modes of a stop stay zero along its valley, as those of a symmetry do.
//
// A short step shows up an inflection. A tail is level to rounding for a long way, but it ends where the
// surface has its features, so the test also slides towards the origin and towards any landmarks given.
func staysFlat(p *descent.Probe, stop Stop, landmarks ...[]float64) bool {
	if stop.Flat == 0 || stop.Flat == len(stop.X) {
		return stop.Flat == 0
	}
	start := newValleyWalker(p, stop)
	if s := *start; !s.slideAtRandom(rand.New(rand.NewPCG(0, 0)), start.longestStep()) {
		return false
	}
	for _, target := range append(landmarks, make([]float64, len(stop.X))) {
		if s := *start; !s.towards(target) {
			return false
		}
	}
	return true
}

// symmetriesNear counts the zero modes that stay zero at the minimum below x. It returns 0 if it finds no minimum.
func symmetriesNear(p *descent.Probe, x []float64) int {
	if minimum := minimumBelow(p, x); minimum.Status == descent.Converged && staysFlat(p, minimum, x) {
		return minimum.Flat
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
