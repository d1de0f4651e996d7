package classify

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/analysis/internal/spectral"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A trail is what a walk along a floor found.
type trail struct {
	end    []float64     // the last point that was reached
	length float64       // the distance walked before anything was uneven
	far    bool          // it is far enough out that a slope would have shown
	uneven bool          // some point was not stationary, or had another rank or energy
	lower  *sumnet.Point // a point below the site, reached with no climb
}

// walk follows the floor from its site in strides that grow, relaxing across it after each.
//
// A floor can end: the curvature across it fades and changes sign, and past that edge its points are saddles.
// What lies there says nothing about the site, so the walk slows down as the curvature fades, and stops short.
func (f floor) walk(heading []float64, reach float64) trail {
	here := foothold{f.Point, f.tangents, f.across, f.vectors[len(f.tangents)]}
	t := trail{end: f.X}
	stride, growth := firstStride, strideGrowth
	if f.analytic() {
		stride, growth = networkStride, networkGrowth
	}
	var lower *sumnet.Point
	walked, refinements, failures := 0.0, 0, 0
	for i := 0; i < walkSteps && failures < walkFailures && heading != nil; i++ {
		if walked >= reach && (!t.uneven || walked >= saddleReach) {
			break
		}
		target := displaced(here.X, stride, heading)
		next, ok := f.stepTo(here, target)
		if !ok || floats.Distance(next.X, target, 2) > stride/2 || next.across < here.across/fadeInStride ||
			!f.analytic() && !t.uneven && lengthAlong(next.Gradient, next.tangents) > missedBend*next.across*stride {
			stride, failures = stride/4, failures+1
			continue
		}
		rise := f.rise(next.Point)
		if rise < 0 {
			// A long stride may have jumped a rise or an edge. Only a fall that short strides also reach counts.
			if lower == nil {
				lower = next.Point
			}
			if refinements++; refinements > walkRefinements {
				t.lower = lower
				break
			}
			stride /= 4
			continue
		}
		walked, t.end = walked+stride, next.X
		if t.uneven = t.uneven || rise > 0 || !f.isLevel(next); !t.uneven {
			t.length = walked
			t.far = t.far || walked >= floorEvidence ||
				floats.Distance(next.Hessian, f.Hessian, 2) >= floorEvidence*f.stiffness
		}
		if rise > 0 || next.across < f.across/fadeInWalk {
			break
		}
		here, heading = next, normalised(projected(heading, next.tangents))
		stride, failures = stride*growth, max(failures-1, 0)
	}
	t.uneven = t.uneven || lower != nil
	return t
}

// isLevel reports whether the whole gradient vanishes at a foothold, and its Hessian has as many zero eigenvalues
// as the site's. Relaxing has made the gradient vanish across the floor and shown the curvature there to be positive.
func (f floor) isLevel(p foothold) bool {
	for _, t := range p.tangents {
		if curvatureAlong(p.Hessian, t) > spectral.Zero*max(f.stiffness, linear.Largest(p.Hessian)) {
			return false
		}
	}
	slope := lengthAlong(p.Gradient, p.tangents)
	if f.unit > 0 && slope <= networkLevel*f.unit {
		return true
	}
	// Only the rounding that was measured excuses a slope here. So a tail or a channel,
	// however far out, is never a floor if the formula for it is accurate enough to tell.
	n := f.noiseAt(p.Point, floorSamples)
	return slope <= slopeMargin*(n.along(p.tangents)+epsilon*linear.Largest(p.Gradient)) &&
		(f.unit > 0 || math.Abs(p.Energy-f.Energy) <= slopeMargin*(n.energy+f.noise.energy))
}
