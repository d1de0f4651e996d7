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
