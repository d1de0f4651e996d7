package figure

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
		return scientific(v, 2+int(math.Log10(reach/step)))
	}
	decimals := max(0, int(math.Ceil(-math.Log10(step)-1e-9)))
	return minus(strconv.FormatFloat(v, 'f', decimals, 64))
}

// number writes a value to some significant digits, as in print: −0.25, 3×10⁻⁷.
func number(v float64, digits int) string {
	if size := math.Abs(v); v != 0 && (size < 1e-4 || size >= 1e6) {
		return scientific(v, digits)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
	return minus(strconv.FormatFloat(rounded, 'f', -1, 64))
}

// scientific writes a value as a number times a power of ten.
func scientific(v float64, digits int) string {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', digits-1, 64), "e")
	m, _ := strconv.ParseFloat(mantissa, 64)
	e, _ := strconv.Atoi(exponent)
	switch {
	case e == 0:
		return minus(fmt.Sprint(m))
	case m == 1:
		return minus(fmt.Sprintf("10^{%d}", e))
	}
	return minus(fmt.Sprintf("%v×10^{%d}", m, e))
}

// minus replaces hyphens by true minus signs.
func minus(s string) string { return strings.ReplaceAll(s, "-", "−") }
