package autodiff

import (
	"math"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/internal/tape"
)

// This file lowers the operations that work entry by entry.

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
	differ := func(a, b tape.Ref) tape.Ref { return l.Apply(tape.Sub, l.Const(1), l.Apply(tape.Equal, a, b)) }
	switch n.Type() {
	case graph.NodeTypeSqrt, graph.NodeTypeLog, graph.NodeTypeLog1p:
		return func(x []tape.Ref) tape.Ref { return l.Apply(sameOnTape[n.Type()], l.unlessOverflowed(x[0])) }
	case graph.NodeTypePow:
		return func(x []tape.Ref) tape.Ref {
			if exponent, known := l.Constant(x[1]); known && exponent == math.Trunc(exponent) {
				return l.Apply(tape.Pow, x...)
			}
			return l.Apply(tape.Pow, l.unlessOverflowed(x[0]), x[1])
		}
	case graph.NodeTypeDiv:
		if n.DType().IsInt() {
			return func(x []tape.Ref) tape.Ref { return l.truncate(l.Apply(tape.Div, x...), n.DType()) }
		}
	case graph.NodeTypeConvertDType:
		if n.DType() == dtypes.Bool {
			return func(x []tape.Ref) tape.Ref { return differ(x[0], l.Const(0)) }
		}
		if n.DType().IsInt() && n.Inputs()[0].DType().IsFloat() {
			return func(x []tape.Ref) tape.Ref { return l.truncate(x[0], n.DType()) }
		}
		fallthrough
	case graph.NodeTypeIdentity:
		return func(x []tape.Ref) tape.Ref { return x[0] }
	case graph.NodeTypeCeil:
		return func(x []tape.Ref) tape.Ref { return l.Apply(tape.Neg, l.Apply(tape.Floor, l.Apply(tape.Neg, x[0]))) }
	case graph.NodeTypeRsqrt:
		return func(x []tape.Ref) tape.Ref {
			return l.Apply(tape.Div, l.Const(1), l.Apply(tape.Sqrt, l.unlessOverflowed(x[0])))
		}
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
	if op, ok := sameOnTape[n.Type()]; ok {
		return func(x []tape.Ref) tape.Ref { return l.Apply(op, x...) }
	}
	return nil
}

// truncate rounds towards 0, as a conversion to an integer type does. A number that the type cannot hold becomes NaN.
func (l *lowering) truncate(x tape.Ref, dtype dtypes.DType) tape.Ref {
	magnitude := l.Apply(tape.Floor, l.Apply(tape.Abs, x))
	fits := l.Apply(tape.Less, magnitude, l.Const(math.Ldexp(1, dtype.Bits()-1)))
	return l.Apply(tape.Select, fits, l.Apply(tape.Mul, l.Apply(tape.Sign, x), magnitude), l.Const(math.NaN()))
}

// unlessOverflowed returns x, and NaN where x has overflowed. It is for the argument of a root or a logarithm,
// which would bring the true number back into range. To go on with an infinity there gives a plausible wrong
// result: x/√(1 + x²) would be 0 at 1e155. An infinity that the data pin, such as K/0, is exact, and passes.
func (l *lowering) unlessOverflowed(x tape.Ref) tape.Ref {
	if l.Exact || l.AssumeFinite {
		return x
	}
	p := l.pinOf(x)
	checked := l.Apply(tape.Select, p.fixed, x, l.Apply(tape.Add, x, l.Apply(tape.Sub, x, x)))
	l.pins[checked] = p
	return checked
}
