package jet

import (
	"math"

	"github.com/sumlab-go/sumlab/analysis/proof/interval"
)

// Square returns a².
func (a Jet) Square() Jet { return a.chain(a.Value.Square(), two.Mul(a.Value), two) }

// Div returns a/b.
func (a Jet) Div(b Jet) Jet {
	if b.Value.Contains(zero) {
		return Constant(line).atBest(max(Doubtful, a.Regularity, b.Regularity))
	}
	r := one.Div(b.Value)
	return a.Mul(b.chain(r, r.Square().Neg(), two.Mul(r).Mul(r.Square())))
}

// Exp returns eᵃ.
func (a Jet) Exp() Jet {
	e := a.Value.Exp()
	return a.chain(e, e, e)
}

// Expm1 returns eᵃ − 1.
func (a Jet) Expm1() Jet {
	e := a.Value.Exp()
	return a.chain(a.Value.Expm1(), e, e)
}

// outside returns the jet of a function that needs a above edge, when a may not be.
func (a Jet) outside(edge float64) Jet {
	if a.Range().Hi < edge {
		return Constant(line).atBest(Undefined)
	}
	return Constant(line).atBest(max(Doubtful, a.Regularity))
}

// Log returns ln a.
func (a Jet) Log() Jet {
	if !(a.Value.Lo > 0) {
		return a.outside(0)
	}
	r := one.Div(a.Value)
	return a.chain(a.Value.Log(), r, r.Square().Neg())
}

// Log1p returns ln(1 + a).
func (a Jet) Log1p() Jet {
	if !(a.Value.Lo > -1) {
		return a.outside(-1)
	}
	r := one.Div(one.Add(a.Value))
	return a.chain(a.Value.Log1p(), r, r.Square().Neg())
}

// Sqrt returns √a.
func (a Jet) Sqrt() Jet {
	if !(a.Value.Lo >= 0) {
		return a.outside(0)
	}
	root := a.Value.Sqrt()
	if a.Value.Lo == 0 && !a.IsConstant() {
		return Constant(root).atBest(max(Broken, a.Regularity))
	}
	slope := one.Div(two.Mul(root))
	return a.chain(root, slope, slope.Div(two.Mul(a.Value)).Neg())
}

// Pow returns a to the power b. Unless b is a constant whole number, a must be positive.
func (a Jet) Pow(b Jet) Jet {
	const maxPower = 1 << 20
	worst := max(a.Regularity, b.Regularity)
	switch n := b.Value.Lo; {
	case b.IsConstant() && n == b.Value.Hi && n == math.Trunc(n) && math.Abs(n) <= maxPower:
		return a.power(int(n)).atBest(worst)
	case a.IsConstant() && a.Value == zero && n > 0:
		return Jet{Regularity: worst}
	case !(a.Value.Lo > 0):
		return Constant(line).atBest(max(Doubtful, worst))
	}
	return b.Mul(a.Log()).Exp()
}

func (a Jet) power(n int) Jet {
	switch {
	case n < 0:
		return Constant(one).Div(a.power(-n))
	case n == 0:
		return Constant(one)
	case n == 1:
		return a
	}
	slope := interval.Point(float64(n)).Mul(power(a.Value, n-1))
	curvature := interval.Point(float64(n) * float64(n-1)).Mul(power(a.Value, n-2))
	return a.chain(power(a.Value, n), slope, curvature)
}

// power encloses xⁿ by repeated squaring.
func power(x interval.Interval, n int) interval.Interval {
	switch {
	case n == 0:
		return one
	case n%2 == 0:
		return power(x, n/2).Square()
	}
	return x.Mul(power(x, n-1))
}

// Sigmoid returns σ(a) = 1/(1 + e⁻ᵃ).
func (a Jet) Sigmoid() Jet { return a.chain(sigmoid(a.Value)) }

