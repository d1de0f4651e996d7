package landscape_test

import (
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

// To rotate two linear hidden units changes neither the output nor the decay λ. With weights u into them and v out,
// the energy is 4·(1 − u·v)² + λ·(|u|² + |v|²), whose minima form a ring on which |u|² = 1 − λ/4.
// Just outside it the Hessian is positive definite, and the more so the smaller the ring is.
func TestARingOfMinimaHasNoStrictOne(t *testing.T) {
	data := sumnet.Dataset{
		InputNames: []string{"a", "b"},
		Inputs:     [][]float64{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}},
		Targets:    [][]float64{{1}, {1}, {-1}, {-1}},
	}
	linear := func(units int) sumnet.Layer { return sumnet.Layer{Units: units, Transfer: sumnet.Linear} }
	network := ok(sumnet.Dense(data.InputNames, linear(2), linear(1)))
	for _, decay := range []float64{1e-3, 1e-2, 0.1, 3, 3.9, 3.99, 3.999, 3.9999, 3.99999} {
		e := ok(sumnet.NewEnergy(network, data, sumnet.Decay(decay)))
		census := ok(landscape.TakeCensus(t.Context(), e, descent.Starts{N: 300, Seed: 1}))
		strict, flat := census.Share(landscape.StrictMinimum), census.Share(landscape.FlatMinimum)
		if strict.Value > 0 || decay <= 3 && flat.Value < 0.75 {
			t.Errorf("with a decay of %v, %s are strict and %s flat", decay, strict.Percent(), flat.Percent())
		}
	}
}

// Two spins, each given by its polar angles, are at their lowest wherever they are parallel.
func TestParallelSpinsAreAFlatMinimum(t *testing.T) {
	s := surfaceOf(4, func(p []node) node {
		across := mul(mul(graph.Sin(p[0]), graph.Sin(p[2])), graph.Cos(sub(p[1], p[3])))
		return graph.Neg(add(mul(graph.Cos(p[0]), graph.Cos(p[2])), across))
	})
	for _, x := range [][]float64{{1, 0.5, 1, 0.5}, {0.3, 2, 0.3, 2}, {2, -1, 2, -1}, {1.5, 0, 1.5, 0}} {
		if c := kindAt(t, s, x); c.Kind != landscape.FlatMinimum {
			t.Errorf("at %v, got %s (%s)", x, c.Kind, c.Reason)
		}
	}
}
