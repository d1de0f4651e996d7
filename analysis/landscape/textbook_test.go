package landscape_test

import (
	"math"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

// These are the surfaces that a reader tries first. Many have the energy 0 at the origin, where nothing gives a scale.

func total(terms ...node) node {
	sum := terms[0]
	for _, term := range terms[1:] {
		sum = add(sum, term)
	}
	return sum
}

// triangle returns the energy of three particles in a plane, given that of a pair at a squared distance.
func triangle(pair func(node) node) expression {
	return func(p []node) node {
		bond := func(i, j int) node { return pair(add(square(sub(p[i], p[j])), square(sub(p[i+1], p[j+1])))) }
		return total(bond(0, 2), bond(2, 4), bond(0, 4))
	}
}

func TestCensusOfTextbookSurfaces(t *testing.T) {
	morse := func(x node) node { return square(graph.OneMinus(graph.Exp(x))) }
	strict, flat := landscape.StrictMinimum, landscape.FlatMinimum
	for _, c := range []struct {
		name   string
		dim    int
		f      expression
		kind   landscape.Kind // of every end
		groups int
		lowest float64
	}{
		{"a parabola", 1, func(p []node) node { return square(p[0]) }, strict, 1, 0},
		{"Matyas's bowl", 2, func(p []node) node {
			return sub(times(add(square(p[0]), square(p[1])), 0.26), times(mul(p[0], p[1]), 0.48))
		}, strict, 1, 0},
		{"the three-hump camel", 2, func(p []node) node {
			x, y := p[0], p[1]
			return total(times(square(x), 2), times(power(x, 4), -1.05), times(power(x, 6), 1.0/6), mul(x, y), square(y))
		}, strict, 3, 0},
		{"Himmelblau's function", 2, func(p []node) node {
			return add(square(plus(add(square(p[0]), p[1]), -11)), square(plus(add(square(p[1]), p[0]), -7)))
		}, strict, 4, 0},
		{"a Gaussian well", 2, func(p []node) node {
			return graph.OneMinus(graph.Exp(times(add(square(p[0]), square(p[1])), -0.25)))
		}, strict, 1, 0},
		{"Morse's potential", 1, func(p []node) node { return morse(p[0]) }, strict, 1, 0},
		{"the same with a spring", 2, func(p []node) node { return add(morse(p[0]), square(add(p[0], p[1]))) }, strict, 1, 0},
		{"a bowl shifted by rounding", 1, func(p []node) node { return square(plus(plus(plus(p[0], 0.1), 0.2), -0.3)) },
			strict, 1, 0},
		{"a quartic bowl", 2, func(p []node) node { return add(power(p[0], 4), power(p[1], 4)) }, landscape.Undecided, 1, 0},
		{"a slanted quartic valley", 2, func(p []node) node {
			return add(power(add(p[0], p[1]), 4), square(sub(p[1], times(p[0], 2))))
		}, landscape.Undecided, 1, 0},
		{"a trough", 2, func(p []node) node { return square(add(p[0], times(p[1], 0))) }, flat, 1, 0},
		{"a trough through the origin", 2, func(p []node) node { return square(sub(p[0], p[1])) }, flat, 1, 0},
		{"a Mexican hat", 3, func(p []node) node {
			r := total(square(p[0]), square(p[1]), square(p[2]))
			return sub(square(r), r)
		}, flat, 1, -0.25},
		{"a ring of five rotors", 5, func(p []node) node { // All are aligned, or they twist once round.
			bonds := make([]node, len(p))
			for i := range p {
				bonds[i] = graph.OneMinus(graph.Cos(sub(p[i], p[(i+1)%len(p)])))
			}
			return total(bonds...)
		}, flat, 2, 0},
		{"three springs", 6, triangle(func(r node) node { return square(plus(graph.Sqrt(r), -1)) }), flat, 1, 0},
		{"three Lennard-Jones atoms", 6, triangle(func(r node) node {
			attraction := graph.Reciprocal(power(r, 3))
			return sub(square(attraction), times(attraction, 2))
		}), flat, 1, -3},
	} {
		groups := ok(landscape.TakeCensus(t.Context(), surfaceOf(c.dim, c.f), descent.Starts{N: 60, Seed: 1})).Groups
		if len(groups) != c.groups || math.Abs(groups[0].Energy-c.lowest) > 1e-12 {
			t.Errorf("%s has %d groups from %v up, want %d from %v", c.name, len(groups), groups[0].Energy, c.groups, c.lowest)
			continue
		}
		for _, g := range groups {
			if g.Kind != c.kind {
				t.Errorf("%s: %d ends are %s (%s), want %s", c.name, g.Count, g.Kind, g.Reason, c.kind)
			}
		}
	}
}

// A 0 has no digits to count, so whatever rounds to it at six decimals stands for it.
func TestAPointNextToTheOriginHasItsKind(t *testing.T) {
	for name, c := range map[string]struct {
		f    expression
		want landscape.Kind
	}{
		"bowl":   {func(p []node) node { return add(square(p[0]), square(p[1])) }, landscape.StrictMinimum},
		"pass":   {func(p []node) node { return sub(square(p[0]), square(p[1])) }, landscape.Saddle},
		"summit": {func(p []node) node { return graph.Neg(add(square(p[0]), square(p[1]))) }, landscape.Saddle},
		"trough": {func(p []node) node { return mul(square(p[0]), plus(square(p[1]), 1)) }, landscape.FlatMinimum},
		"sigmoid": {func(p []node) node { return add(square(plus(sumnet.Sigmoid(p[0]), -0.5)), square(p[1])) },
			landscape.StrictMinimum},
	} {
		s := surfaceOf(2, c.f)
		for _, x := range []float64{0, 1e-200, 1e-100, 1e-30, 1e-16, 1e-9, 4e-7} {
			if got := kindAt(t, s, []float64{x, -x / 3}); got.Kind != c.want {
				t.Errorf("%s at %v: got a %s: %s", name, x, got.Kind, got.Reason)
			}
		}
		if got := kindAt(t, s, []float64{1e-4, 0}); got.Kind != landscape.NotStationary {
			t.Errorf("%s at 1e-4: got a %s: %s", name, got.Kind, got.Reason)
		}
	}
}
