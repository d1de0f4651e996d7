package landscape_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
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
		if got := ok(landscape.SpectrumAt(e, row.Weights)).Values; row.Eigenvalues != nil &&
			!floats.EqualApprox(got, row.Eigenvalues, 1e-12) {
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
			if c.Kind.IsLocalMinimum() && refute(t, e, end.X, c, rng) != nil {
				t.Errorf("%s: %v at %v is called a %s, but a blind search goes down from it", weighting, end.X, c.Energy, c.Kind)
			}
		}
		if plateaus < 20 {
			t.Errorf("%s: only %d plateaus", weighting, plateaus)
		}
	}
}

func TestWeightsOnTheWayToASolution(t *testing.T) {
	l := math.Log(9)
	kinds := map[float64]landscape.Kind{4: landscape.NotStationary, 14: landscape.Solution, 30: landscape.Solution}
	for k, want := range kinds {
		x := []float64{2 * l, -4 * l, 2 * k, k, 2 * l, k, l, 3.5 * k, 1.5 * k}
		if c := kindAt(t, figure1[sumnet.Patterns], x); c.Kind != want {
			t.Errorf("k = %v gives a %s (%s), want %s", k, c.Kind, c.Reason, want)
		}
	}
}

func TestDegenerateSaddlesOfFigure1(t *testing.T) {
	for _, x := range [][]float64{{0, 40, 0, 0, 0, 2, 20, 0, -2}, {0, 0, 0, 0, 0, 0, 0, 12, 12}} {
		for _, x := range symmetryCopies(x) {
			if c := kindAt(t, figure1[sumnet.Patterns], x); c.Kind != landscape.Saddle {
				t.Errorf("%v is a %s: %s", x, c.Kind, c.Reason)
			}
		}
	}
}

// xor is the untied 2-2-1 network on the XOR problem.
func xor() *sumnet.Energy {
	data := sumnet.Dataset{
		InputNames: []string{"a", "b"}, Inputs: [][]float64{{0, 0}, {0, 1}, {1, 0}, {1, 1}},
		TargetNames: []string{"xor"}, Targets: [][]float64{{0.1}, {0.9}, {0.9}, {0.1}},
	}
	return ok(sumnet.NewEnergy(ok(sumnet.Dense(data.InputNames, sumnet.Layer{Units: 2}, sumnet.Layer{Units: 1})), data))
}

// Every finite stationary point of this network with E > 0 is a saddle (Sprinkhuizen-Kuyper and Boers, 1998).
// With a zero output unit, it is stationary whenever each hidden unit ignores one of its inputs.
func TestXORHasNoFiniteLocalMinima(t *testing.T) {
	e, rng := xor(), rand.New(rand.NewPCG(7, 7))
	hidden := [][3]float64{{4, 0, 2}, {0, -3, -1.5}}
	for range 60 {
		x := make([]float64, 9)
		for k, u := range e.Network().Units()[:2] {
			for j, name := range []string{u.Synapses[0].Weight, u.Synapses[1].Weight, u.Threshold} {
				x[slices.Index(e.Params(), name)] = hidden[k][j]
				hidden[k][j] = 8*rng.Float64() - 4
			}
			hidden[k][rng.IntN(2)] = 0
			hidden[k][rng.IntN(3)] *= float64(rng.IntN(2))
		}
		if c := kindAt(t, e, x); c.Kind != landscape.Saddle {
			t.Errorf("%v is a %s: %s", x, c.Kind, c.Reason)
		}
	}
}

// A falseMinimum looks like a minimum at infinity, and is not one.
type falseMinimum struct {
	energy *sumnet.Energy
	x      []float64
}

func falseMinima(t *testing.T) map[string]falseMinimum {
	bit2 := ok(sumnet.NewEnergy(ok(ok(sumnet.Adder(3, sumnet.Tied)).Cut(2))))
	end := ok(descent.Descend(t.Context(), bit2, descent.Starts{Seed: 1}.At(429, len(bit2.Params()))))[0]
	commonest := []float64{-4.310629178791715, 8.676542002706885, 86.44676433602783, 41.09870731400879,
		-8.944411597403645, 17.096219624249503, 2.197224986034111, 57.15581688660136, 34.27669306352884}
	idle := sumnet.Unit{Name: "H3", Threshold: "h3", Synapses: []sumnet.Synapse{
		{Weight: "u1", From: []string{"x1", "x2"}}, {Weight: "u0", From: []string{"x3", "x4"}},
	}}
	wider := ok(sumnet.NewEnergy(ok(sumnet.Figure1().WithUnit(idle, "S", "w7"))))
	return map[string]falseMinimum{
		"a sloping valley": {figure1[sumnet.Classes], []float64{
			-4.225368548988953, -176.82962054001777, -18.546803847706695, -0.01371292410947804, 6.509075271571514,
			19.87010484778671, -6.3300118926848015, 2.9775709720593655, 39.15787074929235,
		}},
		"a valley of three bits": {bit2, end.X},
		"an idle unit":           {wider, append(commonest, 0, 0, 0, 0)},
		"an idle unit, off":      {wider, append(commonest, 0, 0, 60, 0)},
		"an idle unit, on":       {wider, append(commonest, 0, 0, -60, 0)},
	}
}

