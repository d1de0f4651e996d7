package formula

import (
	"slices"

	"github.com/sumlab-go/sumlab/analysis/proof/internal/extended"
	"github.com/sumlab-go/sumlab/analysis/proof/internal/jet"
	"github.com/sumlab-go/sumlab/analysis/proof/interval"
	"github.com/sumlab-go/sumlab/internal/tape"
)

// Precisely encloses the value and the gradient at one point, in extended precision. It runs the formula forwards and
// notes each step's derivatives by its operands, and then applies the chain rule backwards.
func (f *Formula) Precisely(x []float64) (value interval.Interval, gradient []interval.Interval) {
	plain := f.Over(interval.Around(x, 0), 1)
	value, gradient = plain.Range(), plain.Gradient(f.inputs)
	if plain.Regularity != jet.Smooth {
		return value, gradient
	}

	results, slopes := make([]extended.Number, len(f.steps)), make([][3]extended.Number, len(f.steps))
	for i := range f.steps {
		if i < f.inputs {
			results[i] = extended.Float(x[i])
		} else {
			results[i], slopes[i] = f.linearise(&f.steps[i], results)
		}
	}
	last := len(f.steps) - 1
	adjoints := make([]extended.Number, len(f.steps)) // the derivative of the formula by each result
	adjoints[last] = extended.Float(1)
	for i, s := range slices.Backward(f.steps) {
		for k, r := range s.Operands() {
			adjoints[r] = adjoints[r].Add(adjoints[i].Mul(slopes[i][k]))
		}
	}

	// Both enclosures are true. After an overflow the plain one may be the narrower.
	value, _ = value.Intersect(results[last].Interval())
	for i := range gradient {
		gradient[i], _ = gradient[i].Intersect(adjoints[i].Interval())
	}
	return value, gradient
}

// linearise returns the result of a step, and its derivatives by its operands.
func (f *Formula) linearise(s *step, results []extended.Number) (y extended.Number, slopes [3]extended.Number) {
	type by = [3]extended.Number
	a, b, one := results[s.A], results[s.B], extended.Float(1)
	if s.logAddExp {
		byA, byB := a.Sub(b).Sigmoid()
		if byA.Interval().Lo < 0.5 {
			return b.Sub(byB.Log()), by{byA, byB}
		}
		return a.Sub(byA.Log()), by{byA, byB}
	}
	switch s.Op {
	case tape.Const:
		return s.constant, slopes
	case tape.Neg:
		return a.Neg(), by{one.Neg()}
	case tape.Add:
		return a.Add(b), by{one, one}
	case tape.Sub:
		return a.Sub(b), by{one, one.Neg()}
	case tape.Mul:
		return a.Mul(b), by{b, a}
	case tape.Div:
		y = a.Div(b)
		return y, by{one.Div(b), y.Div(b).Neg()}
	case tape.Sqrt:
		y = a.Sqrt()
		return y, by{one.Div(y.Add(y))}
	case tape.Exp:
		y = a.Exp()
		return y, by{y}
	case tape.Log:
		return a.Log(), by{one.Div(a)}
	case tape.Logistic:
		on, off := a.Sigmoid()
		return on, by{on.Mul(off)}
	case tape.Tanh:
		on, off := a.Add(a).Sigmoid()
		return on.Sub(off), by{extended.Float(4).Mul(on).Mul(off)}
	}

	// The rarer operations are done in ordinary intervals, which is as true and less precise.
	operands := jet.Variables(interval.Box{a.Interval(), b.Interval(), results[s.C].Interval()}, 1)
	for k, r := range s.Operands() {
		if !f.steps[r].varies {
			operands[k] = jet.Constant(operands[k].Value)
		}
	}
	result := s.apply(&operands[0], &operands[1], &operands[2])
	for k, slope := range result.Gradient(len(slopes)) {
		slopes[k] = extended.Within(slope)
	}
	return extended.Within(result.Range()), slopes
}
