package landscape_test

import (
	"math"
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

// twoAmplitudes is a fit that is least wherever a·eᶜ = 1.
func twoAmplitudes(p []node) node {
	return squaredError(mul(mul(p[0], graph.Exp(p[1])), column(p, 1, 2, 3)), column(p, 1.1, 2.1, 2.9))
}

// A search of every stride takes over 8,000 points on each of these.
func TestAFormulaIsSearchedOnlyWhereItChangesFast(t *testing.T) {
	for name, c := range map[string]struct {
		f    expression
		x    []float64
		kind landscape.Kind
		most int64
	}{
		"an exponential floor": {twoAmplitudes, []float64{math.Exp(-0.5), 0.5}, landscape.FlatMinimum, 3000},
		"a floor of quotients": {func(p []node) node {
			return square(plus(graph.Div(p[0], p[1]), -1))
		}, []float64{0.7, 0.7}, landscape.FlatMinimum, 4000},
		"a channel with a tanh": {func(p []node) node {
			return add(square(graph.Tanh(p[0])), square(plus(mul(p[0], p[1]), -1)))
		}, onRunaway(100), landscape.Channel, 2500},
	} {
		s := counted{surfaceOf(2, c.f), new(atomic.Int64)}
		got := kindAt(t, s, c.x)
		if n := s.points.Load(); got.Kind != c.kind || n > c.most {
			t.Errorf("%s: after %d points, got a %s: %s", name, n, got.Kind, got.Reason)
		}
	}
}
