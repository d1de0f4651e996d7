package tape

import (
	"math"
	"slices"
)

// A Builder writes a tape and simplifies it on the way. It computes what depends on constants alone, drops additions
// of 0 and multiplications by 1, moves negations outwards until they cancel or become subtractions, and writes no
// instruction twice. It never regroups a sum or a product, which would change how they round and overflow.
//
// The zero value is an empty tape.
type Builder struct {
	// Exact keeps the tape fit for proofs: an operation on constants is computed only if that does not round.
	Exact bool

	// AssumeFinite allows 0·x and x − x to become 0. That would hide a NaN in a function's value. In its derivatives
	// it is right, since there a zero says that one quantity does not depend on another. The same goes
	// for a zero that a Select chooses; see mask.go.
	AssumeFinite bool

	Code    []Instruction
	Columns [][]float64

	written map[key]Ref
	masks   map[Ref]mask
}

// A key identifies an instruction. It holds a constant as bits, so that a NaN equals itself.
type key struct {
	op      int32
	a, b, c Ref
}

func (t *Builder) write(in Instruction) Ref {
	k := key{int32(in.Op), in.A, in.B, in.C}
	if in.Op == Const {
		bits := math.Float64bits(in.Value)
		k.a, k.b = Ref(bits>>32), Ref(bits)
	}
	r, ok := t.written[k]
	if !ok {
		if t.written == nil {
			t.written = map[key]Ref{}
		}
		r = Ref(len(t.Code))
		t.Code, t.written[k] = append(t.Code, in), r
	}
	return r
}

// Input returns the input with the given index.
func (t *Builder) Input(index int) Ref { return t.write(Instruction{Op: Input, A: Ref(index)}) }

// Const returns a constant.
func (t *Builder) Const(v float64) Ref {
	if v == 0 {
		v = 0 // and not −0
	}
	return t.write(Instruction{Op: Const, Value: v})
}

// Constant returns the value of a result, and whether it is a constant.
func (t *Builder) Constant(r Ref) (float64, bool) { return t.Code[r].Value, t.Code[r].Op == Const }

func (t *Builder) is(r Ref, v float64) bool { return t.Code[r].Op == Const && t.Code[r].Value == v }

// Column returns a result that takes the given values, one in each row.
func (t *Builder) Column(values []float64) Ref {
	if !slices.ContainsFunc(values, func(v float64) bool { return v != values[0] }) {
		return t.Const(values[0])
	}
	index := slices.IndexFunc(t.Columns, func(c []float64) bool { return slices.Equal(c, values) })
	if index < 0 {
		index, t.Columns = len(t.Columns), append(t.Columns, values)
	}
	return t.write(Instruction{Op: Column, A: Ref(index)})
}

// Sum returns the sum of x over the given number of rows.
func (t *Builder) Sum(x Ref, rows int) Ref {
	if t.is(x, 0) {
		return x
	}
	over := func(x Ref) Ref { return t.write(Instruction{Op: Sum, A: x, B: Ref(rows)}) }
	magnitude, negative := t.unsigned(x)
	sum := t.signed(over(magnitude), negative)
	if m, masked := t.maskOf(x); masked && t.AssumeFinite {
		t.setMask(sum, mask{over(m.live), sum}) // The sum is live if any row is.
	}
	return sum
}

// Apply returns the result of an operation from Neg to Select.
func (t *Builder) Apply(op Op, operands ...Ref) Ref {
	var x [3]Ref
	copy(x[:], operands)
	a, b, c := x[0], x[1], x[2]
	if t.AssumeFinite && (op == Mul && (t.is(a, 0) || t.is(b, 0)) || op == Div && t.is(a, 0)) {
		return t.Const(0)
	}
	if v, ok := t.fold(op, operands); ok {
		return t.Const(v)
	}
	switch op {
	case Neg:
		if t.Code[a].Op == Neg {
			return t.Code[a].A
		}
	case Add, Sub:
		if t.AssumeFinite {
			return t.maskedSum(a, b, op == Sub)
		}
		return t.add(a, b, op == Sub)
	case Mul, Div:
		if t.AssumeFinite {
			return t.maskedProduct(op, a, b)
		}
		return t.multiply(op, a, b)
	case Pow:
		if n, ok := t.Constant(b); ok && n == math.Trunc(n) && math.Abs(n) <= maxPower {
			return t.power(a, int(n))
		}
	case Logistic:
		if !t.Exact {
			return t.logistic(a)
		}
	case Select:
		if t.is(a, 1) || b == c {
			return b
		}
		if t.is(a, 0) {
			return c
		}
	}
	return t.write(Instruction{Op: op, A: a, B: b, C: c})
}

