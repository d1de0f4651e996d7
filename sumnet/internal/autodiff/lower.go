package autodiff

import (
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/internal/tape"
)

// Limits that hold a lowering to a few seconds and a few hundred megabytes.
const (
	maxInstructions = 1 << 21
	maxEntries      = 1 << 26 // of all tensors together, most of which only repeat results
)

// refuse gives up a lowering.
func refuse(format string, args ...any) {
	panic(Mistake{fmt.Errorf("the function cannot be compiled: %s", fmt.Sprintf(format, args...))})
}

// A coupledAxis is the size of a long axis that cannot be run as a loop, because its rows are not all treated alike.
type coupledAxis int

func (a coupledAxis) Error() string {
	return fmt.Sprintf("an axis of size %d must be unrolled", int(a))
}

// unroll gives up a lowering in favour of one that unrolls the axes of the given size.
func unroll(size int) { panic(Mistake{coupledAxis(size)}) }

// A lowering writes nodes of a trace onto a tape, as they are asked for.
type lowering struct {
	*tape.Builder
	trace   *trace
	isLong  func(size int) bool // whether an axis of this size is run as a loop
	done    map[*graph.Node]tensor
	pins    map[tape.Ref]pin
	stopped map[tape.Ref]bool // the results that pass through a StopGradient
	entries int

	// byRow leaves out the sums over a long axis, so that each row keeps its own term.
	byRow bool
}

func newLowering(b *tape.Builder, part Part, isLong func(size int) bool) *lowering {
	return &lowering{
		Builder: b, trace: newTrace(part), isLong: isLong,
		done: map[*graph.Node]tensor{}, pins: map[tape.Ref]pin{}, stopped: map[tape.Ref]bool{},
	}
}

// scalars lowers nodes that have one entry each.
func (l *lowering) scalars(nodes ...*graph.Node) []tape.Ref {
	refs := make([]tape.Ref, len(nodes))
	for i, n := range nodes {
		refs[i] = l.lower(n).refs[0]
	}
	return refs
}

func (l *lowering) lower(n *graph.Node) tensor {
	if t, ok := l.done[n]; ok {
		return t
	}
	// A proof gets the operations as GoMLX wrote them, since its arithmetic does not suffer from rounding.
	if better, ok := l.trace.accurate[n]; ok && !l.Exact {
		return l.lower(better)
	}
	out := tensor{dims: l.stored(n), variable: n.Type() == graph.NodeTypeParameter}
	l.spend(size(out.dims))
	var entry entry
	if obstacle := l.obstacle(n); obstacle != "" {
		if l.Exact || l.trace.dependsOnParams(n) {
			refuse("it uses %s; docs/surfaces.md lists what a surface and a proof may use", obstacle)
		}
		entry = l.data(n, l.trace.prepare(n))
	} else {
		in := make([]tensor, len(n.Inputs()))
		for i, input := range n.Inputs() {
			in[i] = l.lower(input)
			out.variable, out.summed = out.variable || in[i].variable, out.summed || in[i].summed
		}
		l.AssumeFinite = n.Id() >= l.trace.derived
		entry = l.entryOf(n, in, &out)
	}
	out.refs = make([]tape.Ref, 0, size(out.dims))
	for index := range indices(out.dims) {
		out.refs = append(out.refs, entry(index))
		l.spend(0)
	}
	if n.StopGradient() {
		for _, r := range out.refs {
			l.stopped[r] = true
		}
	}
	l.done[n] = out
	return out
}

// spend counts some entries against the limits.
func (l *lowering) spend(entries int) {
	if l.entries += entries; l.entries > maxEntries || len(l.Code) > maxInstructions {
		refuse("it would be longer than %d instructions; keep data in vectors whose rows do not read each other, "+
			"and shift or select them in Go", maxInstructions)
	}
}

// obstacle names what keeps a node off the tape, and is empty if nothing does. The arithmetic of a tape is that of
// float64, into which truth values and whole numbers fit, but nothing on it rounds to a float32.
func (l *lowering) obstacle(n *graph.Node) string {
	operation := n.Type()
	if n.NumOutputs() != 1 || l.formula(n) == nil && !slices.Contains(structural, operation) {
		return "the operation " + operation.String()
	}
	switch dtype := n.DType(); {
	case operation == graph.NodeTypeReduceWindow && !settingsOf[window](n).slidingSum():
		return "ReduceWindow for other than a sum with stride 1"
	case dtype == dtypes.Float64, dtype == dtypes.Bool:
	case dtype == dtypes.Float32 && operation == graph.NodeTypeConstant:
	case dtype != dtypes.Int32 && dtype != dtypes.Int64, operation == graph.NodeTypePow:
		return fmt.Sprintf("%s to make numbers of type %s, and not Float64", operation, dtype)
	}
	return ""
}

