package landscape_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/mat"

	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

type node = *graph.Node

// An expression is a function that has a point of known nature at the origin.
type expression func(p []node) node

var (
	add, sub, mul, square = graph.Add, graph.Sub, graph.Mul, graph.Square
	times, plus           = graph.MulScalar[float64], graph.AddScalar[float64]
)

func power(x node, n int) node {
	if n == 1 {
		return x
	}
	return mul(x, power(x, n-1))
}

func surfaceOf(dim int, f expression) sumnet.Surface {
	names := make([]string, dim)
	for i := range names {
		names[i] = fmt.Sprint("x", i)
	}
	return ok(sumnet.NewSurface(names, f))
}

// A disguise turns and shifts the coordinates, and scales and shifts the energy. None of that changes a kind.
type disguise struct {
	turn            mat.Dense
	centre          []float64
	scale, constant float64
}

func randomDisguise(rng *rand.Rand, dim int) *disguise {
	d := &disguise{centre: make([]float64, dim), scale: math.Pow(10, 24*rng.Float64()-12)}
	random := mat.NewDense(dim, dim, nil)
	random.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, random)
	var qr mat.QR
	qr.Factorize(random)
	qr.QTo(&d.turn)
	if rng.IntN(2) == 0 {
		d.constant = 10 * d.scale * rng.NormFloat64()
	}
	for i := range dim * rng.IntN(2) {
		d.centre[i] = 3 * rng.NormFloat64()
	}
	return d
}

func (d *disguise) of(f expression) sumnet.Surface {
	return surfaceOf(len(d.centre), func(p []node) node {
		turned := make([]node, len(p))
		for i := range p {
			turned[i] = graph.ZerosLike(p[0])
			for j := range p {
				turned[i] = add(turned[i], times(plus(p[j], -d.centre[j]), d.turn.At(i, j)))
			}
		}
		return plus(times(f(turned), d.scale), d.constant)
	})
}

// place returns the coordinates at which the disguised surface has the expression's point x.
func (d *disguise) place(x []float64) []float64 {
	var p mat.VecDense
	p.MulVec(d.turn.T(), mat.NewVecDense(len(x), x))
	p.AddVec(&p, mat.NewVecDense(len(x), d.centre))
	return p.RawVector().Data
}

// valley returns Σ c·(v − q(u))² + rest(u), where u is the first coordinates, v the others, and each q a random
// curve. Relaxed across, the energy is rest(u), so by the splitting lemma the origin has the nature that rest gives it.
func valley(rng *rand.Rand, along, across int, rest expression) expression {
	stiffness, bends := make([]float64, across), make([][2]float64, across)
	for k := range across {
		stiffness[k], bends[k] = math.Pow(10, 2*rng.Float64()-1), [2]float64{rng.NormFloat64(), rng.NormFloat64()}
	}
	return func(p []node) node {
		u, sum := p[:along], rest(p[:along])
		for k, v := range p[along:] {
			floor := add(times(graph.Sin(mul(u[0], u[k%along])), bends[k][0]/2), times(graph.Sin(u[along-1]), bends[k][1]))
			sum = add(sum, times(square(sub(v, floor)), stiffness[k]))
		}
		return sum
	}
}

func TestGeneratedDegeneratePoints(t *testing.T) {
	last := func(u []node) node { return u[len(u)-1] }
	quartic := func(u []node) node { return add(power(u[0], 4), power(last(u), 4)) }
	saddle, flat, unsure := landscape.Saddle, landscape.FlatMinimum, landscape.Undecided
	for i, c := range []struct {
		name  string
		along int // the least number of coordinates that rest needs
		rest  expression
		want  landscape.Kind
	}{
		{"level floor", 1, func(u []node) node { return graph.ZerosLike(u[0]) }, flat},
		{"cubic", 1, func(u []node) node { return power(u[0], 3) }, saddle},
		{"quintic", 1, func(u []node) node { return power(u[0], 5) }, saddle},
		{"falling sixth power", 1, func(u []node) node { return graph.Neg(power(u[0], 6)) }, saddle},
		{"level along the axes only", 2, func(u []node) node { return graph.Neg(square(mul(u[0], u[1]))) }, saddle},
		{"monkey saddle", 2, func(u []node) node { return mul(u[0], sub(square(u[0]), times(square(u[1]), 3))) }, saddle},
		{"triple product", 3, func(u []node) node { return mul(u[0], mul(u[1], u[2])) }, saddle},
		{"narrow wedge", 2, func(u []node) node { return sub(power(u[0], 4), power(u[1], 6)) }, saddle},
		{"isolated minimum", 1, quartic, unsure},
		{"crossing floors", 2, func(u []node) node { return square(mul(u[0], u[1])) }, unsure},
		{"minimum beside a deep well", 1, func(u []node) node { return sub(power(u[0], 4), times(power(u[0], 5), 30)) },
			unsure},
	} {
		const trials = 12
		rng, undecided := rand.New(rand.NewPCG(10, uint64(i))), 0
		for trial := range trials {
			along, across := c.along+rng.IntN(2), 1+rng.IntN(3)
			d := randomDisguise(rng, along+across)
			got := kindAt(t, d.of(valley(rng, along, across, c.rest)), d.centre)
			if got.Kind != c.want && got.Kind != unsure {
				t.Errorf("%s, trial %d: got a %s (%s), want %s", c.name, trial, got.Kind, got.Reason, c.want)
			} else if got.Kind != c.want {
				t.Logf("%s, trial %d: %s", c.name, trial, got.Reason)
				undecided++
			}
		}
		if undecided > trials/10 {
			t.Errorf("%s: %d of %d are undecided", c.name, undecided, trials)
		}
	}
}

