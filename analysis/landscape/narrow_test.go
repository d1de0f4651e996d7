package landscape_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

// bumps are about 1 high around u = 0, and lost in rounding well before |u| = 25. Each has a slope above 0.8 somewhere.
var bumps = []struct {
	name string
	f    func(u node) node
}{
	{"Gaussian", func(u node) node { return graph.Exp(graph.Neg(square(u))) }},
	{"rational", func(u node) node { return graph.Reciprocal(plus(power(u, 16), 1)) }},
	{"clipped", func(u node) node { return power(relu(graph.OneMinus(square(u))), 3) }},
	{"box", func(u node) node { return sub(graph.Tanh(plus(u, 1)), graph.Tanh(plus(u, -1))) }},
}

// eachBump places every bump at random between two powers of 10, with a half-width of 1% to 4% of its distance.
func eachBump(from, to float64, f func(name string, at, width float64, bump func(x node) node)) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, b := range bumps {
		for range 12 {
			at := math.Pow(10, from+(to-from)*rng.Float64())
			width := at * (0.01 + 0.03*rng.Float64())
			f(b.name, at, width, func(x node) node { return b.f(times(plus(x, -at), 1/width)) })
		}
	}
}

func TestANarrowWellInAFloorIsFound(t *testing.T) {
	eachBump(0.7, 3, func(name string, at, _ float64, bump func(node) node) {
		s := surfaceOf(2, func(p []node) node { return sub(redundantFit(p), bump(p[0])) })
		if c := kindAt(t, s, []float64{0.25, 0.75}); c.Kind != landscape.Plateau {
			t.Errorf("with a %s well at %v, got a %s: %s", name, at, c.Kind, c.Reason)
		}
	})
}

// On this floor a = e⁻ᶜ, which soon is far smaller than the rounding of its first value.
func TestAWellIsFoundWhereAParameterHasAllButVanished(t *testing.T) {
	eachBump(1, 2.3, func(name string, at, _ float64, bump func(node) node) {
		s := surfaceOf(2, func(p []node) node { return sub(twoAmplitudes(p), bump(p[1])) })
		if c := kindAt(t, s, []float64{math.Exp(-0.5), 0.5}); c.Kind != landscape.Plateau {
			t.Errorf("with a %s well at %v, got a %s: %s", name, at, c.Kind, c.Reason)
		}
	})
}

// The walls of the floor a = b soften as both grow, and that must not be taken for its edge.
func TestAWellIsFoundWhereTheWallsHaveWidened(t *testing.T) {
	eachBump(0.7, 2.7, func(name string, at, _ float64, bump func(node) node) {
		s := surfaceOf(2, func(p []node) node { return sub(square(plus(graph.Div(p[0], p[1]), -1)), bump(p[1])) })
		if c := kindAt(t, s, []float64{0.7, 0.7}); c.Kind != landscape.Plateau {
			t.Errorf("with a %s well at %v, got a %s: %s", name, at, c.Kind, c.Reason)
		}
	})
}

// The operand of each quotient is within a factor of a few all along a stride. Only the power makes the well narrow.
func TestAWellThatAHighPowerMakesNarrowIsFound(t *testing.T) {
	for at := 5.0; at < 1000; at *= 1.05 {
		s := surfaceOf(2, func(p []node) node {
			return sub(redundantFit(p), graph.PowScalar(plus(square(times(plus(p[0], -at), 2/at)), 1), -64))
		})
		if c := kindAt(t, s, []float64{0.25, 0.75}); c.WayDown == nil {
			t.Errorf("with the well at %v, got a %s: %s", at, c.Kind, c.Reason)
		}
	}
}

func TestAFallBehindANarrowDamIsNoWayDown(t *testing.T) {
	eachBump(0.7, 3, func(name string, at, _ float64, bump func(node) node) {
		s := surfaceOf(2, func(p []node) node {
			return sub(add(redundantFit(p), bump(p[0])), power(relu(plus(times(p[0], 1/at), -2)), 3))
		})
		if c := kindAt(t, s, []float64{0.25, 0.75}); c.Kind == landscape.Plateau || c.Kind == landscape.Saddle {
			t.Errorf("with a %s dam at %v, got a %s: %s", name, at, c.Kind, c.Reason)
		}
	})
}

// No operand passes through 0 at these dams. They are powers of a factor that grows times one that shrinks.
func TestAFallBehindADamOfTwoMonotoneFactorsIsNoWayDown(t *testing.T) {
	for name, share := range map[string]func(x node) node{
		"a quotient":     func(x node) node { return graph.Reciprocal(plus(square(x), 1)) },
		"an exponential": func(x node) node { return graph.Exp(graph.Neg(square(x))) },
		"a tanh":         func(x node) node { return graph.Tanh(square(x)) },
	} {
		for at := 10.0; at < 1000; at *= 1.1 {
			s := surfaceOf(2, func(p []node) node {
				h := share(times(p[0], 1/at))
				dam := power(power(times(mul(h, graph.OneMinus(h)), 4), 32), 32)
				return sub(add(redundantFit(p), dam), power(relu(plus(times(p[0], 1/at), -4)), 3))
			})
			if c := kindAt(t, s, []float64{0.25, 0.75}); c.WayDown != nil {
				t.Errorf("with a dam of %s near %v, got a %s: %s", name, at, c.Kind, c.Reason)
			}
		}
	}
}

