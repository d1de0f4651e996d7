package descent_test

import (
	"math"
	"math/rand/v2"
	"testing"

	. "github.com/gomlx/gomlx/pkg/core/graph" //nolint:staticcheck // The energies should read like their formulas.
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/sumnet"
)

func descendFrom(t *testing.T, s sumnet.Surface, start ...float64) descent.End {
	t.Helper()
	return must(descent.Descend(t.Context(), s, start))[0]
}

// The surfaces below have minima that are known by pencil. The function miss is zero at them.
var knownMinima = []struct {
	name   string
	energy func(x, y *Node) *Node
	start  []float64
	miss   func(x, y float64) float64
}{
	{
		"a distant bowl", func(x, y *Node) *Node { return Add(Square(AddScalar(x, -2000)), Square(AddScalar(y, 1e12))) },
		[]float64{0, 0}, func(x, y float64) float64 { return math.Hypot(x/2000-1, y/1e12+1) },
	},
	{
		"unlike scales", func(x, y *Node) *Node {
			u, v := MulScalar(x, 1e6), MulScalar(y, 1e-5)
			return Add(Square(OneMinus(u)), MulScalar(Square(Sub(v, Square(u))), 100))
		},
		[]float64{-1.2e-6, 1e5}, func(x, y float64) float64 { return math.Hypot(x*1e6-1, y*1e-5-1) },
	},
	{
		"a maximum", func(x, y *Node) *Node { return Add(Cos(x), Cos(y)) },
		[]float64{0, 0}, func(x, y float64) float64 { return math.Hypot(math.Abs(x)-math.Pi, math.Abs(y)-math.Pi) },
	},
	{
		"no curvature at the start", func(x, y *Node) *Node { return Add(Sin(x), Square(y)) },
		[]float64{0, 1}, func(x, y float64) float64 { return math.Hypot(x+math.Pi/2, y) },
	},
	{
		"a path into a saddle", func(x, y *Node) *Node { return Add(Square(x), Square(OneMinus(Square(y)))) },
		[]float64{3, 0}, func(x, y float64) float64 { return math.Hypot(x, math.Abs(y)-1) },
	},
	{
		"a saddle with no diagonal", func(x, y *Node) *Node {
			return Add(MulScalar(Mul(x, y), 4), Add(Square(Square(x)), Square(Square(y))))
		},
		[]float64{0, 0}, func(x, y float64) float64 { return math.Hypot(x+y, math.Abs(x)-1) },
	},
	{
		"an inflection", func(x, y *Node) *Node { return Add(Mul(Mul(x, Square(x)), OnePlus(x)), Square(y)) },
		[]float64{1, 1}, func(x, y float64) float64 { return math.Hypot(x+0.75, y) },
	},
	{
		"a ring", func(x, y *Node) *Node { return Square(OneMinus(Add(Square(x), Square(y)))) },
		[]float64{0.3, 2}, func(x, y float64) float64 { return math.Hypot(x, y) - 1 },
	},
	{
		"an idle parameter", func(x, _ *Node) *Node { return Square(OneMinus(x)) },
		[]float64{5, 3}, func(x, y float64) float64 { return math.Hypot(x-1, y-3) },
	},
	{
		"a turned quartic", func(x, y *Node) *Node { return Add(Square(Square(Add(x, y))), Square(Sub(x, y))) },
		[]float64{2, 1}, func(x, y float64) float64 { return math.Hypot((x+y)*(x+y), x-y) },
	},
	{
		"terms that cancel", func(x, y *Node) *Node { return Add(Sub(Exp(x), OnePlus(x)), Sub(y, OnePlus(Log(y)))) },
		[]float64{60, 9}, func(x, y float64) float64 { return math.Hypot(x, y-1) },
	},
}

func TestConvergenceIgnoresUnitsAndConstants(t *testing.T) {
	changes := [][2]float64{{1, 0}, {1e-30, 0}, {1e30, 0}, {1, 1e8}, {1, -1e8}, {1e-9, 1}}
	for _, c := range knownMinima {
		for _, change := range changes {
			s := plane(func(x, y *Node) *Node { return AddScalar(MulScalar(c.energy(x, y), change[0]), change[1]) })
			end := descendFrom(t, s, c.start...)
			if end.Status != descent.Converged || math.Abs(c.miss(end.X[0], end.X[1])) > 1e-9 {
				t.Errorf("%s, times %g plus %g, ends as %+v", c.name, change[0], change[1], end)
			}
		}
	}
}

func TestGeneratedFitsFindTheParametersThatMadeTheirData(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	magnitude := func() float64 { return math.Pow(10, 24*rng.Float64()-12) }
	for range 30 {
		height, rate := magnitude(), magnitude()
		want := []float64{height, rate, height * (0.1 + rng.Float64())}
		var times, values, start []float64
		for i := range 12 {
			times = append(times, float64(i)/3/rate)
			values = append(values, height*math.Exp(-float64(i)/3)+want[2])
		}
		for _, v := range want {
			start = append(start, v*math.Pow(5, 2*rng.Float64()-1))
		}
		s := must(sumnet.NewLeastSquares([]string{"height", "rate", "floor"}, func(b []*Node) []*Node {
			g := b[0].Graph()
			return []*Node{Sub(Add(decay(b[0], b[1], Const(g, times)), b[2]), Const(g, values))}
		}))
		end := descendFrom(t, s, start...)
		ratios := floats.DivTo(make([]float64, 3), end.X, want)
		if end.Status != descent.Converged || !floats.EqualApprox(ratios, []float64{1, 1, 1}, 1e-10) {
			t.Errorf("from %v the fit ends as %+v, want %v", start, end, want)
		}
	}
}