func TestKindsSurviveDisguise(t *testing.T) {
	type kinds = []landscape.Kind
	strict, sloping := kinds{landscape.StrictMinimum}, kinds{landscape.NotStationary}
	flat, saddle, unsure := kinds{landscape.FlatMinimum}, kinds{landscape.Saddle}, kinds{landscape.Undecided}
	noMinimum := kinds{landscape.NotStationary, landscape.Saddle, landscape.Plateau, landscape.Undecided}
	bowl := func(x, y node) node { return add(square(x), square(y)) }
	well := func(x, y node, at float64) node { return sub(square(y), graph.Exp(graph.Neg(square(plus(x, -at))))) }
	ring := func(x, y node, r float64) node { return square(plus(bowl(x, y), -r*r)) }
	peano := func(x, y node) node { return mul(sub(y, square(x)), sub(y, times(square(x), 2))) }
	for i, c := range []struct {
		name string
		f    func(x, y node) node
		x, y float64
		want kinds
	}{
		{"bowl", bowl, 0, 0, strict},
		{"side of a bowl", bowl, 0, 0.01, sloping},
		{"side of a shallow bowl", func(x, y node) node { return times(bowl(x, y), 1e-9) }, 1, 1, sloping},
		{"narrow bowl", func(x, y node) node { return bowl(times(x, 1e5), y) }, 0, 0, strict},
		{"side of a narrow bowl", func(x, y node) node { return bowl(times(x, 1e5), y) }, 0, 1, sloping},
		{"sloping gully", func(x, y node) node { return add(times(square(x), 1e9), times(y, 100)) }, 0, 0, sloping},
		{"slightly sloping gully", func(x, y node) node { return add(times(square(x), 1e9), y) }, 0, 0, sloping},
		{"plane", add, 0, 0, sloping},
		{"pass", mul, 0, 0, saddle},
		{"summit", func(x, y node) node { return graph.Neg(bowl(x, y)) }, 0, 0, saddle},
		{"no curvature at all", func(x, y node) node { return mul(x, square(y)) }, 0, 0, saddle},
		{"Peano", peano, 0, 0, saddle},
		{"Peano, far up", func(x, y node) node { return plus(peano(x, y), 1e8) }, 0, 0, append(saddle, unsure...)},
		{"Peano, too far up", func(x, y node) node { return plus(peano(x, y), 1e20) }, 0, 0, unsure},
		{"twentieth order", func(x, y node) node { return sub(square(y), power(x, 20)) }, 0, 0, saddle},
		{"quartic bowl", func(x, y node) node { return bowl(square(x), y) }, 0, 0, unsure},
		{"quartic in both", func(x, y node) node { return bowl(square(x), square(y)) }, 0, 0, unsure},
		{"trough", func(_, y node) node { return square(y) }, 5, 0, flat},
		{"trough, far up", func(_, y node) node { return plus(square(y), 1e8) }, 0, 0, flat},
		{"ring", func(x, y node) node { return ring(x, y, 1) }, 0.6, 0.8, flat},
		{"small ring", func(x, y node) node { return ring(x, y, 0.01) }, 0.006, 0.008, flat},
		{"large ring", func(x, y node) node { return ring(x, y, 100) }, 60, 80, flat},
		{"hyperbola", func(x, y node) node { return square(plus(mul(x, y), -1)) }, 2, 0.5, flat},
		{"ring far from the origin", func(x, y node) node { return ring(plus(x, -100), y, 1) }, 100.6, 0.8, flat},
		{"parabola", func(x, y node) node { return square(sub(y, square(x))) }, 1, 1, flat},
		{"wave", func(x, y node) node { return square(sub(y, graph.Sin(x))) }, 0, 0, flat},
		{"floor near its edge", func(x, y node) node { return mul(x, square(y)) }, 0.01, 0, flat},
		{"far from a well", func(x, y node) node { return well(x, y, 12) }, 0, 0, kinds{landscape.Plateau}},
		{"very far from a well", func(x, y node) node { return well(x, y, 40) }, 0, 0, noMinimum},
		{"far from a step", func(x, y node) node { return add(square(y), sumnet.Sigmoid(plus(graph.Neg(x), 35))) }, 0, 0,
			noMinimum},
		{"endless tail", func(x, y node) node { return add(square(y), graph.Exp(graph.Neg(x))) }, 50, 0, unsure},
		{"start of a tail", func(x, y node) node { return add(square(y), graph.Exp(graph.Neg(x))) }, 20, 0, noMinimum},
		{"kink", func(x, y node) node { return sub(bowl(x, y), relu(x)) }, 0, 0, noMinimum},
		{"slight kink", func(x, y node) node { return sub(bowl(x, y), times(relu(x), 1e-4)) }, 0, 0, noMinimum},
		{"slight kink, level on it", func(x, y node) node {
			zero := graph.ZerosLike(x)
			return sub(bowl(x, y), graph.Where(graph.GreaterThan(x, zero), times(x, 1e-4), zero))
		}, 0, 0, noMinimum},
		{"ridge", func(x, y node) node { return sub(bowl(x, y), graph.Abs(x)) }, 0, 0, noMinimum},
		{"kink in the curvature", func(x, y node) node { return sub(bowl(x, y), times(mul(relu(x), relu(y)), 5)) }, 0, 0,
			noMinimum},
		{"constant", func(x, _ node) node { return graph.ZerosLike(x) }, 1, 1, unsure},
	} {
		f := func(p []node) node { return c.f(p[0], p[1]) }
		s, at, rng := surfaceOf(2, f), []float64{c.x, c.y}, rand.New(rand.NewPCG(11, uint64(i)))
		for trial := range 7 { // the first is undisguised
			got, allowed := kindAt(t, s, at), false
			for _, kind := range c.want {
				allowed = allowed || got.Kind == kind
			}
			if !allowed {
				t.Errorf("%s, trial %d: got a %s (%s), want %v", c.name, trial, got.Kind, got.Reason, c.want)
			}
			d := randomDisguise(rng, 2)
			s, at = d.of(f), d.place([]float64{c.x, c.y})
		}
	}
}

