package basin_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	g "github.com/gomlx/gomlx/pkg/core/graph"
	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/proof"
	"github.com/sumlab-go/sumlab/analysis/proof/basin"
	"github.com/sumlab-go/sumlab/analysis/proof/interval"
	"github.com/sumlab-go/sumlab/sumnet"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

var weightings = []sumnet.Weighting{sumnet.Patterns, sumnet.Classes}

func TestTheNumbersAreThoseOfThePencilProof(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bits, delta := rapid.IntRange(2, 16).Draw(t, "bits"), rapid.Float64Range(1e-6, 0.4999).Draw(t, "δ")
		for k, c := range [][3]float64{{4, 8.0 / 3, 2}, {3, 1.5, 1.25}} {
			got := must(basin.Prove(bits, delta, weightings[k]))
			scale, gap, logit := math.Pow(c[0], float64(bits-2)), 1-2*delta, math.Log((1-delta)/delta)
			for name, ratio := range map[string]float64{
				"wall":  got.Wall.Lo / (c[1] * gap * gap * scale),
				"point": got.Inside.Energy.Hi / (c[2] * gap * gap * scale),
				"floor": got.Floor.Lo / (math.Pow(delta-sigmoid(-1.5*logit), 2) * scale),
			} {
				if !(math.Abs(ratio-1) < 1e-4) {
					t.Fatalf("%s: the %s is %v times what it should be", weightings[k], name, ratio)
				}
			}
			if must(got.Side(got.Inside.Weights)) <= 0 || must(got.Side(got.Outside.Weights)) >= 0 {
				t.Fatal("a witness is on the wrong side")
			}
		}
	})
}

// Prove counts cases. Here the real network is run on every example.
func TestTheWitnessesHaveTheirEnergiesInTheRealNetwork(t *testing.T) {
	for bits := 2; bits <= 4; bits++ {
		for _, weighting := range weightings {
			for _, delta := range []float64{0.001, 0.1, 0.45} {
				theorem := must(basin.Prove(bits, delta, weighting))
				energy := must(sumnet.NewEnergy(theorem.Network, weighting, sumnet.Delta(delta)))
				for _, w := range []basin.Witness{theorem.Inside, theorem.Outside} {
					if got := must(proof.Enclose(energy, interval.Around(w.Weights, 0))).Energy; !w.Energy.Contains(got) {
						t.Errorf("N = %d, %s, δ = %v: %v is not in %v", bits, weighting, delta, got, w.Energy)
					}
				}
			}
		}
	}
}

func TestSideSaysWhichStepOfH0IsLarger(t *testing.T) {
	theorem := must(basin.Prove(2, 0.1, sumnet.Patterns))
	params := theorem.Network.Params()
	for _, x := range must(descent.Starts{N: 500, Seed: 1, Scales: []float64{3}}.All(len(params))) {
		h0 := func(b float64) float64 {
			return sigmoid(b*x[slices.Index(params, "H0.s0")] - x[slices.Index(params, "H0.h")])
		}
		if inside := math.Abs(h0(1)-h0(0)) >= math.Abs(h0(2)-h0(1)); inside != (must(theorem.Side(x)) >= 0) {
			t.Fatalf("at %v", x)
		}
	}
}

// A place ties the threshold of H0 to its weight w, given a free number q. The three places put H0 anywhere on the
// part of the boundary where it is not constant, anywhere in R, and anywhere outside R.
type place func(w, q *g.Node) *g.Node

func onTheWall(w, _ *g.Node) *g.Node { return w }
func inside(w, q *g.Node) *g.Node    { return g.Mul(w, g.OneMinus(g.Square(q))) }
func outside(w, q *g.Node) *g.Node   { return g.Mul(w, g.OnePlus(g.Square(q))) }

// attack returns the least sum of squares that many descents find on the 2-bit adder with H0 held in a place.
// The residual function gets an output's net input, and the sign that this should have.
func attack(t *testing.T, at place, weighting sumnet.Weighting, outputs []int,
	residual func(net *g.Node, sign float64) *g.Node,
) float64 {
	network := must(sumnet.Adder(2, sumnet.Tied))
	params, terms := network.Params(), must(sumnet.NewEnergy(network, weighting)).Terms()
	arithmetic := sumnet.Arithmetic[*g.Node]{Add: g.Add, Sub: g.Sub, Mul: g.Mul, Neg: g.Neg, Activation: sumnet.Sigmoid}
	surface := must(sumnet.NewLeastSquares(params, func(p []*g.Node) (residuals []*g.Node) {
		p, h := slices.Clone(p), slices.Index(params, "H0.h")
		p[h] = at(p[slices.Index(params, "H0.s0")], p[h])
		for _, term := range terms {
			var inputs []*g.Node
			for _, x := range term.Inputs {
				inputs = append(inputs, g.Const(p[0].Graph(), x))
			}
			net, _, _ := sumnet.Forward(network, arithmetic, p, inputs)
			for _, k := range outputs {
				sign := float64(term.Example.Sum()>>k&1*2 - 1)
				residuals = append(residuals, g.MulScalar(residual(net[network.Outputs()[k]], sign), math.Sqrt(term.Count)))
			}
		}
		return residuals
	}))
	least := math.Inf(1)
	starts := descent.Starts{N: 40, Seed: 1, Scales: []float64{2, 5}}
	rules := descent.Rules{Starts: starts, Budget: 6000, Target: 1e-12}
	for _, trial := range must(descent.Race(t.Context(), surface, rules, descent.LevenbergMarquardt{}))[0].Trials {
		least = min(least, trial.Energy)
	}
	return least
}

