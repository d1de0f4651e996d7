package sumnet

import "fmt"

// Limits on the lists of all examples, which grow as 4^N and 3^N.
const (
	maxPatternBits = 10
	maxClassBits   = 13
)

// An Example is an input pattern: the two numbers A and B, each Bits long.
// It also stands for its class, the patterns with the same column sums.
type Example struct {
	Bits, A, B int
}

// AllPatterns returns the 4^N input patterns, for N up to 10.
func AllPatterns(bits int) ([]Example, error) {
	if err := checkBits(bits, maxPatternBits); err != nil {
		return nil, err
	}
	all := make([]Example, 1<<(2*bits))
	for i := range all {
		all[i] = Example{Bits: bits, A: i >> bits, B: i & (1<<bits - 1)}
	}
	return all, nil
}

// AllClasses returns one pattern of each of the 3^N classes, from 0…0 to 2…2, for N up to 13.
// In a column whose sum is 1, A has the bit.
func AllClasses(bits int) ([]Example, error) {
	if err := checkBits(bits, maxClassBits); err != nil {
		return nil, err
	}
	all := []Example{{Bits: bits}}
	for j := range bits {
		lower := all
		for _, b := range []int{0, 1 << j} {
			for _, e := range lower {
				all = append(all, Example{Bits: bits, A: e.A | 1<<j, B: e.B | b})
			}
		}
	}
	return all, nil
}

func (e Example) check(bits int) error {
	if bits == 0 {
		return fmt.Errorf("the network's inputs are real numbers, so it takes rows of data and not the addition %v", e)
	}
	if e.Bits != bits {
		return fmt.Errorf("example %v has %d bits, but the network takes %d", e, e.Bits, bits)
	}
	if e.A>>bits != 0 || e.B>>bits != 0 {
		return fmt.Errorf("example %v does not fit: %d-bit numbers run from 0 to %d", e, bits, 1<<bits-1)
	}
	return nil
}

// String returns the addition, such as "6+2".
func (e Example) String() string { return fmt.Sprintf("%d+%d", e.A, e.B) }

// Sum returns A + B.
func (e Example) Sum() int { return e.A + e.B }

// Columns returns the column sums, each 0, 1 or 2, least significant first.
func (e Example) Columns() []int {
	sums := make([]int, max(e.Bits, 0))
	for j := range sums {
		sums[j] = e.A>>j&1 + e.B>>j&1
	}
	return sums
}

// Class returns the column sums as they are written, most significant first: "120" for 6+2.
func (e Example) Class() string {
	sums := e.Columns()
	digits := make([]byte, len(sums))
	for j, s := range sums {
		digits[len(sums)-1-j] = '0' + byte(s)
	}
	return string(digits)
}

// Carries reports for each column, least significant first, whether a carry leaves it.
func (e Example) Carries() []bool {
	carries := make([]bool, max(e.Bits, 0))
	for j := range carries {
		low := 2<<j - 1
		carries[j] = e.A&low+e.B&low > low
	}
	return carries
}
