package formula

import (
	"math"

	"github.com/sumlab-go/sumlab/analysis/proof/internal/jet"
	"github.com/sumlab-go/sumlab/analysis/proof/interval"
	"github.com/sumlab-go/sumlab/internal/tape"
)

// Over encloses the formula over a box, with its derivatives up to the order 1 or 2.
func (f *Formula) Over(box interval.Box, order int) jet.Jet {
	return f.run(make([]jet.Jet, len(f.steps)), nil, box, order)
}

// A Workspace encloses one formula over many boxes without allocating. It is for one goroutine.
type Workspace struct {
	formula *Formula
	results []jet.Jet
	arena   jet.Arena
}

// Workspace returns a new workspace for the formula.
func (f *Formula) Workspace() *Workspace {
	return &Workspace{formula: f, results: make([]jet.Jet, len(f.steps))}
}

// Over is like [Formula.Over], but its result is valid only until the next call.
func (w *Workspace) Over(box interval.Box, order int) jet.Jet {
	w.arena.Reset()
	return w.formula.run(w.results, &w.arena, box, order)
}

func (f *Formula) run(results []jet.Jet, arena *jet.Arena, box interval.Box, order int) jet.Jet {
	arena.Variables(results, box, order)
	var result jet.Jet
	for i := f.inputs; i < len(f.steps); i++ {
		s := &f.steps[i]
		result = s.apply(&results[s.A], &results[s.B], &results[s.C])
		if s.lastUse > i {
			results[i] = result
		}
		for _, r := range [...]tape.Ref{s.A, s.B, s.C} {
			if f.steps[r].lastUse == i {
				results[r] = jet.Jet{} // a Hessian is large, so let it go
			}
		}
	}
	return result
}

// apply runs one step on jets, and ignores the operands that it does not take.
func (s *step) apply(a, b, c *jet.Jet) jet.Jet {
	if s.logAddExp {
		return a.LogAddExp(*b)
	}
	// Intervals widen even an exact result. A truth value or a whole exponent must stay exact to be of any use.
	if (s.Op == tape.Add || s.Op == tape.Sub || s.Op == tape.Mul) && isSmallWhole(a) && isSmallWhole(b) {
		return jet.Constant(interval.Point(s.Op.Apply(a.Value.Lo, b.Value.Lo, 0)))
	}
	if int(s.Op) < len(unary) && unary[s.Op] != nil {
		return unary[s.Op](*a)
	}
	switch s.Op {
	case tape.Const:
		return s.constantJet()
	case tape.Add:
		return a.Add(*b)
	case tape.Sub:
		return a.Sub(*b)
	case tape.Mul:
		if s.A == s.B {
			return a.Square()
		}
		return a.Mul(*b)
	case tape.Div:
		return a.Div(*b)
	case tape.Pow:
		return a.Pow(*b)
	case tape.Atan2:
		return a.Atan2(*b)
	case tape.Mod:
		return a.Mod(*b)
	case tape.Min:
		return a.Min(*b)
	case tape.Max:
		return a.Max(*b)
	case tape.Sign:
		return a.Compare(jet.Jet{}, -1, 0, 1)
	case tape.Less:
		return a.Compare(*b, 1, 0, 0)
	case tape.LessEqual:
		return a.Compare(*b, 1, 1, 0)
	case tape.Equal:
		return a.Compare(*b, 0, 1, 0)
	case tape.Select:
		return jet.Where(*a, *b, *c)
	case tape.Finite:
		if a.Regularity < jet.Broken && a.Value.Bounded() {
			return jet.Constant(interval.Point(1))
		}
	}
	return jet.Jet{Regularity: jet.Doubtful}
}

var unary = [...]func(jet.Jet) jet.Jet{
	tape.Neg: jet.Jet.Neg, tape.Abs: jet.Jet.Abs, tape.Floor: jet.Jet.Floor, tape.Round: jet.Jet.Round,
	tape.Sqrt: jet.Jet.Sqrt, tape.Exp: jet.Jet.Exp, tape.Expm1: jet.Jet.Expm1, tape.Log: jet.Jet.Log,
	tape.Log1p: jet.Jet.Log1p, tape.Sin: jet.Jet.Sin, tape.Cos: jet.Jet.Cos, tape.Tanh: jet.Jet.Tanh,
	tape.Erf: jet.Jet.Erf, tape.Logistic: jet.Jet.Sigmoid,
}

func isSmallWhole(a *jet.Jet) bool {
	x := a.Value.Lo
	return a.IsConstant() && a.Regularity == jet.Smooth && x == a.Value.Hi && math.Abs(x) < 1<<26 && x == math.Trunc(x)
}

// constantJet takes an infinity, such as the bound of a one-sided clamp, for any number beyond the largest float.
func (s *step) constantJet() jet.Jet {
	switch {
	case math.IsNaN(s.Value):
		return jet.Jet{Regularity: jet.Doubtful}
	case math.IsInf(s.Value, 0):
		largest := math.Copysign(math.MaxFloat64, s.Value)
		return jet.Constant(interval.Point(s.Value).Hull(interval.Point(largest)))
	}
	return jet.Constant(s.constant.Interval())
}
