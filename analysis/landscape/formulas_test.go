package landscape_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

// column returns the values as a constant of the parameters' graph.
func column(p []node, values ...float64) node { return graph.Const(p[0].Graph(), values) }

// counting returns the column 1, 2, …, n.
func counting(p []node, n int) node {
	values := make([]float64, n)
	for i := range values {
		values[i] = float64(i + 1)
	}
	return column(p, values...)
}

func squaredError(model, data node) node { return graph.ReduceAllSum(square(sub(model, data))) }

// kowalikOsborne is the error of a rational function, whose poles lie among its data for some parameters.
func kowalikOsborne(p []node) node {
	u := column(p, 4, 2, 1, 0.5, 0.25, 0.167, 0.125, 0.1, 0.0833, 0.0714, 0.0625)
	y := column(p, 0.1957, 0.1947, 0.1735, 0.16, 0.0844, 0.0627, 0.0456, 0.0342, 0.0323, 0.0235, 0.0246)
	return squaredError(graph.Div(mul(p[0], mul(u, add(u, p[1]))), add(mul(u, add(u, p[2])), p[3])), y)
}

// The problems and their minima are numbers 6, 8, 15 and 18 of Moré, Garbow and Hillstrom,
// "Testing unconstrained optimization software" (1981).
func TestCensusFindsPublishedMinimaOfFits(t *testing.T) {
	for _, c := range []struct {
		name   string
		dim    int
		f      expression
		kind   landscape.Kind
		energy float64
	}{
		{"Jennrich and Sampson", 2, func(p []node) node {
			i := counting(p, 10)
			return squaredError(add(graph.Exp(mul(i, p[0])), graph.Exp(mul(i, p[1]))), plus(times(i, 2), 2))
		}, landscape.StrictMinimum, 124.362},
		{"Bard", 3, func(p []node) node {
			u := counting(p, 15)
			v := plus(graph.Neg(u), 16)
			y := column(p, 0.14, 0.18, 0.22, 0.25, 0.29, 0.32, 0.35, 0.39, 0.37, 0.58, 0.73, 0.96, 1.34, 2.10, 4.39)
			return squaredError(add(p[0], graph.Div(u, add(mul(v, p[1]), mul(graph.Min(u, v), p[2])))), y)
		}, landscape.StrictMinimum, 8.21487e-3},
		{"Kowalik and Osborne", 4, kowalikOsborne, landscape.StrictMinimum, 3.07505e-4},
		{"Biggs, where two rates are equal", 6, func(p []node) node {
			t := times(counting(p, 13), -0.1)
			term := func(rate, amount int) node { return mul(p[amount], graph.Exp(mul(t, p[rate]))) }
			y := add(sub(graph.Exp(t), times(graph.Exp(times(t, 10)), 5)), times(graph.Exp(times(t, 4)), 3))
			return squaredError(add(sub(term(0, 2), term(1, 3)), term(4, 5)), y)
		}, landscape.FlatMinimum, 5.65565e-3},
	} {
		census := ok(landscape.TakeCensus(t.Context(), surfaceOf(c.dim, c.f), descent.Starts{N: 40, Seed: 1}))
		if !slices.ContainsFunc(census.Groups, func(g landscape.Group) bool {
			return g.Kind == c.kind && math.Abs(g.Energy/c.energy-1) < 1e-5
		}) {
			t.Errorf("%s: there is no %s at %v", c.name, c.kind, c.energy)
		}
	}
}

// Here a pole all but meets one row, so a tiny amplitude fits that row alone. The other rows give
// the valley a slope of order 1, which is far less than the rounding of its walls might hide.
func TestAValleyIntoAPoleIsNoMinimum(t *testing.T) {
	s := surfaceOf(4, kowalikOsborne)
	for _, x := range [][]float64{
		{-3.4701319674086056e-11, 0.7337001952461598, -0.0471248774937232, -0.050718780727682045},
		{-2.4624523023584595e-10, 0.17351334705292337, 1.0555698762544448, -0.7777849386455018},
		{-1.53638955489811e-10, 0.32027905118763206, 0.07011693689705453, -0.2850584688423611},
	} {
		if c := kindAt(t, s, x); c.Kind.IsLocalMinimum() {
			t.Errorf("%v is a %s: %s", x, c.Kind, c.Reason)
		}
	}
}

