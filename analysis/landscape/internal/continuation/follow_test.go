package continuation_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
	"github.com/sumlab-go/sumlab/internal/property"
	"github.com/sumlab-go/sumlab/sumnet"
)

// valley returns a solver for x² + (x·y − 1)² + dam(y). With y held and no dam, its minimum is 1/(1 + y²).
func valley(scale continuation.Scale, damHeight float64) *continuation.Solver {
	s, err := sumnet.NewSurface([]string{"x", "y"}, func(p []*graph.Node) *graph.Node {
		dam := graph.MulScalar(graph.Exp(graph.Neg(graph.Square(graph.AddScalar(p[1], -300)))), damHeight)
		return graph.Add(dam, graph.Add(graph.Square(p[0]), graph.Square(graph.AddScalar(graph.Mul(p[0], p[1]), -1))))
	})
	if err != nil {
		panic(err)
	}
	return continuation.NewSolver(2, scale, func(order sumnet.Order, points ...*sumnet.Point) {
		if err := s.Evaluate(points, order); err != nil {
			panic(err)
		}
	})
}

// A box finds the parameter that runs away, and Follow traces the valley as the box grows.
func ExampleSolver_Follow() {
	solver := valley(continuation.Scale{}, 0)
	floor := solver.Correct([]float64{0.5, 0.5}, continuation.Within([]float64{2, 2}))
	for share, p := range solver.Follow(floor, continuation.Within([]float64{3, 3}), continuation.Pace{First: 0.25}) {
		fmt.Printf("%.2f of the way: y = %.2f is held %v, and 1/E = %.4f\n", share, p.X[1], p.Held(), 1/p.Energy)
	}
	// Output:
	// 0.25 of the way: y = 2.25 is held [1], and 1/E = 6.0625
	// 1.00 of the way: y = 3.00 is held [1], and 1/E = 10.0000
}

func TestFollowStopsOnANarrowDam(t *testing.T) {
	solver, highest := valley(continuation.Scale{Samples: 256}, 1e-3), 0.0
	from := solver.Correct([]float64{0, 200}, continuation.Holding([]float64{0, 200}, []int{1}))
	pace := continuation.Pace{First: 1, Careful: true}
	for _, p := range solver.Follow(from, continuation.Holding([]float64{0, 430}, []int{1}), pace) {
		highest = max(highest, p.Energy)
	}
	if highest < 5e-4 {
		t.Errorf("the highest stop is at %v", highest)
	}
}

// The valley y = x·(x − 1) leaves its chord, and the search of a stride must not take that for a dam.
func TestACarefulWalkFollowsACurvedValley(t *testing.T) {
	s, err := sumnet.NewSurface([]string{"x", "y"}, func(p []*graph.Node) *graph.Node {
		return graph.Square(graph.Sub(p[1], graph.Mul(p[0], graph.AddScalar(p[0], -1))))
	})
	if err != nil {
		t.Fatal(err)
	}
	scale := continuation.Scale{Energy: 100, Samples: 256}
	solver := continuation.NewSolver(2, scale, func(order sumnet.Order, points ...*sumnet.Point) {
		err := s.Evaluate(points, order)
		if err != nil || slices.ContainsFunc(points, func(p *sumnet.Point) bool { return floats.HasNaN(p.X) }) {
			t.Fatalf("a place is not a number, or the error is %v", err)
		}
	})
	from, last := solver.Correct([]float64{0, 0}, continuation.Holding([]float64{0, 0}, []int{0})), 0.0
	pace := continuation.Pace{First: 1, Careful: true}
	for share, p := range solver.Follow(from, continuation.Holding([]float64{1, 0}, []int{0}), pace) {
		if last = share; !floats.EqualApprox(p.X, []float64{share, share * (share - 1)}, 1e-9) {
			t.Errorf("at %v of the way the stop is %v", share, p.X)
		}
	}
	if last != 1 {
		t.Errorf("the valley was lost at %v of the way", last)
	}
}

