package sumnet_test

import (
	"fmt"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/sumnet"
)

// BenchmarkFit times a·exp(−k·t) + c against some rows of data, written with vectors and with a scalar for each row.
func BenchmarkFit(b *testing.B) {
	for _, c := range []struct {
		rows    int
		vectors bool
	}{{20, false}, {20, true}, {3000, true}} {
		data := randomPoints(2, c.rows, 1)
		fit := must(sumnet.NewLeastSquares([]string{"a", "k", "c"}, func(p []*graph.Node) (residuals []*graph.Node) {
			residual := func(t, y any) *graph.Node {
				decay := graph.Exp(graph.Neg(graph.Mul(p[1], graph.Const(p[0].Graph(), t))))
				return graph.Sub(graph.Add(graph.Mul(p[0], decay), p[2]), graph.Const(p[0].Graph(), y))
			}
			if c.vectors {
				return []*graph.Node{residual(data[0].X, data[1].X)}
			}
			for i := range c.rows {
				residuals = append(residuals, residual(data[0].X[i], data[1].X[i]))
			}
			return residuals
		}))
		for name, order := range map[string]sumnet.Order{"hessian": sumnet.Hessian, "gauss-newton": sumnet.GaussNewton} {
			b.Run(fmt.Sprintf("rows=%d/vectors=%t/%s", c.rows, c.vectors, name), func(b *testing.B) {
				point := randomPoints(1, 3, 1)
				_ = fit.Evaluate(point, order) // compiles
				for b.Loop() {
					if err := fit.Evaluate(point, order); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
