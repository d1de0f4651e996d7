package landscape_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

func relu(x node) node { return graph.MaxScalar(x, 0) }

// Each of these is added to x² + y², and has a seam at the origin. Along z that bowl is a floor.
func TestPiecesThatMeetAtAPoint(t *testing.T) {
	const none, flat, strict = landscape.Undecided, landscape.FlatMinimum, landscape.StrictMinimum
	huber := func(x node) node {
		inner := graph.MinScalar(graph.Abs(x), 1)
		return mul(inner, sub(times(graph.Abs(x), 2), inner))
	}
	for name, c := range map[string]struct {
		f    func(x, y, z node) node
		want landscape.Kind
	}{
		"a jump down":          {func(x, _, z node) node { return add(square(z), graph.Floor(x)) }, none},
		"a jump down, a floor": {func(x, _, _ node) node { return graph.Floor(x) }, none},
		"a jump all round":     {func(x, _, z node) node { return add(square(z), graph.Floor(times(square(x), -1))) }, none},
		"a fall in a wedge": {func(x, y, z node) node {
			return sub(square(z), times(square(relu(sub(x, times(graph.Abs(y), 1000)))), 5))
		}, none},
		"a squared magnitude": {func(x, _, _ node) node { return square(graph.Abs(x)) }, flat},
		"Huber's loss":        {func(x, _, _ node) node { return huber(x) }, flat},
		"softplus": {func(x, _, _ node) node {
			return add(graph.Softplus(x), graph.Softplus(times(x, -1)))
		}, flat},
		"a tie of a softmax": {func(x, y, _ node) node {
			return times(graph.ReduceAllSum(graph.LogSoftmax(graph.Stack([]node{x, y}, 0))), -1)
		}, flat},
		"a seam of the third order": {func(x, _, z node) node { return sub(square(z), power(graph.Abs(x), 3)) }, strict},
	} {
		s := surfaceOf(3, func(p []node) node { return total(square(p[0]), square(p[1]), c.f(p[0], p[1], p[2])) })
		if got := kindAt(t, s, make([]float64, 3)); got.Kind != c.want {
			t.Errorf("%s: got %s (%s), want %s", name, got.Kind, got.Reason, c.want)
		}
	}
}

func TestAJumpIsNoRoundingWhereTheFormulaIsHidden(t *testing.T) {
	s := surfaceOf(2, func(p []node) node { return total(square(p[0]), square(p[1]), times(graph.Floor(p[0]), 1e-3)) })
	if c := kindAt(t, struct{ sumnet.Surface }{s}, make([]float64, 2)); c.Kind != landscape.Undecided {
		t.Errorf("the top of a step is called a %s", c.Kind)
	}
}

// piecewise returns a random formula that is 0 at the origin, where all its seams meet.
func piecewise(rng *rand.Rand, dim, depth int) expression {
	if depth == 0 {
		i, factor := rng.IntN(dim), []float64{1, -1, 2, -3, 10}[rng.IntN(5)]
		return func(p []node) node { return times(p[i], factor) }
	}
	a, b := piecewise(rng, dim, depth-1), piecewise(rng, dim, rng.IntN(depth))
	if rng.IntN(2) == 0 {
		f := []func(node) node{relu, graph.Abs, square, graph.Floor}[rng.IntN(4)]
		return func(p []node) node { return f(a(p)) }
	}
	gate := func(a, b node) node { return graph.Where(graph.LessThan(a, b), b, graph.ZerosLike(b)) }
	f := []func(a, b node) node{sub, mul, graph.Min, gate}[rng.IntN(4)]
	return func(p []node) node { return f(a(p), b(p)) }
}

// fallsWithin reports whether random samples find an energy below 0 within the radius of the origin.
func fallsWithin(t *testing.T, s sumnet.Surface, radius float64, rng *rand.Rand) bool {
	points := make([]*sumnet.Point, 2000)
	for k := range points {
		points[k] = new(sumnet.Point)
		for range s.Params() {
			points[k].X = append(points[k].X, radius*math.Pow(2*rng.Float64()-1, 3))
		}
	}
	if err := s.Evaluate(points, sumnet.Value); err != nil {
		t.Fatal(err)
	}
	return slices.ContainsFunc(points, func(p *sumnet.Point) bool { return p.Energy < 0 })
}

func TestNoMinimumOfAPiecewiseFormulaHasLowerPointsBesideIt(t *testing.T) {
	minima := 0
	for seed := range uint64(400) {
		rng := rand.New(rand.NewPCG(seed, 40))
		dim := 2 + rng.IntN(4)
		f, curved, sign := piecewise(rng, dim, 2+rng.IntN(4)), 1+rng.IntN(dim), float64(1-2*rng.IntN(2))
		s := surfaceOf(dim, func(p []node) node {
			return add(times(f(p), sign), graph.L2NormSquare(graph.Stack(p[:curved], 0)))
		})
		if c := kindAt(t, s, make([]float64, dim)); c.Kind.IsLocalMinimum() {
			if minima++; fallsWithin(t, s, 1e-3, rng) && fallsWithin(t, s, 1e-6, rng) {
				t.Errorf("seed %d: the origin is called a %s", seed, c.Kind)
			}
		}
	}
	if minima < 40 {
		t.Errorf("only %d origins are called minima", minima)
	}
}

