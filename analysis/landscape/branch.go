package landscape

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
	"github.com/sumlab-go/sumlab/analysis/progress"
	"github.com/sumlab-go/sumlab/sumnet"
)

// maxStations limits the length of a branch. A smooth one needs a few dozen, and each fold or split about 15 more.
const maxStations = 2000

// A Family is a surface that depends on a setting, such as δ. [Decays] makes one.
type Family struct {
	Setting string                                      // its name
	At      func(value float64) (sumnet.Surface, error) // every surface must have the same parameters
	Log     bool                                        // the setting is positive, and is changed by factors
}

// A Branch is the track of a stationary point as a setting changes.
type Branch struct {
	Setting string
	Log     bool
	Params  []string
	Points  []BranchPoint // in the order in which they were passed
	Events  []Event

	// Status is Converged if the branch came to an end of the setting's range, which after a fold may be the end at which
	// it began. It is Stalled if the branch was lost, and OutOfBudget if it went on and on.
	Status descent.Status
}

// A BranchPoint is a stationary point at one value of the setting.
type BranchPoint struct {
	Value  float64
	X      []float64
	Energy float64
	Index  int // the number of the Hessian's negative eigenvalues; one that is lost in rounding keeps its last sign
}

// An Event is a place on a branch where an eigenvalue of the Hessian is zero. It has the index of the branch beyond.
type Event struct {
	BranchPoint
	Kind Bifurcation
}

// A Bifurcation is a way in which the number of stationary points changes.
type Bifurcation string

const (
	// Fold is where two stationary points, such as a minimum and a pass, merge and vanish. The branch turns back.
	Fold Bifurcation = "fold"
	// Split is where another branch crosses this one, as in a pitchfork. The branch goes straight on.
	Split Bifurcation = "split"
)

// FollowBranch follows a stationary point of any index while the setting goes from one value towards another.
// It begins at the stationary point to which Newton's method leads from x, and goes on round any folds.
// That point must not be degenerate, and if it has index 0, [Classify] must confirm that it is a minimum.
//
// Each event is located to about 10⁻⁵ of the setting's range. A stride covers at most a twentieth of that range, and
// is shorter where an eigenvalue heads for 0. So two events cancel unseen only if they come of a bump that is narrower
// than a stride. At a [Split] the other branch is not followed.
func FollowBranch(ctx context.Context, family Family, x []float64, from, to float64) (Branch, error) {
	switch length := math.Abs(to - from); {
	case family.At == nil:
		return Branch{}, errors.New("the family has no function At")
	case !(length > 0) || math.IsInf(length, 0):
		return Branch{}, fmt.Errorf("a branch must run between two different finite values, not from %v to %v", from, to)
	case family.Log && min(from, to) <= 0:
		return Branch{}, fmt.Errorf("the setting is changed by factors, so it must stay above 0, not go from %v to %v",
			from, to)
	}
	var start *sumnet.Point
	first, err := family.At(from)
	if err == nil {
		start, err = sumnet.At(first, x)
	}
	if err != nil {
		return Branch{}, err
	}
	// The point may begin next to 0, and the last surface shows how far it can move. A fold may turn
	// the branch back before then, so that surface need not exist.
	later := start
	if last, err := family.At(to); err == nil {
		p, _ := sumnet.At(last, x)
		later = cmp.Or(p, start)
	}
	r := &familyRange{Family: family, from: from, to: to, units: unitsAt(first, start, later)}
	curve, x := continuation.Family(r.evaluate), floats.DivTo(make([]float64, len(x)), x, r.units)
	here, ok := curve.Settle(x, 0, (1+floats.Norm(x, 2))/10, valleyAt(curve, x, len(x)).symmetries(x))
	if !ok {
		return Branch{}, cmp.Or(r.err, fmt.Errorf("no stationary point was found near the start, where the setting is %v; "+
			"descent.Descend and FindSaddles lead to one", from))
	}
	if curve.IsDegenerate(here) {
		return Branch{}, cmp.Or(r.err, fmt.Errorf("the stationary point at the start is degenerate, as on a fold or an "+
			"inflection, so no single branch leads from it; begin where the setting is not %v", from))
	}
	if here.Index == 0 {
		if err := checkMinimum(ctx, first, r.place(here.X)); err != nil {
			return Branch{}, err
		}
	}
	b := Branch{Setting: family.Setting, Log: family.Log, Params: first.Params(), Status: descent.Stalled}
	b.Points = append(b.Points, r.point(here))
	for next := range curve.Trace(here) {
		b.Points = append(b.Points, r.point(next))
		switch turned, changed := next.Turned(here), next.Index != here.Index; {
		case turned && changed:
			b.Events = append(b.Events, Event{r.point(next), Fold})
		case turned || changed: // The side branch of a pitchfork turns back and keeps its index.
			b.Events = append(b.Events, Event{r.point(next), Split})
		}
		if here = next; here.T == 0 || here.T == 1 {
			b.Status = descent.Converged
		} else if len(b.Points) == maxStations || ctx.Err() != nil {
			b.Status = descent.OutOfBudget
			break
		}
	}
	if err := cmp.Or(ctx.Err(), r.err); err != nil {
		return Branch{}, err
	}
	progress.Report(ctx, 1, 1)
	return b, nil
}

