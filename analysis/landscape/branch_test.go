package landscape_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/internal/property"
	"github.com/sumlab-go/sumlab/sumnet"
)

// normalForm is the family x^power/power − a·x^lower/lower + (y − x²)². The last term bends the branch.
func normalForm(power, lower float64) landscape.Family {
	return landscape.Family{Setting: "a", At: func(a float64) (sumnet.Surface, error) {
		return sumnet.NewSurface([]string{"x", "y"}, func(p []*graph.Node) *graph.Node {
			x, bend := p[0], graph.Square(graph.Sub(p[1], graph.Square(p[0])))
			return graph.Add(bend, graph.Sub(graph.DivScalar(graph.PowScalar(x, power), power),
				graph.MulScalar(graph.PowScalar(x, lower), a/lower)))
		})
	}}
}

func wantEvent(t *testing.T, b landscape.Branch, kind landscape.Bifurcation, end landscape.BranchPoint) {
	t.Helper()
	if b.Status != descent.Converged || len(b.Events) != 1 || b.Events[0].Kind != kind {
		t.Fatalf("the branch is %s, with the events %+v; want one %s", b.Status, b.Events, kind)
	}
	wantClose(t, "the setting at the event", b.Events[0].Value, 0, 3e-5)
	last := b.Points[len(b.Points)-1]
	if last.Value != end.Value || last.Index != end.Index || math.Abs(last.X[0]-end.X[0]) > 1e-9 {
		t.Errorf("the branch ends at %+v, want %+v", last, end)
	}
}

// The stationary points of x³/3 − a·x are x = ±√a: a minimum and a saddle, which merge at a = 0.
func TestBranchGoesRoundAFold(t *testing.T) {
	b := ok(landscape.FollowBranch(t.Context(), normalForm(3, 1), []float64{2.1, 4}, 4, -1))
	wantEvent(t, b, landscape.Fold, landscape.BranchPoint{Value: 4, X: []float64{-2}, Index: 1})
	for _, p := range b.Points {
		wantClose(t, "x²", p.X[0]*p.X[0], p.Value, 1e-9)
		if math.Abs(p.X[0]) > 1e-5 && (p.Index == 1) != (p.X[0] < 0) {
			t.Errorf("the index is %d at x = %g", p.Index, p.X[0])
		}
	}
}

// The stationary points of x⁴/4 − a·x²/2 are x = 0, and x = ±√a once a is positive.
func TestBranchCrossesAPitchfork(t *testing.T) {
	stem := ok(landscape.FollowBranch(t.Context(), normalForm(4, 2), []float64{0, 0}, -1, 2))
	wantEvent(t, stem, landscape.Split, landscape.BranchPoint{Value: 2, X: []float64{0}, Index: 1})
	prong := ok(landscape.FollowBranch(t.Context(), normalForm(4, 2), []float64{1, 1}, 1, -2))
	wantEvent(t, prong, landscape.Split, landscape.BranchPoint{Value: 1, X: []float64{-1}})
}

// The minimum of exp(−x) + λ·x² has x + ln(2x) = ln(1/λ).
func TestBranchGrowsLikeALogarithm(t *testing.T) {
	tail := ok(sumnet.NewSurface([]string{"x"}, func(p []*graph.Node) *graph.Node { return graph.Exp(graph.Neg(p[0])) }))
	b := ok(landscape.FollowBranch(t.Context(), landscape.Decays(tail), []float64{3}, 1e-2, 1e-30))
	if last := b.Points[len(b.Points)-1]; b.Status != descent.Converged || last.Value != 1e-30 || b.Events != nil {
		t.Fatalf("the branch is %s at %+v, after %v", b.Status, last, b.Events)
	}
	for _, p := range b.Points {
		wantClose(t, "x + ln 2x", p.X[0]+math.Log(2*p.X[0]), -math.Log(p.Value), 1e-8)
	}
}

func TestBranchInDeltaArrivesWhereDescentDoes(t *testing.T) {
	family := landscape.Family{Setting: "δ", At: func(delta float64) (sumnet.Surface, error) {
		return sumnet.NewEnergy(sumnet.Figure1(), sumnet.Decay(1e-3), sumnet.Delta(delta))
	}}
	designed := []float64{4.4, -8.8, 8, 4, 4.4, 4, 2.2, 14, 6}
	start := ok(descent.Descend(t.Context(), ok(family.At(0.1)), designed))[0]
	b := ok(landscape.FollowBranch(t.Context(), family, start.X, 0.1, 0.2))
	want := ok(descent.Descend(t.Context(), ok(family.At(0.2)), designed))[0]
	wantClose(t, "the last energy", b.Points[len(b.Points)-1].Energy, want.Energy, 1e-10)
}

