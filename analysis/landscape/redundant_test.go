package landscape_test

import (
	"sync/atomic"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/landscape"
)

// redundantFit is least wherever a + b = 1, since its rows lie in pairs either side of that.
func redundantFit(p []node) node {
	residuals := sub(add(p[0], p[1]), column(p, 0.5, 1.5, -1, 3))
	return graph.ReduceAllSum(graph.Sqrt(plus(square(residuals), 1)))
}

func TestTheFloorOfARedundantParameterIsNotSearched(t *testing.T) {
	s := counted{surfaceOf(2, redundantFit), new(atomic.Int64)}
	c := kindAt(t, s, []float64{0.25, 0.75})
	if n := s.points.Load(); c.Kind != landscape.FlatMinimum || n > 256 { // as many as one stride's samples
		t.Errorf("after %d points, got a %s: %s", n, c.Kind, c.Reason)
	}
}
