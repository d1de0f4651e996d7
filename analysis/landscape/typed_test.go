package landscape_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

// wantAsTyped checks the kind of x, both with all its digits and with six decimals.
func wantAsTyped(t *testing.T, s sumnet.Surface, x []float64, want landscape.Kind) {
	t.Helper()
	typed := make([]float64, len(x))
	for i := range x {
		typed[i] = math.Round(x[i]*1e6) / 1e6
	}
	for _, x := range [][]float64{x, typed} {
		if c := kindAt(t, s, x); c.Kind != want {
			t.Errorf("at %v, got %s (%s), want %s", x, c.Kind, c.Reason, want)
		}
	}
}

// Where two zeros of a product cross, the energy and the diagonal of the Hessian are all 0.
func TestASaddleWhoseHessianHasNoDiagonal(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 46))
	for range 25 {
		a, b := 0.1+9*rng.Float64(), 0.1+9*rng.Float64()
		s := surfaceOf(2, func(p []node) node { return mul(plus(square(p[0]), -a), plus(square(p[1]), -b)) })
		wantAsTyped(t, s, []float64{math.Sqrt(a), math.Sqrt(b)}, landscape.Saddle)
	}
}

// The Rayleigh quotient of a chain of springs is stationary at each of its sine waves, and along every multiple of one.
func TestTheEigenvectorsOfARayleighQuotient(t *testing.T) {
	for n := 3; n <= 10; n++ {
		s := surfaceOf(n, func(p []node) node {
			energy := add(square(p[0]), square(p[n-1]))
			for i := range n - 1 {
				energy = add(energy, square(sub(p[i+1], p[i])))
			}
			return graph.Div(energy, graph.L2NormSquare(graph.Stack(p, 0)))
		})
		for k, want := 1, landscape.FlatMinimum; k <= n; k, want = k+1, landscape.Saddle {
			x := make([]float64, n)
			for i := range x {
				x[i] = math.Sqrt(2/float64(n+1)) * math.Sin(math.Pi*float64(k*(i+1))/float64(n+1))
			}
			wantAsTyped(t, s, x, want)
		}
	}
}

// The errors of all the typed coordinates add up along the radius, and no one of them can undo that in its last digit.
func TestEveryUnitVectorIsOnTheBrimOfAMexicanHat(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 46))
	for _, n := range []int{3, 10, 20} {
		s := surfaceOf(n, func(p []node) node {
			r := graph.L2NormSquare(graph.Stack(p, 0))
			return sub(square(r), times(r, 2))
		})
		for range 50 {
			x := make([]float64, n)
			for i := range x {
				x[i] = rng.NormFloat64()
			}
			wantAsTyped(t, s, floats.ScaleTo(x, 1/floats.Norm(x, 2), x), landscape.FlatMinimum)
		}
	}
}
