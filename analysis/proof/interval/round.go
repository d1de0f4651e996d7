package interval

import "strconv"

// Round returns the interval with its ends rounded outwards to 1 to 15 significant digits. Use it to print
// one end as a bound. A format such as %.4g rounds to the nearest, and would raise the lower bound 1.70667 to 1.707.
func (x Interval) Round(digits int) Interval {
	digits = min(max(digits, 1), maxDigits)
	// A decimal beyond the range of float64 is read as an infinity, which is still a true bound.
	lo, _ := strconv.ParseFloat(decimal(x.Lo, digits, -1), 64)
	hi, _ := strconv.ParseFloat(decimal(x.Hi, digits, 1), 64)
	return Interval{lo, hi}
}
