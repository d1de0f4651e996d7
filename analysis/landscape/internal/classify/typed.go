package classify

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/analysis/internal/spectral"
	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	restoringSteps = 3  // of Newton's method, which take six digits to sixteen
	restoringFall  = 10 // each must cut the gradient by this factor, which it does not next to a degenerate point
)

// typed returns the last digit of coordinate i that a reader would type. A large parameter gets eight digits.
func (s *site) typed(i int) float64 {
	return min(continuation.TypedDistance*max(1, math.Abs(s.X[i])/100), continuation.TypedShare*s.sizes[i])
}

// digits returns [site.typed] for every coordinate.
func (s *site) digits() []float64 {
	digits := make([]float64, s.dim)
	for i := range digits {
		digits[i] = s.typed(i)
	}
	return digits
}

// slopePerDigit returns the gradient at p, with each coordinate in units of its typed digit at the site.
func (s *site) slopePerDigit(p *sumnet.Point) []float64 {
	slope := s.digits()
	return floats.MulTo(slope, slope, p.Gradient)
}

// restored returns the site with the digits that typing has cut off, as far as solving g = 0 finds them.
//
// A minimiser cannot find those of a saddle, and on a floor it would move one coordinate for the errors of all.
// So this takes Levenberg–Marquardt steps −(H² + μ²)⁻¹·H·g, with μ = |g|/100 in units of typed digits. They lead to the
// nearest stationary point of any index, and ignore a curvature that comes only of being beside a floor.
func (s *site) restored() *site {
	if s.stationary > 0 || len(s.firm()) == s.dim {
		return s
	}
	digits, p := s.digits(), s.Point
	for range restoringSteps {
		g, matrix := s.slopePerDigit(p), make([]float64, s.dim*s.dim)
		for k, h := range p.Hessian {
			matrix[k] = h * digits[k/s.dim] * digits[k%s.dim]
		}
		// The gradient may be rounding already, or far more than the last digits could cause.
		if largest := linear.Largest(g); largest <= continuation.TypedShare*s.blur || largest > floats.Norm(matrix, 1) {
			break
		}
		values, vectors, _ := spectral.Decompose(matrix, s.dim)
		step, damping := make([]float64, s.dim), floats.Norm(g, 2)/100
		for k, v := range vectors {
			floats.AddScaled(step, -floats.Dot(v, g)/(values[k]+damping/values[k]*damping), v)
		}
		q := s.solver.At(displaced(p.X, 1, floats.MulTo(step, step, digits)))
		moved := floats.DivTo(step, floats.SubTo(step, q.X, s.X), digits)
		converges := restoringFall*floats.Norm(s.slopePerDigit(q), 2) < floats.Norm(g, 2)
		if !q.Finite() || !converges || linear.Largest(moved) > 1 {
			break
		}
		p = q
	}
	if p == s.Point {
		return s
	}
	return s.siteAt(p)
}
