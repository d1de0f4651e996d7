package autodiff

import (
	"errors"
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

var errUnlowerable = errors.New("the function cannot be written as a program over scalars")

// refuse gives up a lowering.
func refuse(format string, args ...any) {
	panic(Mistake{fmt.Errorf("%w: %s", errUnlowerable, fmt.Sprintf(format, args...))})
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
	entries int

	// byRow leaves out the sums over a long axis, so that each row keeps its own term.
	byRow bool
}

func newLowering(b *tape.Builder, part Part, isLong func(size int) bool) *lowering {
	return &lowering{Builder: b, trace: newTrace(part), isLong: isLong, done: map[*graph.Node]tensor{}}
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
	l.checkType(n)
	out := tensor{dims: l.stored(n), variable: n.Type() == graph.NodeTypeParameter}
	in := make([]tensor, len(n.Inputs()))
	for i, input := range n.Inputs() {
		in[i] = l.lower(input)
		out.variable, out.summed = out.variable || in[i].variable, out.summed || in[i].summed
	}
	l.spend(size(out.dims))
	l.AssumeFinite = n.Id() >= l.trace.derived
	entry := l.entryOf(n, in, &out)
	out.refs = make([]tape.Ref, 0, size(out.dims))
	for index := range indices(out.dims) {
		out.refs = append(out.refs, entry(index))
		l.spend(0)
	}
	l.done[n] = out
	return out
}

// spend counts some entries against the limits.
func (l *lowering) spend(entries int) {
	if l.entries += entries; l.entries > maxEntries || len(l.Code) > maxInstructions {
		refuse("it would be longer than %d instructions", maxInstructions)
	}
}

// checkType refuses a node whose arithmetic is not that of float64. Truth values and whole numbers fit into a float64,
// but nothing on a tape rounds to them or to a float32.
func (l *lowering) checkType(n *graph.Node) {
	switch dtype, operation := n.DType(), n.Type(); {
	case n.NumOutputs() != 1:
		refuse("it uses %s", operation)
	case dtype == dtypes.Float64 || dtype == dtypes.Bool:
	case dtype == dtypes.Float32 && operation == graph.NodeTypeConstant:
	case dtype != dtypes.Int32 && dtype != dtypes.Int64, operation == graph.NodeTypeDiv, operation == graph.NodeTypePow,
		operation == graph.NodeTypeConvertDType && n.Inputs()[0].DType().IsFloat():
		refuse("it uses %s to make numbers of type %s", operation, dtype)
	}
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
		values, whole := settingsOf[[]float64](n), tensor{dims: n.Shape().Dimensions}
		return l.constant(n, func(index []int) float64 { return values[whole.offset(index)] })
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
	case graph.NodeTypeScatterSum:
		return l.scatter(n, in[0], in[1], in[2])
	}
	refuse("it uses %s", n.Type())
	return nil
}

// sameOnTape lists the element-wise operations that a tape has too. On truth values, "and" is the smaller.
var sameOnTape = map[graph.NodeType]tape.Op{
	graph.NodeTypeNeg: tape.Neg, graph.NodeTypeAbs: tape.Abs, graph.NodeTypeSign: tape.Sign,
	graph.NodeTypeFloor: tape.Floor, graph.NodeTypeRound: tape.Round, graph.NodeTypeSqrt: tape.Sqrt,
	graph.NodeTypeExp: tape.Exp, graph.NodeTypeExpm1: tape.Expm1, graph.NodeTypeLog: tape.Log,
	graph.NodeTypeLog1p: tape.Log1p, graph.NodeTypeSin: tape.Sin, graph.NodeTypeCos: tape.Cos,
	graph.NodeTypeTanh: tape.Tanh, graph.NodeTypeErf: tape.Erf, graph.NodeTypeLogistic: tape.Logistic,
	graph.NodeTypeIsFinite: tape.Finite, graph.NodeTypeAdd: tape.Add, graph.NodeTypeSub: tape.Sub,
	graph.NodeTypeMul: tape.Mul, graph.NodeTypeDiv: tape.Div, graph.NodeTypePow: tape.Pow,
	graph.NodeTypeAtan2: tape.Atan2, graph.NodeTypeRem: tape.Mod, graph.NodeTypeMin: tape.Min,
	graph.NodeTypeMax: tape.Max, graph.NodeTypeLessThan: tape.Less, graph.NodeTypeLessOrEqual: tape.LessEqual,
	graph.NodeTypeEqual: tape.Equal, graph.NodeTypeWhere: tape.Select,
	graph.NodeTypeLogicalAnd: tape.Min, graph.NodeTypeLogicalOr: tape.Max,
}

// formula returns how an element-wise node computes an entry from those of its inputs, and nil for any other node.
func (l *lowering) formula(n *graph.Node) func(x []tape.Ref) tape.Ref {
	if op, ok := sameOnTape[n.Type()]; ok {
		return func(x []tape.Ref) tape.Ref { return l.Apply(op, x...) }
	}
	differ := func(a, b tape.Ref) tape.Ref { return l.Apply(tape.Sub, l.Const(1), l.Apply(tape.Equal, a, b)) }
	switch n.Type() {
	case graph.NodeTypeConvertDType:
		if n.DType() == dtypes.Bool {
			return func(x []tape.Ref) tape.Ref { return differ(x[0], l.Const(0)) }
		}
		fallthrough
	case graph.NodeTypeIdentity:
		return func(x []tape.Ref) tape.Ref { return x[0] }
	case graph.NodeTypeCeil:
		return func(x []tape.Ref) tape.Ref { return l.Apply(tape.Neg, l.Apply(tape.Floor, l.Apply(tape.Neg, x[0]))) }
	case graph.NodeTypeRsqrt:
		return func(x []tape.Ref) tape.Ref { return l.Apply(tape.Div, l.Const(1), l.Apply(tape.Sqrt, x[0])) }
	case graph.NodeTypeClamp:
		return func(x []tape.Ref) tape.Ref { return l.Apply(tape.Min, l.Apply(tape.Max, x[0], x[1]), x[2]) }
	case graph.NodeTypeGreaterThan:
		return func(x []tape.Ref) tape.Ref { return l.Apply(tape.Less, x[1], x[0]) }
	case graph.NodeTypeGreaterOrEqual:
		return func(x []tape.Ref) tape.Ref { return l.Apply(tape.LessEqual, x[1], x[0]) }
	case graph.NodeTypeNotEqual, graph.NodeTypeLogicalXor:
		return func(x []tape.Ref) tape.Ref { return differ(x[0], x[1]) }
	case graph.NodeTypeIsNaN:
		return func(x []tape.Ref) tape.Ref { return differ(x[0], x[0]) }
	case graph.NodeTypeLogicalNot:
		return func(x []tape.Ref) tape.Ref { return l.Apply(tape.Sub, l.Const(1), x[0]) }
	}
	return nil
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
