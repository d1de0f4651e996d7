package tape

// The chain rule sends the derivative 0 into a branch that was not taken. That zero says that the result does not
// depend on the branch, so it must survive a multiplication by whatever the branch holds, even NaN or an infinity.
// A constant 0 does so under [Builder.AssumeFinite]. This file does the same for a zero that a Select chooses when
// the tape runs, by moving the choice outwards: (c ? x : 0)·y becomes c ? x·y : 0.
//
// A zero that arithmetic happens to give has no such power. The slope of √(x²) at 0 is ∞·0, and stays NaN.

// A mask says that a result is its value where live is true, and is 0 by choice elsewhere.
type mask struct{ live, value Ref }

// And returns whether a and b are both true. Like Select, it takes any number but 0 for true.
func (t *Builder) And(a, b Ref) Ref {
	switch {
	case t.implies(a, b):
		return a
	case t.implies(b, a):
		return b
	}
	return t.Apply(Select, min(a, b), max(a, b), t.Const(0))
}

// Or returns whether a or b is true.
func (t *Builder) Or(a, b Ref) Ref {
	switch {
	case t.implies(a, b):
		return b
	case t.implies(b, a):
		return a
	}
	return t.Apply(Select, min(a, b), t.Const(1), max(a, b))
}

// Not returns whether a is false, that is, whether it is 0.
func (t *Builder) Not(a Ref) Ref { return t.Apply(Select, a, t.Const(0), t.Const(1)) }

// implies reports whether one can see at a glance that b is true wherever a is.
func (t *Builder) implies(a, b Ref) bool {
	x, y := t.Code[a], t.Code[b]
	return a == b || t.is(a, 0) || t.is(b, 1) ||
		x.Op == Select && t.is(x.C, 0) && (x.A == b || x.B == b) ||
		y.Op == Select && t.is(y.B, 1) && (y.A == a || y.C == a)
}

// maskOf returns the mask of a result, and whether it has one.
func (t *Builder) maskOf(r Ref) (m mask, ok bool) {
	if m, ok = t.masks[r]; ok {
		return m, true
	}
	switch in := t.Code[r]; {
	case in.Op == Neg:
		if m, ok = t.maskOf(in.A); ok {
			m.value = t.Apply(Neg, m.value)
		}
		return m, ok
	case in.Op == Select && t.is(in.C, 0):
		m = mask{in.A, in.B}
	case in.Op == Select && t.is(in.B, 0):
		m = mask{t.Not(in.A), in.C}
	default:
		return m, false
	}
	if inner, nested := t.maskOf(m.value); nested {
		m = mask{t.And(m.live, inner.live), inner.value}
	}
	t.setMask(r, m)
	return m, true
}

func (t *Builder) setMask(r Ref, m mask) {
	if t.masks == nil {
		t.masks = map[Ref]mask{}
	}
	if t.Code[r].Op != Const {
		t.masks[r] = m
	}
}

// maskedProduct returns a·b or a/b.
func (t *Builder) maskedProduct(op Op, a, b Ref) Ref {
	x, maskedA := t.maskOf(a)
	y, maskedB := t.maskOf(b)
	var m mask
	switch maskedB = maskedB && op == Mul; {
	case maskedA && maskedB:
		m = mask{t.And(x.live, y.live), t.multiply(op, x.value, y.value)}
	case maskedA:
		m = mask{x.live, t.multiply(op, x.value, b)}
	case maskedB:
		m = mask{y.live, t.multiply(op, a, y.value)}
	default:
		return t.multiply(op, a, b)
	}
	return t.Apply(Select, m.live, m.value, t.Const(0))
}

// maskedSum returns a + b or a − b, which is 0 by choice only where both are.
func (t *Builder) maskedSum(a, b Ref, subtract bool) Ref {
	x, maskedA := t.maskOf(a)
	y, maskedB := t.maskOf(b)
	if maskedA && maskedB && x.live == y.live {
		return t.Apply(Select, x.live, t.add(x.value, y.value, subtract), t.Const(0))
	}
	sum := t.add(a, b, subtract)
	if maskedA && maskedB {
		t.setMask(sum, mask{t.Or(x.live, y.live), sum})
	}
	return sum
}