// On Figure 1's floors some examples are fitted exactly, so they lie on the seam of an |error| that is then squared.
func TestASeamThatChangesNothingCostsNoVerdict(t *testing.T) {
	plain := func(output, target node) node { return square(sub(output, target)) }
	spelt := func(output, target node) node { return square(graph.Abs(sub(output, target))) }
	var shares []float64
	for _, loss := range []func(output, target node) node{plain, spelt} {
		e := ok(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Loss(loss)))
		census := ok(landscape.TakeCensus(t.Context(), e, descent.Starts{N: 100, Seed: 1}))
		shares = append(shares, census.Share(landscape.FlatMinimum, landscape.MinimumAtInfinity).Value)
	}
	if shares[0] < 0.3 || math.Abs(shares[1]-shares[0]) > 0.03 {
		t.Errorf("the shares of minima are %v", shares)
	}
}

// The bowl Σx² is dented only within a cone, which is bounded by slanting planes and may be very thin.
func TestAFallWithinAConeIsSeenHoweverThinThatIs(t *testing.T) {
	for seed := range uint64(60) {
		rng := rand.New(rand.NewPCG(seed, 41))
		dim, width := 2+rng.IntN(6), math.Pow(10, -1-7*rng.Float64())
		rows := make([][]float64, dim)
		for i := range rows {
			for range dim {
				rows[i] = append(rows[i], rng.NormFloat64())
			}
		}
		dented := func(depth float64) sumnet.Surface {
			return surfaceOf(dim, func(p []node) node {
				x := graph.Stack(p, 0)
				along := func(i int) node { return graph.ReduceAllSum(mul(x, column(p, rows[i]...))) }
				dent := square(along(0))
				for i := 1; i < dim; i++ {
					inside := sub(times(along(0), width), graph.Abs(along(i)))
					dent = graph.Where(graph.GreaterThan(inside, graph.ZerosLike(inside)), dent, graph.ZerosLike(dent))
				}
				return sub(graph.L2NormSquare(x), times(dent, depth))
			})
		}
		if c := kindAt(t, dented(1e6), make([]float64, dim)); c.Kind.IsLocalMinimum() {
			t.Errorf("seed %d: the tip of a cone of width %.1g in %d dimensions is called a %s", seed, width, dim, c.Kind)
		}
		// A cone of more dimensions has too many pieces to compare, even if they are all the same.
		if c := kindAt(t, dented(0), make([]float64, dim)); dim <= 4 && c.Kind != landscape.StrictMinimum {
			t.Errorf("seed %d: without the dent the bowl is %s (%s)", seed, c.Kind, c.Reason)
		}
	}
}

// If each row comes with every class, the best classifier has no weights. All its rows are then on a seam at once.
func TestTiesInEveryRowCostNoVerdict(t *testing.T) {
	rng, inputs := rand.New(rand.NewPCG(1, 42)), make([]float64, 300)
	for i := range inputs {
		inputs[i] = rng.NormFloat64()
	}
	logistic := surfaceOf(2, func(p []node) node {
		z := add(p[0], mul(p[1], column(p, inputs...)))
		return graph.ReduceAllSum(add(graph.Softplus(z), graph.Softplus(times(z, -1))))
	})
	softmax := func(classes int) sumnet.Surface {
		return surfaceOf(classes, func(p []node) node {
			logits := graph.Einsum("r,c->rc", column(p, inputs...), graph.Stack(p, 0))
			return sub(square(p[0]), graph.ReduceAllSum(graph.LogSoftmax(logits, 1)))
		})
	}
	for _, s := range []sumnet.Surface{logistic, softmax(3), softmax(7)} {
		if c := kindAt(t, s, make([]float64, len(s.Params()))); !c.Kind.IsLocalMinimum() {
			t.Errorf("with %d parameters the origin is %s (%s)", len(s.Params()), c.Kind, c.Reason)
		}
	}
}

// Whatever piece holds at a place beside the origin, it must be among those that are listed there.
func TestThePiecesAtAPointCoverThePlacesAroundIt(t *testing.T) {
	several := 0
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 43))
		dim := 2 + rng.IntN(4)
		s := surfaceOf(dim, piecewise(rng, dim, 2+rng.IntN(3)))
		rim, places := make([]float64, dim), make([][]float64, 20)
		for i := range rim {
			rim[i] = 1e-6 * (1 + rng.Float64()) // From much nearer, a square would be lost in the rounding of 1.
			for k := range places {
				places[k] = append(places[k], 1e-6*math.Pow(2*rng.Float64()-1, 3))
			}
		}
		continued, _ := sumnet.Pieces(s)
		if continued == nil {
			continue
		}
		pieces, err := continued(make([]float64, dim), rim, places...)
		if len(pieces) > 1 {
			several++
		}
		for k, x := range places {
			energy := ok(sumnet.At(s, x)).Energy
			holds := func(p []float64) bool { return math.Abs(p[k]-energy) <= 1e-12*math.Abs(energy) }
			if err == nil && len(pieces) > 0 && !slices.ContainsFunc(pieces, holds) {
				t.Fatalf("seed %d: none of %d pieces has the energy %v at %v", seed, len(pieces), energy, x)
			}
		}
	}
	if several < 100 {
		t.Errorf("only %d formulas have several pieces", several)
	}
}
