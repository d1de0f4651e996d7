package machine

import "math"

const (
	// Outside of these bounds the exponential is 0 or infinite.
	expLowest  = -746
	expHighest = 710

	// Adding expShift to a small number rounds it to an integer k, and leaves k + 1023 in the lowest bits of the sum.
	// Moved up to the exponent, those bits spell 2^k.
	expShift = 0x1.8p52 + 1023

	// These add up to ln 2. The first ends in zeros, so that its multiples are exact.
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High
)

// expSeries holds 1/13!, 1/12!, …, 1/2!.
var expSeries = [12]float64{
	1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320,
	1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2,
}

// exp returns eˣ to about one unit in the last place. It takes the place of math.Exp, whose last bit depends on the
// processor, and the assembly kernel repeats it step for step.
//
// With k the integer nearest to x/ln 2, eˣ = 2^k·e^r, where r = x − k·ln 2 is small enough for Taylor's series.
func exp(x float64) float64 {
	if x < expLowest {
		x = expLowest
	} else if x > expHighest {
		x = expHighest
	}
	k := float64(float64(x*math.Log2E)+expShift) - expShift
	r := x - float64(k*ln2High) - float64(k*ln2Low)

	// The odd and the even terms are summed apart, so that neither chain waits for the other.
	square, c := float64(r*r), &expSeries
	odd, even := c[0], c[1]
	for i := 2; i < len(c); i += 2 {
		odd, even = float64(odd*square)+c[i], float64(even*square)+c[i+1]
	}
	y := float64((float64(odd*r)+even)*square) + r + 1

	// 2^k is applied in two halves, since it may be out of range when the result is not.
	half := float64(k*0.5) + expShift
	rest := k - (half - expShift) + expShift
	return y * math.Float64frombits(math.Float64bits(half)<<52) * math.Float64frombits(math.Float64bits(rest)<<52)
}
