package classify

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A stationary point that is more sizes away than this is another place.
const polishReach = 0.2

// A site is a point under examination, with all that is known there.
type site struct {
	examiner
	*sumnet.Point

	unit  float64 // the scale's energy here, and its sizes
	sizes []float64
	blur  float64 // the slope that rounding may hide here, or the knowledge's slight one if that is more

	// The energy curves up along the coordinates that are free in reduced.
	// Its held ones are those that are fixed, and the null ones.
	reduced continuation.Reduced
	null    []int
	least   []float64 // for each coordinate, the least curvature that counts

	// These are kept only for the point that is being classified.
	nearStationary bool
	rest           *sumnet.Point // for [Verdict.Rest]

	measured *noise
	work     []float64 // for results that are used at once
}

// siteAt splits the coordinates at p into those along which the energy curves up, and the rest.
func (e examiner) siteAt(p *sumnet.Point) *site {
	n := len(p.X)
	s := &site{examiner: e, Point: p, sizes: make([]float64, n), least: make([]float64, n), work: make([]float64, n)}
	s.measureScale()
	// A curvature that is merely slight counts if the energy then curves up all round, since that rules out a floor.
	if len(e.fixed) > 0 || !s.split(0) && e.slight > 0 {
		s.split(e.slight)
	}
	return s
}

// split makes the split for a slope that is too slight to count, and reports whether no coordinate is null.
func (s *site) split(slight float64) bool {
	s.blur = max(slight, slopeMargin*epsilon*s.unit)
	for i, size := range s.sizes { // Over a tenth of a size, a weaker curvature would build up only a slight slope.
		s.least[i] = continuation.Singular*s.curvature(i) + 10*s.blur/(size*size)
	}
	for _, i := range s.fixed {
		s.least[i] = math.Inf(1)
	}
	s.reduced = continuation.Split(s.Hessian, s.sizes, s.least)
	s.null = slices.DeleteFunc(slices.Clone(s.reduced.Held), func(i int) bool { return slices.Contains(s.fixed, i) })
	return len(s.null) == 0
}

// firm returns the free coordinates whose curvature is too strong to come of being off the floor.
func (s *site) firm() (free []int) {
	spurious := 0.0
	for i, g := range s.Gradient {
		if !slices.Contains(s.fixed, i) {
			spurious = max(spurious, continuation.OffFloor*math.Abs(g)*s.sizes[i])
		}
	}
	for _, i := range s.reduced.Free {
		if s.pivot(i) >= spurious {
			free = append(free, i)
		}
	}
	return free
}

// pivot returns the curvature along a free coordinate, in its size, when those before it are relaxed.
func (s *site) pivot(i int) float64 { return s.reduced.Row(i)[i] * s.sizes[i] * s.sizes[i] }

// polished returns the stationary point that the site stands for, or nil if the profile next to it has a slope.
//
// Newton's method moves only the coordinates that curve up, since the quadratic model says nothing of the others.
// It may run twice, since a weak curvature shows only once the firm ones have converged.
//
// Beside the floor of a stiff, curved valley, the curvature along it is all error, and Newton's step looks short.
// So if only that step made the site count as stationary, it stands for no lower point beyond typing distance.
func (s *site) polished() *site {
	// Where terms cancel, as in eˣ − 1 − x, the last steps gain less than the noise, and the corrector must be told so.
	// The evidence that follows rests on the gradient, which sees far below the noise of the energy.
	s.solver.Noise = s.noise().energy
	defer func() { s.solver.Noise = 0 }()
	byStep := s.nearStationary && linear.Largest(s.Gradient) > s.stationary
	s = s.deepened()
	moving := s.firm()
	for range 2 {
		box := continuation.Holding(s.X, s.reduced.Held)
		for _, i := range s.reduced.Free {
			reach := 0.0
			if slices.Contains(moving, i) {
				reach = max(polishReach*s.sizes[i], continuation.TypedDistance)
			}
			box.Lower[i], box.Upper[i] = s.X[i]-reach, s.X[i]+reach
		}
		p := s.solver.Correct(s.X, box)
		far := func(i int) bool { return math.Abs(p.X[i]-s.X[i]) > 2*s.typed(i) }
		if !p.Converged || len(p.Free) < len(moving) || byStep && slices.ContainsFunc(moving, far) && s.rise(p.Point) < 0 {
			return nil
		}
		if !slices.Equal(p.X, s.X) {
			s = s.siteAt(p.Point)
		}
		if len(s.reduced.Free) <= len(moving) {
			break
		}
		moving = s.reduced.Free
	}
	if curvature, _ := s.lowestCurvature(); !s.isLevelAt(s.Point, s.reduced, s.blur-s.nearSaddle*curvature) {
		return nil
	}
	return s
}

