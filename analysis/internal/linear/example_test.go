package linear_test

import (
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
)

// At a saddle there is no Newton step downhill until the shift outweighs the negative curvature.
func ExampleSolveShifted() {
	hessian, gradient := []float64{2, 0, 0, -1}, []float64{4, 1}
	step, work := make([]float64, 2), make([]float64, 2*2+2)
	fmt.Println(linear.SolveShifted(step, hessian, gradient, work, 0))
	fmt.Println(linear.SolveShifted(step, hessian, gradient, work, 2), step)
	// Output:
	// false
	// true [-1 -1]
}

// A whole damped Newton method, on Rosenbrock's valley.
func ExampleDamped() {
	energy := func(x, y float64) float64 { return (1-x)*(1-x) + 100*(y-x*x)*(y-x*x) }
	x, y, d := -1.2, 1.0, linear.NewDamped(2)
	for {
		gradient := []float64{-2*(1-x) - 400*x*(y-x*x), 200 * (y - x*x)}
		hessian := []float64{2 - 400*y + 1200*x*x, -400 * x, -400 * x, 200}
		predicted, ok := d.Solve(hessian, gradient)
		if !ok || predicted < 1e-20 && d.Light {
			break
		}
		if u, v := x+d.Step[0], y+d.Step[1]; d.Update((energy(x, y) - energy(u, v)) / predicted) {
			x, y = u, v
		}
	}
	fmt.Printf("%.6f %.6f\n", x, y)
	// Output: 1.000000 1.000000
}