func TestSlopingValleysAndIdleUnitsAreNoMinima(t *testing.T) {
	for name, p := range falseMinima(t) {
		if c := kindAt(t, p.energy, p.x); c.WayDown == nil && c.Kind != landscape.Channel {
			t.Errorf("%s is a %s: %s", name, c.Kind, c.Reason)
		}
	}
}

// An idle unit gains in the fourth order, as w7·u³, and the axes of that term are stationary. How deeply H1 is
// saturated changes only the rounding, and so must not decide whether the way down is found.
func TestAnIdleUnitIsASaddleAtAnyDepthOfSaturation(t *testing.T) {
	idle := falseMinima(t)["an idle unit"]
	for depth := 1.0; depth < 6; depth += 0.25 {
		x := slices.Clone(idle.x)
		for _, name := range []string{"w3", "w4", "h1"} {
			x[slices.Index(idle.energy.Params(), name)] *= depth
		}
		if c := kindAt(t, idle.energy, x); c.Kind != landscape.Saddle {
			t.Errorf("at %v times the depth it is a %s: %s", depth, c.Kind, c.Reason)
		}
	}
}

// The output is fully off on class 00, whose target is δ. H1 is off on that class alone, so lowering w2 and h0
// together brings the output back. The slope at the start of that way is about exp(−297).
func TestAFloorThatSlopesFromFarAwayIsNoMinimum(t *testing.T) {
	e := figure1[sumnet.Classes]
	x := []float64{-1.173027260704947, 298.79344392342944, 54.61941091315996, 25.617025782476883, -0.28025167886465513,
		-11.388350075864139, 296.75365241035865, 21.306031373077577, -23.183346469796483}
	if c := kindAt(t, e, x); c.Kind != landscape.Plateau && c.Kind != landscape.Undecided {
		t.Errorf("got %s: %s", c.Kind, c.Reason)
	}

	// H1 is partly on for class 01, and w4 makes up for the change there.
	start, y := ok(sumnet.At(e, x)).Energy, slices.Clone(x)
	shortfall, rise := x[1]/(1+math.Exp(x[3]-x[7])), 0.0
	for w2 := x[1]; w2 > 8; w2-- {
		y[1], y[6], y[3] = w2, x[6]+w2-x[1], x[7]+math.Log(w2/shortfall-1)
		if rise = ok(sumnet.At(e, y)).Energy - start; rise > 1e-8 {
			t.Fatalf("the way climbs by %g at w2 = %g", rise, w2)
		}
	}
	if rise > -1e-5 {
		t.Errorf("the way falls by only %g", -rise)
	}
}

// counted is a wrapper as a reader would write one.
type counted struct {
	sumnet.Surface
	points *atomic.Int64
}

func (c counted) Unwrap() sumnet.Surface { return c.Surface }

func (c counted) Evaluate(points []*sumnet.Point, order sumnet.Order) error {
	c.points.Add(int64(len(points)))
	return c.Surface.Evaluate(points, order)
}

func TestAWrapperChangesNothing(t *testing.T) {
	e, starts := figure1[sumnet.Patterns], descent.Starts{N: 60}
	inner := counted{e, new(atomic.Int64)}
	got := ok(landscape.TakeCensus(t.Context(), counted{inner, new(atomic.Int64)}, starts))
	want := ok(landscape.TakeCensus(t.Context(), e, starts))
	if !reflect.DeepEqual(got, want) || inner.points.Load() == 0 {
		t.Errorf("after %d points, got %+v, want %+v", inner.points.Load(), got.Groups, want.Groups)
	}
}

func TestAWrapperThatDoesNotUnwrap(t *testing.T) {
	bare := struct{ sumnet.Surface }{figure1[sumnet.Patterns]}
	c := kindAt(t, bare, []float64{0, 2, 0, 1, -2, 1, 0, 2, 2})
	if c.Kind != landscape.Undecided || !strings.Contains(c.Reason, "along 4 directions, but only a formula") {
		t.Errorf("Figure 4's minimum is a %s: %s", c.Kind, c.Reason)
	}
	c = kindAt(t, bare, falseMinima(t)["an idle unit"].x[:9])
	if c.Kind != landscape.NotStationary || !strings.Contains(c.Reason, "Unwrap") {
		t.Errorf("the commonest minimum is a %s: %s", c.Kind, c.Reason)
	}
}