// A stiff penalty holds a point on a ring, which is a floor of minima only if nothing tilts it.
func TestATiltedFloorIsNoMinimumHoweverStiffItsWalls(t *testing.T) {
	rng := rand.New(rand.NewPCG(12, 0))
	for range 12 {
		stiffness, angle := math.Pow(10, 16*rng.Float64()), 0.3+2.5*rng.Float64()
		for _, tilt := range []float64{0, stiffness * math.Pow(10, -14-4*rng.Float64())} {
			s := surfaceOf(2, func(p []node) node {
				return add(times(square(plus(add(square(p[0]), square(p[1])), -1)), stiffness), times(p[0], tilt))
			})
			c := kindAt(t, s, []float64{math.Cos(angle), math.Sin(angle)})
			if c.Kind.IsLocalMinimum() != (tilt == 0) || c.WayDown != nil {
				t.Errorf("stiffness %.3g, tilt %.3g: got a %s: %s", stiffness, tilt, c.Kind, c.Reason)
			}
		}
	}
}

// Michaelis and Menten's V·x/(K + x) tends to a line as V and K grow, and descents go on until rounding hides
// their slope. There is lower ground where both are negative, but the way there climbs over a pole.
func TestAFitThatTendsToALineHasNoWayDown(t *testing.T) {
	const line = 57.48 - 56.2*56.2/55 // Σy² − (Σxy)²/Σx²
	s := surfaceOf(2, func(p []node) node {
		x := counting(p, 5)
		return squaredError(graph.Div(mul(p[0], x), add(p[1], x)), column(p, 0.9, 2.1, 2.9, 4.1, 5.2))
	})
	channels := 0
	for _, g := range ok(landscape.TakeCensus(t.Context(), s, descent.Starts{N: 60, Seed: 1})).Groups {
		switch {
		case math.Abs(g.Energy-line) > 1e-9 || g.Kind == landscape.Undecided:
		case g.Kind == landscape.Channel:
			channels += g.Count
		default:
			t.Errorf("%d end in a %s: %s", g.Count, g.Kind, g.Reason)
		}
	}
	if channels == 0 {
		t.Errorf("no end is in a channel with the limit %v", line)
	}
}

// hyperbola is the error of a·t·exp(t²)/(t + c), which has a pole at each row and a minimum between most of them.
func hyperbola(p []node, a, c node) node {
	t := column(p, 0.25, 0.5, 1, 1.5, 2, 3)
	model := graph.Div(mul(a, mul(t, graph.Exp(square(t)))), add(t, c))
	return squaredError(model, column(p, 0.9, 1.125, 1.325, 1.85, 2.275, 2.525))
}

// With a = p₀·exp(p₁) and c = p₂ − tanh(p₃), each strict minimum of the fit becomes a curved floor that has no edge.
// A long stride leaves such a floor, and may land beyond a pole in a lower valley.
func TestAJumpOverAPoleIsNoWayDown(t *testing.T) {
	readAndWalked(t, func(t *testing.T, surfaceOf func(int, expression) sumnet.Surface) {
		plain := surfaceOf(2, func(p []node) node { return hyperbola(p, p[0], p[1]) })
		spare := surfaceOf(4, func(p []node) node {
			return hyperbola(p, mul(p[0], graph.Exp(p[1])), sub(p[2], graph.Tanh(p[3])))
		})
		rng, floors := rand.New(rand.NewPCG(13, 0)), 0
		census := ok(landscape.TakeCensus(t.Context(), plain, descent.Starts{N: 60, Seed: 1}))
		for _, g := range census.Commonest(landscape.StrictMinimum) {
			for range 4 {
				u, v := rng.NormFloat64(), rng.NormFloat64()
				c := kindAt(t, spare, []float64{g.X[0] / math.Exp(u), u, g.X[1] + math.Tanh(v), v})
				if c.Kind == landscape.FlatMinimum {
					floors++
				} else if c.Kind != landscape.Undecided {
					t.Errorf("the floor at %.6g is a %s: %s", g.Energy, c.Kind, c.Reason)
				}
			}
		}
		if floors < 4 {
			t.Errorf("only %d points are flat minima", floors)
		}
	})
}

// If a tiny a fits one row by way of its pole, the other rows still pull on a, so there is no floor. But the
// walls stiffen so fast along the valley that the Hessian changes greatly long before the slope shows.
func TestWallsThatStiffenAreNoEvidenceOfAFloor(t *testing.T) {
	s := surfaceOf(3, func(p []node) node { return hyperbola(p, mul(p[0], p[1]), p[2]) })
	rng := rand.New(rand.NewPCG(14, 0))
	for range 40 {
		a, split := -math.Pow(10, -8-4*rng.Float64()), math.Pow(10, -5*rng.Float64())
		x := []float64{a / split, split, -0.25 + a*0.25*math.Exp(0.0625)/0.9}
		if c := kindAt(t, s, x); c.Kind.IsLocalMinimum() {
			t.Errorf("%v is a %s: %s", x, c.Kind, c.Reason)
		}
	}
}

