package classify

import (
	"cmp"
	"math"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
	"github.com/sumlab-go/sumlab/sumnet"
)

// standardTolerance is the tolerance of a network whose energies are of order 1.
const standardTolerance = 1e-8

// A Classifier holds what all the points of one surface have in common. It is safe for concurrent use.
type Classifier struct {
	knowledge
	surface   sumnet.Surface
	dim       int
	tolerance float64  // the energy below which a point is a solution, or 0
	decay     float64  // a weight decay, which closes every valley to infinity
	network   *network // the units whose weights are free to grow; on most surfaces there are none

	formula sumnet.Surface      // the surface less any added decay, since a polynomial hides nothing
	pieces  sumnet.Continuation // nil unless the formula is known to have several
}

// A decayed surface is another one plus λ·Σp².
type decayed interface {
	Undecayed() (s sumnet.Surface, lambda float64)
}

// New returns a classifier for the surface.
func New(s sumnet.Surface) *Classifier {
	c := &Classifier{knowledge: anySurface, surface: s, formula: s, dim: len(s.Params()), network: new(network)}
	if d, ok := sumnet.As[decayed](s); ok {
		c.formula, c.decay = d.Undecayed()
	}
	c.Smooth = func(x, y []float64) bool { return sumnet.SmoothBetween(c.formula, x, y) }
	if pieces, known := sumnet.Pieces(c.formula); known {
		c.pieces, c.probes = pieces, formulaProbes
	}
	if task, ok := sumnet.As[sumnet.Solvable](s); ok {
		c.tolerance = task.Tolerance()
	}
	if neural, ok := sumnet.As[sumnet.Neural](s); ok {
		n := newNetwork(neural)
		if c.decay, c.network = neural.Decay(), n; c.decay > 0 {
			c.network = &network{surface: neural}
		}
		// What is known of networks holds for weights of order 1, which an Unscaled energy denies with a step limit of 0.
		if limited, ok := sumnet.As[sumnet.StepLimited](s); !ok || limited.MaxStep() > 0 {
			c.knowledge = networkOf(cmp.Or(c.tolerance/standardTolerance, 1), n)
		}
	}
	return c
}

// Saturates reports whether the surface is a network whose weights, of order 1, are free to grow without bound.
func (c *Classifier) Saturates() bool { return c.orderOne && len(c.network.units) > 0 }

// Solves reports whether the surface has a task, and this energy makes a solution.
func (c *Classifier) Solves(energy float64) bool { return c.tolerance > 0 && energy < c.tolerance }

// An examiner is a classifier at work on one point.
type examiner struct {
	*Classifier
	probe  *descent.Probe
	solver *continuation.Solver
	fixed  []int // the coordinates that stay held throughout, as across a channel
}

func (c *Classifier) examinerFor(p *descent.Probe) examiner {
	return examiner{Classifier: c, probe: p, solver: continuation.NewSolver(c.dim, c.Scale, p.Evaluate)}
}

// Classify says what kind of point x is. It runs as part of a job of [descent.Each].
func (c *Classifier) Classify(p *descent.Probe, x []float64) Verdict {
	e := c.examinerFor(p)
	point := e.solver.At(x)
	if !point.Finite() {
		return *verdict(Undecided, "the energy or its derivatives are not finite")
	}
	if c.Solves(point.Energy) {
		return *verdict(Solution, "the energy is below %.2g", c.tolerance)
	}
	s := e.siteAt(point)
	s.solver.Budget = c.budget
	v := s.examine()
	if v.Lower != nil && !(v.Lower.Energy < point.Energy) {
		v = verdict(Undecided, "%s, but not below the point itself", v.Reason)
	}
	v.Sizes = s.sizes
	if s.rest != nil { // A census keeps every verdict, and has no room for their Hessians.
		v.Rest = &sumnet.Point{X: slices.Clone(s.rest.X), Energy: s.rest.Energy}
	}
	v.Resolution = max(v.Resolution, c.sameLevel*max(1, math.Abs(point.Energy)/s.unit), s.level())
	if v.Limit == nil {
		v.Resolution = max(v.Resolution, worstRounding(point))
	}
	if v.Limit == nil && s.nearStationary && (v.Kind != Undecided || !s.isOnKink()) { // A cusp's slope is no guide.
		v.Resolution = max(v.Resolution, s.height())
	}
	return *v
}

