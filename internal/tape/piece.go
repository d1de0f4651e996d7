package tape

import "math"

// Continue writes a second copy of the instructions that lead to a result, in which input i becomes input i + shift.
// Each piecewise operation of the copy takes the case that the original takes, such as the same operand of a Max.
// So the copy is the analytic continuation of one piece of the function: the first inputs choose the piece, and the
// second say where it is evaluated.
//
// Continue returns the copy's result, and the sum of what count gives for each instruction and its copied operands,
// over all rows. The count is [Builder.NearSeam] or [Builder.SweptOperands].
func (t *Builder) Continue(result Ref, shift int, count func(in Instruction, a, b Ref) Ref) (continued, total Ref) {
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
			a, b, c := copies[in.A], copies[in.B], copies[in.C]
			for _, r := range in.Operands() {
				rows[i] = max(rows[i], rows[r])
			}
			more := count(in, a, b)
			if rows[i] > 0 {
				more = t.Sum(more, rows[i])
			}
			copies[i], total = t.sameCase(Ref(i), a, b, c), t.Apply(Add, total, more)
		}
	}
	return copies[result], total
}

// sameCase applies the operation of an instruction to other operands, in the case that it takes with its own.
func (t *Builder) sameCase(original, a, b, c Ref) Ref {
	in := t.Code[original]
	// turned returns x plus as many whole periods as lie between ownX and the original.
	turned := func(x, period, ownX, ownPeriod Ref) Ref {
		turns := t.Apply(Round, t.Apply(Div, t.Apply(Sub, original, ownX), ownPeriod))
		return t.Apply(Add, x, t.Apply(Mul, turns, period))
	}
	switch in.Op {
	case Sign, Floor, Round, Less, LessEqual, Equal: // These are constant on a piece.
		return original
	case Abs:
		return t.Apply(Select, t.Apply(Less, in.A, t.Const(0)), t.Apply(Neg, a), a)
	case Min:
		return t.Apply(Select, t.Apply(Less, in.A, in.B), a, b)
	case Max:
		return t.Apply(Select, t.Apply(Less, in.A, in.B), b, a)
	case Mod:
		return turned(a, b, in.A, in.B)
	case Atan2:
		angle, circle := t.Apply(Atan2, a, b), t.Const(2*math.Pi)
		return turned(angle, circle, angle, circle)
	}
	return t.Apply(in.Op, []Ref{a, b, c}[:in.Op.Arity()]...)
}

// NearSeam returns whether other operands are nearer to a seam of an instruction than to its own operands.
// It is a constant if the instruction has only one piece.
func (t *Builder) NearSeam(in Instruction, a, b Ref) Ref {
	var own, other, seam Ref // the quantity that decides the case, for both, and the value at which the case changes
	switch in.Op {
	case Abs, Sign, Atan2:
		own, other, seam = in.A, a, t.Const(0)
	case Min, Max, Less, LessEqual, Equal:
		own, other, seam = t.Apply(Sub, in.A, in.B), t.Apply(Sub, a, b), t.Const(0)
	case Floor:
		own, other, seam = in.A, a, t.Apply(Round, a)
	case Round:
		own, other, seam = in.A, a, t.Apply(Add, t.Apply(Floor, a), t.Const(0.5))
	case Mod:
		own, other = t.Apply(Div, in.A, in.B), t.Apply(Div, a, b)
		seam = t.Apply(Round, other)
	}
	if own == other { // The operation is analytic, or no input moves its case.
		return t.Const(0)
	}
	distance := func(to Ref) Ref { return t.Apply(Abs, t.Apply(Sub, other, to)) }
	return t.Apply(Less, distance(seam), distance(own))
}
