package classify

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/analysis/internal/spectral"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A floor is a manifold of stationary points that curves up in every direction across it: a minimum in the sense of
// Morse and Bott. Relaxed across, the energy is a function of the place along the zero eigenvectors. If the surface
// is analytic then so is that function, and being level at a random place it is level everywhere.
type floor struct {
	site
	tangents [][]float64 // an orthonormal basis of the directions along it
	across   float64     // the least curvature across it
	samples  [][]float64 // where the walks from the site ended
}

// floorOf returns the floor through a stationary site, or the verdict that there is none.
func floorOf(s site) (floor, *Verdict) {
	negative, zero, positive := spectral.Inertia(s.values)
	switch {
	case positive == 0:
		return floor{site: s}, verdict(Undecided, "no direction curves up, to rounding, and nothing lower was found")
	case negative+zero == 0:
		return floor{site: s}, verdict(Undecided, "the eigenvalues are positive, but change too fast to be trusted")
	}
	// An eigenvalue that counts as zero but is above rounding may be a true, weak curvature across the floor.
	// So if the evidence fails, the largest of them is moved across, and so on down.
	dim := negative + zero
	f, v := survey(s, dim)
	for ; v.is(Undecided) && dim > 1 && s.values[dim-1] > epsilon*s.stiffness; dim-- {
		if narrower, again := survey(s, dim-1); !again.is(Undecided) {
			return narrower, again
		}
	}
	return f, v
}

// survey gathers the evidence that the site lies on a floor along its lowest dim eigenvectors.
func survey(s site, dim int) (floor, *Verdict) {
	f := floor{site: s, tangents: s.vectors[:dim], across: s.values[dim]}
	held := s.holding(s.spring(f.tangents, s.X))
	bottom, ok := held.polish(s.X)
	if !ok || !held.isBowl(bottom, s.noise) || s.rise(bottom) != 0 {
		return f, verdict(Undecided, "the curvature across the %d level directions is too weak or unsteady to trust", dim)
	}
	reach := floorReach
	if !s.analytic() {
		reach = tailReach * max(1, linear.Largest(s.X)) // nothing but a long walk tells a floor from a tail
	}
	var doubt *Verdict
	far := false
	for _, heading := range f.headings() {
		t := f.walk(heading, reach)
		switch {
		case t.lower != nil:
			return f, s.fallsTo(s.levelKind(t.lower), t.lower, "a walk along a direction without curvature")
		case t.uneven && t.length > saddleReach:
			doubt = verdict(Undecided, "the level ends on one side, as near a minimum at infinity, "+
				"but the surface names no saturating units to ease back")
		case t.uneven:
			doubt = verdict(Undecided, "nothing lower was found, but the gradient does not stay zero "+
				"along the %s without curvature", directions(dim))
		}
		far, f.samples = far || t.far, append(f.samples, t.end)
	}
	if doubt == nil && !far {
		doubt = verdict(Undecided, "the level set could not be followed far enough to tell it from a slope")
	}
	return f, doubt
}

// headings returns the directions in which to walk. One random line is enough on a network. On an unknown surface
// a well may lie far off in any direction, so more are tried: downhill, however slight the slope, and to the origin.
func (f floor) headings() [][]float64 {
	rng := newRand()
	lines := [][]float64{randomIn(rng, f.tangents)}
	if len(f.tangents) > 1 && !f.analytic() {
		lines = append(lines, normalised(projected(f.Gradient, f.tangents)), normalised(projected(f.X, f.tangents)))
		for i := range min(len(f.X), floorLines) {
			if along := projected(axis(len(f.X), i), f.tangents); linear.Largest(along) > math.Sqrt(spectral.Zero) {
				lines = append(lines, normalised(along))
			}
		}
		for range floorLines {
			lines = append(lines, randomIn(rng, f.tangents))
		}
	}
	return bothWays(lines...)
}

// judge names the floor. On a network it may be level only because saturation hides a slope, so that is tested first.
func (f floor) judge() *Verdict {
	if f.network != nil {
		if v := cmp.Or(f.followLargeWeights(), f.ease()); v != nil {
			return v
		}
	}
	return verdict(FlatMinimum, "the gradient stays zero along %s, and the energy curves up by at least "+
		"%.3g across that floor", directions(len(f.tangents)), f.across)
}

// followLargeWeights guards against a channel so far out that its slope is below rounding. That needs a large weight
// on a hidden unit. If such a weight can move along the floor, doubling it must leave the energy level, or else
// doubling and halving it must both raise the energy.
func (f floor) followLargeWeights() *Verdict {
	var held []int
	for _, s := range f.springs {
		held = append(held, biggest(s.directions[0]))
	}
	for _, i := range f.network.between {
		if math.Abs(f.X[i]) < channelWeight || lengthAlong(axis(len(f.X), i), f.tangents) < sameSignal {
			continue
		}
		here, ok := f.rungAt(valley{append(slices.Clone(held), i), []int{i}}, f.X, rungSteps)
		for _, factor := range []float64{2, 0.5} {
			there, moved := here.scaledBy(factor)
			if f.rise(there.Point) < 0 {
				there = f.stopAtRim(here, there, factor)
			}
			rise := f.rise(there.Point)
			if rise < 0 {
				return f.fallsTo(Plateau, there.Point, "a large change of "+f.params[i])
			}
			if !ok || !moved || there.unfinished || rise > valleyHeight*f.unit || f.stiffness > trustedStiffness*f.unit {
				return verdict(Undecided, "%s is large, and the level set could not be followed as it changes", f.params[i])
			}
			if rise == 0 {
				break
			}
			if factor < 1 {
				// The weight lies in a very wide bowl. It is no direction of the floor, and easing may not use it.
				return here.decide()
			}
		}
	}
	return nil
}

// stopAtRim retraces a fall, which came of scaling a large weight by the factor, in short steps. If they climb before
// they fall then the long step jumped a rim, and it returns the section on that rim in place of the lower one.
func (f floor) stopAtRim(r, lower rung, factor float64) rung {
	for range rimSteps {
		var ok bool
		if r, ok = r.scaledBy(math.Pow(factor, 1.0/rimSteps)); !ok {
			break
		}
		if rise := f.rise(r.Point); rise > 0 {
			return r
		} else if rise < 0 {
			break
		}
	}
	return lower
}

// A foothold is a point that was reached by stepping along the floor and relaxing across it.
type foothold struct {
	*sumnet.Point
	tangents [][]float64 // the directions in which it can move while staying relaxed
	across   float64     // an estimate of the least curvature across them
	weakest  []float64   // and the direction of that curvature
}

// stepTo relaxes across the floor from the target. It fails if there is no bowl across the floor there.
func (f floor) stepTo(from foothold, target []float64) (foothold, bool) {
	hold, factor := f.spring(from.tangents, target), &f.scratch.factor
	p, ok := f.holding(hold).polish(target)
	if !ok {
		return foothold{}, false
	}
	hold.addTo(p, sumnet.Hessian, -1)

	// If the anchor moves along a held direction, the relaxed point moves along A⁻¹ times that direction.
	to := foothold{Point: p, tangents: vectors(len(from.tangents), len(p.X)), weakest: slices.Clone(from.weakest)}
	for i, t := range to.tangents {
		copy(t, from.tangents[i])
		if normalised(rejected(factor.Solve(t), to.tangents[:i])) == nil {
			return foothold{}, false
		}
	}
	for range 3 { // inverse iteration, which the last foothold's direction starts well
		to.across = 1 / floats.Norm(factor.Solve(to.weakest), 2)
		floats.Scale(to.across, to.weakest)
	}
	return to, true
}
