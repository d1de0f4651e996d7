package landscape_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
)

// As b grows, each model tends to a constant or a line, whose least error is known.
// Many descents follow it until rounding stops them.
func TestAFitThatRunsOutUntilRoundingStopsItIsAChannel(t *testing.T) {
	rng, ts, ys := rand.New(rand.NewPCG(1, 1)), make([]float64, 40), make([]float64, 40)
	for i := range ts {
		ts[i] = 2 * rng.Float64()
		ys[i] = ts[i] + ts[i]*ts[i]/7 + rng.NormFloat64()/20
	}
	constant := stat.Variance(ys, nil) * float64(len(ys)-1)
	for name, c := range map[string]struct {
		model func(p []node, t node) node
		dim   int
		limit float64
	}{
		"a·exp(−t/b)": {func(p []node, t node) node {
			return mul(p[0], graph.Exp(graph.Neg(graph.Div(t, p[1]))))
		}, 2, constant},
		"a/(b + t)": {func(p []node, t node) node { return graph.Div(p[0], add(p[1], t)) }, 2, constant},
		"at/(b + t)": {func(p []node, t node) node { return graph.Div(mul(p[0], t), add(p[1], t)) },
			2, floats.Dot(ys, ys) - math.Pow(floats.Dot(ts, ys), 2)/floats.Dot(ts, ts)},
		"a/(b + t) + c": {func(p []node, t node) node { return add(graph.Div(p[0], add(p[1], t)), p[2]) },
			3, constant * (1 - math.Pow(stat.Correlation(ts, ys, nil), 2))},
	} {
		s := surfaceOf(c.dim, func(p []node) node { return squaredError(c.model(p, column(p, ts...)), column(p, ys...)) })
		census, far, channels := ok(landscape.TakeCensus(t.Context(), s, descent.Starts{N: 100, Seed: 1})), 0, 0
		for _, end := range census.Ends {
			if end.Group < 0 || math.Abs(end.X[1]) < 100 {
				continue
			}
			far++
			if g := census.Groups[end.Group]; g.Kind == landscape.Channel && math.Abs(g.Energy/c.limit-1) < 1e-7 {
				channels++
			}
		}
		if far < 20 || channels < far*95/100 {
			t.Errorf("%s: of %d far ends, %d are channels with the limit %v", name, far, channels, c.limit)
		}
	}
}

// Above a constant, the fall of this valley is lost in rounding past y = 1e8. What lies ahead still counts.
func TestAFadedValleyIsAChannelOnlyIfItGoesOn(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 12 {
		y, constant := math.Pow(10, 9+9*rng.Float64()), math.Pow(10, 3*rng.Float64())
		at := y * math.Pow(30, 0.1+0.9*rng.Float64())
		ahead := func(p []node) node { return plus(times(p[1], 1/at), -1) }
		bump := func(p []node) node { return graph.Exp(graph.Neg(square(times(ahead(p), 50)))) }
		kindWith := func(rest expression) landscape.Classification {
			return kindAt(t, surfaceOf(3, func(p []node) node {
				return plus(total(runaway(p), square(p[2]), rest(p)), constant)
			}), append(onRunaway(y), 0))
		}
		c := kindWith(func(p []node) node { return square(p[2]) })
		if c.Kind != landscape.Channel || math.Abs(c.Energy/constant-1) > 1e-12 || math.Abs(c.Rate-2) > 0.05 ||
			!slices.Equal(c.Diverging, []string{"x1"}) {
			t.Errorf("at y = %v above %v, got %+v", y, constant, c)
		}
		for name, rest := range map[string]expression{
			"a wall":             func(p []node) node { return square(relu(ahead(p))) },
			"a cliff":            func(p []node) node { return graph.Neg(square(relu(ahead(p)))) },
			"a dam":              bump,
			"a well":             func(p []node) node { return graph.Neg(bump(p)) },
			"a ridge":            func(p []node) node { return mul(square(p[2]), times(p[1], -1/at)) },
			"a stretch of ridge": func(p []node) node { return mul(square(p[2]), times(bump(p), -2)) },
		} {
			if c := kindWith(rest); c.Kind == landscape.Channel {
				t.Errorf("at y = %v above %v, with %s at %v: %s", y, constant, name, at, c.Reason)
			}
		}
	}
}

// Each valley is level to rounding at y, and rises towards the origin. But that is not as a power of y.
func TestAFadedValleyWithoutAPowerLawIsNoChannel(t *testing.T) {
	for name, profile := range map[string]func(y node) node{
		"an exponential tail":   func(y node) node { return graph.Exp(graph.Neg(y)) },
		"a floor":               func(y node) node { return square(relu(plus(graph.Neg(y), 30))) },
		"a power that ends":     func(y node) node { return relu(plus(graph.Reciprocal(y), -1.0/30)) },
		"a power on a terrace":  func(y node) node { return graph.MaxScalar(graph.Reciprocal(square(y)), 1e-3) },
		"a power above a cliff": func(y node) node { return graph.Div(relu(graph.Sign(plus(graph.Neg(y), 30))), y) },
	} {
		s := surfaceOf(2, func(p []node) node { return plus(add(square(p[0]), profile(p[1])), 1) })
		for y := 50.0; y < 1e15; y *= 7 {
			if c := kindAt(t, s, []float64{0, y}); c.Kind == landscape.Channel {
				t.Errorf("%s at y = %v: %s", name, y, c.Reason)
			}
		}
	}
}

// The constant hides the falls of this valley well before it changes. But the change itself is plain.
func TestAConstantDoesNotHideWhatLiesAheadOfAChannel(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 12 {
		constant := math.Pow(10, 8*rng.Float64())
		at := math.Pow(10, 7.5+3*rng.Float64()) / math.Sqrt(constant)
		ahead := func(p []node) node { return plus(times(p[1], 1/at), -1) }
		for name, rest := range map[string]expression{
			"nothing": func(p []node) node { return square(p[2]) },
			"a wall":  func(p []node) node { return add(square(p[2]), square(relu(ahead(p)))) },
			"a cliff": func(p []node) node { return sub(square(p[2]), square(relu(ahead(p)))) },
			"a ridge": func(p []node) node { return mul(square(p[2]), plus(times(p[0], at), -1)) },
		} {
			s := surfaceOf(3, func(p []node) node { return plus(add(runaway(p), rest(p)), constant) })
			if c := kindAt(t, s, append(onRunaway(20), 0)); (c.Kind == landscape.Channel) != (name == "nothing") {
				t.Errorf("above %v, with %s at %v: %s", constant, name, at, c.Reason)
			}
		}
	}
}

// The power law holds right up to a terrace, whose edge is one of the places at which the valley is examined.
// So only its limit, which is below the terrace, shows that the point is not on that law.
func TestALawThatDoesNotLeadToThePointMakesNoChannel(t *testing.T) {
	for edge := 300.0; edge < 1e5; edge *= 3 {
		s := surfaceOf(2, func(p []node) node {
			return plus(add(square(p[0]), graph.MaxScalar(graph.Reciprocal(square(p[1])), 1/(edge*edge))), 1)
		})
		if c := kindAt(t, s, []float64{0, 1024 * edge}); c.Kind == landscape.Channel {
			t.Errorf("with the edge at %v: %s", edge, c.Reason)
		}
	}
}
