package autodiff

import (
	"fmt"
	"hash/maphash"
	"math"
	"slices"
	"sync"

	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/backends/simplego"
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"
)

// pureGo is GoMLX's pure-Go backend. Callers bring the goroutines, so each call runs its operations in sequence.
var pureGo = sync.OnceValue(func() backends.Backend {
	b, err := simplego.New("ops_sequential")
	if err != nil {
		panic(err) // the configuration is a constant
	}
	return b
})

// newGraph starts a recorded graph with dim parameters, which have the given dimensions.
func newGraph(dim int, dimensions ...int) (*graph.Graph, []*graph.Node) {
	r := &recorder{
		notes: map[graph.NodeId]any{}, rules: map[*graph.Node]rule{}, slopes: map[*graph.Node]*graph.Node{},
	}
	r.graph = graph.NewGraph(recordingBackend{pureGo(), r}, "")
	params := make([]*graph.Node, dim)
	for i := range params {
		params[i] = graph.Parameter(r.graph, fmt.Sprint("p", i), shapes.Make(dtypes.Float64, dimensions...))
	}
	return r.graph, params
}

// Owns reports whether a graph is one of this package's, to which the rules of rules.go apply.
func Owns(g *graph.Graph) bool {
	_, ok := g.Backend().(recordingBackend)
	return ok
}

type recordingBackend struct {
	backends.Backend
	recorder *recorder
}

func (b recordingBackend) Builder(name string) backends.Builder {
	inner := b.Backend.Builder(name)
	b.recorder.Function = inner.Main()
	return recordingBuilder{inner, b.recorder}
}

type recordingBuilder struct {
	backends.Builder
	recorder *recorder
}

func (b recordingBuilder) Main() backends.Function { return b.recorder }

// A recorder stands between a graph and the backend. A GoMLX node tells its operation, its inputs and its shape, but
// not its settings, such as the axes of a sum. The recorder notes those as they pass.
type recorder struct {
	backends.Function
	graph  *graph.Graph
	notes  map[graph.NodeId]any
	rules  map[*graph.Node]rule        // for single nodes, in place of the rule for their operation
	slopes map[*graph.Node]*graph.Node // of each Logistic or Tanh node that has been differentiated
}

func recorderOf(n *graph.Node) *recorder { return n.Graph().Backend().(recordingBackend).recorder }

// note keeps the settings of the node that GoMLX is about to add.
func (r *recorder) note(settings any) { r.notes[graph.NodeId(len(r.graph.Nodes()))] = settings }

// settingsOf returns what was noted for a node.
func settingsOf[T any](n *graph.Node) T { return recorderOf(n).notes[n.Id()].(T) }

var digestSeed = maphash.MakeSeed()

// digests returns two hashes of the graph so far. The first is of its constants in any order, since that may follow
// the order of a Go map. The second is of every node's operation and constants, in their place.
func (r *recorder) digests() (constants, layout uint64) {
	for id, n := range r.graph.Nodes() {
		layout += maphash.Comparable(digestSeed, [2]int{id, int(n.Type())})
		values, _ := r.notes[n.Id()].([]float64)
		for _, v := range values {
			hash := maphash.Comparable(digestSeed, math.Float64bits(v))
			constants, layout = constants+hash, layout+hash*uint64(2*id+1)
		}
	}
	return constants, layout
}

// The settings of the operations that have several.
type (
	slicing     struct{ starts, strides []int }
	contraction struct{ contracting, batch [2][]int } // axes of the left and of the right operand
	extremum    struct {
		axis  int
		isMin bool
	}
	window struct {
		reduction      backends.ReduceOpType
		sizes, strides []int
		paddings       [][2]int
		dilated        bool
	}

	// A lookup describes a Gather or a Scatter, which move windows between an operand and a second tensor.
	lookup struct {
		vectorAxis int   // the axis of the indices along which one index runs
		windowAxes []int // the axes of the second tensor that run through a window
		collapsed  []int // the axes of the operand that the second tensor lacks
		indexed    []int // the axes of the operand that an index gives
	}
)

func (r *recorder) Constant(flat any, dims ...int) (backends.Value, error) {
	var values []float64 // stays empty for the types that a tape does not hold
	switch flat := flat.(type) {
	case []float64:
		values = slices.Clone(flat)
	case []float32:
		values = toFloats(flat)
	case []int32:
		values = toFloats(flat)
	case []int64:
		values = toFloats(flat)
	case []bool:
		values = make([]float64, len(flat))
		for i, holds := range flat {
			if holds {
				values[i] = 1
			}
		}
	}
	r.note(values)
	return r.Function.Constant(flat, dims...)
}

func toFloats[T float32 | int32 | int64](numbers []T) []float64 {
	floats := make([]float64, len(numbers))
	for i, v := range numbers {
		floats[i] = float64(v)
	}
	return floats
}

