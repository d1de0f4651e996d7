package sumnet_test

import (
	"fmt"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/sumnet"
)

// The energy (ab − 1)² depends on its two parameters only through their product.
func ExampleInvariants() {
	s, _ := sumnet.NewSurface([]string{"a", "b"}, func(p []*graph.Node) *graph.Node {
		return graph.Square(graph.AddScalar(graph.Mul(p[0], p[1]), -1))
	})
	invariants, rank := sumnet.Invariants(s)
	fmt.Println(invariants.Run([]float64{6, 7}), rank)
	// Output: [42] 1
}
