package descent_test

import (
	"math"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/sumnet"
)

func adder(bits int, options ...sumnet.Option) *sumnet.Energy {
	return must(sumnet.NewEnergy(must(sumnet.Adder(bits, sumnet.Tied)), options...))
}

// from returns starts that are the given points.
func from(points ...[]float64) descent.Starts {
	return descent.Starts{N: len(points), Transform: func(i int, x []float64) { copy(x, points[i]) }}
}

func TestProjectionLeavesTheChannelsThatHoldLevenbergMarquardt(t *testing.T) {
	e := adder(2)
	var trapped [][]float64
	for _, end := range must(descent.Descend(t.Context(), e, must(descent.Starts{N: 24, Seed: 1}.All(14))...)) {
		if end.Energy > 0.0623 && end.Energy < 0.07 { // The two commonest channels end at 0.0623 and 0.0634.
			trapped = append(trapped, end.X)
		}
	}
	if len(trapped) < 6 {
		t.Fatalf("only %d starts end in the commonest channels", len(trapped))
	}
	rules := descent.Rules{Starts: from(trapped...), Budget: 8000, Target: e.Tolerance()}
	records := must(descent.Race(t.Context(), e, rules, descent.LevenbergMarquardt{}, descent.VariableProjection{}))
	plain, projected := records[0].Count(descent.Succeeded), records[1].Count(descent.Succeeded)
	if plain > 0 || projected < len(trapped)*9/10 {
		t.Errorf("of %d ends, Levenberg–Marquardt solves %d and projection %d", len(trapped), plain, projected)
	}
}

// A descent with no limit on its steps goes much deeper into a channel than ours does. H0's weight is then nearly
// equal to its threshold, and JᵀJ has too few digits to show the way out.
func TestProjectionLeavesAChannelFromAnyDepth(t *testing.T) {
	e := adder(2)
	for _, bend := range []float64{1e-1, 1e-2, 1e-3, 1e-4} {
		// The parameters are H0.s0 H1.s0 H1.s1, then the outputs' six weights, H0.h H1.h and their thresholds.
		start := []float64{16, 23, 46, 0, 0, 0, 0, 0, 0, 16 - bend, 70, 0, 0, 0}
		h := train(t, e, descent.Training{Optimiser: descent.VariableProjection{}}, start...)
		if entry := h.Iterates[1]; math.Abs(entry.X[4]) < 1/bend || h.Status != descent.Succeeded {
			t.Errorf("from an output weight of %.3g it is %s at E = %v", entry.X[4], h.Status, h.Final.Energy)
		}
	}
}

// With a decay no minimum has E = 0, and the sigmoid outputs cannot be fitted in one step.
func TestProjectionComesToRestAtAMinimumAboveZero(t *testing.T) {
	e := must(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Decay(1e-3)))
	rules := descent.Rules{Starts: descent.Starts{N: 14, Scales: []float64{2, 5}}, Budget: 20_000}
	for i, trial := range must(descent.Race(t.Context(), e, rules, descent.VariableProjection{}))[0].Trials {
		slope := floats.Norm(must(sumnet.At(e, trial.X)).Gradient, 2)
		if trial.Status != descent.Converged || slope > 1e-6 {
			t.Errorf("start %d is %s at E = %v, where the gradient is %.2g long", i, trial.Status, trial.Energy, slope)
		}
	}
}

func TestProjectionFitsSeparableRegressions(t *testing.T) {
	for name, linear := range map[string][]string{"Misra1a": {"b1"}, "Lanczos3": {"b1", "b3", "b5"}, "BoxBOD": {"b1"}} {
		r := readRegression(name)
		s := must(sumnet.NewLeastSquares(r.names, func(b []*graph.Node) []*graph.Node {
			return []*graph.Node{r.residuals(b)}
		}))
		rules := descent.Rules{Starts: from(r.starts[:]...), Budget: 1e5}
		for i, trial := range must(descent.Race(t.Context(), s, rules, descent.VariableProjection{Refit: linear}))[0].Trials {
			if trial.Status != descent.Converged || math.Abs(trial.Energy/r.energy-1) > 1e-8 {
				t.Errorf("%s from start %d is %s at %+v, want %v", name, i+1, trial.Status, trial.End, r.energy)
			}
		}
	}
}

func TestSolveTrainsAddersThatAdd(t *testing.T) {
	for bits := 1; bits <= 3; bits++ {
		for _, delta := range []float64{0.1, 0.001} {
			e := adder(bits, sumnet.Delta(delta))
			weights := must(descent.Solve(t.Context(), e, 1))
			for _, example := range must(sumnet.AllPatterns(bits)) {
				for bit, output := range must(e.Network().Sigmoid(weights, example)) {
					if want := float64(example.Sum() >> bit & 1); math.Abs(math.Abs(output-want)-delta) > 1e-4 {
						t.Fatalf("with δ = %v, bit %d of %v is %v", delta, bit, example, output)
					}
				}
			}
		}
	}
}

func TestSolveSaysWhenItFails(t *testing.T) {
	unit := sumnet.Unit{Name: "S", Threshold: "h", Output: true, Synapses: []sumnet.Synapse{
		{Weight: "w", From: []string{"x0", "y0"}},
	}}
	xor := must(sumnet.NewEnergy(must(sumnet.NewNetwork(1, unit))))
	if weights, err := descent.Solve(t.Context(), xor, 1); len(weights) != 2 || err == nil {
		t.Errorf("XOR with no hidden unit gives %v and %v", weights, err)
	}
	if _, err := descent.Solve(t.Context(), adder(2, sumnet.Decay(0.1)), 1); err == nil {
		t.Error("an energy with a decay was solved")
	}
}

func TestMistakesInProjection(t *testing.T) {
	line := must(sumnet.NewLeastSquares([]string{"a"}, func(p []*graph.Node) []*graph.Node { return p }))
	for want, o := range map[string]descent.VariableProjection{
		"list in Refit": {}, `no parameter "b"`: {Refit: []string{"b"}}, "-1 steps": {WarmUp: -1},
	} {
		_, err := descent.Race(t.Context(), line, descent.Rules{Budget: 10}, o)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
