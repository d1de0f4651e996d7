package descent_test

import (
	"math"
	"testing"

	. "github.com/gomlx/gomlx/pkg/core/graph" //nolint:staticcheck // The energies should read like their formulas.
	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/sumnet"
)

// Under a large constant, the energies within 1e-4 of the minimum are all the same number.
func TestARunEndsAtTheLastOfPlacesThatTie(t *testing.T) {
	s := plane(func(x, y *Node) *Node { return AddScalar(Add(well(x), well(y)), 1e8) })
	for _, o := range []descent.Optimiser{descent.GradientDescent{}, descent.Newton{}, descent.GradientFlow{}} {
		if h := train(t, s, descent.Training{Optimiser: o}, 0.5, 1.3); math.Hypot(h.X[0]-1, h.X[1]-1) > 1e-10 {
			t.Errorf("%s is %s at %v", o.Name(), h.Status, h.X)
		}
	}
}

// A short warm-up may pass lower ground than that on which projection comes to rest.
func TestAConvergedRunEndsWhereTheGradientVanishes(t *testing.T) {
	e := must(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Decay(1e-4)))
	training := descent.Training{Optimiser: descent.VariableProjection{WarmUp: 5}}
	for i, h := range must(descent.Train(t.Context(), e, training, must(descent.Starts{N: 300, Seed: 3}.All(9))...)) {
		if slope := floats.Norm(must(sumnet.At(e, h.X)).Gradient, 2); h.Status != descent.Converged || slope > 1e-6 {
			t.Errorf("run %d is %s, with a slope of %g", i, h.Status, slope)
		}
	}
}
