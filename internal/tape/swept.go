package tape

// The features of a quotient, root or logarithm are as wide as its operand is far from 0, and those of exp, sin and
// the like are 1 wide. These are shares of that width.
const (
	unchanged = 1e-6  // an operand that moves less is the same but for rounding
	slightly  = 0.125 // and within this there is no room for a bump, even in the result's maxPower-th power
)

// saturated is the size of an operand past which the tail of an exponential or a sigmoid is lost in the rounding of 1.
const saturated = 37

// Swept writes a second copy of the instructions that lead to a result, in which input i becomes input i + shift.
// It returns how many operands, over all rows, move from one copy to the other so that a feature may lie between.
func (t *Builder) Swept(result Ref, shift int) (total Ref) {
	t.AssumeFinite, total = false, t.Const(0)
	copies, rows := make([]Ref, len(t.Code)), make([]int, len(t.Code))
	for i, needed := range Needed(t.Code, []Ref{result}) {
		if !needed {
			continue
		}
		switch in := t.Code[i]; in.Op {
		case Input:
			copies[i] = t.Input(int(in.A) + shift)
		case Const:
			copies[i] = Ref(i)
		case Column:
			copies[i], rows[i] = Ref(i), len(t.Columns[in.A])
		case Sum:
			copies[i] = t.Sum(copies[in.A], int(in.B))
		default:
			operands := []Ref{copies[in.A], copies[in.B], copies[in.C]}
			for _, r := range in.Operands() {
				rows[i] = max(rows[i], rows[r])
			}
			more := t.sweptOperands(in, operands[0], operands[1])
			if rows[i] > 0 {
				more = t.Sum(more, rows[i])
			}
			copies[i], total = t.Apply(in.Op, operands[:in.Op.Arity()]...), t.Apply(Add, total, more)
		}
	}
	return total
}

// sweptOperands counts the operands of an instruction that move, from their own values to a and b, in such a way that
// a feature may lie between. A polynomial has none. Nor has a function that is straight on one side of a kink, or level
// in a far tail, so there an operand may move freely away from the bend. Those of a power have no width.
func (t *Builder) sweptOperands(in Instruction, a, b Ref) Ref {
	zero, one := t.Const(0), t.Const(1)
	moves := func(own, other Ref, share float64, width Ref) Ref {
		return t.exceeds(t.Apply(Abs, t.Apply(Sub, own, other)), share, width)
	}
	differs := func(own, other Ref) Ref { return moves(own, other, unchanged, t.Apply(Min, t.Apply(Abs, own), one)) }
	nearsZero := func(own, other Ref) Ref {
		way := t.Apply(Sub, own, other)
		return t.exceeds(t.Apply(Select, t.Apply(Less, own, zero), t.Apply(Neg, way), way), slightly, t.Apply(Abs, own))
	}
	stepping := func(own, other Ref) Ref { // The width of a step is the way to the nearest whole number.
		return moves(own, other, slightly, t.Apply(Abs, t.Apply(Sub, own, t.Apply(Round, own))))
	}
	withTail := func(depth Ref) Ref {
		return t.Apply(Select, t.Apply(Less, t.Const(saturated), depth), nearsZero(in.A, a), moves(in.A, a, slightly, one))
	}
	if a == in.A && (in.Op.Arity() == 1 || b == in.B) { // No input moves them.
		return zero
	}
	switch in.Op {
	case Neg, Add, Sub, Mul, Finite, Select: // The comparison that decides a Select is an instruction of its own.
		return zero
	case Sin, Cos:
		return moves(in.A, a, slightly, one)
	case Exp, Expm1:
		return withTail(t.Apply(Neg, in.A))
	case Tanh, Erf, Logistic:
		return withTail(t.Apply(Abs, in.A))
	case Sqrt, Log:
		return moves(in.A, a, slightly, t.Apply(Abs, in.A))
	case Log1p:
		return moves(in.A, a, slightly, t.Apply(Abs, t.Apply(Add, in.A, one)))
	case Div:
		return moves(in.B, b, slightly, t.Apply(Abs, in.B))
	case Abs, Sign:
		return nearsZero(in.A, a)
	case Min, Max, Less, LessEqual, Equal:
		return nearsZero(t.Apply(Sub, in.A, in.B), t.Apply(Sub, a, b))
	case Floor:
		return stepping(in.A, a)
	case Round:
		return stepping(t.Apply(Add, in.A, t.Const(0.5)), t.Apply(Add, a, t.Const(0.5)))
	case Mod:
		return stepping(t.Apply(Div, in.A, in.B), t.Apply(Div, a, b))
	case Atan2:
		height := t.Apply(Abs, in.A)
		radius := t.Apply(Max, height, t.Apply(Abs, in.B))
		return t.Apply(Add, moves(in.A, a, slightly, height), moves(in.B, b, slightly, radius))
	}
	return t.Apply(Add, differs(in.A, a), differs(in.B, b))
}

// exceeds returns whether a way is longer than a share of a width, as it is if either is NaN.
func (t *Builder) exceeds(way Ref, share float64, width Ref) Ref {
	return t.Apply(Sub, t.Const(1), t.Apply(LessEqual, way, t.Apply(Mul, t.Const(share), width)))
}
