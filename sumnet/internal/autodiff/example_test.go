package autodiff_test

import (
	"fmt"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/sumnet/internal/autodiff"
)

func ExampleNew() {
	build := func(p []*graph.Node) (value *graph.Node, rows []*graph.Node) {
		return graph.Mul(graph.Square(p[0]), p[1]), nil // x²·y
	}
	f := autodiff.New(2, autodiff.Part{Params: autodiff.All(2), Build: build})
	r := &autodiff.Result{X: []float64{3, 5}}
	err := f.Evaluate(autodiff.Hessian, 1, func(int) *autodiff.Result { return r })
	fmt.Println(r.Energy, r.Gradient, r.Hessian, err)
	// Output: 45 [30 9] [10 6 6 0] <nil>
}