func squaredError(delta float64) func(*g.Node, float64) *g.Node {
	return func(net *g.Node, sign float64) *g.Node {
		return g.AddScalar(sumnet.Sigmoid(g.MulScalar(net, -sign)), -delta)
	}
}

// The wall is not sharp. The upper limit, which is the cost of a constant output, shows that the descents do their job.
func TestNoDescentAlongTheBoundaryGetsBelowTheWall(t *testing.T) {
	for k, delta := range []float64{0.1, 0.3} {
		wall := must(basin.Prove(2, delta, weightings[k])).Wall.Lo
		least := attack(t, onTheWall, weightings[k], []int{0}, squaredError(delta))
		if least < wall || least > 1.501*wall {
			t.Errorf("%s: output 0 reaches %v, and the wall is %v", weightings[k], least, wall)
		}
	}
}

// The wall's one inequality is sharp: it is the least cost of any three outputs that rise with b, or fall.
func TestTheBestMonotoneOutputCostsExactlyTheWall(t *testing.T) {
	for k, counts := range [][]float64{{4, 8, 4}, {3, 3, 3}} {
		for _, direction := range []float64{1, -1} {
			surface := must(sumnet.NewLeastSquares([]string{"s", "p", "q"}, func(p []*g.Node) (residuals []*g.Node) {
				output := p[0]
				for b, target := range []float64{0.1, 0.9, 0.1} {
					if b > 0 {
						output = g.Add(output, g.MulScalar(g.Square(p[b]), direction))
					}
					residuals = append(residuals, g.MulScalar(g.AddScalar(output, -target), math.Sqrt(counts[b])))
				}
				return residuals
			}))
			least := must(descent.Descend(t.Context(), surface, []float64{0.3, 0.5, 0.7}))[0].Energy
			if wall := must(basin.Prove(2, 0.1, weightings[k])).Wall.Lo; math.Abs(least-wall) > 1e-9 {
				t.Errorf("%s: the least cost is %v, and the wall is %v", weightings[k], least, wall)
			}
		}
	}
}

func TestNoDescentInRGetsBelowTheFloorAndOneOutsideDoes(t *testing.T) {
	for k, delta := range []float64{0.1, 0.3} {
		floor := must(basin.Prove(2, delta, weightings[k])).Floor.Lo
		in := attack(t, inside, weightings[k], []int{1}, squaredError(delta))
		out := attack(t, outside, weightings[k], []int{1}, squaredError(delta))
		if in < floor || in > 20*floor || out > floor/100 {
			t.Errorf("%s: output 1 reaches %v in R and %v outside, and the floor is %v", weightings[k], in, out, floor)
		}
	}
}

// The heart of the floor: in R some net input of output 1 misses ±L by L/2. The statement does not depend on L, so
// take L = 2. The largest miss is not smooth, so the descents lower the 16-norm of the nine misses. That is at least
// the largest, and at most 1.15 times as much. The upper limit shows that L/2 cannot be much improved.
func TestNoDescentInRBringsEveryMissBelowHalfTheLogit(t *testing.T) {
	const power = 16
	miss := func(net *g.Node, sign float64) *g.Node { return g.PowScalar(g.AddScalar(net, -2*sign), power/2) }
	if norm := math.Pow(attack(t, inside, sumnet.Classes, []int{1}, miss), 1.0/power); norm < 1 || norm > 1.25 {
		t.Errorf("the norm of the misses falls to %v", norm)
	}
}

// The two facts about a sigmoid's steps that the floor rests on.
func TestStepsOfASigmoidAreUnimodalAndTheirRatioIsMonotone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.Float64Range(0.05, 3)
		w3, h1 := size.Draw(t, "w3"), rapid.Float64Range(-4, 4).Draw(t, "h1")
		w4 := size.Draw(t, "w4") * rapid.SampledFrom([]float64{-1, 1}).Draw(t, "sign")
		var second, ratio [3]float64
		for a := range second {
			u := w3*float64(a) - h1
			second[a] = math.Abs(sigmoid(u+2*w4) - sigmoid(u+w4))
			ratio[a] = second[a] / math.Abs(sigmoid(u+w4)-sigmoid(u))
			if want := math.Cosh(u/2) / math.Cosh(u/2+w4); math.Abs(ratio[a]/want-1) > 1e-6 {
				t.Fatalf("the ratio is %v, want %v", ratio[a], want)
			}
		}
		if second[1] < min(second[0], second[2]) || (ratio[1]-ratio[0])*(ratio[2]-ratio[1]) < -1e-15 {
			t.Fatalf("the steps are %v, and their ratios %v", second, ratio)
		}
	})
}

func TestBadQuestionsAndExtremeTargets(t *testing.T) {
	failure := func(_ any, err error) error { return err }
	for cause, err := range map[string]error{
		"bits, not 1":   failure(basin.Prove(1, 0.1, sumnet.Patterns)),
		"bits, not 17":  failure(basin.Prove(17, 0.1, sumnet.Patterns)),
		"0.5, not NaN":  failure(basin.Prove(2, math.NaN(), sumnet.Patterns)),
		"0.5, not 0.5":  failure(basin.Prove(2, 0.5, sumnet.Patterns)),
		"the weighting": failure(basin.Prove(2, 0.1, "")),
		"got 0 weights": failure(must(basin.Prove(2, 1e-100, sumnet.Classes)).Side(nil)),
	} {
		if err == nil || errors.Is(err, proof.ErrNotProved) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error about %q", err, cause)
		}
	}
	for _, delta := range []float64{5e-324, 1e-200, math.Nextafter(0.5, 0)} {
		if _, err := basin.Prove(2, delta, sumnet.Patterns); !errors.Is(err, proof.ErrNotProved) {
			t.Errorf("δ = %v gave %v", delta, err)
		}
	}
}
