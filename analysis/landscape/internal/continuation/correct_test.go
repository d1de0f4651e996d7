package continuation_test

import (
	"slices"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
	"github.com/sumlab-go/sumlab/sumnet"
)

// In ½(y − z)² − 1e-9·z + 4e-14·x, z presses against its upper bound once y has relaxed. The slope along x is too
// slight to matter, but asks for a long step, so that every step is shortened and y never quite relaxes.
func TestAShortenedStepDoesNotReleaseABound(t *testing.T) {
	evaluate := func(_ sumnet.Order, points ...*sumnet.Point) {
		for _, p := range points {
			gap := p.X[1] - p.X[2]
			p.Energy = gap*gap/2 - 1e-9*p.X[2] + 4e-14*p.X[0]
			p.Gradient, p.Hessian = []float64{4e-14, gap, -gap - 1e-9}, []float64{0, 0, 0, 0, 1, -1, 0, -1, 1}
		}
	}
	solver := continuation.NewSolver(3, continuation.Scale{Energy: 1, Resolution: 1e-12, MaxStep: 2}, evaluate)
	solver.Noise = 1e-11
	p := solver.Correct([]float64{0, 1 - 1e-6, 1}, continuation.Within([]float64{1e6, 1e6, 1}))
	if !p.Converged || !slices.Equal(p.Held(), []int{2}) {
		t.Errorf("converged: %v, holding %v at %v; want z alone held", p.Converged, p.Held(), p.X)
	}
}
