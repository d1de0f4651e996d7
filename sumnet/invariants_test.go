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
	fmt.Println(sumnet.Invariants(s).Run([]float64{6, 7}))
	// Output: [42]
}
