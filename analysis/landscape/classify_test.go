package landscape_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

func ok[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var figure1 = map[sumnet.Weighting]*sumnet.Energy{
	sumnet.Patterns: ok(sumnet.NewEnergy(sumnet.Figure1())),
	sumnet.Classes:  ok(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Classes)),
}

// kindAt classifies a point, and checks the way down if the kind promises one.
func kindAt(t *testing.T, s sumnet.Surface, x []float64) landscape.Classification {
	t.Helper()
	c := ok(landscape.Classify(t.Context(), s, x))
	if promised := c.Kind == landscape.Saddle || c.Kind == landscape.Plateau; promised != (c.WayDown != nil) {
		t.Errorf("%v is a %s with the way down %v", x, c.Kind, c.WayDown)
	} else if promised && !(ok(sumnet.At(s, c.WayDown.X)).Energy < ok(sumnet.At(s, x)).Energy) {
		t.Errorf("the way down from %v does not go down", x)
	}
	return c
}

// symmetryCopies returns a point of Figure 1 under the eight products of negating H1, negating H2 and a → 2 − a.
func symmetryCopies(x []float64) [][]float64 {
	copies := [][]float64{x}
	for _, image := range []func(p []float64) []float64{
		func(p []float64) []float64 {
			return []float64{p[0], -p[1], -p[2], -p[3], p[4], p[5], p[6] - p[1], -p[7], p[8]}
		},
		func(p []float64) []float64 {
			return []float64{p[0], p[1], p[2], p[3], -p[4], -p[5], p[6] - p[4], p[7], -p[8]}
		},
		func(p []float64) []float64 {
			return []float64{-p[0], p[1], -p[2], p[3], p[4], p[5], p[6] - 2*p[0], p[7] - 2*p[2], p[8]}
		},
	} {
		for _, p := range copies {
			copies = append(copies, image(p))
		}
	}
	return copies
}

func TestReferencePointsAndTheirCopies(t *testing.T) {
	var rows []struct {
		Weighting            sumnet.Weighting
		Weights, Eigenvalues []float64
		Energy               float64
		Kind                 landscape.Kind
	}
	if err := json.Unmarshal(ok(os.ReadFile("testdata/points.json")), &rows); err != nil || len(rows) == 0 {
		t.Fatal("no reference points: ", err)
	}
	for _, row := range rows {
		e := figure1[row.Weighting]
		if got := ok(landscape.SpectrumAt(e, row.Weights)).Values; row.Eigenvalues != nil && !floats.EqualApprox(got, row.Eigenvalues, 1e-12) {
			t.Errorf("eigenvalues %v, want %v", got, row.Eigenvalues)
		}
		points := symmetryCopies(row.Weights)
		if row.Kind == landscape.MinimumAtInfinity {
			for _, factor := range []float64{0.7, 2, 30} { // the same limit, nearer and further
				x := slices.Clone(row.Weights)
				x[2], x[3], x[7] = factor*x[2], factor*x[3], factor*x[7]
				x[7] += (factor - 1) * unsaturatedNet(e, row.Weights)
				points = append(points, x)
			}
		}
		for _, x := range points {
			if c := kindAt(t, e, x); c.Kind != row.Kind || math.Abs(c.Energy-row.Energy) > 1e-10 {
				t.Errorf("%v is a %s at %v (%s), want a %s at %v", x, c.Kind, c.Energy, c.Reason, row.Kind, row.Energy)
			}
		}
	}
}

// unsaturatedNet returns H1's net input on the class where it is not saturated, or 0 if there is none.
func unsaturatedNet(e *sumnet.Energy, x []float64) float64 {
	for _, net := range ok(e.States(x))[1].Net {
		if math.Abs(net) < 9 {
			return net
		}
	}
	return 0
}