// The valley falls with the slope 2/y³, and the dam rises over twice as steeply. So a minimum lies in front of it,
// although its top is lower than the valley was a short way back.
func TestALowDamEndsAChannel(t *testing.T) {
	eachBump(2.5, 7.5, func(name string, at, width float64, bump func(node) node) {
		s := surfaceOf(2, func(p []node) node { return add(runaway(p), times(bump(p[1]), 6*width/(at*at*at))) })
		if c := kindAt(t, s, onRunaway(100)); c.Kind == landscape.Channel {
			t.Errorf("with a %s dam at %v, got a channel: %s", name, at, c.Reason)
		}
	})
}

// A trend fits the top of such a dam, and misses only its feet. And at a foot the corrector may leap to the valley's
// mirror image at −y, which has no dam.
func TestADamWithSharpFeetEndsAChannel(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	for k, flank := range []func(u node) node{graph.Abs, square} {
		for range 300 {
			at := math.Pow(10, 2.5+2*rng.Float64())
			width := at * (0.01 + 0.03*rng.Float64())
			s := surfaceOf(2, func(p []node) node {
				return add(runaway(p), times(relu(graph.OneMinus(flank(times(plus(p[1], -at), 1/width)))), 1/(at*at)))
			})
			if c := kindAt(t, s, onRunaway(100)); c.Kind == landscape.Channel {
				t.Errorf("with flanks of degree %d and the half-width %v at %v, got a channel", k+1, width, at)
			}
		}
	}
}

// A straight line between two stops meets such a dam at another y than the curved valley does.
func TestADamAcrossARelaxedCoordinateEndsAChannel(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 11))
	for range 200 {
		at, width := math.Pow(10, 2.5+2*rng.Float64()), 0.01+0.005*rng.Float64()
		s := surfaceOf(2, func(p []node) node {
			dam := relu(graph.OneMinus(square(times(plus(times(p[0], at), -1), 1/width))))
			return add(runaway(p), times(dam, 10*width/(at*at)))
		})
		if c := kindAt(t, s, onRunaway(100)); c.Kind == landscape.Channel {
			t.Errorf("with the half-width %v at x = 1/%v, got a channel", width, at)
		}
	}
}

// The valley comes to rest at the kink at the foot of this dam. From there the corrector may leap to the far side.
func TestALeapFromTheFootOfADamIsSearched(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 12))
	for range 600 {
		at, width, height := 2e4*math.Pow(5, rng.Float64()), 0.01+0.02*rng.Float64(), math.Pow(1e-4, rng.Float64())
		s := surfaceOf(2, func(p []node) node {
			valley := plus(add(graph.Reciprocal(square(p[1])), square(sub(p[0], graph.Sqrt(p[1])))), 1)
			return add(valley, times(relu(graph.OneMinus(square(times(plus(times(p[1], 1/at), -1), 1/width)))), height))
		})
		if c := kindAt(t, s, []float64{100, 1e4}); c.Kind == landscape.Channel {
			t.Errorf("with the half-width %v and the height %v at %v, got a channel", width, height, at)
		}
	}
}

// Such a leap may also clear a dam that is lower than the valley was a short way back.
func TestALeapFromTheFootOfALowDamEndsAChannel(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 13))
	for range 600 {
		at, width := 11500+1000*rng.Float64(), 0.01+0.005*rng.Float64()
		height := (1 + rng.Float64()) / (at * at)
		s := surfaceOf(2, func(p []node) node {
			valley := add(graph.Reciprocal(square(p[1])), square(plus(graph.Div(p[0], graph.Log(p[1])), -1)))
			dam := relu(graph.OneMinus(graph.Abs(times(plus(times(graph.Exp(p[0]), 1/at), -1), 1/width))))
			return add(plus(valley, 1), times(dam, height))
		})
		if c := kindAt(t, s, []float64{math.Log(3200), 3200}); c.Kind == landscape.Channel {
			t.Errorf("with the half-width %v and the height %v at %v, got a channel", width, height, at)
		}
	}
}

// The fall is 1e8·softplus, spelled so that it begins with steps of rounding, which no slope explains.
func TestAFloorThatEndsInAnUnexplainedFallIsNoMinimum(t *testing.T) {
	for at := 5.0; at < 1000; at *= 1.05 {
		s := surfaceOf(2, func(p []node) node {
			fall := graph.Log(plus(graph.Exp(times(plus(p[0], -at), 100/at)), 1))
			return sub(square(sub(p[1], graph.Sqrt(plus(square(p[0]), 1)))), times(fall, 1e8))
		})
		if c := kindAt(t, s, []float64{0.75, 1.25}); c.Kind.IsLocalMinimum() {
			t.Errorf("with the fall at %v, got a %s: %s", at, c.Kind, c.Reason)
		}
	}
}

