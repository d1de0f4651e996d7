package spectral_test

import (
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/internal/spectral"
)

// An eigenvalue counts as zero by its size beside the largest, and not by its size alone.
func ExampleInertia() {
	fmt.Println(spectral.Inertia([]float64{-1e-12, 1}))
	fmt.Println(spectral.Inertia([]float64{-1e-12, 1e-10}))
	// Output:
	// 0 1 1
	// 1 0 1
}
