package sumnet

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Programs write 120 as 120.0 or 1.200e+02, too.
var numeral = regexp.MustCompile(`^([0-9]+)(?:\.([0-9]+))?(?:[eE]\+?([0-9]{1,2}))?$`)

// ParseExample reads an example of the given length, typed as column sums
// ("120", with or without leading zeros) or as an addition of decimal numbers ("6+2").
func ParseExample(bits int, text string) (Example, error) {
	if err := checkBits(bits, MaxBits); err != nil {
		return Example{}, err
	}
	text = strings.TrimSpace(text)
	if isAddition(text) {
		left, right, _ := strings.Cut(text, "+")
		return parseAddends(bits, left, right)
	}
	sums := digits(text)
	if sums == "" && numeral.MatchString(text) {
		return Example{}, fmt.Errorf("%.40q is not a whole number with all its digits; "+
			"in a spreadsheet, format the column as text", text)
	}
	if sums == "" || strings.Trim(sums, "012") != "" {
		return Example{}, fmt.Errorf("%.40q is neither column sums (digits 0, 1 and 2) nor an addition such as 6+2", text)
	}
	if len(sums) > bits {
		return Example{}, fmt.Errorf("%.40q has %d columns, but the numbers have %d bits", text, len(sums), bits)
	}
	e := Example{Bits: bits}
	for _, digit := range sums {
		s := int(digit - '0')
		e.A, e.B = e.A<<1|(s+1)/2, e.B<<1|s/2
	}
	return e, nil
}

func parseAddends(bits int, left, right string) (Example, error) {
	var addends [2]int
	for i, text := range []string{left, right} {
		text = strings.TrimSpace(text)
		n, err := strconv.Atoi(digits(text))
		if err != nil || n >= 1<<bits {
			return Example{}, fmt.Errorf("the addend %.40q is not a %d-bit number: a whole number from 0 to %d, in decimal",
				text, bits, 1<<bits-1)
		}
		addends[i] = n
	}
	return Example{Bits: bits, A: addends[0], B: addends[1]}, nil
}

func isAddition(text string) bool { return strings.Contains(text, "+") && !numeral.MatchString(text) }

// digits returns the digits of a whole number. It returns "" for anything else, for a number
// that has lost digits (1.2E+11), and for one that may hold a thousands separator (1.000).
func digits(text string) string {
	match := numeral.FindStringSubmatch(text)
	if match == nil {
		return ""
	}
	whole, fraction, exponent := match[1], match[2], match[3]
	shift, _ := strconv.Atoi(exponent) // 0 if there is none
	if shift > len(fraction) || strings.Trim(fraction[shift:], "0") != "" || fraction == "000" && exponent == "" {
		return ""
	}
	return whole + fraction[:shift]
}
