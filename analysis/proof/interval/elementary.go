package interval

import "math"

// The functions in this file sum a series in interval arithmetic, by Horner's rule. The sum starts from an interval
// that holds the rest of the series, divided by its first term, so nothing is left out.

// Pi encloses π.
func Pi() Interval { return outward(math.Pi, math.Pi) }

// Sqrt encloses √x. It is the whole line if x holds a negative number.
func (x Interval) Sqrt() Interval {
	if !(x.Lo >= 0) {
		return everything()
	}
	// IEEE 754 demands that the square root be rounded to nearest, as it does for + and ×.
	return Interval{max(0, down(math.Sqrt(x.Lo))), up(math.Sqrt(x.Hi))}
}

// Log encloses the natural logarithm. It is the whole line unless x is positive.
func (x Interval) Log() Interval {
	if !(x.Lo > 0) {
		return everything()
	}
	return x.increasing(func(x float64) Interval {
		if x > math.MaxFloat64 {
			return Interval{0, x}
		}
		m, k := math.Frexp(x)
		if m < math.Sqrt2/2 {
			m, k = 2*m, k-1
		}
		return Point(float64(k)).Mul(outward(math.Ln2, math.Ln2)).Add(logNearOne(m - 1)) // m − 1 is exact
	})
}

// Log1p encloses ln(1 + x), and keeps its accuracy when x is near 0. It is the whole line unless x is above −1.
func (x Interval) Log1p() Interval {
	if !(x.Lo > -1) {
		return everything()
	}
	return x.increasing(func(x float64) Interval {
		if math.Abs(x) < 0.25 {
			return logNearOne(x)
		}
		return Point(1).Add(Point(x)).Log()
	})
}

// logNearOne encloses ln(1 + x) = 2·artanh(x/(2 + x)), for x from −0.3 to 0.42.
func logNearOne(x float64) Interval {
	if x == 0 {
		return Interval{}
	}
	t := Point(x).Div(Point(2).Add(Point(x)))
	return Point(2).Mul(t).Mul(oddSeries(t.Square()))
}

// oddSeries encloses 1 + z/3 + z²/5 + …, for |z| < 0.05. It is artanh(t)/t at z = t², and arctan(t)/t at z = −t².
func oddSeries(z Interval) Interval {
	sum := Interval{0, 1}
	for n := 27.0; n > 0; n -= 2 {
		sum = Point(1).Div(Point(n)).Add(z.Mul(sum))
	}
	return sum
}

// Expm1 encloses eˣ − 1, and keeps its accuracy when x is near 0.
func (x Interval) Expm1() Interval { return x.increasing(expm1) }

func expm1(x float64) Interval {
	if !(math.Abs(x) < 0.5) {
		return exp(x).Sub(Point(1))
	}
	sum := Interval{0.5, 2}
	for n := 18.0; n > 1; n-- {
		sum = Point(1).Add(Point(x).Mul(sum).Div(Point(n)))
	}
	return Point(x).Mul(sum)
}

// odd extends a function of x ≥ 0 to all x, by f(−x) = −f(x).
func odd(f func(float64) Interval) func(float64) Interval {
	return func(x float64) Interval {
		switch {
		case x > 0:
			return f(x)
		case x < 0:
			return f(-x).Neg()
		case x == 0:
			return Interval{}
		}
		return everything()
	}
}

// Tanh encloses the hyperbolic tangent.
func (x Interval) Tanh() Interval {
	return x.increasing(odd(func(x float64) Interval {
		e := expm1(-2 * x)
		return e.Neg().Div(Point(2).Add(e))
	}))
}

// Atan encloses the arctangent.
func (x Interval) Atan() Interval {
	// Halving the angle twice brings a tangent of at most 1 within reach of the series.
	small := func(t Interval) Interval {
		for range 2 {
			t = t.Div(Point(1).Add(Point(1).Add(t.Square()).Sqrt()))
		}
		return Point(4).Mul(t).Mul(oddSeries(t.Square().Neg()))
	}
	return x.increasing(odd(func(x float64) Interval {
		if x <= 1 {
			return small(Point(x))
		}
		return Pi().Div(Point(2)).Sub(small(Point(1).Div(Point(x))))
	}))
}

// Erf encloses the error function.
func (x Interval) Erf() Interval {
	return x.increasing(odd(func(x float64) Interval {
		if x > 6 {
			return Interval{down(1), 1} // 1 − erf(6) is 2e-17
		}
		// erf(x) = (2x/√π)·exp(−x²)·(1 + 2x²/3 + (2x²)²/(3·5) + …). From n = 2x² on, each term at least halves.
		square, sum := Point(x).Square(), Interval{1, 2}
		for n := math.Ceil(square.Hi)*2 + 60; n > 0; n-- {
			sum = Point(1).Add(square.Mul(sum).Div(Point(n + 0.5)))
		}
		return Point(2 * x).Div(Pi().Sqrt()).Mul(square.Neg().Exp()).Mul(sum)
	}))
}

// Sin encloses the sine.
func (x Interval) Sin() Interval { return x.wave(0) }

// Cos encloses the cosine.
func (x Interval) Cos() Interval { return x.wave(1) }

// wave encloses sin(x + shift·π/2). Between its ends the sine can only turn at an odd number of quarter turns.
func (x Interval) wave(shift int64) Interval {
	quarter := Pi().Div(Point(2))
	turns := x.Div(quarter)
	if !(turns.Width() < 4 && turns.Abs().Hi < 1e12) {
		return Interval{-1, 1}
	}
	at := func(x float64) Interval {
		k := math.Round(x / (math.Pi / 2))
		r, phase := Point(x).Sub(Point(k).Mul(quarter)), (int64(k)+shift)&3
		// The series is the sine's in an even phase, and the cosine's in an odd one. Here |r| < 0.8.
		square, sum := r.Square(), Interval{0, 1}
		for n := float64(21 - phase%2); n > 1; n -= 2 {
			sum = Point(1).Sub(square.Mul(sum).Div(Point(n * (n - 1))))
		}
		if phase%2 == 0 {
			sum = sum.Mul(r)
		}
		if phase >= 2 {
			sum = sum.Neg()
		}
		return sum
	}
	y := at(x.Lo).Hull(at(x.Hi))
	for k := int64(math.Ceil(turns.Lo)); float64(k) <= turns.Hi; k++ {
		switch (k + shift) & 3 {
		case 1:
			y.Hi = 1
		case 3:
			y.Lo = -1
		}
	}
	return Interval{max(y.Lo, -1), min(y.Hi, 1)}
}