// Beside its pole, b²/(a/b − pole) fits one row exactly at every b, and a second row tilts that valley. It is so
// narrow that the least step across it shows a cubic term. Taken for rounding, that would hide the tilt.
func TestANarrowValleyIsNoFloor(t *testing.T) {
	rng := rand.New(rand.NewPCG(15, 0))
	for range 40 {
		pole, b := 1+rng.Float64(), 1e-5*(0.5+rng.Float64())
		tilt := math.Pow(10, -3-rng.Float64()) / b
		s := surfaceOf(2, func(p []node) node {
			fit := graph.Div(square(p[1]), plus(graph.Div(p[0], p[1]), -pole))
			return add(square(plus(fit, -1)), square(plus(times(p[1], tilt), 1)))
		})
		if c := kindAt(t, s, []float64{b * (pole + b*b), b}); c.Kind.IsLocalMinimum() {
			t.Errorf("pole %.3g, b = %.3g, slope %.2g: got a %s: %s", pole, b, tilt*b, c.Kind, c.Reason)
		}
	}
}

// A fit with a spare offset has a level floor without end. Far along it the offsets are large, and each row is
// rounded to their spacing. That can lower the computed energy, and by the same amount at every point nearby.
func TestRoundingFarAlongAFloorIsNoWayDown(t *testing.T) {
	readAndWalked(t, func(t *testing.T, surfaceOf func(int, expression) sumnet.Surface) {
		rng, floors := rand.New(rand.NewPCG(16, 0)), 0
		for trial := range 40 {
			y := make([]float64, 6)
			for i := range y {
				y[i] = rng.NormFloat64()
			}
			s := surfaceOf(2, func(p []node) node {
				curve, spare := graph.Exp(times(counting(p, len(y)), 0.5)), p[1]
				if trial%2 == 1 { // The floor is then curved.
					spare = add(spare, graph.Tanh(spare))
				}
				return squaredError(add(add(curve, p[0]), spare), column(p, y...))
			})
			for _, g := range ok(landscape.TakeCensus(t.Context(), s, descent.Starts{N: 3, Seed: 1})).Groups {
				if g.Kind == landscape.FlatMinimum {
					floors += g.Count
				} else if g.Kind != landscape.Undecided {
					t.Errorf("the floor at %.6g is a %s: %s", g.Energy, g.Kind, g.Reason)
				}
			}
		}
		if floors < 100 {
			t.Errorf("only %d of 120 ends are flat minima", floors)
		}
	})
}

// Near the origin only the ratio of a and b counts in these fits, so a descent finds a valley that is level to
// rounding, with walls that soften outwards. Far enough out its slope shows, so its points are no minima.
func TestAValleyThatEndsInZeroOverZeroIsNoFloor(t *testing.T) {
	ts, ys := []float64{0.25, 0.5, 1, 1.5, 2, 3}, []float64{0.35, 1.07, 1.16, 1.96, 1.56, 2.6}
	for name, curve := range map[string]func(a, b, t node) node{
		"a·t/(b/t + sin a)": func(a, b, t node) node { return graph.Div(mul(a, t), add(graph.Div(b, t), graph.Sin(a))) },
		"t·sin(a)/b + a·b":  func(a, b, t node) node { return add(graph.Div(mul(graph.Sin(a), t), b), mul(a, b)) },
		"t·a/b + a²":        func(a, b, t node) node { return add(graph.Div(mul(a, t), b), square(a)) },
	} {
		s := surfaceOf(2, func(p []node) node {
			return squaredError(curve(p[0], p[1], column(p, ts...)), column(p, ys...))
		})
		starts := descent.Starts{N: 20, Seed: 1, Scales: []float64{1e-8, 1e-7}}
		for _, g := range ok(landscape.TakeCensus(t.Context(), s, starts)).Groups {
			if g.Kind.IsLocalMinimum() && floats.Norm(g.X, 2) < 1e-4 {
				t.Errorf("%s: %d end in a %s at %v", name, g.Count, g.Kind, g.X)
			}
		}
	}
}

