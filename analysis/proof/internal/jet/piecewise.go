package jet

import (
	"math"

	"github.com/sumlab-go/sumlab/analysis/proof/interval"
)

// A function that is made of pieces is smooth on a box that lies inside one piece, and does not touch its edge.

// Max returns the larger of a and b.
func (a Jet) Max(b Jet) Jet {
	// The kinks of the one that loses do not show.
	if max(a.Regularity, b.Regularity) <= Kinked {
		if a.Value.Lo > b.Value.Hi {
			return a
		}
		if b.Value.Lo > a.Value.Hi {
			return b
		}
	}
	slope := func(x *Jet, i int) interval.Interval {
		if x.IsConstant() {
			return zero
		}
		return x.first[i]
	}
	out := combine(&a, &b, interval.Interval{Lo: max(a.Value.Lo, b.Value.Lo), Hi: max(a.Value.Hi, b.Value.Hi)},
		func(i int) interval.Interval { return slope(&a, i).Hull(slope(&b, i)) },
		func(_, _, _ int) interval.Interval { return line })
	if out.IsConstant() {
		return out
	}
	return out.atBest(Kinked)
}

// Min returns the smaller of a and b.
func (a Jet) Min(b Jet) Jet { return a.Neg().Max(b.Neg()).Neg() }

// Abs returns |a|.
func (a Jet) Abs() Jet {
	out := a.Max(a.Neg())
	out.Value = a.Value.Abs()
	return out
}

// step returns a function of a and b that is constant in pieces, and has the given values on the box.
func step(a, b Jet, values interval.Interval, onEdge bool) Jet {
	worst := max(a.Regularity, b.Regularity)
	switch {
	case worst > Broken:
		return Constant(line).atBest(Doubtful)
	case worst == Broken, values.Lo != values.Hi, onEdge && (!a.IsConstant() || !b.IsConstant()):
		return Constant(values).atBest(Broken)
	}
	return Constant(values)
}

// Floor returns the largest whole number that is not above a.
func (a Jet) Floor() Jet {
	values := interval.Interval{Lo: math.Floor(a.Value.Lo), Hi: math.Floor(a.Value.Hi)}
	return step(a, a, values, values.Lo == a.Value.Lo)
}

// Round returns the nearest whole number, and the even one in a tie.
func (a Jet) Round() Jet {
	tie := func(x float64) bool { return math.Abs(x-math.Trunc(x)) == 0.5 }
	values := interval.Interval{Lo: math.RoundToEven(a.Value.Lo), Hi: math.RoundToEven(a.Value.Hi)}
	return step(a, a, values, tie(a.Value.Lo) || tie(a.Value.Hi))
}

// Mod returns the remainder of a/b, which has the sign of a.
func (a Jet) Mod(b Jet) Jet {
	q := a.Div(b)
	whole := func(x float64) bool { return x != 0 && x == math.Trunc(x) }
	values := interval.Interval{Lo: math.Trunc(q.Value.Lo), Hi: math.Trunc(q.Value.Hi)}
	return a.Sub(b.Mul(step(q, q, values, whole(q.Value.Lo) || whole(q.Value.Hi))))
}

// Compare returns one of three numbers, according as a is below b, equal to it or above it.
func (a Jet) Compare(b Jet, below, equal, above float64) Jet {
	values := interval.Interval{Lo: math.Inf(1), Hi: math.Inf(-1)}
	_, meet := a.Value.Intersect(b.Value)
	if a.Value.Lo < b.Value.Hi {
		values = values.Hull(interval.Point(below))
	}
	if meet {
		values = values.Hull(interval.Point(equal))
	}
	if a.Value.Hi > b.Value.Lo {
		values = values.Hull(interval.Point(above))
	}
	return step(a, b, values, meet)
}

// Where returns yes where the condition is not 0, and no elsewhere. The branch that is not taken may be undefined.
func Where(condition, yes, no Jet) Jet {
	switch isSet := condition.Compare(Jet{}, 1, 0, 1); {
	case isSet.Regularity > Smooth:
		worst := min(Doubtful, max(isSet.Regularity, yes.Regularity, no.Regularity))
		return Constant(yes.Value.Hull(no.Value)).atBest(worst)
	case isSet.Value == one:
		return yes
	}
	return no
}
