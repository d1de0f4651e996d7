package threshold_test

import (
	"context"
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/teach/internal/threshold"
)

// One threshold unit can compute OR, but not XOR. The last coordinate of each point stands for the threshold.
func ExampleSolver() {
	var s threshold.Solver
	unit := s.NewUnit(0, 0, 0)
	s.Add(unit.Fires(0, 0, -1).Not())
	s.Add(unit.Fires(0, 1, -1))
	s.Add(unit.Fires(1, 0, -1))
	both := unit.Fires(1, 1, -1)
	or, _ := s.Solve(context.Background().Err, both)
	xor, _ := s.Solve(context.Background().Err, both.Not())
	fmt.Println(or, xor)
	// Output: true false
}
