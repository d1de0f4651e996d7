package autodiff

import (
	"math"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/tensors"
)

// An operation that has no place on a tape, such as Sort, may still prepare data. GoMLX's backend runs it once,
// and the tape holds the result as a constant.

// dependsOnParams reports whether a parameter flows into a node.
func (t *trace) dependsOnParams(n *graph.Node) bool {
	depends := make([]bool, n.Id()+1)
	for id, node := range t.graph.Nodes()[:len(depends)] {
		depends[id] = slices.Contains(t.params, node) ||
			slices.ContainsFunc(node.Inputs(), func(input *graph.Node) bool { return depends[input.Id()] })
	}
	return depends[n.Id()]
}

// prepare returns the entries of a node that depends on no parameter.
func (t *trace) prepare(n *graph.Node) []float64 {
	// A graph that has been compiled takes no more nodes, so the backend gets a twin.
	twin := newTrace(t.Part)
	if twin.layout != t.layout || n.Id() >= twin.derived {
		refuse("it prepares data by %s, in a graph that differs from call to call; prepare them in Go", n.Type())
	}
	if err := twin.graph.Compile(graph.ConvertDType(twin.graph.Nodes()[n.Id()], dtypes.Float64)); err != nil {
		panic(err)
	}
	unused := slices.Repeat([]any{math.NaN()}, len(t.params))
	return tensors.MustCopyFlatData[float64](twin.graph.Run(unused...)[0])
}