func TestADescentFindsItsWayOffAPlateau(t *testing.T) {
	// At a rate of 900 the exponentials underflow, and every derivative by the rate is exactly zero.
	r := readRegression("BoxBOD")
	s := must(sumnet.NewLeastSquares(r.names, func(b []*Node) []*Node { return []*Node{r.residuals(b)} }))
	for _, rate := range []float64{50, 900} {
		if end := descendFrom(t, s, 1, rate); !r.agrees(end) {
			t.Errorf("from the rate %v the fit ends as %+v", rate, end)
		}
	}
}

func TestWhatIsNoMinimumIsNotConverged(t *testing.T) {
	for name, energy := range map[string]func(x, y *Node) *Node{
		"a kink":                 func(x, y *Node) *Node { return Add(Abs(x), Square(y)) },
		"a turned kink":          func(x, y *Node) *Node { return Add(Abs(Sub(x, MulScalar(y, 0.3))), Square(Add(x, y))) },
		"the edge of the domain": func(x, y *Node) *Node { return Add(Sqrt(x), Square(y)) },
		"a faint slope":          func(x, y *Node) *Node { return Add(MulScalar(x, 1e-20), Square(y)) },
		"a tail":                 func(x, y *Node) *Node { return Add(Reciprocal(x), Square(y)) },
		"a cubic":                func(x, y *Node) *Node { return Add(Mul(x, Square(x)), Square(y)) },
		"a hidden maximum":       func(x, y *Node) *Node { return AddScalar(Add(Cos(OneMinus(x)), Square(y)), 1e20) },
	} {
		end := descendFrom(t, plane(energy), 1, 1)
		if atOrigin := floats.Norm(end.X, 2) < 1e-9; end.Status == descent.Converged && (!atOrigin || name == "a cubic") {
			t.Errorf("%s ends as %+v", name, end)
		}
	}
}

func TestANetworkLeavesASaddle(t *testing.T) {
	// This point is stationary at E = 2.56, with one negative eigenvalue.
	saddle := []float64{0, -2, 0, 1, 2, 1, 0, 2, 2}
	if end := descendFrom(t, must(sumnet.NewEnergy(sumnet.Figure1())), saddle...); end.Energy > 2.5 {
		t.Errorf("the descent ends as %+v", end)
	}
}

type wrapped struct{ sumnet.Surface }

func (w wrapped) Unwrap() sumnet.Surface { return w.Surface }

func TestAWrappedNetworkDescendsLikeTheNetwork(t *testing.T) {
	e := must(sumnet.NewEnergy(sumnet.Figure1()))
	for i := range 5 {
		start := descent.Starts{Seed: 1}.At(i, 9)
		if got, want := descendFrom(t, wrapped{e}, start...), descendFrom(t, e, start...); !floats.Equal(got.X, want.X) {
			t.Errorf("start %d ends as %+v, want %+v", i, got, want)
		}
	}
	if got := len(descent.Optimisers(wrapped{e})); got != 10 {
		t.Errorf("%d optimisers can run on it, want 10", got)
	}
}

func TestSearchesStepBackIntoTheDomain(t *testing.T) {
	barrier := plane(func(u, v *Node) *Node { return Sub(Add(u, v), Add(Log(u), Log(v))) })
	inside := func(_ int, x []float64) { x[0], x[1] = math.Exp(x[0]), math.Exp(x[1]) }
	rules := descent.Rules{Starts: descent.Starts{N: 50, Transform: inside}, Budget: 2000, Target: 2 + 1e-10}
	field := []descent.Optimiser{descent.BFGS{}, descent.ConjugateGradient{}, descent.Newton{}}
	for _, r := range must(descent.Race(t.Context(), barrier, rules, field...)) {
		if r.Count(descent.Succeeded) != 50 {
			t.Errorf("%s succeeds in %v, and diverges %d times", r.Name, r.Success(), r.Count(descent.Diverged))
		}
	}
}

// The intercept is tiny beside the data, so its last digits change the energy by far less than the data's rounding.
func TestALineThroughTheOriginConverges(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for trial := range 100 {
		xs, ys := make([]float64, 20), make([]float64, 20)
		for k := range xs {
			xs[k] = 4 * rng.Float64()
			ys[k] = 2e6*xs[k] + 1e3*rng.NormFloat64()
		}
		fit := must(sumnet.NewLeastSquares([]string{"slope", "intercept"}, func(p []*Node) []*Node {
			return []*Node{Sub(Add(Mul(p[0], Const(p[0].Graph(), xs)), p[1]), Const(p[0].Graph(), ys))}
		}))
		intercept, _ := stat.LinearRegression(xs, ys, nil, false)
		if end := descendFrom(t, fit, 1e6, 0); end.Status != descent.Converged || math.Abs(end.X[1]-intercept) > 1e-7 {
			t.Errorf("trial %d: got %+v, want the intercept %v", trial, end, intercept)
		}
	}
}

// Multiplied out, Rosenbrock's function is rounded like its terms, and neither its value nor its curvature says so.
func TestTermsThatCancelDoNotStopADescentEarly(t *testing.T) {
	s := must(sumnet.NewSurface([]string{"x", "y"}, func(p []*Node) *Node {
		x, y := p[0], p[1]
		valley := Add(Sub(Square(y), MulScalar(Mul(y, Square(x)), 2)), Square(Square(x)))
		return AddScalar(Add(MulScalar(valley, 100), Sub(Square(x), MulScalar(x, 2))), 1)
	}))
	for i, end := range must(descent.Descend(t.Context(), s, must(descent.Starts{N: 100, Seed: 1}.All(2))...)) {
		if end.Status != descent.Converged || math.Abs(end.X[0]-1) > 1e-10 {
			t.Errorf("start %d ends as %+v", i, end)
		}
	}
}
