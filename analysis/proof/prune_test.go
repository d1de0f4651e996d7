package proof

import (
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/proof/interval"
	"github.com/sumlab-go/sumlab/sumnet"
)

// Newton's method from the middle of either image finds the minimum near π, but the wider image has other points too.
func TestAPointIsCapturedOnlyIfItIsAlone(t *testing.T) {
	wave, err := sumnet.NewSurface([]string{"x"}, func(p []*graph.Node) *graph.Node {
		return graph.Add(graph.Cos(p[0]), graph.MulScalar(graph.Square(p[0]), 0.001))
	})
	if err != nil {
		t.Fatal(err)
	}
	o, err := objectiveOf(wave)
	if err != nil {
		t.Fatal(err)
	}
	p := &pruner{objective: o, region: interval.Around([]float64{0}, 100)}
	for radius, want := range map[float64]bool{0.1: true, 4: false} {
		if got := p.isolateRoot(p.region, interval.Around([]float64{3.135322}, radius)) != nil; got != want {
			t.Errorf("radius %v: captured is %v", radius, got)
		}
	}
}