// H2 must tell many classes apart, so few changes of its weights deepen all their saturations at once.
func TestAMinimumWithANarrowWayToInfinity(t *testing.T) {
	e := ok(sumnet.NewEnergy(ok(ok(sumnet.Adder(3, sumnet.Tied)).Cut(2))))
	x := []float64{30.92, 61.81, -43.13, -86.20, -174.38, -4.26, -8.61, -4.25, 108.25, -144.78, -6.42}
	if c := kindAt(t, e, ok(descent.Descend(t.Context(), e, x))[0].X); c.Kind != landscape.MinimumAtInfinity {
		t.Errorf("got a %s: %s", c.Kind, c.Reason)
	}
}

// A descent leaves 2.5e-10 in the tails here. To gain that is to approach the limit, and is no way down from it.
func TestWhatIsLeftInTheTailsIsNoWayDown(t *testing.T) {
	x := []float64{0.3260024312120122, -296.82196488854333, 22, -21.811198459480057,
		5.361068650916422, 9.735468660115268, -295.9370689462989, -48.31830020780543, 22}
	if c := kindAt(t, figure1[sumnet.Classes], x); c.Kind != landscape.MinimumAtInfinity {
		t.Errorf("got a %s: %s", c.Kind, c.Reason)
	}
}

// These ends lie beside flat minima that intervals certify. A descent from them slides over the floor's edge.
// The last is on the floor, with Q = 6e-6, and a walk whose first stride is long crosses that edge too.
func TestEndsBesideAFloorHaveNoWayDown(t *testing.T) {
	e := figure1[sumnet.Patterns]
	for _, i := range []int{709, 1154, 3131, 3565, 7885} {
		c := kindAt(t, e, ok(descent.Descend(t.Context(), e, descent.Starts{Seed: 1}.At(i, 9)))[0].X)
		if c.Kind != landscape.FlatMinimum && c.Kind != landscape.Undecided {
			t.Errorf("start %d ends in a %s: %s", i, c.Kind, c.Reason)
		}
	}
}

// Near the origin the floor is narrow, and a long first stride would cross its edge into a valley that does go down.
// Each copy of a point is walked along another line. Where Q is positive, none of them may find a way down.
func TestEndsOnANarrowFloorAreNoSaddles(t *testing.T) {
	e, checked := figure1[sumnet.Patterns], 0
	starts := ok(descent.Starts{N: 2000, Seed: 1}.All(9))
	for _, x := range starts {
		floats.Scale(0.2/floats.Norm(x, 2), x)
	}
	for _, end := range ok(descent.Descend(t.Context(), e, starts...)) {
		if q := criterion(end.X); math.Abs(end.Energy-2.56) < 1e-9 && q > 1e-6 && q < 3e-5 {
			for _, x := range symmetryCopies(end.X) {
				if c := kindAt(t, e, x); c.WayDown != nil {
					t.Errorf("%v has Q = %.3g, but is a %s: %s", x, q, c.Kind, c.Reason)
				}
			}
			checked++
		}
	}
	if checked < 20 {
		t.Errorf("only %d ends lie near the edge", checked)
	}
}

// coupled is a network with a term added to its energy, which is of second order in the tails and so changes no pull.
type coupled struct {
	*sumnet.Energy
	whole sumnet.Surface
}

func (c coupled) Evaluate(points []*sumnet.Point, order sumnet.Order) error {
	return c.whole.Evaluate(points, order)
}

// One unit is off on two rows, with the activities a and b, and they add a² + b² − k·a·b to the energy.
// To ease either alone always costs energy, but above k = 2 to ease both gains some.
func TestTailsThatGainOnlyTogether(t *testing.T) {
	data := sumnet.Dataset{
		InputNames: []string{"u", "v"}, Inputs: [][]float64{{1, 0}, {0, 1}, {0, 0}, {0, 0}},
		Targets: [][]float64{{0}, {0}, {0.1}, {0.9}},
	}
	e := ok(sumnet.NewEnergy(ok(sumnet.Dense(data.InputNames, sumnet.Layer{Units: 1})), data))
	for k, isMinimum := range map[float64]bool{1: true, 3: false} {
		whole := ok(sumnet.NewSurface(e.Params(), func(p []node) node {
			a, b, c := sumnet.Sigmoid(sub(p[0], p[2])), sumnet.Sigmoid(sub(p[1], p[2])), sumnet.Sigmoid(graph.Neg(p[2]))
			rest := add(square(plus(c, -0.1)), square(plus(c, -0.9)))
			return add(rest, sub(add(square(a), square(b)), times(mul(a, b), k)))
		}))
		if c := kindAt(t, coupled{e, whole}, []float64{-60, -40, 0}); c.Kind.IsLocalMinimum() != isMinimum {
			t.Errorf("with k = %v, got a %s: %s", k, c.Kind, c.Reason)
		}
	}
}