// checkMinimum refuses a start of index 0 that is not known to be a minimum.
// On a kink the Hessian is that of one side, and so is every index along the branch.
func checkMinimum(ctx context.Context, s sumnet.Surface, x []float64) error {
	c, err := Classify(ctx, s, x)
	if err != nil || c.Kind.IsLocalMinimum() || c.Kind == Solution {
		return err
	}
	return fmt.Errorf("the stationary point at the start has no negative curvature, "+
		"but its kind is %s, so it cannot be followed as a minimum: %s", c.Kind, c.Reason)
}

// A familyRange is a family whose setting goes between two values while t goes from 0 to 1,
// and whose parameters are measured in units of their own.
type familyRange struct {
	Family
	from, to float64
	units    []float64
	err      error                      // the first that the family gave
	surfaces map[float64]sumnet.Surface // the latest, by t, since a network's energy takes milliseconds to build
}

func (r *familyRange) value(t float64) float64 {
	if r.Log {
		return math.Pow(r.from, 1-t) * math.Pow(r.to, t)
	}
	return (1-t)*r.from + t*r.to
}

func (r *familyRange) point(s continuation.Station) BranchPoint {
	return BranchPoint{Value: r.value(s.T), X: r.place(s.X), Energy: s.Energy, Index: s.Index}
}

// place returns x in the family's own units.
func (r *familyRange) place(x []float64) []float64 {
	return floats.MulTo(make([]float64, len(x)), x, r.units)
}

// evaluate is a [continuation.Family]. The drift is a finite difference towards the middle of the range.
// It is of second order, since the tangent divides its error by an eigenvalue that vanishes where branches cross.
func (r *familyRange) evaluate(t float64, p *sumnet.Point) (drift []float64) {
	h, near, far := math.Copysign(2e-7, 0.5-t), &sumnet.Point{X: p.X}, &sumnet.Point{X: p.X}
	if r.err == nil {
		r.err = cmp.Or(r.evaluateAt(t, p, sumnet.Hessian),
			r.evaluateAt(t+h, near, sumnet.Gradient), r.evaluateAt(t+2*h, far, sumnet.Gradient))
	}
	if r.err != nil {
		p.Energy = math.NaN() // This ends the branch.
		return nil
	}
	drift = displaced(displaced(far.Gradient, -1, p.Gradient), -4, displaced(near.Gradient, -1, p.Gradient))
	floats.Scale(-1/(2*h), drift)
	return drift
}

func (r *familyRange) evaluateAt(t float64, p *sumnet.Point, order sumnet.Order) error {
	s, known := r.surfaces[t]
	if !known {
		var err error
		if s, err = r.At(r.value(t)); err == nil {
			err = checkPlaces(s, p.X)
		}
		if err != nil {
			return fmt.Errorf("where the setting is %v: %w", r.value(t), err)
		}
		if len(r.surfaces)%3 == 0 { // They come in threes, at t and beside it.
			r.surfaces = map[float64]sumnet.Surface{}
		}
		r.surfaces[t] = s
	}
	defer func(x []float64) { p.X = x }(p.X)
	p.X = r.place(p.X)
	if err := s.Evaluate([]*sumnet.Point{p}, order); err != nil {
		return err
	}
	floats.Mul(p.Gradient, r.units)
	for k := range p.Hessian {
		p.Hessian[k] *= r.units[k/len(p.X)] * r.units[k%len(p.X)]
	}
	return nil
}
