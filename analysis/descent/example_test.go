package descent_test

import (
	"context"
	"fmt"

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
	records, _ := descent.Race(context.Background(), rosenbrock, rules, descent.GradientDescent{Rate: 1e-5}, descent.Newton{})
	for _, r := range records {
		fmt.Println(r.Name, r.Success().Percent())
	}
	// Output:
	// gradient descent 0.0% (0.0–16.1)
	// Newton 100.0% (83.9–100.0)
}