// As a grows with e^b/a fixed, this curve tends to a constant. The slope is lost in rounding, but shows further in.
func TestAValleyIsNoFloorHoweverFarOut(t *testing.T) {
	s := surfaceOf(2, func(p []node) node {
		a, b, t := p[0], p[1], column(p, 0.25, 0.5, 1, 1.5, 2, 3)
		curve := graph.Div(add(t, graph.Exp(add(t, b))), add(mul(sub(a, b), graph.Exp(t)), graph.Sin(sub(t, b))))
		return squaredError(curve, column(p, 0.73, 0.93, 1.22, 1.73, 1.89, 2.18))
	})
	for _, a := range []float64{1e20, 1e33, 1e40, 1e60} {
		if c := kindAt(t, s, []float64{a, math.Log(a * 8.68 / 6)}); c.Kind.IsLocalMinimum() {
			t.Errorf("at %v got a %s: %s", a, c.Kind, c.Reason)
		}
	}
}

// Here a + c is 6e-11 and e^c is 2e8, so the walls are 1e25 times the energy.
// In 150-digit arithmetic the valley's floor has a slope of 0.045, which float64 cannot show.
func TestASlopeHiddenBySteepWallsIsNoFloor(t *testing.T) {
	s := surfaceOf(3, func(p []node) node {
		a, b, c, t := p[0], p[1], p[2], column(p, 0.25, 0.5, 1, 1.5, 2, 3)
		y := column(p, 0.883630464155172, 0.6471864599507419, 1.1889121383119559,
			1.7657471735383194, 1.9090627974278758, 2.327388276783067)
		cubic := mul(mul(add(t, c), square(t)), add(graph.Div(b, t), add(c, a)))
		return squaredError(mul(graph.Exp(sub(c, mul(c, b))), cubic), y)
	})
	x := []float64{-19.192281205469417, 3.529211725180719e-10, 19.192281205404473}
	if c := kindAt(t, s, x); c.Kind.IsLocalMinimum() {
		t.Errorf("got a %s: %s", c.Kind, c.Reason)
	}
}

// In a·b·x + c only the product a·b matters, so every best fit lies on one floor, however closely the line fits.
func TestAFitWithARedundantParameterHasAFloor(t *testing.T) {
	readAndWalked(t, func(t *testing.T, surfaceOf func(int, expression) sumnet.Surface) {
		rng := rand.New(rand.NewPCG(6, 6))
		for _, noise := range []float64{1e-1, 1e-2, 1e-3, 1e-4, 1e-6} {
			ys := make([]float64, 12)
			for k := range ys {
				ys[k] = 2*float64(k) + 1 + noise*rng.NormFloat64()
			}
			s := surfaceOf(3, func(p []node) node {
				return squaredError(add(mul(mul(p[0], p[1]), counting(p, len(ys))), p[2]), column(p, ys...))
			})
			for _, g := range ok(landscape.TakeCensus(t.Context(), s, descent.Starts{N: 100, Seed: 1})).Groups {
				if g.Kind != landscape.FlatMinimum {
					t.Errorf("noise %v: %d ends are called %s: %s", noise, g.Count, g.Kind, g.Reason)
				}
			}
		}
	})
}

// In a·exp(b·x + c) only a·eᶜ matters. A descent may stop so that along this floor both the slope and the curvature
// are rounding, and Newton's step is long for no reason.
func TestRoundingAlongAFloorIsNoSlope(t *testing.T) {
	readAndWalked(t, func(t *testing.T, surfaceOf func(int, expression) sumnet.Surface) {
		for seed, x := range map[uint64][]float64{
			0:  {4.619395873644622, -0.4981152148742609, -0.8431110083396173},
			1:  {4.758833922887304, -0.49703020094387196, -0.8697539011523967},
			4:  {5.0957130901068854, -0.4972776609945681, -0.939307862087337},
			12: {4.158981542170282, -0.49571626966638027, -0.7401094232123884},
		} {
			rng, xs, ys := rand.New(rand.NewPCG(seed, 3)), make([]float64, 12), make([]float64, 12)
			for k := range xs {
				xs[k] = 0.1 + 4*rng.Float64()
				ys[k] = 2*math.Exp(-xs[k]/2) + rng.NormFloat64()/100
			}
			s := surfaceOf(3, func(p []node) node {
				return squaredError(mul(p[0], graph.Exp(add(mul(p[1], column(p, xs...)), p[2]))), column(p, ys...))
			})
			end := ok(descent.Descend(t.Context(), s, descent.Starts{Seed: 1, Scales: []float64{5}}.At(4, 3)))[0]
			for _, x := range [][]float64{x, end.X} {
				if c := kindAt(t, s, x); c.Kind != landscape.FlatMinimum {
					t.Errorf("seed %d: %v is called %s: %s", seed, x, c.Kind, c.Reason)
				}
			}
		}
	})
}