func (r *recorder) Iota(shape shapes.Shape, axis int) (backends.Value, error) {
	r.note(axis)
	return r.Function.Iota(shape, axis)
}

func (r *recorder) BroadcastInDim(x backends.Value, shape shapes.Shape, axes []int) (backends.Value, error) {
	r.note(axes)
	return r.Function.BroadcastInDim(x, shape, axes)
}

func (r *recorder) Transpose(x backends.Value, permutation ...int) (backends.Value, error) {
	r.note(slices.Clone(permutation))
	return r.Function.Transpose(x, permutation...)
}

func (r *recorder) Reverse(x backends.Value, axes ...int) (backends.Value, error) {
	r.note(axes)
	return r.Function.Reverse(x, axes...)
}

func (r *recorder) Slice(x backends.Value, starts, limits, strides []int) (backends.Value, error) {
	r.note(slicing{starts, strides})
	return r.Function.Slice(x, starts, limits, strides)
}

func (r *recorder) Pad(x, fill backends.Value, axes ...backends.PadAxis) (backends.Value, error) {
	r.note(axes)
	return r.Function.Pad(x, fill, axes...)
}

func (r *recorder) Concatenate(axis int, operands ...backends.Value) (backends.Value, error) {
	r.note(axis)
	return r.Function.Concatenate(axis, operands...)
}

func (r *recorder) ReduceSum(x backends.Value, axes ...int) (backends.Value, error) {
	r.note(axes)
	return r.Function.ReduceSum(x, axes...)
}

func (r *recorder) ReduceProduct(x backends.Value, axes ...int) (backends.Value, error) {
	r.note(axes)
	return r.Function.ReduceProduct(x, axes...)
}

func (r *recorder) ReduceMax(x backends.Value, axes ...int) (backends.Value, error) {
	r.note(axes)
	return r.Function.ReduceMax(x, axes...)
}

func (r *recorder) ReduceMin(x backends.Value, axes ...int) (backends.Value, error) {
	r.note(axes)
	return r.Function.ReduceMin(x, axes...)
}

func (r *recorder) ArgMinMax(x backends.Value, axis int, dtype dtypes.DType, isMin bool) (backends.Value, error) {
	r.note(extremum{axis, isMin})
	return r.Function.ArgMinMax(x, axis, dtype, isMin)
}

func (r *recorder) ReduceWindow(x backends.Value, reduction backends.ReduceOpType,
	sizes, strides, baseDilations, windowDilations []int, paddings [][2]int,
) (backends.Value, error) {
	dilated := slices.ContainsFunc(slices.Concat(baseDilations, windowDilations), func(d int) bool { return d != 1 })
	r.note(window{reduction, sizes, strides, paddings, dilated})
	return r.Function.ReduceWindow(x, reduction, sizes, strides, baseDilations, windowDilations, paddings)
}

func (r *recorder) DotGeneral(left backends.Value, leftContracting, leftBatch []int,
	right backends.Value, rightContracting, rightBatch []int, config backends.DotGeneralConfig,
) (backends.Value, error) {
	r.note(contraction{[2][]int{leftContracting, rightContracting}, [2][]int{leftBatch, rightBatch}})
	return r.Function.DotGeneral(left, leftContracting, leftBatch, right, rightContracting, rightBatch, config)
}

func (r *recorder) Gather(x, indices backends.Value, vectorAxis int, windowAxes, collapsed, indexed, sizes []int,
	sorted bool,
) (backends.Value, error) {
	r.note(lookup{vectorAxis, windowAxes, collapsed, indexed})
	return r.Function.Gather(x, indices, vectorAxis, windowAxes, collapsed, indexed, sizes, sorted)
}

func (r *recorder) ScatterSum(x, indices, updates backends.Value, vectorAxis int, windowAxes, collapsed, indexed []int,
	sorted, unique bool,
) (backends.Value, error) {
	r.note(lookup{vectorAxis, windowAxes, collapsed, indexed})
	return r.Function.ScatterSum(x, indices, updates, vectorAxis, windowAxes, collapsed, indexed, sorted, unique)
}

// GoMLX spells out a fused operation in simpler ones if the backend declines it.

func (*recorder) FusedSoftmax(backends.Value, int) (backends.Value, error) {
	return nil, backends.ErrNotImplemented
}

func (*recorder) FusedGelu(backends.Value, bool) (backends.Value, error) {
	return nil, backends.ErrNotImplemented
}

func (*recorder) FusedDense(_, _, _ backends.Value, _ backends.ActivationType) (backends.Value, error) {
	return nil, backends.ErrNotImplemented
}

func (*recorder) FusedLayerNorm(_ backends.Value, _ []int, _ float64, _, _ backends.Value) (backends.Value, error) {
	return nil, backends.ErrNotImplemented
}