// structural lists the operations that [lowering.entryOf] knows besides the element-wise ones.
var structural = []graph.NodeType{
	graph.NodeTypeParameter, graph.NodeTypeConstant, graph.NodeTypeIota, graph.NodeTypeReduceSum,
	graph.NodeTypeReduceProduct, graph.NodeTypeReduceMax, graph.NodeTypeReduceMin, graph.NodeTypeArgMinMax,
	graph.NodeTypeReduceWindow, graph.NodeTypeDotGeneral, graph.NodeTypeReshape, graph.NodeTypeBroadcastInDim,
	graph.NodeTypeTranspose, graph.NodeTypeReverse, graph.NodeTypeSlice, graph.NodeTypePad,
	graph.NodeTypeConcatenate, graph.NodeTypeGather, graph.NodeTypeScatterSum,
}

// longAxis returns the position and the size of a node's long axis, or −1 and 1 if it has none.
func (l *lowering) longAxis(n *graph.Node) (axis, rows int) {
	dims := n.Shape().Dimensions
	if axis = slices.IndexFunc(dims, l.isLong); axis < 0 {
		return axis, 1
	}
	return axis, dims[axis]
}

// stored returns the dimensions of a node's tensor.
func (l *lowering) stored(n *graph.Node) []int {
	dims := n.Shape().Dimensions
	if axis, rows := l.longAxis(n); axis >= 0 {
		dims = slices.Clone(dims)
		dims[axis] = 1
		if second := slices.IndexFunc(dims, l.isLong); second >= 0 {
			unroll(min(rows, dims[second]))
		}
	}
	return dims
}

// An entry function returns the entry of a tensor at an index, which it must not change or keep.
type entry func(index []int) tape.Ref

// entryOf returns the function that computes each entry of a node from the node's inputs.
func (l *lowering) entryOf(n *graph.Node, in []tensor, out *tensor) entry {
	if g, ok := recorderOf(n).notes[n.Id()].(gate); ok {
		return l.gate(g, in[0])
	}
	if formula := l.formula(n); formula != nil {
		operands := make([]tape.Ref, len(in))
		return func(index []int) tape.Ref {
			for i := range in {
				operands[i] = in[i].at(index)
			}
			return formula(operands)
		}
	}
	switch n.Type() {
	case graph.NodeTypeParameter:
		return func([]int) tape.Ref { return l.Input(l.trace.Params[slices.Index(l.trace.params, n)]) }
	case graph.NodeTypeConstant:
		return l.data(n, settingsOf[[]float64](n))
	case graph.NodeTypeIota:
		axis := settingsOf[int](n)
		return l.constant(n, func(index []int) float64 { return float64(index[axis]) })

	case graph.NodeTypeReduceSum:
		return l.reduce(n, in[0], out, tape.Add)
	case graph.NodeTypeReduceProduct:
		return l.reduce(n, in[0], out, tape.Mul)
	case graph.NodeTypeReduceMax:
		return l.reduce(n, in[0], out, tape.Max)
	case graph.NodeTypeReduceMin:
		return l.reduce(n, in[0], out, tape.Min)
	case graph.NodeTypeArgMinMax:
		return l.argExtreme(n, in[0])
	case graph.NodeTypeReduceWindow:
		return l.slidingSum(n, in[0])
	case graph.NodeTypeDotGeneral:
		return l.dot(n, in, out)

	case graph.NodeTypeReshape:
		return l.reshape(n, in[0], *out)
	case graph.NodeTypeBroadcastInDim:
		return broadcast(n, in[0])
	case graph.NodeTypeTranspose:
		return transpose(n, in[0])
	case graph.NodeTypeReverse:
		return l.reverse(n, in[0])
	case graph.NodeTypeSlice:
		return l.slice(n, in[0])
	case graph.NodeTypePad:
		return l.pad(n, in[0], in[1].refs[0])
	case graph.NodeTypeConcatenate:
		return l.concatenate(n, in)
	case graph.NodeTypeGather:
		return l.gather(n, in[0], in[1])
	default:
		return l.scatter(n, in[0], in[1], in[2], out)
	}
}

// data lowers a node whose values are known, in row-major order.
func (l *lowering) data(n *graph.Node, values []float64) entry {
	whole := tensor{dims: n.Shape().Dimensions}
	return l.constant(n, func(index []int) float64 { return values[whole.offset(index)] })
}

// constant lowers a node whose values are known. Along a long axis they become a column.
func (l *lowering) constant(n *graph.Node, value func(index []int) float64) entry {
	axis, rows := l.longAxis(n)
	if axis < 0 {
		return func(index []int) tape.Ref { return l.Const(value(index)) }
	}
	return func(index []int) tape.Ref {
		column, index := make([]float64, rows), slices.Clone(index)
		for row := range column {
			index[axis] = row
			column[row] = value(index)
		}
		return l.Column(column)
	}
}
