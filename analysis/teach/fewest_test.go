package teach

import "testing"

// The search knows nothing of the theorem's lower bound.
func TestTheSearchAgreesWithTheTheorem(t *testing.T) {
	for n := theoremBits; n <= 5; n++ {
		c, _ := Reading{}.circuit(n)
		if got, err := c.leastBySearch(t.Context(), effort); err != nil || got.LowerBound != n+5 || !got.Exact {
			t.Errorf("N = %d: %+v, %v", n, got, err)
		}
	}
}
