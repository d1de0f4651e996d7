package landscape_test

import (
	"sync/atomic"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

// redundantFit is least wherever a + b = 1, since its rows lie in pairs either side of that.
func redundantFit(p []node) node {
	residuals := sub(add(p[0], p[1]), column(p, 0.5, 1.5, -1, 3))
	return graph.ReduceAllSum(graph.Sqrt(plus(square(residuals), 1)))
}

// pointCounter counts the points at which a surface is evaluated.
type pointCounter struct {
	sumnet.Surface
	points *atomic.Int64
}

func (c pointCounter) Unwrap() sumnet.Surface { return c.Surface }

func (c pointCounter) Evaluate(points []*sumnet.Point, order sumnet.Order) error {
	c.points.Add(int64(len(points)))
	return c.Surface.Evaluate(points, order)
}

func TestTheFloorOfARedundantParameterIsNotSearched(t *testing.T) {
	s := pointCounter{surfaceOf(2, redundantFit), new(atomic.Int64)}
	c := kindAt(t, s, []float64{0.25, 0.75})
	if n := s.points.Load(); c.Kind != landscape.FlatMinimum || n > 256 { // as many as one stride's samples
		t.Errorf("after %d points, got a %s: %s", n, c.Kind, c.Reason)
	}
}
