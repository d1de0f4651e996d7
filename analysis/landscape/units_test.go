package landscape_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

// inUnits returns the surface whose parameter i is that of f times units[i].
func inUnits(f expression, units ...float64) sumnet.Surface {
	return surfaceOf(len(units), func(p []node) node {
		own := make([]node, len(p))
		for i, unit := range units {
			own[i] = graph.DivScalar(p[i], unit)
		}
		return f(own)
	})
}

// A curve that cannot bend the way its data do is best when it is straight, which takes an infinite amplitude.
// The limit of that channel is the error of linear regression. A descent ends so far along it
// that the valley's curvature is lost in rounding.
func TestAFitThatTendsToALineIsAChannelInAnyUnits(t *testing.T) {
	models := map[string]func(p []node, x node) node{
		"exponential": func(p []node, x node) node { return add(mul(p[0], graph.Exp(mul(p[1], x))), p[2]) },
		"sine":        func(p []node, x node) node { return mul(p[0], graph.Sin(add(mul(p[1], x), p[2]))) },
	}
	for name, model := range models {
		rng := rand.New(rand.NewPCG(4, 4))
		for range 8 {
			var xs, ys []float64
			for range 12 {
				x := 4 * rng.Float64()
				xs, ys = append(xs, x), append(ys, 1+x*x/4+rng.NormFloat64()/5)
			}
			intercept, slope := stat.LinearRegression(xs, ys, nil, false)
			limit := 0.0
			for k, x := range xs {
				residual := intercept + slope*x - ys[k]
				limit += residual * residual
			}
			fit := func(p []node) node { return squaredError(model(p, column(p, xs...)), column(p, ys...)) }
			start := map[string][]float64{"exponential": {-10, -0.1, 10}, "sine": {-10, 0.1, math.Pi}}[name]
			end := ok(descent.Descend(t.Context(), surfaceOf(3, fit), start))[0]
			for _, units := range [][]float64{{1, 1, 1}, {1e-5, 1, 1}, {1e-9, 1e-3, 1}, {1, 1e7, 1}, {1e-7, 1e9, 1e-7}} {
				c := kindAt(t, inUnits(fit, units...), floats.MulTo(make([]float64, 3), end.X, units))
				if c.Kind != landscape.Channel || math.Abs(c.Energy-limit) > 1e-7 {
					t.Errorf("%s in the units %g: got a %s at %v, want a channel to %v", name, units, c.Kind, c.Energy, limit)
				}
			}
		}
	}
}

// A value near 0 says nothing of a parameter's units.
func TestAParameterInLargeUnitsMayBeZero(t *testing.T) {
	line := func(p []node) node {
		return squaredError(add(mul(p[0], counting(p, 5)), p[1]), times(counting(p, 5), 2))
	}
	// Without a width the peak is a constant, wherever its centre. Data that rise at both ends make that a minimum
	// for as long as the centre is near their middle, and a saddle further off.
	peak := func(p []node) node {
		model := mul(p[0], graph.Exp(graph.Neg(square(mul(p[1], sub(counting(p, 5), p[2]))))))
		return squaredError(model, column(p, 3, 1, 1, 1.5, 3.5))
	}
	for _, unit := range []float64{1, 1e4, 1e8, 1e12} {
		if c := kindAt(t, inUnits(line, unit, unit), []float64{2 * unit, 0}); c.Kind != landscape.StrictMinimum {
			t.Errorf("in units of %g the best line is a %s: %s", unit, c.Kind, c.Reason)
		}
		if c := kindAt(t, inUnits(peak, 1, unit, 1), []float64{2, 0, 3}); c.Kind != landscape.FlatMinimum {
			t.Errorf("in units of %g the flattened peak is a %s: %s", unit, c.Kind, c.Reason)
		}
	}
}

// Atoms in metres are all within typing distance of each other, and a 0 among the coordinates does not change that.
func TestAZeroDoesNotHideThatTheOtherParametersAreTiny(t *testing.T) {
	bottom := math.Asin(-0.2)
	for _, unit := range []float64{1, 1e-10, 1e-16} {
		s := inUnits(tiltedEggBox, unit, unit)
		for _, y := range []float64{0, 1e-20, 1e-9, 1e-3} {
			if c := kindAt(t, s, []float64{unit, y * unit}); c.Kind != landscape.NotStationary {
				t.Errorf("in units of %g the slope at (1, %v) is a %s: %s", unit, y, c.Kind, c.Reason)
			}
		}
		for x, want := range map[float64]landscape.Kind{bottom: landscape.StrictMinimum, math.Pi - bottom: landscape.Saddle} {
			if c := kindAt(t, s, []float64{x * unit, 0}); c.Kind != want {
				t.Errorf("in units of %g the %s is a %s: %s", unit, want, c.Kind, c.Reason)
			}
		}
	}
}

// Just off the floor of a stiff, curved valley, the curvature along it is all error, and Newton's step looks short.
// A minimum further down the valley must not lend the point its kind. Only at x = 1 is this valley level.
func TestAPointOnTheSlopeOfAStiffValleyIsNoMinimum(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		stiffness := math.Pow(10, 6+5*rng.Float64())
		s := surfaceOf(2, func(p []node) node {
			return add(square(plus(p[0], -1)), times(square(sub(p[1], square(p[0]))), stiffness))
		})
		off := math.Copysign(math.Pow(10, -7-3*rng.Float64()), rng.NormFloat64())
		for _, x := range []float64{1, 1 + math.Pow(10, -1-3*rng.Float64()), 1 - math.Pow(10, -1-3*rng.Float64())} {
			if c := kindAt(t, s, []float64{x, x*x + off}); c.Kind.IsLocalMinimum() != (x == 1) {
				t.Fatalf("with the stiffness %.2g, %.2g off the floor at %v, got %s: %s", stiffness, off, x, c.Kind, c.Reason)
			}
		}
	}
}

// Each of these is convex, and its terms of order 1 cancel to 0 at its minimum, the origin.
// Next to that the energy is all rounding, which says nothing of the surface's units.
func TestAMinimumWhoseTermsCancelIsOneStrictMinimum(t *testing.T) {
	excess := func(x node) node { return sub(plus(graph.Exp(x), -1), x) }
	for name, f := range map[string]expression{
		"a Toda chain": func(p []node) node {
			return plus(total(graph.Exp(graph.Neg(p[0])), graph.Exp(sub(p[0], p[1])), graph.Exp(p[1])), -3)
		},
		"a Poisson deviance":           func(p []node) node { return add(excess(p[0]), excess(add(p[0], p[1]))) },
		"the divergence of a Gaussian": func(p []node) node { return add(square(p[0]), excess(p[1])) },
	} {
		for _, unit := range []float64{1e-9, 1, 1e3} {
			s := surfaceOf(2, func(p []node) node { return times(f(p), unit) })
			groups := ok(landscape.TakeCensus(t.Context(), s, descent.Starts{N: 200, Seed: 1})).Groups
			if g := groups[0]; len(groups) != 1 || g.Kind != landscape.StrictMinimum {
				t.Errorf("%s times %v: of %d groups, the first is %s (%s)", name, unit, len(groups), g.Kind, g.Reason)
			}
		}
	}
}
