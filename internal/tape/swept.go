package tape

const (
	unchanged = 1e-6 // an operand that moves by a smaller share is the same but for rounding

	// Within this share of a feature's width there is no room for a bump, even in the result's maxPower-th power.
	slightly = 0.125
)

// SweptOperands counts the operands of an instruction that move, from their own values to a and b, in such a way that
// a feature may lie between. A polynomial has none, and a sine has them everywhere. Most other operations have one,
// where an operand is 0 or equals the other. An operand may leave that place freely, but may approach it only slightly.
func (t *Builder) SweptOperands(in Instruction, a, b Ref) Ref {
	zero, one := t.Const(0), t.Const(1)
	// nears compares the way that an operand makes towards 0 with its distance from there, or the feature's width.
	nears := func(own, other, width Ref) Ref {
		way := t.Apply(Sub, own, other)
		way = t.Apply(Select, t.Apply(Less, own, zero), t.Apply(Neg, way), way)
		return t.exceeds(way, slightly, t.Apply(Max, t.Apply(Abs, own), width))
	}
	differs := func(own, other Ref) Ref {
		return t.exceeds(t.Apply(Abs, t.Apply(Sub, own, other)), unchanged, t.Apply(Min, t.Apply(Abs, own), one))
	}
	if a == in.A && (in.Op.Arity() == 1 || b == in.B) { // No input moves them.
		return zero
	}
	switch in.Op {
	case Neg, Add, Sub, Mul, Finite, Select: // The comparison that decides a Select is an instruction of its own.
		return zero
	case Sin, Cos:
		return t.exceeds(t.Apply(Abs, t.Apply(Sub, in.A, a)), slightly, one)
	case Exp, Expm1: // It has a tail on one side only.
		return t.exceeds(t.Apply(Sub, a, in.A), slightly, t.Apply(Max, t.Apply(Neg, in.A), one))
	case Tanh, Erf, Logistic:
		return nears(in.A, a, one)
	case Sqrt, Log, Abs, Sign:
		return nears(in.A, a, zero)
	case Log1p:
		return nears(t.Apply(Add, in.A, one), t.Apply(Add, a, one), zero)
	case Div:
		return nears(in.B, b, zero)
	case Min, Max, Less, LessEqual, Equal:
		return nears(t.Apply(Sub, in.A, in.B), t.Apply(Sub, a, b), zero)
	}
	if in.Op.Arity() == 1 {
		return differs(in.A, a)
	}
	return t.Apply(Add, differs(in.A, a), differs(in.B, b))
}

// exceeds returns whether a way is longer than a share of a width, as it is if either is NaN.
func (t *Builder) exceeds(way Ref, share float64, width Ref) Ref {
	return t.Apply(Sub, t.Const(1), t.Apply(LessEqual, way, t.Apply(Mul, t.Const(share), width)))
}