// isNearStationary reports whether Newton's step, in the coordinates that curve up, is within the last digits
// that a reader would type. Unlike a bound on the gradient, that does not depend on the units of the energy.
func (s *site) isNearStationary() bool {
	z := s.reduced.Whiten(nil, s.Gradient)
	unseen := math.Sqrt(worstRounding(s.Point))
	for _, g := range s.noise().gradients { // Along a floor, both the slope and the curvature may be rounding.
		stray := s.reduced.Whiten(s.work, g)
		for i := range z {
			if math.Abs(z[i]) <= min(slopeMargin*math.Abs(stray[i]), unseen) {
				z[i] = 0
			}
		}
	}
	for i, step := range s.reduced.Backward(z, z) {
		if !(math.Abs(step) <= s.typed(i)) {
			return false
		}
	}
	return true
}

// height bounds how far the site is above a stationary point within typing distance. Where the energy is convex,
// that is at most the gradient times the way there, which in the free coordinates is Newton's step.
func (s *site) height() float64 {
	slope, height := s.reduced.Forward(nil, s.Gradient), 0.0
	for _, i := range s.reduced.Free {
		height += slope[i] * slope[i]
	}
	for _, i := range s.reduced.Held { // A coordinate that would be typed as 0 may have all the way there to go.
		const typed = continuation.TypedDistance
		height += math.Abs(slope[i]) * max(typed*s.sizes[i], min(typed, math.Abs(s.X[i])))
	}
	return height
}

// isLevelAt reports whether the reduced gradient at p, along each of the site's null coordinates,
// is within the allowance, the rounding of the reduction, or the gradient's error at the site.
// A kink's jump is no error.
func (s *site) isLevelAt(p *sumnet.Point, r continuation.Reduced, allowance float64) bool {
	slope := r.Forward(nil, p.Gradient)
	for i, g := range p.Gradient {
		allowance = max(allowance, slopeMargin*epsilon*math.Abs(g)*s.sizes[i])
	}
	for _, i := range s.null {
		g, size := math.Abs(slope[i]), s.sizes[i]
		explains := func(stray []float64) bool { return g <= slopeMargin*math.Abs(r.Forward(s.work, stray)[i]) }
		if !(g <= allowance/size || g <= kinkJump*s.unit/size && slices.ContainsFunc(s.noise().gradients, explains)) {
			return false
		}
	}
	return true
}

// level returns the largest difference of energy that counts as none.
func (s *site) level() float64 {
	return max(s.Resolution*max(1, math.Abs(s.Energy)/s.unit), s.noise().energy)
}

// rise returns how far p is above the site, negative if it is below, and 0 if rounding at either could explain it.
func (s *site) rise(p *sumnet.Point) float64 {
	rise := p.Energy - s.Energy
	rounding := max(s.level(), worstRounding(s.Point), worstRounding(p))
	if math.Abs(rise) > rounding && math.Abs(rise) > s.noiseAt(p).energy {
		return rise
	}
	return 0
}

// isOneValley reports whether the slopes at the ends of a stride explain its change of energy, to a factor of 2.
// By the mean value theorem they do for a short stride along one valley, but not if the corrector jumps to another.
func (s *site) isOneValley(from, to continuation.Point) bool {
	return unexplained(from.Point, to.Point) <= visibleFall*s.level()
}

// unexplained returns by how much the change of energy between two points exceeds twice what either one's slope gives.
func unexplained(from, to *sumnet.Point) float64 {
	chord := displaced(to.X, -1, from.X)
	tangent := max(math.Abs(floats.Dot(from.Gradient, chord)), math.Abs(floats.Dot(to.Gradient, chord)))
	return math.Abs(to.Energy-from.Energy) - 2*tangent
}

// fallsTo returns a verdict with a way down.
func (s *site) fallsTo(kind string, lower *sumnet.Point, how string) *Verdict {
	v := verdict(kind, "%s lowers the energy by %.2g", how, s.Energy-lower.Energy)
	v.Lower = &sumnet.Point{X: slices.Clone(lower.X), Energy: lower.Energy}
	return v
}

// length returns the length of a displacement, in sizes.
func (s *site) length(v []float64) float64 { return floats.Norm(floats.DivTo(s.work, v, s.sizes), 2) }

// distance returns how far apart two points are, in sizes.
func (s *site) distance(x, y []float64) float64 { return s.length(floats.SubTo(s.work, x, y)) }

// newRand returns the same stream every time, so that a verdict depends on the point alone.
func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// displaced returns x + length·direction.
func displaced(x []float64, length float64, direction []float64) []float64 {
	return floats.AddScaledTo(make([]float64, len(x)), x, length, direction)
}
