package teach

import (
	"testing"

	"github.com/sumlab-go/sumlab/sumnet"
)

// The search knows nothing of the theorem's lower bound.
func TestTheSearchAgreesWithTheTheorem(t *testing.T) {
	for n := theoremBits; n <= 5; n++ {
		c, _ := Reading{}.circuit(n)
		if got, err := c.leastBySearch(t.Context(), effort); err != nil || got.LowerBound != n+5 || !got.Exact {
			t.Errorf("N = %d: %+v, %v", n, got, err)
		}
	}
}

// Wherever the effort ends, the set teaches and the bounds hold the least size, which z3 finds to be 10.
func TestAnyEffortGivesTrueBounds(t *testing.T) {
	p, _ := Reading{}.Problem(sumnet.UntiedAdder, 2)
	c, _ := p.solved(t.Context())
	exact := map[bool]bool{}
	for effort := 1; effort < 1e6; effort *= 2 {
		got, err := c.leastBySearch(t.Context(), effort)
		v, _ := p.Teaches(t.Context(), got.Examples)
		if err != nil || !v.Teaches || got.LowerBound > 10 || got.Exact != (got.LowerBound == len(got.Examples)) {
			t.Errorf("effort %d: %+v, %v", effort, got, err)
		}
		exact[got.Exact] = true
	}
	if len(exact) != 2 {
		t.Error("the efforts do not reach from too little to enough")
	}
}