// LogAddExp returns ln(eᵃ + eᵇ), which is b + softplus(a − b). The slope of softplus is σ.
func (a Jet) LogAddExp(b Jet) Jet {
	if a.Value.Hi > b.Value.Hi && !b.IsConstant() { // the larger one stays outside, where it is enclosed most narrowly
		a, b = b, a
	}
	d := a.Sub(b)
	if !d.Value.Bounded() {
		return Constant(line).atBest(max(Doubtful, d.Regularity))
	}
	softplus := func(x float64) interval.Interval {
		return interval.Point(max(x, 0)).Add(interval.Point(-math.Abs(x)).Exp().Log1p())
	}
	slope, curvature, _ := sigmoid(d.Value)
	return b.Add(d.chain(softplus(d.Value.Lo).Hull(softplus(d.Value.Hi)), slope, curvature))
}

// Tanh returns the hyperbolic tangent, which is 2σ(2a) − 1.
func (a Jet) Tanh() Jet {
	_, slope, curvature := sigmoid(two.Mul(a.Value))
	return a.chain(a.Value.Tanh(), interval.Point(4).Mul(slope), interval.Point(8).Mul(curvature))
}

// sigmoid encloses σ, σ′ and σ″. Formulas such as σ·(1 − σ) would overestimate on a wide interval, so it takes each
// at the two ends, and adds the turning points that lie between them.
func sigmoid(x interval.Interval) (value, slope, curvature interval.Interval) {
	value, slope, curvature = sigmoidAt(x.Lo)
	if x.Lo != x.Hi {
		v, s, b := sigmoidAt(x.Hi)
		value, slope, curvature = value.Hull(v), slope.Hull(s), curvature.Hull(b)
	}
	if x.Contains(zero) {
		slope.Hi = 0.25
	}
	// σ″ is least at ln(2 + √3) = 1.31695…, where it is −√3/18. It is an odd function.
	const peak = 0.09622504486493764
	turn := interval.Interval{Lo: 1.316957896924, Hi: 1.316957896925}
	if _, meets := x.Intersect(turn); meets {
		curvature.Lo = -peak
	}
	if _, meets := x.Intersect(turn.Neg()); meets {
		curvature.Hi = peak
	}
	return value, slope, curvature
}

// sigmoidAt never subtracts σ from 1, which would lose all accuracy in saturation.
func sigmoidAt(x float64) (value, slope, curvature interval.Interval) {
	e := interval.Point(-math.Abs(x)).Exp()
	on := one.Div(one.Add(e))
	off := e.Mul(on)
	on.Hi, off.Lo = min(on.Hi, 1), max(off.Lo, 0)
	if x < 0 {
		on, off = off, on
	}
	slope = on.Mul(off)
	return on, slope, slope.Mul(off.Sub(on))
}

// Sin returns the sine.
func (a Jet) Sin() Jet {
	sin := a.Value.Sin()
	return a.chain(sin, a.Value.Cos(), sin.Neg())
}

// Cos returns the cosine.
func (a Jet) Cos() Jet {
	cos := a.Value.Cos()
	return a.chain(cos, a.Value.Sin().Neg(), cos.Neg())
}

// Erf returns the error function.
func (a Jet) Erf() Jet {
	slope := two.Div(interval.Pi().Sqrt()).Mul(a.Value.Square().Neg().Exp())
	return a.chain(a.Value.Erf(), slope, two.Mul(a.Value).Mul(slope).Neg())
}

func (a Jet) atan() Jet {
	slope := one.Div(one.Add(a.Value.Square()))
	return a.chain(a.Value.Atan(), slope, two.Mul(a.Value).Mul(slope.Square()).Neg())
}

// Atan2 returns the angle of the point (x, a). It jumps by 2π across the negative x axis.
func (a Jet) Atan2(x Jet) Jet {
	quarter := Constant(interval.Pi().Div(two))
	switch {
	case x.Value.Lo > 0:
		return a.Div(x).atan()
	case a.Value.Lo > 0:
		return quarter.Sub(x.Div(a).atan())
	case a.Value.Hi < 0:
		return quarter.Add(x.Div(a).atan()).Neg()
	}
	return Constant(interval.Pi().Hull(interval.Pi().Neg())).atBest(max(Broken, a.Regularity, x.Regularity))
}
