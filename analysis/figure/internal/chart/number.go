package chart

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// onGrid writes a multiple of step with as many digits as its neighbours, the greatest of which is reach.
func onGrid(v, step, reach float64) string {
	switch {
	case v == 0:
		return "0"
	case reach < 1e-3 || reach >= 1e6:
		return Scientific(v, 2+int(math.Log10(reach/step)))
	}
	decimals := max(0, int(math.Ceil(-math.Log10(step)-1e-9)))
	return Minus(strconv.FormatFloat(v, 'f', decimals, 64))
}

// Number writes a value to some significant digits, as in print: −0.25, 3×10⁻⁷.
func Number(v float64, digits int) string {
	if size := math.Abs(v); v != 0 && (size < 1e-4 || size >= 1e6) {
		return Scientific(v, digits)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
	return Minus(strconv.FormatFloat(rounded, 'f', -1, 64))
}

// Scientific writes a value as a number times a power of ten.
func Scientific(v float64, digits int) string {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', digits-1, 64), "e")
	m, _ := strconv.ParseFloat(mantissa, 64)
	e, _ := strconv.Atoi(exponent)
	switch {
	case e == 0:
		return Minus(fmt.Sprint(m))
	case m == 1:
		return Minus(fmt.Sprintf("10^{%d}", e))
	}
	return Minus(fmt.Sprintf("%v×10^{%d}", m, e))
}

// Minus replaces hyphens by true minus signs.
func Minus(s string) string { return strings.ReplaceAll(s, "-", "−") }
