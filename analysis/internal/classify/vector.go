package classify

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
)

// displaced returns x + length·direction.
func displaced(x []float64, length float64, direction []float64) []float64 {
	return floats.AddScaledTo(make([]float64, len(x)), x, length, direction)
}

func scaled(factor float64, v []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(v)), factor, v)
}

// shortDot returns a·b for vectors with one entry for each parameter of a unit.
// Those are so short that calling gonum's assembly would cost more than the sum.
func shortDot(a, b []float64) float64 {
	sum := 0.0
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}

// vectors returns count vectors of n zeros, which are allocated together.
func vectors(count, n int) [][]float64 {
	list, all := make([][]float64, count), make([]float64, count*n)
	for i := range list {
		list[i] = all[i*n : (i+1)*n : (i+1)*n]
	}
	return list
}

// curvatureAlong returns vᵀ·matrix·v.
func curvatureAlong(matrix, v []float64) float64 {
	n, sum := len(v), 0.0
	for i, entry := range v {
		sum += entry * floats.Dot(matrix[i*n:i*n+n], v)
	}
	return sum
}

// times returns the product of a square matrix and a vector.
func times(matrix, v []float64) []float64 {
	n, product := len(v), make([]float64, len(v))
	for i := range product {
		product[i] = floats.Dot(matrix[i*n:i*n+n], v)
	}
	return product
}

// normalised scales v to length 1 in place. It returns nil if v has no direction.
func normalised(v []float64) []float64 {
	size := linear.Largest(v)
	if !(size > 0) {
		return nil
	}
	for i := range v {
		v[i] /= size // so that the squares of a tiny vector do not underflow
	}
	floats.Scale(1/math.Sqrt(floats.Dot(v, v)), v)
	return v
}

func axis(n, i int) []float64 {
	v := make([]float64, n)
	v[i] = 1
	return v
}

// projected returns the part of v that lies in the span of an orthonormal basis.
func projected(v []float64, basis [][]float64) []float64 {
	part := make([]float64, len(v))
	for _, b := range basis {
		floats.AddScaled(part, floats.Dot(v, b), b)
	}
	return part
}

// rejected reduces v, in place, to its part that is at right angles to an orthonormal basis.
func rejected(v []float64, basis [][]float64) []float64 {
	for _, b := range basis {
		floats.AddScaled(v, -floats.Dot(v, b), b)
	}
	return v
}

// lengthAlong returns the length of the part of v that lies in the span of an orthonormal basis.
func lengthAlong(v []float64, basis [][]float64) float64 {
	sum := 0.0
	for _, b := range basis {
		c := floats.Dot(v, b)
		sum += c * c
	}
	return math.Sqrt(sum)
}

func gaussian(rng *rand.Rand, n int) []float64 {
	v := make([]float64, n)
	for i := range v {
		v[i] = rng.NormFloat64()
	}
	return v
}

// randomIn returns a random unit vector in the span of an orthonormal basis.
func randomIn(rng *rand.Rand, basis [][]float64) []float64 {
	return normalised(projected(gaussian(rng, len(basis[0])), basis))
}

// bothWays returns each of the directions that is not nil, followed by its opposite.
func bothWays(directions ...[]float64) [][]float64 {
	var both [][]float64
	for _, d := range directions {
		if d != nil {
			both = append(both, d, scaled(-1, d))
		}
	}
	return both
}