// examine decides a site by the stationary point next to it, if there is one, and otherwise by where its slope leads.
func (s *site) examine() *Verdict {
	slope, exact := linear.Largest(s.Gradient), s.restored()
	exact.nearStationary = exact.isNearStationary()
	s.nearStationary = exact.nearStationary
	var near *Verdict
	if slope <= s.stationary || s.nearStationary {
		if at := exact.polished(); at != nil {
			near = exact.judgeBy(at)
		}
	}
	if near != nil && (near.isMinimum() || near.Kind == Channel) {
		return near
	}
	if near == nil && slope > s.stationary && s.isOnKink() {
		return s.judgeKink()
	}
	// To tests that look only nearby, the bottom of a channel is a gentle slope or a degenerate saddle.
	// So a valley that the site lies in comes first, unless it only begins below a way down.
	first := s.firstSection()
	if near != nil && near.Lower != nil && first.Energy < s.Energy-s.approachFall {
		return near
	}
	if v := cmp.Or(s.channel(first), near); v != nil {
		return v
	}
	if slope <= s.approaching {
		if v := s.limit(); slope <= s.stationary || v.Limit != nil {
			return v
		}
	}
	return verdict(NotStationary, "the gradient has an entry of size %.2g", slope)
}

// creep descends from the site within a box, until it converges or is below the target. Its steps are too short to jump
// a rim: a quarter of a size is well below the width of a sigmoid.
func (s *site) creep(box continuation.Box, target float64) continuation.Point {
	slow := continuation.NewSolver(s.dim, s.solver.Scale, s.probe.Evaluate)
	slow.Scale.MaxStep, slow.Steps, slow.Target = 0.25, s.budget, target
	return slow.Correct(s.X, box)
}

// limit decides a site with a slight slope, by where that leads.
func (s *site) limit() *Verdict {
	end := s.creep(continuation.Holding(s.X, nil), s.Energy-s.approachFall)
	fell := end.Energy < s.Energy-s.approachFall
	if !fell && s.Solves(end.Energy) {
		return verdict(Solution, "the weights stand for a limit that is a solution").withLimit(end.Energy)
	}
	if fell || s.rise(end.Point) < 0 && s.network.differs(s.X, end.X) {
		// Far along a channel the curvature is lost in rounding, and a corrector may take that for the valley's end.
		if !fell && s.rest != nil && end.Energy < s.rest.Energy-s.level() {
			return verdict(Undecided, "the energy still falls slowly, and the end of its valley was not found")
		}
		return s.fallsTo(Plateau, end.Point, "following the slight slope")
	}
	if at := s.siteAt(end.Point).polished(); at != nil {
		return s.judgeBy(at)
	}
	return verdict(Undecided, "there is a slight slope, but following it leads neither away nor to a stationary point")
}

// judgeBy decides the site by the stationary point that it stands for. If a firm curvature has vanished on the way
// there, that point is on the edge of a floor, and the way down from it may be none from the site.
func (s *site) judgeBy(at *site) *Verdict {
	v := at.judge()
	if v.Kind == Saddle && len(at.reduced.Free) < len(s.firm()) {
		return verdict(Undecided, "the point is next to the edge of a floor, where minima turn into saddles")
	}
	// If the site curves down by more than a minimum curves up, it is outside that one's bowl, and may drain elsewhere.
	if v.isMinimum() && v.Limit == nil && !s.nearStationary {
		dip, _ := s.lowestCurvature()
		if slices.ContainsFunc(at.reduced.Free, func(i int) bool { return at.pivot(i) < -dip }) {
			return verdict(Undecided, "a minimum is near, but the point is not clearly in its bowl")
		}
	}
	return v
}

// judge decides a site that is stationary, to rounding.
func (s *site) judge() (v *Verdict) {
	if s.noise().energy > kinkJump*s.unit { // Taken for rounding, a jump would hide both a fall and a climb.
		return verdict(Undecided, "the energy jumps next to the point, or has lost half its digits to rounding")
	}
	if v := s.curvesDown(); v != nil {
		return v
	}
	var ends []*sumnet.Point
	walks := len(s.null) > 0 && !s.isRedundant()
	if walks {
		if v := s.fadedChannel(); v != nil {
			return v
		}
		ends, v = s.walkFloor()
	}
	if v == nil {
		v = s.checkSeams()
	}
	if v == nil {
		v = s.checkBowl()
	}
	if v == nil {
		v = s.ease(ends)
	}
	if (v == nil || v.isMinimum()) && walks && !s.isLevelInwards() {
		v = verdict(Undecided, "the level set may be a valley to infinity, whose slope is lost in rounding this far out")
	}
	if v != nil {
		return v
	}
	if s.decay > 0 && slices.ContainsFunc(s.null, func(i int) bool { return s.decay < s.least[i] }) {
		return verdict(Undecided, "the decay is too weak for its slope along the level set to show above rounding")
	}
	if len(s.null) == 0 {
		return verdict(StrictMinimum, "the Hessian is positive definite, and predicts the gradient all around")
	}
	return verdict(FlatMinimum, "no slope or curvature can be resolved along %s, "+
		"and the energy curves up across that floor", directions(len(s.null)))
}
