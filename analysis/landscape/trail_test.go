package landscape

import (
	"math"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/sumnet"
)

// The energy (y − x²)² + ridge·exp(−50x²) has a valley along a parabola, with a ridge across it at x = 0.
func TestATrailFollowsABendButNotOverARidge(t *testing.T) {
	for _, ridge := range []float64{0, 0.1} {
		s, err := sumnet.NewSurface([]string{"x", "y"}, func(p []*graph.Node) *graph.Node {
			square := graph.Square(p[0])
			bump := graph.MulScalar(graph.Exp(graph.MulScalar(square, -50)), ridge)
			return graph.Add(graph.Square(graph.Sub(p[1], square)), bump)
		})
		if err != nil {
			t.Fatal(err)
		}
		var kept trail
		err = descent.Each(t.Context(), s, 1, func(_ int, p *descent.Probe) error {
			kept = hiker{p, 1}.keptBelow(trail{{-0.7, 0.49}, {0.9, 0.81}}, 1e-3)
			return nil
		})
		if err != nil || (kept == nil) != (ridge > 0) {
			t.Fatalf("with a ridge of %v: %v, %v", ridge, kept, err)
		}
		for i := 1; i < len(kept); i++ {
			if x := partWay(kept[i-1], kept[i], 0.5); math.Abs(x[1]-x[0]*x[0]) > math.Sqrt(1.1e-3) {
				t.Errorf("the trail cuts the bend at %v", x)
			}
		}
	}
}
