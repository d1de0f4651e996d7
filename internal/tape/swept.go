package tape

// The features of a quotient, root or logarithm are as wide as its operand is far from 0, and those of exp, sin and
// the like are 1 wide. These are shares of that width.
const (
	unchanged = 1e-6 // an operand that moves less is the same but for rounding
	slightly  = 0.25 // and within this there is no room for a bump, even in the result's maxPower-th power
)

// SweptOperands counts the operands of an instruction that are so far from a and b that a feature may lie between.
// A polynomial has none. The features of a kink have no width, and nor have those of a power with a huge exponent.
func (t *Builder) SweptOperands(in Instruction, a, b Ref) Ref {
	singularAtZero := func(own, other Ref) Ref { return t.apart(own, other, slightly, t.Apply(Abs, own)) }
	differs := func(own, other Ref) Ref {
		return t.apart(own, other, unchanged, t.Apply(Min, t.Apply(Abs, own), t.Const(1)))
	}
	switch in.Op {
	case Neg, Add, Sub, Mul, Select: // The comparison that decides a Select is an instruction of its own.
		return t.Const(0)
	case Exp, Expm1, Sin, Cos, Tanh, Erf, Logistic:
		return t.apart(in.A, a, slightly, t.Const(1))
	case Sqrt, Log:
		return singularAtZero(in.A, a)
	case Log1p:
		return singularAtZero(t.Apply(Add, in.A, t.Const(1)), t.Apply(Add, a, t.Const(1)))
	case Div:
		return singularAtZero(in.B, b)
	}
	if in.Op.Arity() == 1 {
		return differs(in.A, a)
	}
	return t.Apply(Add, differs(in.A, a), differs(in.B, b))
}

// apart returns whether two values differ by more than a share of a width, as they do if one is NaN.
func (t *Builder) apart(x, y Ref, share float64, width Ref) Ref {
	if x == y {
		return t.Const(0)
	}
	near := t.Apply(LessEqual, t.Apply(Abs, t.Apply(Sub, x, y)), t.Apply(Mul, t.Const(share), width))
	return t.Apply(Sub, t.Const(1), near)
}
