package landscape_test

import (
	"math"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

func figure1With(activation func(node) node) *sumnet.Energy {
	return ok(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Activation(activation)))
}

// Where w3 is 0 the hidden units ignore column 1, and any activation has floors like that of the paper's Figure 4.
// The other level ground that these descents reach rests on a unit's tail, and slopes by less than rounding.
func TestAnActivationsTailIsNoFloor(t *testing.T) {
	floors := 0
	for name, activation := range map[string]func(node) node{
		"softplus": graph.Softplus,
		"swish":    func(x node) node { return mul(x, sumnet.Sigmoid(x)) },
		"Gaussian": func(x node) node { return graph.Exp(graph.Neg(square(x))) },
		"erf":      graph.Erf,
	} {
		census := ok(landscape.TakeCensus(t.Context(), figure1With(activation), descent.Starts{N: 80, Seed: 1}))
		for _, g := range census.Commonest(landscape.FlatMinimum) {
			if floors++; math.Abs(g.X[2]) > 1e-4 {
				t.Errorf("%s: %d ends are called flat minima at %.7g, as at %.3g", name, g.Count, g.Energy, g.X)
			}
		}
	}
	if floors == 0 {
		t.Error("no true floor was recognised")
	}
}
