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
	"github.com/sumlab-go/sumlab/internal/property"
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
	property.Check(t, func(t *rapid.T) {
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
