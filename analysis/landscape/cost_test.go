package landscape_test

import (
	"sync/atomic"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/landscape"
)

// To search every stride of any of these walks would take thousands of points.
func TestAWalkIsSearchedOnlyWhereAWellCouldChangeItsVerdict(t *testing.T) {
	for name, c := range map[string]struct {
		f    expression
		x    []float64
		kind landscape.Kind
		most int64
	}{
		"a channel whose formula changes slowly": {func(p []node) node {
			return add(square(graph.Tanh(p[0])), square(plus(mul(p[0], p[1]), -1)))
		}, onRunaway(100), landscape.Channel, 2500},
		"a channel through a quotient": {func(p []node) node {
			return add(square(p[0]), graph.Reciprocal(p[1]))
		}, []float64{0, 10}, landscape.Channel, 5000},
		"and through that of a square": {func(p []node) node {
			return add(square(p[0]), graph.Reciprocal(plus(square(p[1]), 1)))
		}, []float64{0, 10}, landscape.Channel, 5000},
		"a valley that comes to rest far out": {func(p []node) node {
			return total(runaway(p), times(square(graph.Log(p[1])), 1e-13))
		}, onRunaway(100), landscape.NotStationary, 1000},
		"a floor that no redundancy explains": {func(p []node) node {
			return add(square(graph.Sin(p[0])), mul(square(p[0]), plus(square(p[1]), 1)))
		}, []float64{0, 0.75}, landscape.FlatMinimum, 500},
		"an analytic floor whose walls keep changing": {func(p []node) node {
			return mul(graph.OneMinus(graph.Cos(p[0])), plus(graph.Cos(p[1]), 2))
		}, []float64{0, 0.75}, landscape.FlatMinimum, 500},
		"a tail, which rises on one side": {func(p []node) node {
			return add(square(plus(p[0], -1)), sub(graph.Log1p(graph.Exp(p[1])), p[1]))
		}, []float64{1, 45}, landscape.Undecided, 500},
		"a hinge that has left the data": {func(p []node) node {
			return squaredError(add(p[0], relu(sub(column(p, 1, 2, 3), p[1]))), column(p, 0, 0, 3))
		}, []float64{1, 5}, landscape.Plateau, 1000},
	} {
		s := counted{surfaceOf(len(c.x), c.f), new(atomic.Int64)}
		got := kindAt(t, s, c.x)
		if n := s.points.Load(); got.Kind != c.kind || n > c.most {
			t.Errorf("%s: after %d points, got a %s: %s", name, n, got.Kind, got.Reason)
		}
	}
}
