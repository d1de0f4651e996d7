package descent_test

import (
	"math"
	"testing"

	. "github.com/gomlx/gomlx/pkg/core/graph" //nolint:staticcheck // The energies should read like their formulas.
	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/internal/property"
	"github.com/sumlab-go/sumlab/sumnet"
)

// wellFlow solves dx/dt = x − x³, the flow on the double well (1 − x²)²/4.
func wellFlow(x, t float64) float64 { return x / math.Sqrt(x*x+(1-x*x)*math.Exp(-2*t)) }

func well(x *Node) *Node { return MulScalar(Square(OneMinus(Square(x))), 0.25) }

func TestFlowMatchesClosedForms(t *testing.T) {
	for _, c := range []struct {
		name            string
		energy          func(x, y *Node) *Node
		exact           func(t float64) (x, y float64)
		until, accuracy float64
	}{
		{
			// An explicit method would need a billion steps here.
			"a stiff valley, turned", func(x, y *Node) *Node {
				return Add(MulScalar(Square(Sub(x, y)), 1e8/4), MulScalar(Square(Add(x, y)), 0.1/4))
			},
			func(t float64) (x, y float64) {
				slow, fast := 2*math.Exp(-0.1*t), math.Exp(-1e8*t)
				return slow + fast, slow - fast
			}, 30, 1e-5,
		},
		{
			"two double wells", func(x, y *Node) *Node { return Add(well(x), MulScalar(well(y), 1000)) },
			func(t float64) (x, y float64) { return wellFlow(0.1, t), wellFlow(-3, 1000*t) }, 10, 1e-5,
		},
		{
			"a slow escape from a saddle", func(x, y *Node) *Node { return Add(well(x), well(y)) },
			func(t float64) (x, y float64) { return wellFlow(1e-12, t), wellFlow(2, t) }, 40, 2e-3,
		},
		{
			"a minimum at infinity", func(x, y *Node) *Node { return Add(Exp(Neg(x)), Square(Square(y))) },
			func(t float64) (x, y float64) { return math.Log1p(t), 1 / math.Sqrt(1+8*t) }, 1e12, 1e-4,
		},
	} {
		x, y := c.exact(0)
		training := descent.Training{Optimiser: descent.GradientFlow{Until: c.until}, Every: 1}
		h := train(t, plane(c.energy), training, x, y)
		if h.Status != descent.Stopped || h.Final.Time != c.until {
			t.Errorf("%s is %s at %+v", c.name, h.Status, h.Final)
		}
		worst := 0.0
		for _, at := range h.Iterates {
			x, y := c.exact(at.Time)
			worst = max(worst, math.Hypot(at.X[0]-x, at.X[1]-y))
		}
		if !(worst < c.accuracy) {
			t.Errorf("%s is off by %g", c.name, worst)
		}
	}
}

func TestFlowIsOfOrderThree(t *testing.T) {
	wells := plane(func(x, y *Node) *Node { return Add(well(x), well(y)) })
	measure := func(tolerance float64) (miss, steps float64) {
		flow := descent.GradientFlow{Until: 2, Tolerance: tolerance}
		end := train(t, wells, descent.Training{Optimiser: flow}, 0.3, 1).Final
		return math.Abs(end.X[0] - wellFlow(0.3, 2)), float64(end.Iteration)
	}
	coarse, few := measure(1e-6)
	fine, many := measure(1e-9)
	if order := math.Log(coarse/fine) / math.Log(many/few); !(order > 2.7) {
		t.Errorf("the error falls from %g in %v steps to %g in %v, which is order %.1f", coarse, few, fine, many, order)
	}
}

func TestFlowIsTheLimitOfGradientDescent(t *testing.T) {
	e, start := must(sumnet.NewEnergy(sumnet.Figure1())), descent.Starts{Seed: 1}.At(3, 9)
	steps := train(t, e, descent.Training{Optimiser: descent.GradientDescent{Rate: 0.002}}, start...).Final
	flow := train(t, e, descent.Training{Optimiser: descent.GradientFlow{Until: steps.Time}}, start...).Final
	for i, x := range flow.X {
		if math.Abs(x-steps.X[i]) > 1e-3 {
			t.Fatalf("at time %v the flow is at %v, and gradient descent at %v", flow.Time, flow.X, steps.X)
		}
	}
}

