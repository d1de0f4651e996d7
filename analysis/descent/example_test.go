package descent_test

import (
	"context"
	"fmt"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/sumnet"
)

func ExampleDescend() {
	energy, _ := sumnet.NewEnergy(sumnet.Figure1())
	ends, _ := descent.Descend(context.Background(), energy, []float64{0.1, 2, 0.1, 1, -2, 1, 0, 2, 2})
	fmt.Printf("%s at E = %.6f\n", ends[0].Status, ends[0].Energy)
	// Output: converged at E = 2.560000
}

func ExampleRace() {
	rules := descent.Rules{Starts: descent.Starts{N: 20, Seed: 1}, Budget: 1000, Target: 1e-6}
	field := []descent.Optimiser{descent.GradientDescent{Rate: 1e-5}, descent.Newton{}}
	records, _ := descent.Race(context.Background(), rosenbrock, rules, field...)
	for _, r := range records {
		fmt.Println(r.Name, r.Success().Percent())
	}
	// Output:
	// gradient descent 0.0% (0.0–16.1)
	// Newton 100.0% (83.9–100.0)
}

// A curve is fitted by descending on the sum of its squared residuals.
func ExampleDescend_curveFit() {
	seconds := []float64{0, 2e5, 4e5, 6e5, 8e5}
	counts := []float64{80_100, 53_500, 36_000, 24_000, 16_200}
	fit, _ := sumnet.NewLeastSquares([]string{"height", "rate"}, func(p []*graph.Node) []*graph.Node {
		t, y := graph.Const(p[0].Graph(), seconds), graph.Const(p[0].Graph(), counts)
		model := graph.Mul(p[0], graph.Exp(graph.Neg(graph.Mul(p[1], t))))
		return []*graph.Node{graph.Sub(model, y)}
	})
	ends, _ := descent.Descend(context.Background(), fit, []float64{1, 0})
	fmt.Printf("%s at height %.3g and rate %.3g\n", ends[0].Status, ends[0].X[0], ends[0].X[1])
	// Output: converged at height 8.01e+04 and rate 2e-06
}

func ExampleSolve() {
	network, _ := sumnet.Adder(3, sumnet.Tied)
	energy, _ := sumnet.NewEnergy(network)
	weights, _ := descent.Solve(context.Background(), energy, 1)
	outputs, _ := network.Sigmoid(weights, sumnet.Example{Bits: 3, A: 6, B: 7})
	fmt.Printf("13, from its lowest bit up, is %.1f\n", outputs)
	// Output: 13, from its lowest bit up, is [0.9 0.1 0.9 0.9]
}

func ExampleTrain() {
	energy, _ := sumnet.NewEnergy(sumnet.Figure1())
	training := descent.Training{
		Optimiser: descent.GradientFlow{Until: 1000},
		Stop:      func(h descent.History) bool { return h.Final.Accuracy == 1 },
	}
	runs, _ := descent.Train(context.Background(), energy, training, []float64{2, -4, 2, 1, 2, 1, 1, 3, 2})
	first, last := runs[0].Iterates[0], runs[0].Final
	fmt.Printf("%s, with the accuracy up from %v to %v\n", runs[0].Status, first.Accuracy, last.Accuracy)
	// Output: stopped, with the accuracy up from 0.5 to 1
}
