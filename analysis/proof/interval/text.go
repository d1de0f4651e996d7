package interval

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// maxDigits is the most digits for which every decimal survives the trip through a float64.
const maxDigits = 15

// String returns the interval with 15 significant digits, rounded outwards.
func (x Interval) String() string { return x.Text(maxDigits) }

// Text returns the interval with 1 to 15 significant digits. The ends are rounded
// outwards, so what is printed is as true as what was computed.
func (x Interval) Text(digits int) string {
	digits = min(max(digits, 1), maxDigits)
	return fmt.Sprintf("[%s, %s]", decimal(x.Lo, digits, -1), decimal(x.Hi, digits, 1))
}

// decimal rounds x to so many digits, down for direction −1 and up for 1.
func decimal(x float64, digits, direction int) string {
	if x == 0 {
		return "0"
	}
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return fmt.Sprint(x)
	}
	// None of the conversions can fail on what FormatFloat wrote.
	nearest := strconv.FormatFloat(x, 'e', digits-1, 64)
	rounded, _ := new(big.Rat).SetString(nearest)
	if new(big.Rat).SetFloat64(x).Cmp(rounded) == direction {
		// The exponent is that of x and not of nearest, which may have reached the next power of ten.
		_, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', 20, 64), "e")
		power, _ := strconv.Atoi(exponent)
		lastPlace, _ := new(big.Rat).SetString(fmt.Sprintf("%de%d", direction, power-digits+1))
		rounded.Add(rounded, lastPlace)
	}
	return new(big.Float).SetPrec(128).SetRat(rounded).Text('g', digits)
}
