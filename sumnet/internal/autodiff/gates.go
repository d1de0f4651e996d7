package autodiff

import (
	"math"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/internal/tape"
)

// The chain rule fails in two kinds of place, and both are found by asking what depends on the parameters.
//
// At the dose x = 0, the term (x/K)ⁿ is 0 for every K and n, so its derivatives are 0. The chain rule multiplies
// the infinite slope of the power by the slope 0 of x/K, and gets NaN. We say that the data pin such a result.
//
// At x = 0, Where(x == 0, 1, sin(x)/x) takes a branch that holds at that point alone. The branch's derivatives say
// nothing about the function, and the chain rule gives a plausible wrong number. We call such a point isolated.

// A gate lets a derivative pass, except in one of those places. In the graph it is an identity, whose own derivative
// passes through the same gate. The lowering gives it its meaning.
type gate struct {
	kind gateKind
	node *graph.Node
}

type gateKind int

const (
	pinned   gateKind = iota // gives 0 where the node is pinned
	isolated                 // gives NaN where the node, a condition, is decided by an isolated point
)

// gatedOperations are those whose slope can be infinite or undefined, or which can turn an infinity into a number.
var gatedOperations = []graph.NodeType{
	graph.NodeTypeDiv, graph.NodeTypePow, graph.NodeTypeSqrt, graph.NodeTypeRsqrt, graph.NodeTypeLog,
	graph.NodeTypeLog1p, graph.NodeTypeExp, graph.NodeTypeExpm1, graph.NodeTypeLogistic, graph.NodeTypeTanh,
	graph.NodeTypeErf, graph.NodeTypeAtan2,
}

// on returns the derivative v after it has passed the gate.
func (g gate) on(v *graph.Node) *graph.Node {
	recorderOf(v).note(g)
	return graph.IdentityWithCustomGradient(v, func(_, w *graph.Node) *graph.Node { return g.on(w) })
}

func (l *lowering) gate(g gate, v tensor) entry {
	assumed := l.AssumeFinite
	subject := l.lower(g.node)
	l.AssumeFinite = assumed
	return func(index []int) tape.Ref {
		r, zero := subject.at(index), l.Const(0)
		if g.kind == isolated {
			return l.Apply(tape.Add, v.at(index), l.Apply(tape.Select, l.isIsolated(r), l.Const(math.NaN()), zero))
		}
		if p := l.pinOf(r); p.singular {
			return l.Apply(tape.Select, p.fixed, zero, v.at(index))
		}
		return v.at(index)
	}
}

// isIsolated returns whether a condition rests on the equality of something that moves with something that does not.
func (l *lowering) isIsolated(condition tape.Ref) tape.Ref {
	switch in := l.Code[condition]; in.Op {
	case tape.Equal:
		a, b := l.pinOf(in.A).fixed, l.pinOf(in.B).fixed
		return l.And(l.Apply(tape.Select, a, l.Not(b), b), condition)
	case tape.Sub: // not
		return l.isIsolated(in.B)
	case tape.Min, tape.Max: // and, or: the equality counts only if the other operand leaves the decision to it
		undecided := func(r tape.Ref) tape.Ref {
			if in.Op == tape.Max {
				return l.Not(r)
			}
			return r
		}
		a, b := l.isIsolated(in.A), l.isIsolated(in.B)
		return l.Or(l.And(a, l.Or(b, undecided(in.B))), l.And(b, undecided(in.A)))
	}
	return l.Const(0)
}

// A pin says where a result does not depend on the parameters.
type pin struct {
	// fixed is true where the result stays the same if the parameters change a little. For most results
	// it is the constant 0, and a gate then costs nothing.
	fixed tape.Ref

	// singular says that an infinity, or an operation with a pole, leads up to the result.
	singular bool
}

func (l *lowering) pinOf(r tape.Ref) pin {
	p, known := l.pins[r]
	if !known {
		p = pin{l.fixed(r), l.singular(r)}
		l.pins[r] = p
	}
	return p
}

func (l *lowering) singular(r tape.Ref) bool {
	infinite := func(v float64) bool { return math.IsInf(v, 0) }
	switch in := l.Code[r]; in.Op {
	case tape.Const:
		return infinite(in.Value)
	case tape.Column:
		return slices.ContainsFunc(l.Columns[in.A], infinite)
	case tape.Div, tape.Pow, tape.Sqrt, tape.Log, tape.Log1p, tape.Atan2:
		return true
	default:
		return slices.ContainsFunc(in.Operands(), func(x tape.Ref) bool { return l.pinOf(x).singular })
	}
}

func (l *lowering) fixed(r tape.Ref) tape.Ref {
	in, yes, no := l.Code[r], l.Const(1), l.Const(0)
	fixed := func(x tape.Ref) tape.Ref { return l.pinOf(x).fixed }
	all := yes
	for _, x := range in.Operands() {
		all = l.And(all, fixed(x))
	}
	switch in.Op {
	case tape.Input:
		return no
	case tape.Sign, tape.Floor, tape.Round, tape.Finite, tape.Less, tape.LessEqual, tape.Equal:
		return yes
	case tape.Sum:
		if all != yes {
			return no
		}
	case tape.Add, tape.Sub:
		if in.Op == tape.Sub && in.A == in.B && !l.stopped[in.A] { // x − StopGradient(x) is meant to have a slope
			return yes
		}
		return l.Or(all, l.Or(l.fixedInfinity(in.A), l.fixedInfinity(in.B)))
	case tape.Mul, tape.Div, tape.Atan2:
		return l.Or(all, l.Or(l.absorbs(in.A), l.absorbs(in.B)))
	case tape.Pow: // 0ᵇ and ∞ᵇ jump at b = 0, and a⁰ is 1
		return l.Or(all, l.Or(l.And(l.absorbs(in.A), l.Not(l.Not(in.B))), l.fixedZero(in.B)))
	case tape.Select:
		return l.Apply(tape.Select, in.A, fixed(in.B), fixed(in.C))
	case tape.Max, tape.Min:
		first, second := l.Apply(tape.Less, in.B, in.A), l.Apply(tape.Less, in.A, in.B)
		if in.Op == tape.Min {
			first, second = second, first
		}
		return l.Or(all, l.Or(l.And(first, fixed(in.A)), l.And(second, fixed(in.B))))
	}
	return all
}

// absorbs returns whether a factor fixes a product by itself.
func (l *lowering) absorbs(x tape.Ref) tape.Ref { return l.Or(l.fixedZero(x), l.fixedInfinity(x)) }

func (l *lowering) fixedZero(x tape.Ref) tape.Ref {
	if in := l.Code[x]; in.Op == tape.Column && !slices.Contains(l.Columns[in.A], 0) {
		return l.Const(0)
	}
	return l.And(l.pinOf(x).fixed, l.Not(x))
}

func (l *lowering) fixedInfinity(x tape.Ref) tape.Ref {
	if p := l.pinOf(x); p.singular {
		return l.And(p.fixed, l.Not(l.Apply(tape.Finite, x)))
	}
	return l.Const(0)
}
