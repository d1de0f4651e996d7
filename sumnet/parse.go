package sumnet

import (
	"fmt"
	"strconv"
	"strings"
)

// ParseExample reads an example of the given length, typed as column sums
// ("120", with or without leading zeros) or as an addition of decimal numbers ("6+2").
func ParseExample(bits int, text string) (Example, error) {
	if err := checkBits(bits, MaxBits); err != nil {
		return Example{}, err
	}
	text = strings.TrimSpace(text)
	if left, right, ok := strings.Cut(text, "+"); ok {
		a, errA := strconv.ParseUint(strings.TrimSpace(left), 10, 31)
		b, errB := strconv.ParseUint(strings.TrimSpace(right), 10, 31)
		if errA != nil || errB != nil {
			return Example{}, fmt.Errorf("%q is not an addition of two whole numbers from 0 to %d", text, 1<<bits-1)
		}
		e := Example{Bits: bits, A: int(a), B: int(b)}
		return e, e.check(bits)
	}
	if text == "" || strings.Trim(text, "012") != "" {
		return Example{}, fmt.Errorf("%q is neither column sums (digits 0, 1 and 2) nor an addition such as 6+2", text)
	}
	if len(text) > bits {
		return Example{}, fmt.Errorf("%q has %d columns, but the numbers have %d bits", text, len(text), bits)
	}
	e := Example{Bits: bits}
	for _, digit := range text {
		s := int(digit - '0')
		e.A, e.B = e.A<<1|(s+1)/2, e.B<<1|s/2
	}
	return e, nil
}
