package tape

import "math"

// Continue writes a second copy of the instructions that lead to a result, in which input i becomes input i + shift.
// Each piecewise operation of the copy takes the case that the original takes, such as the same operand of a Max.
// So the copy is the analytic continuation of one piece of the function: the first inputs choose the piece, and the
// second say where it is evaluated. Continue returns the copy's result, and whether there is more than one piece.
func (t *Builder) Continue(result Ref, shift int) (continued Ref, piecewise bool) {
	t.AssumeFinite = false
	copies := make([]Ref, len(t.Code))
	for i, needed := range Needed(t.Code, []Ref{result}) {
		if !needed {
			continue
		}
		switch in := t.Code[i]; in.Op {
		case Input:
			copies[i] = t.Input(int(in.A) + shift)
		case Const, Column, Sign, Floor, Round, Less, LessEqual, Equal: // These are constant on a piece.
			copies[i] = Ref(i)
		case Sum:
			copies[i] = t.Sum(copies[in.A], int(in.B))
		default:
			copies[i] = t.sameCase(Ref(i), copies[in.A], copies[in.B], copies[in.C])
		}
	}
	for i, needed := range Needed(t.Code, []Ref{copies[result]}) {
		piecewise = piecewise || needed && t.Code[i].Op == Input && int(t.Code[i].A) < shift
	}
	return copies[result], piecewise
}

// sameCase applies the operation of an instruction to other operands, in the case that it takes with its own.
func (t *Builder) sameCase(original Ref, a, b, c Ref) Ref {
	in := t.Code[original]
	// turned returns x plus as many whole periods as lie between ownX and the original.
	turned := func(x, period, ownX, ownPeriod Ref) Ref {
		turns := t.Apply(Round, t.Apply(Div, t.Apply(Sub, original, ownX), ownPeriod))
		return t.Apply(Add, x, t.Apply(Mul, turns, period))
	}
	switch in.Op {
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
