package descent

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

// The reduced surface is computed from JᵀJ as a rule, and from J itself where that has too few digits.
// Wherever the first way is accurate, the two must agree.
func TestBothWaysToReduceASurfaceAgree(t *testing.T) {
	energy, err := sumnet.NewEnergy(sumnet.Figure1())
	if err != nil {
		t.Fatal(err)
	}
	refitted, err := VariableProjection{}.refitted(energy)
	if err != nil {
		t.Fatal(err)
	}
	err = Each(t.Context(), energy, 10, func(i int, probe *Probe) error {
		run := &Run{Start: Starts{Seed: 1, Scales: []float64{2}}.At(i, probe.dim), probe: probe, budget: math.Inf(1)}
		p, reduced := newProjection(run, refitted), &sumnet.Point{}
		p.full.X = run.Start
		run.Evaluate(sumnet.GaussNewton, p.full)
		if !p.reduce(reduced) {
			t.Errorf("start %d is too ill-conditioned for this test", i)
		}
		want := slices.Concat(reduced.Gradient, reduced.Hessian)
		clear(reduced.Gradient)
		clear(reduced.Hessian)
		p.reduceOrthogonally(reduced)
		got := slices.Concat(reduced.Gradient, reduced.Hessian)
		if floats.Distance(got, want, 2) > 1e-4*floats.Norm(want, 2) {
			t.Errorf("start %d: from J come %v, and from JᵀJ %v", i, got, want)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
