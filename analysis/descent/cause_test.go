package descent_test

import (
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/sumnet"
)

func TestADescentNamesTheRowThatSpoilsIt(t *testing.T) {
	// At a = 2 the root in row 2 is 0, where it has a value and no slope.
	s := must(sumnet.NewLeastSquares([]string{"a"}, func(p []*graph.Node) []*graph.Node {
		return []*graph.Node{graph.Sqrt(graph.Sub(graph.Const(p[0].Graph(), []float64{5, 4, 2, 3}), p[0]))}
	}))
	start := []float64{2}
	for _, end := range []descent.End{
		must(descent.Descend(t.Context(), s, start))[0],
		must(descent.Train(t.Context(), s, descent.Training{}, start))[0].End,
	} {
		if end.Status != descent.Diverged || !strings.Contains(end.Cause, "row 2") {
			t.Errorf("got %+v", end)
		}
	}
}