func TestFollowBranchRefuses(t *testing.T) {
	fold, x := normalForm(3, 1), []float64{1, 1}
	failing := landscape.Family{At: func(a float64) (sumnet.Surface, error) {
		if a < 0.5 {
			return nil, errors.New("too small")
		}
		return fold.At(a)
	}}
	follow := func(ctx context.Context, f landscape.Family, x []float64, from, to float64) error {
		_, err := landscape.FollowBranch(ctx, f, x, from, to)
		return err
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	for want, err := range map[string]error{
		"no function":         follow(t.Context(), landscape.Family{}, x, 1, 2),
		"no surface":          follow(t.Context(), landscape.Decays(nil), x, 1, 2),
		"different finite":    follow(t.Context(), fold, x, 1, math.NaN()),
		"above 0":             follow(t.Context(), landscape.Decays(ok(fold.At(1))), x, 1, 0),
		"2 parameters":        follow(t.Context(), fold, x[:1], 1, 2),
		"no stationary point": follow(t.Context(), fold, x, -1, 2),
		"too small":           follow(t.Context(), failing, x, 1, 0),
		"canceled":            follow(stopped, fold, x, 1, 2),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
}

// The minimum of (x² − 1)²/4 − a·x meets two folds as a goes from −1 to 1. Where x is small beside 1 or beside another
// parameter, one stride could cross from the lower branch to the upper. The branch may be lost, but must not do that.
func TestABranchDoesNotJumpOverItsFolds(t *testing.T) {
	for _, c := range []struct{ unit, other float64 }{{0.01, 0}, {1e-4, 0}, {1e-6, 0}, {1, 100}, {1, 1e4}, {1, 1e6}} {
		family := landscape.Family{Setting: "a", At: func(a float64) (sumnet.Surface, error) {
			return surfaceOf(2, func(p []node) node {
				x := graph.DivScalar(p[0], c.unit)
				wells := sub(graph.DivScalar(square(plus(square(x), -1)), 4), graph.MulScalar(x, a))
				return add(wells, square(plus(p[1], -c.other)))
			}), nil
		}}
		b := ok(landscape.FollowBranch(t.Context(), family, []float64{-1.3247 * c.unit, c.other}, -1, 1))
		if b.Status != descent.Stalled && len(b.Events) != 2 {
			t.Errorf("%+v: the branch has %s with %d events, want 2 folds", c, b.Status, len(b.Events))
		}
	}
}

// Next to a cusp, x⁴/4 − εx²/2 − ax has folds at x = ±√(ε/3). And the origin of x⁴/4 + (a² − ε)·x²/2 splits at a = ±√ε.
// For a small ε, either pair lies well within one stride.
func TestABranchFindsTwoEventsThatAreCloseTogether(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		epsilon := math.Pow(10, rapid.Float64Range(-6, -2).Draw(t, "exponent"))
		start := rapid.Float64Range(-1.2, -0.5).Draw(t, "start")
		for kind, c := range map[landscape.Bifurcation]struct {
			x, from, first float64
			terms          func(a float64) (square, linear float64)
		}{
			landscape.Fold: {start, start * (start*start - epsilon), 2 * math.Pow(epsilon/3, 1.5),
				func(a float64) (float64, float64) { return -epsilon, -a }},
			landscape.Split: {0, start, -math.Sqrt(epsilon), func(a float64) (float64, float64) { return a*a - epsilon, 0 }},
		} {
			family := landscape.Family{At: func(a float64) (sumnet.Surface, error) {
				var q quartic
				q.square, q.linear = c.terms(a)
				return q, nil
			}}
			b := ok(landscape.FollowBranch(t.Context(), family, []float64{c.x}, c.from, 1))
			if len(b.Events) != 2 || b.Status != descent.Converged {
				t.Fatalf("the branch has %s with the events %+v, want two of the kind %s", b.Status, b.Events, kind)
			}
			for k, want := range []float64{c.first, -c.first} {
				if e := b.Events[k]; e.Kind != kind || math.Abs(e.Value-want) > 1e-4 {
					t.Fatalf("got %+v, want a %s at %g", e, kind, want)
				}
			}
		}
	})
}