func TestHowAFlowEnds(t *testing.T) {
	for name, c := range map[string]struct {
		energy func(x, y *Node) *Node
		want   descent.Status
	}{
		"a minimum":       {func(x, y *Node) *Node { return Add(Cos(x), Square(y)) }, descent.Converged},
		"a saddle":        {func(x, y *Node) *Node { return Add(Square(x), Cos(y)) }, descent.Stalled},
		"a blow-up":       {func(x, _ *Node) *Node { return Neg(Mul(x, Square(x))) }, descent.Stalled},
		"a domain's edge": {func(x, _ *Node) *Node { return Sqrt(x) }, descent.Stalled},
		"a slope":         {Add, descent.OutOfBudget},
	} {
		h := train(t, plane(c.energy), descent.Training{Optimiser: descent.GradientFlow{}, Budget: 1e5}, 1, 0)
		if h.Status != c.want {
			t.Errorf("at %s it is %s at %+v, want %s", name, h.Status, h.Final, c.want)
		}
	}
}

func TestTheFlowFollowsASmallParameterBesideALargeOne(t *testing.T) {
	// Here x rests at a million, while y falls from 0.001 as e^−2t.
	s := plane(func(x, y *Node) *Node {
		return Add(MulScalar(Square(AddScalar(x, -1e6)), 1e-9), Square(y))
	})
	h := train(t, s, descent.Training{Optimiser: descent.GradientFlow{Until: 2}}, 1e6, 1e-3)
	if want := 1e-3 * math.Exp(-4); math.Abs(h.Final.X[1]/want-1) > 1e-3 {
		t.Errorf("y is %v at the time %v, want %v", h.Final.X[1], h.Final.Time, want)
	}
}

// A parameter such as a date may lie very far from its zero.
func TestTheFlowDoesNotDependOnTheOrigin(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		origin := math.Pow(10, rapid.Float64Range(0, 9).Draw(t, "digits"))
		x := rapid.Float64Range(0.1, 3).Draw(t, "x")
		s := plane(func(x, y *Node) *Node { return Add(well(AddScalar(x, -origin)), Square(y)) })
		training := descent.Training{Optimiser: descent.GradientFlow{Until: 1}}
		h := must(descent.Train(t.Context(), s, training, []float64{origin + x, 0}))[0]
		if got, want := h.Final.X[0]-origin, wellFlow(x, 1); h.Status != descent.Stopped || math.Abs(got-want) > 1e-4 {
			t.Fatalf("it is %s at %v, want %v", h.Status, got, want)
		}
	})
}

// The best fit has an intercept of 0, at which the residuals cancel only to rounding.
func TestTheFlowComesToRestWhereTermsCancel(t *testing.T) {
	fit := plane(func(a, b *Node) *Node {
		sum := ZerosLike(a)
		for i, x := range []float64{1, -1, 0.5, 0.7, -1.2} {
			y := []float64{0.3, -1.1, 0.9, 2.2, -2.3}[i]
			sum = Add(sum, Square(AddScalar(Add(a, MulScalar(b, x)), -y)))
		}
		return sum
	})
	const slope = (0.3 + 1.1 + 0.45 + 1.54 + 2.76) / (1 + 1 + 0.25 + 0.49 + 1.44)
	for _, start := range must(descent.Starts{N: 10}.All(2)) {
		h := train(t, fit, descent.Training{Optimiser: descent.GradientFlow{}}, start...)
		if h.Status != descent.Converged || math.Hypot(h.X[0], h.X[1]-slope) > 1e-12 {
			t.Errorf("from %v it is %s at %v", start, h.Status, h.X)
		}
	}
}

// Here x is at rest at once, as nearly as rounding lets it be, while y is tiny and takes ages.
func TestTheFlowWaitsForASmallParameterBesideALargeOne(t *testing.T) {
	s := plane(func(x, y *Node) *Node {
		x = AddScalar(x, -1e9)
		return Add(Square(AddScalar(x, -0.3)), MulScalar(Square(AddScalar(y, -2e-6)), 1e-9))
	})
	h := train(t, s, descent.Training{Optimiser: descent.GradientFlow{}}, 1e9, 1e-6)
	if h.Status != descent.Converged || math.Abs(h.X[1]/2e-6-1) > 1e-6 {
		t.Errorf("it is %s at %v", h.Status, h.X)
	}
}
