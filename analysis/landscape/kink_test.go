package landscape_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

func norm(x, y node) node { return graph.Sqrt(add(square(x), square(y))) }

// Each of these has its only minimum on a kink, where no gradient is zero.
func TestDescentsToAMinimumOnAKinkAreOneUndecidedGroup(t *testing.T) {
	for name, c := range map[string]struct {
		f      expression
		dim    int
		energy float64
	}{
		"a groove": {func(p []node) node { return add(graph.Abs(p[0]), square(p[1])) }, 2, 0},
		"a median": {func(p []node) node {
			return graph.ReduceAllSum(graph.Abs(sub(p[0], column(p, 0.1, 0.4, 0.5, 0.9, 2))))
		}, 1, 2.4},
		"the lasso": {func(p []node) node {
			return total(square(plus(p[0], -1)), square(plus(p[1], -0.1)), graph.Abs(p[0]), graph.Abs(p[1]))
		}, 2, 0.76},
		"a weighted distance to three towns": {func(p []node) node {
			to := func(x, y float64) node { return norm(plus(p[0], -x), plus(p[1], -y)) }
			return total(times(to(0.3, 0.7), 3), to(3.3, 4.7), to(0.3, -1.3))
		}, 2, 7},
		"a group lasso": {func(p []node) node {
			return total(square(plus(p[0], -1)), square(plus(p[1], 2)), times(norm(p[0], p[1]), 10))
		}, 2, 5},
		"a cone": {func(p []node) node { return graph.OneMinus(graph.Exp(graph.Neg(norm(p[0], p[1])))) }, 2, 0},
	} {
		groups := ok(landscape.TakeCensus(t.Context(), surfaceOf(c.dim, c.f), descent.Starts{N: 50, Seed: 1})).Groups
		if g := groups[0]; len(groups) != 1 || g.Kind != landscape.Undecided || math.Abs(g.Energy-c.energy) > 1e-9 {
			t.Errorf("%s: of %d groups, the first is %s at %v", name, len(groups), g.Kind, g.Energy)
		}
	}
}

// The energy is Σ|aₖ·x| + b·x + |x|²/2, about a random centre and in random units. That is its minimum if b = Σ tₖ·aₖ
// with every |tₖ| < 1. If b also has a part along which no kink changes, the centre is on a slope.
func TestAPointOnSeveralKinksHasASlopeOnlyIfItCanSlideAlongThem(t *testing.T) {
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 44))
		dim, unit := 2+rng.IntN(4), math.Pow(10, 12*rng.Float64()-6)
		normal := func() []float64 {
			v := make([]float64, dim)
			for i := range v {
				v[i] = rng.NormFloat64()
			}
			return v
		}
		centre, groove, b, kinks := normal(), normal(), make([]float64, dim), make([][]float64, 1+rng.IntN(dim-1))
		floats.Scale(1/floats.Norm(groove, 2), groove)
		for k := range kinks {
			kinks[k] = normal()
			floats.AddScaled(kinks[k], -floats.Dot(kinks[k], groove), groove)
			floats.AddScaled(b, 1.8*rng.Float64()-0.9, kinks[k])
		}
		for slope, want := range map[float64]landscape.Kind{0: landscape.Undecided, 1: landscape.NotStationary} {
			s := surfaceOf(dim, func(p []node) node {
				x := sub(graph.Stack(p, 0), column(p, centre...))
				along := func(v []float64) node { return graph.ReduceAllSum(mul(x, column(p, v...))) }
				energy := total(along(b), times(along(groove), slope), times(graph.L2NormSquare(x), 0.5))
				for _, a := range kinks {
					energy = add(energy, graph.Abs(along(a)))
				}
				return times(energy, unit)
			})
			for _, s := range []sumnet.Surface{s, struct{ sumnet.Surface }{s}} {
				if c := kindAt(t, s, centre); c.Kind != want {
					t.Errorf("seed %d, with the slope %v: got %s (%s)", seed, slope, c.Kind, c.Reason)
				}
			}
		}
	}
}

// The gradient at the foot of a step or of a pole points into it.
func TestASlopeThatEndsAtAJumpUpIsUndecided(t *testing.T) {
	for name, f := range map[string]func(x node) node{
		"a step": func(x node) node { return sub(x, graph.Floor(x)) },
		"a pole": func(x node) node { return add(square(plus(x, 1)), square(relu(graph.Neg(graph.Reciprocal(x))))) },
	} {
		s := surfaceOf(2, func(p []node) node { return add(f(p[0]), square(p[1])) })
		for x, want := range map[float64]landscape.Kind{1e-17: landscape.Undecided, 0.01: landscape.NotStationary} {
			if c := kindAt(t, s, []float64{x, 0}); c.Kind != want {
				t.Errorf("at %v from %s, got %s (%s)", x, name, c.Kind, c.Reason)
			}
		}
	}
}

// Descents on Bukin's sixth function stall all along its groove, where the derivatives are enormous.
func TestEndsOnACuspAreGroupedByTheirEnergies(t *testing.T) {
	s := surfaceOf(2, func(p []node) node {
		groove := graph.Sqrt(graph.Abs(sub(p[1], times(square(p[0]), 0.01))))
		return add(times(groove, 100), times(graph.Abs(plus(p[0], 10)), 0.01))
	})
	census := ok(landscape.TakeCensus(t.Context(), s, descent.Starts{N: 100, Seed: 1}))
	for _, end := range census.Ends {
		if g := census.Groups[end.Group]; math.Abs(end.Energy/g.Energy-1) > 0.05 {
			t.Fatalf("an end at %v is in the %s group at %v", end.Energy, g.Kind, g.Energy)
		}
	}
}