// The centre of a quartic with no linear term is always stationary. Where its curvature changes sign another branch
// crosses it: in a pitchfork if there is no cubic term, and otherwise at a slant, in a transcritical bifurcation.
func TestABranchGoesStraightOnWhereAnotherCrossesIt(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		draw := func(name string, from, to float64) float64 { return rapid.Float64Range(from, to).Draw(t, name) }
		crossing, speed, bend := draw("crossing", 0.2, 0.8), draw("speed", -2, 2), draw("bend", -2, 2)
		centre := func(a float64) float64 { return 1 + a*(speed+a*bend) }
		for _, cubic := range []float64{0, draw("cubic", 0.1, 10)} {
			family := landscape.Family{At: func(a float64) (sumnet.Surface, error) {
				return quartic{centre: centre(a), cubic: cubic, square: crossing - a}, nil
			}}
			b := ok(landscape.FollowBranch(t.Context(), family, []float64{1}, 0, 1))
			if last := b.Points[len(b.Points)-1]; last.Value != 1 || math.Abs(last.X[0]-centre(1)) > 1e-9 {
				t.Fatalf("the branch has %s at %+v, want it to end at x = %g", b.Status, last, centre(1))
			}
			if len(b.Events) != 1 || b.Events[0].Kind != landscape.Split || math.Abs(b.Events[0].Value-crossing) > 1e-5 {
				t.Fatalf("got the events %+v, want one split at %g", b.Events, crossing)
			}
		}
	})
}

// The origin of y² − a·x² is a saddle for every positive a, also once a is lost in rounding beside the other curvature.
func TestACurvatureThatFadesIsNoEvent(t *testing.T) {
	family := landscape.Family{Log: true, At: func(a float64) (sumnet.Surface, error) {
		return surfaceOf(2, func(p []node) node { return sub(square(p[1]), times(square(p[0]), a)) }), nil
	}}
	b := ok(landscape.FollowBranch(t.Context(), family, []float64{0, 0}, 1, 1e-16))
	if last := b.Points[len(b.Points)-1]; b.Status != descent.Converged || b.Events != nil || last.Index != 1 {
		t.Errorf("the branch has %s at %+v, after the events %+v", b.Status, last, b.Events)
	}
}

// The inflection of x³ curves down on one side and up on the other, but it is no saddle of index 1 and no minimum.
func TestABranchDoesNotBeginOnAnInflection(t *testing.T) {
	family := landscape.Family{At: func(a float64) (sumnet.Surface, error) {
		return surfaceOf(2, func(p []node) node { return add(graph.PowScalar(p[0], 3), square(plus(p[1], -a))) }), nil
	}}
	for _, x := range []float64{-1e-4, -1e-10, 1e-10, 1e-4} {
		b, err := landscape.FollowBranch(t.Context(), family, []float64{x, 0}, 0, 1)
		if err == nil || !strings.Contains(err.Error(), "degenerate") {
			t.Errorf("from x = %g: got %d points, and the error %v", x, len(b.Points), err)
		}
	}
}

// A quartic is u⁴/4 + cubic·u³/3 + square·u²/2 + linear·u, where u = x − centre.
// It is written by hand, since a branch needs a hundred of them.
type quartic struct{ centre, cubic, square, linear float64 }

func (quartic) Params() []string { return []string{"x"} }

func (q quartic) Evaluate(points []*sumnet.Point, _ sumnet.Order) error {
	for _, p := range points {
		u := p.X[0] - q.centre
		p.Energy = u * (u*u*u/4 + q.cubic*u*u/3 + q.square*u/2 + q.linear)
		p.Gradient = []float64{u*u*u + q.cubic*u*u + q.square*u + q.linear}
		p.Hessian = []float64{3*u*u + 2*q.cubic*u + q.square}
	}
	return nil
}

// At the origin a ReLU network's Hessian is the decay's alone, but under a weak decay waking a unit lowers the energy.
func TestAKinkIsNotFollowedAsAMinimum(t *testing.T) {
	e := figure1With(func(x node) node { return graph.MaxScalar(x, 0) })
	b, err := landscape.FollowBranch(t.Context(), landscape.Decays(e), make([]float64, 9), 1e-2, 1e-3)
	if err == nil || !strings.Contains(err.Error(), "cannot be followed as a minimum") {
		t.Errorf("got %d points, and the error %v", len(b.Points), err)
	}
}