// fold computes an operation whose operands are all constants, unless the tape must stay exact and would not.
func (t *Builder) fold(op Op, operands []Ref) (float64, bool) {
	var x [3]float64
	for i, r := range operands {
		var ok bool
		if x[i], ok = t.Constant(r); !ok {
			return 0, false
		}
	}
	v := op.Apply(x[0], x[1], x[2])
	return v, !t.Exact || isExact(op, x[0], x[1], v)
}

// isExact reports whether v, the floating-point result of an operation on a and b, is certainly the true result.
func isExact(op Op, a, b, v float64) bool {
	// A fused multiply-add gives the rounding error of a product, unless that error underflows.
	const tiny = 0x1p-900
	switch op {
	case Neg, Abs, Sign, Floor, Round, Finite, Min, Max, Less, LessEqual, Equal, Select:
		return true
	case Add:
		return v-a == b && v-b == a // taking away the larger operand never rounds
	case Sub:
		return isExact(Add, a, -b, v)
	case Mul:
		return math.FMA(a, b, -v) == 0 && (a == 0 || b == 0 || math.Abs(v) > tiny)
	case Div:
		return isExact(Mul, v, b, a)
	}
	return false
}

// unsigned splits a result into a sign and the rest.
func (t *Builder) unsigned(r Ref) (rest Ref, negative bool) {
	switch in := t.Code[r]; {
	case in.Op == Neg:
		return in.A, true
	case in.Op == Const && in.Value < 0:
		return t.Const(-in.Value), true
	}
	return r, false
}

func (t *Builder) signed(r Ref, negative bool) Ref {
	if negative {
		return t.Apply(Neg, r)
	}
	return r
}

// add returns a + b or a − b.
func (t *Builder) add(a, b Ref, subtract bool) Ref {
	switch {
	case t.is(b, 0):
		return a
	case t.is(a, 0):
		return t.signed(b, subtract)
	}
	a, minusA := t.unsigned(a)
	b, minusB := t.unsigned(b)
	switch {
	case minusA == (minusB != subtract):
		return t.signed(t.write(Instruction{Op: Add, A: min(a, b), B: max(a, b)}), minusA)
	case a == b && t.AssumeFinite:
		return t.Const(0)
	case minusA:
		a, b = b, a
	}
	return t.write(Instruction{Op: Sub, A: a, B: b})
}

// multiply returns a·b or a/b.
func (t *Builder) multiply(op Op, a, b Ref) Ref {
	a, minusA := t.unsigned(a)
	b, minusB := t.unsigned(b)
	var r Ref
	switch {
	case t.is(b, 1):
		r = a
	case op == Div:
		r = t.write(Instruction{Op: Div, A: a, B: b})
	case t.is(a, 1):
		r = b
	default:
		r = t.write(Instruction{Op: Mul, A: min(a, b), B: max(a, b)})
	}
	return t.signed(r, minusA != minusB)
}

// maxPower is the largest whole exponent that is turned into multiplications, which are much faster than math.Pow.
const maxPower = 64

// power returns xⁿ by repeated squaring.
func (t *Builder) power(x Ref, n int) Ref {
	switch {
	case n == 0:
		return t.Const(1)
	case n < 0:
		return t.power(t.Apply(Div, t.Const(1), x), -n)
	case n%2 == 1:
		return t.Apply(Mul, x, t.power(x, n-1))
	}
	half := t.power(x, n/2)
	return t.Apply(Mul, half, half)
}

// logistic spells out σ(x), so that σ(x) and σ(−x), whose product is the slope, share one exponential.
// Both keep their relative accuracy, and both reach their limits when the exponential overflows.
func (t *Builder) logistic(x Ref) Ref {
	one := t.Const(1)
	x, negative := t.unsigned(x)
	odds := t.Apply(Exp, t.Apply(Neg, x))
	if negative {
		odds = t.Apply(Div, one, odds)
	}
	return t.Apply(Div, one, t.Apply(Add, odds, one))
}

// Program returns the part of the tape that the outputs depend on. The tape must have no columns or sums.
func (t *Builder) Program(inputs int, outputs []Ref) *Program {
	p := &Program{Inputs: inputs}
	moved := make([]Ref, len(t.Code))
	for i, needed := range Needed(t.Code, outputs) {
		if !needed {
			continue
		}
		in := t.Code[i]
		for _, r := range []*Ref{&in.A, &in.B, &in.C}[:in.Op.Arity()] {
			*r = moved[*r]
		}
		moved[i], p.Code = Ref(len(p.Code)), append(p.Code, in)
	}
	for _, r := range outputs {
		p.Outputs = append(p.Outputs, moved[r])
	}
	return p
}
