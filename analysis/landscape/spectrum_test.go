package landscape_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/landscape"
)

// The energy is Σ λ·(v·x)²/2, where each λ is 1e8 times smaller than the one before, and each v is an axis that
// tilts by 1e-4 towards the later ones. So the λ are the eigenvalues, and the axes the eigenvectors, to that accuracy.
func TestSmallEigenvaluesSurviveBesideLargeOnes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		n := 2 + rng.IntN(4)
		want, tilted, axes := make([]float64, n), make([][]float64, n), rng.Perm(n)
		for k := range want {
			want[k] = math.Copysign((1+rng.Float64())*math.Pow(1e-8, float64(k)), rng.NormFloat64())
			tilted[k] = make([]float64, n)
			for later, i := range axes[k:] {
				tilted[k][i] = math.Pow(1e-4, float64(later)) * rng.NormFloat64()
			}
			tilted[k][axes[k]] = 1
		}
		s := surfaceOf(n, func(p []node) node {
			terms := make([]node, n)
			for k, v := range tilted {
				dot := make([]node, n)
				for i := range dot {
					dot[i] = times(p[i], v[i])
				}
				terms[k] = times(square(total(dot...)), want[k]/2)
			}
			return total(terms...)
		})
		got, order := ok(landscape.SpectrumAt(s, make([]float64, n))), make([]int, n)
		floats.Argsort(want, order)
		for k, value := range got.Values {
			if !(math.Abs(value/want[k]-1) < 1e-5 && got.Vectors[k][axes[order[k]]] > 0.999) {
				t.Fatalf("got %g with the vectors %.3g, want %g", got.Values, got.Vectors, want)
			}
		}
	}
}
