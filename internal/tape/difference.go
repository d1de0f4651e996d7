package tape

import "math"

// A difference is one term of a formula at two places, and at a third that is nudged from the first.
type difference struct {
	from, to, nudged float64

	// The change is to − from, as it would be without rounding. It is 0 if its parts cancel to within their error.
	// It is NaN if one of them is so slight that its effect of second order is lost in that error, since far out
	// in a valley everything cancels to first order.
	change, err float64

	// The span is the largest ratio of two addends within the term. A change must exceed its error by that factor,
	// or the smaller addend would not show in it. For a huge b, (t − b)/c would pass for a function of b/c alone.
	span float64

	zero bool // the term is 0 at both places, as far as the inputs are known
}

func constant(v float64) difference { return difference{from: v, to: v, nudged: v, zero: v == 0} }

func input(from, to, nudge float64) difference {
	z := difference{from: from, to: to, nudged: from + nudge, change: to - from, err: math.Abs(nudge)}
	z.round()
	return z
}

// round drops a change that is within its error, or that belongs to a term which a nudge makes manyfold larger.
func (z *difference) round() {
	z.zero = z.zero || 2*math.Abs(z.from) < math.Abs(z.nudged) && 2*math.Abs(z.to) < math.Abs(z.nudged)
	if z.zero || math.Abs(z.change) <= z.err {
		z.change, z.err, z.zero = 0, 0, z.zero || z.from == 0
	}
	if z.zero {
		z.span = 0
	}
}

// doubt returns how far the term is in doubt because the inputs are.
func (z *difference) doubt() float64 { return math.Abs(z.nudged - z.from) }

// swamps reports whether z passes for 0 although it may be larger than another term, which is a constant or changes.
// So a tiny amplitude times a huge exponential drowns a datum, and the residual of an exact fit drowns a tail.
func (z *difference) swamps(other *difference) bool {
	return z.zero && !other.zero && (other.doubt() == 0 || other.change != 0) && math.Abs(other.from) < z.doubt()
}

// spanOf returns the span of an operation's result. A sigmoid counts as 1 less its tail.
func (z *difference) spanOf(op Op, u *[3]difference) float64 {
	a, b, inherited := &u[0], &u[1], max(u[0].span, u[1].span, u[2].span)
	switch {
	case (op == Add || op == Sub) && !a.zero && !b.zero:
		ratio := max(math.Abs(a.from), math.Abs(a.to)) / max(math.Abs(b.from), math.Abs(b.to))
		return max(inherited, ratio, 1/ratio)
	case op == Tanh || op == Erf:
		return max(inherited, 1/(1-math.Abs(z.from)))
	}
	return inherited
}

// apply sets z to the result of an operation, and reports false if that is a sum in which one term swamps the other.
func (z *difference) apply(op Op, u *[3]difference) bool {
	a, b, c := &u[0], &u[1], &u[2]
	*z = difference{from: op.Apply(a.from, b.from, c.from), to: op.Apply(a.to, b.to, c.to),
		nudged: op.Apply(a.nudged, b.nudged, c.nudged), zero: (op == Mul || op == Div) && a.zero || op == Mul && b.zero}
	z.span = z.spanOf(op, u)
	z.change, z.err = z.chain(op, u)
	z.round()
	return op != Add && op != Sub || !a.swamps(b) && !b.swamps(a)
}

// chain returns the change of an operation's result by the chain rule, with a part for each operand that changes.
func (z *difference) chain(op Op, u *[3]difference) (change, err float64) {
	switch op {
	case Sign, Floor, Round, Finite, Less, LessEqual, Equal: // A step has no tails, and is not rounded.
		return z.to - z.from, 0
	case Min, Max, Select:
		for _, x := range u[op.Arity()-2 : op.Arity()] {
			if x.from == z.from && x.to == z.to { // The same operand is chosen at both places.
				return x.change, x.err
			}
		}
	}
	least, largest := math.Inf(1), 0.0
	for k := range u {
		if x := &u[k]; x.change != 0 {
			if math.Abs(x.change) <= z.span*x.err {
				return math.NaN(), 0
			}
			slope, rounding := z.secant(op, u, k)
			part := slope * x.change
			change, least, largest = change+part, min(least, math.Abs(part)), max(largest, math.Abs(part))
			err += math.Abs(slope)*x.err + rounding*math.Abs(x.change)
		}
	}
	if least*(least/largest) > err {
		return change, err
	}
	return math.NaN(), err
}

// secant returns the slope along operand k, once those before it have moved, and the rounding error of that slope.
// The slope is NaN if a function that bends is not seen to, because it has saturated or its operand has hardly moved.
func (z *difference) secant(op Op, u *[3]difference, k int) (slope, err float64) {
	switch op {
	case Add:
		return 1, 0
	case Sub:
		return [2]float64{1, -1}[k], 0
	case Mul: // The means serve as well, and do not vanish where a factor starts from 0.
		return (u[1-k].from + u[1-k].to) / 2, 0
	case Div:
		return [2]float64{1, -z.to}[k] / u[1].from, 0
	}
	at := [3]float64{u[0].from, u[1].from, u[2].from}
	for j := range k {
		at[j] = u[j].to
	}
	before := op.Apply(at[0], at[1], at[2])
	at[k] = u[k].to
	after, run := op.Apply(at[0], at[1], at[2]), u[k].to-u[k].from
	at[k] -= run / 2
	bend := math.Abs(before + after - 2*op.Apply(at[0], at[1], at[2]))
	slope, err = (after-before)/run, 0x1p-48*math.Abs(before/run) // Go's functions are good to a few last digits.
	// Second orders may cancel too, as in 1/(1 + eˣ) at 0. The third is smaller by the run over the function's width.
	third := bend * min(1, max(math.Abs(run), bend/math.Abs(after-before)))
	if op != Neg && op != Abs && op != Mod && !(third > math.Abs(err*run)+math.Abs(slope)*u[k].err) {
		return math.NaN(), 0
	}
	return slope, err
}