// Towards the origin x grows back, past any bound that it had further out.
func TestAlongStaysOnTheFloorInwards(t *testing.T) {
	solver := valley(continuation.Scale{Large: 1}, 0)
	section := solver.Section(solver.At([]float64{0.01, 100}))
	for _, y := range []float64{50, 25, 12.5, 6.25} {
		var arrived bool
		section, arrived = solver.Along(section, 0.5, continuation.Pace{Least: 0.01})
		if !arrived || math.Abs(section.Energy*(1+y*y)-1) > 1e-9 {
			t.Fatalf("at y = %v, got the energy %v at %v", y, section.Energy, section.X)
		}
	}
}

// randomBowl draws a positive definite matrix, and a vector.
func randomBowl(t *rapid.T) (*mat.SymDense, []float64) {
	n, entry := rapid.IntRange(2, 6).Draw(t, "n"), rapid.Float64Range(-2, 2)
	var h mat.SymDense
	h.SymOuterK(1, mat.NewDense(n, n, rapid.SliceOfN(entry, n*n, n*n).Draw(t, "root")))
	for i := range n {
		h.SetSym(i, i, h.At(i, i)+0.1)
	}
	return &h, rapid.SliceOfN(entry, n, n).Draw(t, "vector")
}

// A convex energy is least in a box just where its gradient is zero or presses against a bound.
func TestCorrectMeetsTheConditionsForAMinimumInABox(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		h, pull := randomBowl(t)
		n := len(pull)
		solver := continuation.NewSolver(n, continuation.Scale{Energy: 1, Resolution: 1e-12},
			func(_ sumnet.Order, points ...*sumnet.Point) {
				p := points[0]
				p.Gradient, p.Hessian = make([]float64, n), mat.DenseCopyOf(h).RawMatrix().Data
				mat.NewVecDense(n, p.Gradient).MulVec(h, mat.NewVecDense(n, p.X))
				p.Energy = floats.Dot(p.X, p.Gradient)/2 - floats.Dot(p.X, pull)
				floats.Sub(p.Gradient, pull)
			})
		bounds := rapid.SliceOfN(rapid.Float64Range(0.05, 2), n, n).Draw(t, "bounds")
		p := solver.Correct(rapid.SliceOfN(rapid.Float64Range(-3, 3), n, n).Draw(t, "guess"), continuation.Within(bounds))
		for i, g := range p.Gradient {
			presses := math.Abs(p.X[i]) == bounds[i] && g*p.X[i] < 0
			if !p.Converged || math.Abs(p.X[i]) > bounds[i] || !presses && math.Abs(g) > 1e-6 {
				t.Fatalf("at %v the gradient is %v; converged: %v", p.X, p.Gradient, p.Converged)
			}
		}
	})
}

// With one coordinate held, the reduced Hessian is the reciprocal of that diagonal entry of the inverse.
func TestReducedAgreesWithTheInverse(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		h, g := randomBowl(t)
		n := len(g)
		held, least := rapid.IntRange(0, n-1).Draw(t, "held"), make([]float64, n)
		least[held] = math.Inf(1)
		r := continuation.Split(mat.DenseCopyOf(h).RawMatrix().Data, slices.Repeat([]float64{1}, n), least)
		var inverse mat.Dense
		if err := inverse.Inverse(h); err != nil {
			t.Fatal(err)
		}
		z := r.Forward(nil, g)
		curvature, got := 1/inverse.At(held, held), r.Row(held)[held]
		z[held] /= got
		r.Backward(z, z)
		var want mat.VecDense
		want.MulVec(&inverse, mat.NewVecDense(n, g))
		if math.Abs(got-curvature) > 1e-9 || !floats.EqualApprox(z, want.RawVector().Data, 1e-8) {
			t.Fatalf("got %v and %v, want %v and %v", got, z, curvature, want.RawVector().Data)
		}
	})
}
