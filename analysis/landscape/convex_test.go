package landscape_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
)

// convexParts have kinks, walls, tails and degenerate minima.
var convexParts = []func(node) node{
	square, graph.Abs, graph.Softplus, graph.Exp,
	func(x node) node { return power(x, 4) },
	func(x node) node { return graph.MaxScalar(x, 0) },
	func(x node) node { return square(graph.MaxScalar(x, 0)) },
	func(x node) node { return graph.PowScalar(graph.Abs(x), 1.5) },
}

// A sum of convex functions of affine ones is convex. Its stationary points are all on its lowest level,
// so it has no saddle and no plateau. None of these parts falls like a power, so it has no channel either.
func TestAConvexSurfaceHasOnlyGlobalMinima(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(seed, 9))
			dim, parts := 1+rng.IntN(4), rng.Perm(len(convexParts))[:2]
			weights := make([][]float64, 1+rng.IntN(7))
			for k := range weights {
				for range dim + 1 {
					weights[k] = append(weights[k], rng.NormFloat64())
				}
			}
			s := surfaceOf(dim, func(p []node) node {
				var terms []node
				for k, w := range weights {
					affine := plus(times(p[0], w[0]), w[dim])
					for i := 1; i < dim; i++ {
						affine = add(affine, times(p[i], w[i]))
					}
					terms = append(terms, convexParts[parts[k%2]](affine))
				}
				return total(terms...)
			})
			census := ok(landscape.TakeCensus(t.Context(), s, descent.Starts{N: 8, Seed: 1}))
			for _, g := range census.Groups {
				global := g.Kind.IsLocalMinimum() && g.Energy <= census.Groups[0].Energy+1e-9
				if !global && g.Kind != landscape.Undecided && g.Kind != landscape.NotStationary {
					t.Errorf("%.6g, at the energy %.6g, is called %s: %s", g.X, g.Energy, g.Kind, g.Reason)
				}
			}
		})
	}
}