func TestAFloorThatIsLevelAlongItsAxesOnly(t *testing.T) {
	s := surfaceOf(3, func(p []node) node { return add(square(p[0]), mul(p[0], mul(p[1], p[2]))) })
	if c := kindAt(t, s, make([]float64, 3)); c.Kind != landscape.Saddle {
		t.Errorf("v² + v·a·b is a %s: %s", c.Kind, c.Reason)
	}
}

func TestParametersOfVeryDifferentSizes(t *testing.T) {
	fit := ok(sumnet.NewLeastSquares([]string{"a", "b"}, func(p []node) []node {
		a, b := times(p[0], 1e6), times(p[1], 1e-5)
		return []node{plus(mul(a, b), -6), plus(add(a, b), -5), plus(a, -2)}
	}))
	if c := kindAt(t, fit, []float64{2e-6, 3e5}); c.Kind != landscape.StrictMinimum {
		t.Errorf("the exact fit is a %s: %s", c.Kind, c.Reason)
	}
	if c := kindAt(t, fit, []float64{2e-6, 3.1e5}); c.Kind != landscape.NotStationary {
		t.Errorf("a poor fit is a %s: %s", c.Kind, c.Reason)
	}
}

// The Hessian of x² + 4xy + y² has the eigenvalue −2 along (1, −1).
func TestAPlainSaddleIsToldByItsCurvature(t *testing.T) {
	s := surfaceOf(2, func(p []node) node { return add(square(add(p[0], p[1])), times(mul(p[0], p[1]), 2)) })
	c := kindAt(t, s, []float64{0, 0})
	if c.Kind != landscape.Saddle || !strings.Contains(c.Reason, "negative curvature") {
		t.Errorf("got a %s: %s", c.Kind, c.Reason)
	}
}

// The floor is level for many times the size of x before it falls into a well, whatever the units of x and y.
func TestAFarWayDownMakesAPlateauInAnyUnits(t *testing.T) {
	for _, unit := range []float64{1, 1e-3, 1e-9} {
		s := surfaceOf(2, func(p []node) node {
			x, y := times(p[0], 1/unit), times(p[1], 1/unit)
			return sub(square(sub(y, x)), graph.Exp(graph.Neg(square(plus(x, -14)))))
		})
		if c := kindAt(t, s, []float64{unit, unit}); c.Kind != landscape.Plateau {
			t.Errorf("in units of %v got a %s: %s", unit, c.Kind, c.Reason)
		}
	}
}
