package linear

import "math"

// WorstRounding estimates the error of a sum of squares at x if all roundings add up. For a close fit that is far more
// than the last digit of the energy. Each residual r is computed as if each parameter x were off by ε·|x|, and by
// Cauchy and Schwarz Σ|2r·∂r/∂x| ≤ √(2E·H), where H = 2Σ(∂r/∂x)² is about the curvature along x.
func WorstRounding(energy float64, x, hessian []float64) (sum float64) {
	for i, xi := range x {
		sum += math.Abs(xi) * math.Sqrt(2*math.Abs(energy*hessian[i*len(x)+i]))
	}
	return 0x1p-52 * sum
}
