package linear

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestSolveShiftedAgreesWithCholesky(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		n := 1 + rng.IntN(12)
		h, g, shift := make([]float64, n*n), make([]float64, n), 8*rng.Float64()
		shifted := mat.NewSymDense(n, nil)
		for i := range n {
			g[i] = rng.NormFloat64()
			for j := range i + 1 {
				h[i*n+j] = rng.NormFloat64()
				shifted.SetSym(i, j, h[i*n+j])
			}
			shifted.SetSym(i, i, h[i*n+i]+shift)
		}
		x := make([]float64, n)
		var cholesky mat.Cholesky
		definite := cholesky.Factorize(shifted)
		if got := SolveShifted(x, h, g, make([]float64, n*n+n), shift); got != definite {
			t.Fatalf("positive definite: %v, want %v", got, definite)
		}
		if !definite {
			continue
		}
		var product mat.VecDense
		product.MulVec(shifted, mat.NewVecDense(n, x))
		floats.Scale(-1, g)
		if !floats.EqualApprox(product.RawVector().Data, g, 1e-9) {
			t.Fatalf("the solution gives %v, want %v", product.RawVector().Data, g)
		}
	}
}

func BenchmarkSolveShifted(b *testing.B) {
	for _, n := range []int{2, 9, 22, 41, 128} {
		h, g := make([]float64, n*n), make([]float64, n)
		for i := range h {
			h[i] = rand.Float64()
		}
		x, work := make([]float64, n), make([]float64, n*n+n)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				SolveShifted(x, h, g, work, float64(n))
			}
		})
	}
}
