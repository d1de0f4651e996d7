package classify

import (
	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A Classifier holds what all the points of one surface have in common. It is safe for concurrent use.
type Classifier struct {
	params    []string
	residuals bool    // the surface has a Gauss–Newton matrix
	tolerance float64 // the energy below which its task is learnt, or 0
	maxStep   float64 // the longest harmless step, or 0

	// unit is the size of the energies if the surface is a network's error, and otherwise 0.
	// Without it every test must be relative, since the units of the energy are unknown.
	unit float64

	network *network // nil unless the surface is a network whose weights are free to grow
}

// New returns a classifier for the surface.
func New(s sumnet.Surface) *Classifier {
	c := &Classifier{params: s.Params()}
	if squares, ok := sumnet.As[sumnet.LeastSquares](s); ok {
		c.residuals = squares.HasResiduals()
	}
	if task, ok := sumnet.As[sumnet.Solvable](s); ok {
		c.tolerance = task.Tolerance()
	}
	if limited, ok := sumnet.As[sumnet.StepLimited](s); ok {
		c.maxStep = limited.MaxStep()
	}
	if n, ok := sumnet.As[Neural](s); ok {
		c.unit = 1
		if c.tolerance > 0 {
			c.unit = c.tolerance / standardTolerance
		}
		if decayed, ok := sumnet.As[sumnet.Regularised](s); !ok || decayed.Decay() == 0 {
			c.network = newNetwork(n)
		}
	}
	return c
}

// Saturates reports whether the surface is a network whose weights are free to grow without bound.
func (c *Classifier) Saturates() bool { return c.network != nil }

// Solves reports whether the surface has a task, and it counts as learnt at this energy.
func (c *Classifier) Solves(energy float64) bool { return c.tolerance > 0 && energy < c.tolerance }

// Classify says what kind of point x is. It runs as part of a job of [descent.Each].
func (c *Classifier) Classify(p *descent.Probe, x []float64) Verdict {
	s, failure := c.viewThrough(p).siteAt(x)
	if failure != nil {
		return *failure
	}
	v := decide(s, solved, kinked, sloping, curvingDown, settled)
	if v.is(NotStationary, Plateau, Undecided) {
		// To tests that look only nearby, the floor of a channel is just a gentle slope.
		if far := channel(s); far != nil {
			v = far
		}
	}
	v.Resolution = max(v.Resolution, s.resolution())
	return *v
}

// A step either returns a verdict on a site or, by returning nil, passes it to the next step.
type step func(site) *Verdict

// decide returns the verdict of the first step that has one.
func decide(s site, steps ...step) *Verdict {
	for _, step := range steps {
		if v := step(s); v != nil {
			return v
		}
	}
	return nil
}

// stationary decides a site at which the gradient vanishes, to rounding.
func stationary(s site) *Verdict { return decide(s, curvingDown, strictMinimum, degenerate) }

// degenerate decides a stationary site that the Hessian alone does not. If the evidence for a flat
// minimum falls short, it looks harder for evidence either way before it leaves the site undecided.
func degenerate(s site) *Verdict {
	f, v := floorOf(s)
	if v == nil {
		v = f.judge()
	}
	if v.is(Undecided) {
		slight := func(site) *Verdict { return f.withoutSlightSquares() }
		if second := decide(s, slight, lowerNearby); second != nil {
			return second
		}
	}
	return v
}