func sigma(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// criterion is the Q whose sign tells minima from saddles among the points with S ≡ ½.
func criterion(x []float64) float64 {
	var first, second [3]float64
	for b := range 3 {
		s := sigma(x[3]*float64(b) - x[7])
		first[b], second[b] = s*(1-s), s*(1-s)*(1-2*s)
	}
	mean := (first[0] + 2*first[1] + first[2]) / 4
	square := func(b int) float64 { return (first[b] - mean) * (first[b] - mean) }
	spread := square(0) + 2*square(1) + square(2)
	return 0.2*x[1]*(second[0]+2*second[1]-second[2]) + x[1]*x[1]/8*spread
}

func TestFigure4FamilyFollowsThePencilCriterion(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	undecided := 0
	const trials = 150
	for range trials {
		w2, w4, h1 := 10*rng.Float64()-5, 8*rng.Float64()-4, 8*rng.Float64()-4
		x := []float64{0, w2, 0, w4, -w2, w4, 0, h1, h1}
		want := landscape.Saddle
		if criterion(x) > 0 {
			want = landscape.FlatMinimum
		}
		if c := kindAt(t, figure1[sumnet.Patterns], x); c.Kind == landscape.Undecided {
			undecided++
		} else if c.Kind != want {
			t.Errorf("%v has Q = %.3g, but is a %s: %s", x, criterion(x), c.Kind, c.Reason)
		}
	}
	if undecided > trials/50 {
		t.Errorf("%d of %d are undecided", undecided, trials)
	}
}

func TestPooledPlateausAreNotMinima(t *testing.T) {
	// Both hidden units are saturated in a random way, and the output unit is at its best.
	rng := rand.New(rand.NewPCG(5, 5))
	for weighting, e := range figure1 {
		starts := make([][]float64, 60)
		for i := range starts {
			odd := func() float64 { return 40 * float64(2*rng.IntN(6)-5) }
			starts[i] = []float64{0, 0, 2 * odd(), 2 * odd(), 0, 2 * odd(), 0, odd(), odd()}
		}
		plateaus := 0
		for _, end := range ok(descent.Descend(t.Context(), e, starts...)) {
			c := kindAt(t, e, end.X)
			if c.Kind == landscape.Plateau {
				plateaus++
			}
			if c.Kind.IsLocalMinimum() && easesDown(t, e, end.X, rng) {
				t.Errorf("%s: %v at %v is called a %s, but a blind search goes down from it", weighting, end.X, c.Energy, c.Kind)
			}
		}
		if plateaus < 20 {
			t.Errorf("%s: only %d plateaus", weighting, plateaus)
		}
	}
}

// easesDown is brute force: it gives one hidden unit thousands of random parameters, keeps those
// that change no activity by more than 1e-3, and sees whether any lowers the energy.
func easesDown(t *testing.T, e *sumnet.Energy, x []float64, rng *rand.Rand) bool {
	activities := func(p []float64) (all []float64) {
		for class := range 9 {
			a, b := float64(class/3), float64(class%3)
			all = append(all, sigma(p[2]*a+p[3]*b-p[7]), sigma(p[5]*b-p[8]))
		}
		return all
	}
	here, points := activities(x), []*sumnet.Point{{X: x}}
	for range 20000 {
		p, shrink := slices.Clone(x), math.Pow(0.01, rng.Float64())
		for _, i := range [][]int{{2, 3, 7}, {5, 8}}[rng.IntN(2)] {
			p[i] = shrink*p[i] + 8*rng.NormFloat64()
		}
		if floats.Distance(activities(p), here, math.Inf(1)) < 1e-3 {
			points = append(points, &sumnet.Point{X: p})
		}
	}
	if err := e.Evaluate(points, sumnet.Value); err != nil {
		t.Fatal(err)
	}
	return slices.ContainsFunc(points, func(p *sumnet.Point) bool { return p.Energy < points[0].Energy-1e-10 })
}

func TestWeightsOnTheWayToASolution(t *testing.T) {
	l := math.Log(9)
	for k, want := range map[float64]landscape.Kind{4: landscape.NotStationary, 14: landscape.Solution, 30: landscape.Solution} {
		if c := kindAt(t, figure1[sumnet.Patterns], []float64{2 * l, -4 * l, 2 * k, k, 2 * l, k, l, 3.5 * k, 1.5 * k}); c.Kind != want {
			t.Errorf("k = %v gives a %s (%s), want %s", k, c.Kind, c.Reason, want)
		}
	}
}

func TestKindsOnTextbookSurfaces(t *testing.T) {
	type node = *graph.Node
	square, add, mul := graph.Square, graph.Add, graph.Mul
	for name, c := range map[string]struct {
		f    func(x, y node) node
		at   []float64
		want landscape.Kind
	}{
		"bowl":          {func(x, y node) node { return add(square(x), square(y)) }, []float64{0, 0}, landscape.StrictMinimum},
		"side of bowl":  {func(x, y node) node { return add(square(x), square(y)) }, []float64{0, 0.01}, landscape.NotStationary},
		"pass":          {mul, []float64{0, 0}, landscape.Saddle},
		"inflection":    {func(x, y node) node { return add(mul(x, square(x)), square(y)) }, []float64{0, 0}, landscape.Saddle},
		"Peano":         {func(x, y node) node { return mul(graph.Sub(y, square(x)), graph.Sub(y, graph.MulScalar(square(x), 2))) }, []float64{0, 0}, landscape.Saddle},
		"sixth order":   {func(x, y node) node { return graph.Sub(square(y), square(mul(x, square(x)))) }, []float64{0, 0}, landscape.Saddle},
		"quartic bowl":  {func(x, y node) node { return add(square(square(x)), square(y)) }, []float64{0, 0}, landscape.Undecided},
		"ring":          {func(x, y node) node { return square(graph.AddScalar(add(square(x), square(y)), -1)) }, []float64{0.6, 0.8}, landscape.FlatMinimum},
		"far from well": {func(x, y node) node { return graph.Sub(square(y), graph.Exp(graph.Neg(square(x)))) }, []float64{12, 0}, landscape.Plateau},
		"endless tail":  {func(x, y node) node { return add(square(y), graph.Exp(graph.Neg(x))) }, []float64{50, 0}, landscape.Undecided},
		"constant":      {func(x, _ node) node { return graph.ZerosLike(x) }, []float64{1, 1}, landscape.Undecided},
	} {
		s := ok(sumnet.NewSurface([]string{"x", "y"}, func(p []node) node { return c.f(p[0], p[1]) }))
		if got := kindAt(t, s, c.at); got.Kind != c.want {
			t.Errorf("%s is a %s (%s), want %s", name, got.Kind, got.Reason, c.want)
		}
	}
}

func TestFigure4WithoutNamedUnits(t *testing.T) {
	bare := struct{ sumnet.Surface }{figure1[sumnet.Patterns]}
	if c := kindAt(t, bare, []float64{0, 2, 0, 1, -2, 1, 0, 2, 2}); c.Kind != landscape.FlatMinimum {
		t.Errorf("got a %s: %s", c.Kind, c.Reason)
	}
}
