package tape

import (
	"math"
	"math/rand/v2"
)

// Level reports whether the first output is the same at x and y term by term: whatever changes between them is
// cancelled by another change, or has no say in the output. Comparing the two outputs would not show that, since
// 1 + exp(−u) rounds to 1 for every large u. So the change of each result is carried beside its value, with a running
// bound on its error (Higham, "Accuracy and Stability of Numerical Algorithms", 2002, section 3.3).
//
// Each input is known only to within its doubt. What that does to a result is measured, by a nudge of about that size.
func (p *Program) Level(x, y, doubt []float64) bool {
	results, rng := make([]difference, len(p.Code)), rand.New(rand.NewPCG(1, 2))
	for i, in := range p.Code {
		z := &results[i]
		switch in.Op {
		case Const:
			z.from, z.to, z.nudged = in.Value, in.Value, in.Value
		case Input:
			nudge := math.Copysign(doubt[in.A]*(1+rng.Float64()), rng.NormFloat64())
			z.from, z.to, z.nudged = x[in.A], y[in.A], x[in.A]+nudge
			z.change, z.err = z.to-z.from, z.doubt()
		default:
			a, b := &results[in.A], &results[in.B]
			if (in.Op == Add || in.Op == Sub) && (a.swamps(b) || b.swamps(a)) {
				return false
			}
			z.apply(in.Op, [3]*difference{a, b, &results[in.C]})
		}
		z.zero = z.zero || max(math.Abs(z.from), math.Abs(z.to)) < math.Abs(z.nudged)/2
		if z.zero || math.Abs(z.change) <= z.err {
			z.change, z.err, z.zero = 0, 0, z.zero || z.from == 0
		}
	}
	return results[p.Outputs[0]].change == 0
}

// A difference is one result of a program at three places.
type difference struct {
	from, to, nudged float64

	// The change is to − from, as it would be without rounding. It is 0 if its terms cancel
	// to within their error, and NaN if one of them is too slight to be told from that error.
	change, err float64

	zero bool // the result is 0 at both places, as far as the inputs are known
}

// doubt returns how far the result is in doubt because the inputs are.
func (z *difference) doubt() float64 { return math.Abs(z.nudged - z.from) }

// swamps reports whether z passes for 0 although it may be larger than another term, which is a constant or changes.
// So a tiny amplitude times a huge exponential drowns a datum, and the residual of an exact fit drowns a tail.
func (z *difference) swamps(term *difference) bool {
	return z.zero && !term.zero && (term.doubt() == 0 || term.change != 0) && math.Abs(term.from) < z.doubt()
}

// apply sets z to the result of an operation. Its change has a term for each operand that changes.
func (z *difference) apply(op Op, u [3]*difference) {
	a, b, c := u[0], u[1], u[2]
	z.from, z.to = op.Apply(a.from, b.from, c.from), op.Apply(a.to, b.to, c.to)
	z.nudged = op.Apply(a.nudged, b.nudged, c.nudged)
	switch op {
	case Sign, Floor, Round, Finite, Less, LessEqual, Equal: // A step has no tails, and is not rounded.
		z.change = z.to - z.from
		return
	case Min, Max, Select:
		for _, x := range u[op.Arity()-2 : op.Arity()] {
			if x.from == z.from && x.to == z.to { // The same operand is chosen at both places.
				z.change, z.err, z.zero = x.change, x.err, x.zero
				return
			}
		}
	case Mul, Div:
		z.zero = a.zero || op == Mul && b.zero
	}
	least := math.Inf(1)
	for k, x := range u[:op.Arity()] {
		if x.change == 0 {
			continue
		}
		slope, err := z.secant(op, u, k)
		z.change += slope * x.change
		z.err += math.Abs(slope)*x.err + err*math.Abs(x.change)
		least = min(least, math.Abs(slope*x.change))
	}
	if least <= z.err {
		z.change = math.NaN()
	}
}

// secant returns the slope of the operation along operand k, once those before it have moved, and its rounding error.
func (z *difference) secant(op Op, u [3]*difference, k int) (slope, err float64) {
	switch op {
	case Add:
		return 1, 0
	case Sub:
		return [2]float64{1, -1}[k], 0
	case Mul:
		return [2]float64{u[1].from, u[0].to}[k], 0
	case Div:
		return [2]float64{1, -z.to}[k] / u[1].from, 0
	}
	at := [3]float64{u[0].from, u[1].from, u[2].from}
	for j := range k {
		at[j] = u[j].to
	}
	before := op.Apply(at[0], at[1], at[2])
	at[k] = u[k].to
	rise, run := op.Apply(at[0], at[1], at[2])-before, u[k].to-u[k].from
	return rise / run, 0x1p-48 * math.Abs(before/run) // Go's functions are good to a few units in the last place.
}