// kindBetweenWalls returns the kind of a point in the runaway valley, with two more directions, both at a slant
// to the axes. Along one of them the curvature is the given function of y.
func kindBetweenWalls(t *testing.T, curvature func(y node) node) landscape.Kind {
	t.Helper()
	s := surfaceOf(4, func(p []node) node {
		return total(runaway(p), square(add(p[2], p[3])), mul(square(sub(p[2], times(p[3], 2))), curvature(p[1])))
	})
	return kindAt(t, s, append(onRunaway(100), 0, 0)).Kind
}

// The floor of the valley is the same whether its walls only sink or turn into a ridge.
func TestANarrowRidgeEndsAChannelAndADipInItsWallsDoesNot(t *testing.T) {
	eachBump(2.5, 3.5, func(name string, at, _ float64, bump func(node) node) {
		for depth, isChannel := range map[float64]bool{0.5: true, 3: false} {
			kind := kindBetweenWalls(t, func(y node) node { return graph.OneMinus(times(bump(y), depth)) })
			if (kind == landscape.Channel) != isChannel {
				t.Errorf("with a %s dip of depth %v at %v, got a %s", name, depth, at, kind)
			}
		}
	})
}

// The curvature is a parabola, so no sample stands out. It is negative over 4% to 30% of its distance, or nowhere.
func TestASmoothStretchOfRidgeEndsAChannel(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for at := 200.0; at < 2000; at *= 1.05 {
		halfWidth, strength := 0.02*math.Pow(7.5, rng.Float64()), math.Pow(1e-3, rng.Float64())
		for least, isChannel := range map[float64]bool{halfWidth * halfWidth: true, -halfWidth * halfWidth: false} {
			kind := kindBetweenWalls(t, func(y node) node {
				return times(plus(square(plus(times(y, 1/at), -1)), least), strength)
			})
			if (kind == landscape.Channel) != isChannel {
				t.Errorf("with the least curvature %v·%v at %v, got a %s", strength, least, at, kind)
			}
		}
	}
}

// A line beside the floor would meet this ridge at another y than the floor does.
func TestARidgeAcrossARelaxedCoordinateEndsAChannel(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 10))
	for range 100 {
		at, width := math.Pow(10, 2.5+2*rng.Float64()), 0.01+0.005*rng.Float64()
		s := surfaceOf(3, func(p []node) node {
			dip := relu(graph.OneMinus(square(times(plus(times(p[0], at), -1), 1/width))))
			return add(runaway(p), mul(square(p[2]), graph.OneMinus(times(dip, 3))))
		})
		if c := kindAt(t, s, append(onRunaway(100), 0)); c.Kind == landscape.Channel {
			t.Errorf("with the half-width %v at x = 1/%v, got a channel", width, at)
		}
	}
}

// This ridge is so slight that no step off it lowers the energy by more than rounding. But its curvature shows.
func TestARidgeTooSlightToFallFromEndsAChannel(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 9))
	for range 40 {
		at, halfWidth := 200*math.Pow(50, rng.Float64()), 0.02*math.Pow(7.5, rng.Float64())
		strength := 1e-12 / (halfWidth * halfWidth) * math.Pow(10, rng.Float64())
		s := surfaceOf(4, func(p []node) node {
			valley := plus(add(graph.Reciprocal(square(p[1])), square(sub(p[0], graph.Sqrt(p[1])))), 1)
			curvature := times(plus(square(plus(times(p[1], 1/at), -1)), -halfWidth*halfWidth), strength)
			return total(valley, square(add(p[2], p[3])), mul(square(sub(p[2], times(p[3], 2))), curvature))
		})
		if c := kindAt(t, s, []float64{10, 100, 0, 0}); c.Kind == landscape.Channel {
			t.Errorf("with the least curvature %v at %v, got a channel", -strength*halfWidth*halfWidth, at)
		}
	}
}

// Far along y the sum is rounded more coarsely. That is no fall, although no derivative warns of it.
func TestTheRoundingOfAParameterThatCancelsIsNoWayDown(t *testing.T) {
	readAndWalked(t, func(t *testing.T, surfaceOf func(int, expression) sumnet.Surface) {
		rng := rand.New(rand.NewPCG(5, 6))
		for range 100 {
			shift, y := rng.NormFloat64(), 10*rng.NormFloat64()
			s := surfaceOf(2, func(p []node) node {
				return add(square(p[0]), graph.Exp(sub(plus(p[1], shift), p[1])))
			})
			if c := kindAt(t, s, []float64{0, y}); c.WayDown != nil {
				t.Errorf("with the shift %v, at %v, got a %s: %s", shift, y, c.Kind, c.Reason)
			}
		}
	})
}
