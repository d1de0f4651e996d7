package classify

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
)

// A softMax is the convex function log(e^least + Σ exp(offset − slope·v)) of v. The sum alone may have no minimum,
// and there is no need to drive it below e^least.
//
// Far from its minimum the function is all corners. A temperature above 1 smooths those.
type softMax struct {
	offsets     []float64
	slopes      [][]float64
	temperature float64
}

// minimise returns the best v, which has n entries, and the value there.
// It takes damped Newton steps, while the temperature falls to 1 in stages.
func (s softMax) minimise(n int) ([]float64, float64) {
	short, long := vectors(4, n), vectors(2, len(s.offsets))
	v, trial, gradient, step, shares, trialShares := short[0], short[1], short[2], short[3], long[0], long[1]
	curvature, work := make([]float64, n*n), make([]float64, n*n+n)
	for ; ; s.temperature = max(1, s.temperature/4) {
		damping, here := 0.03, s.value(v, shares)
		s.differentiate(shares, gradient, curvature)
		for range 40 {
			if !linear.SolveShifted(step, curvature, gradient, work, damping) || -shortDot(step, gradient) < 1e-4 {
				break
			}
			there := s.value(floats.AddScaledTo(trial, v, s.temperature, step), trialShares)
			if !(there < here) {
				damping *= 8
				continue
			}
			v, trial, shares, trialShares, here, damping = trial, v, trialShares, shares, there, damping/3
			s.differentiate(shares, gradient, curvature)
		}
		if s.temperature == 1 || math.IsNaN(s.temperature) || math.IsInf(s.temperature, 0) {
			return v, here
		}
	}
}

// value returns the function at v, and fills in each term's share of the sum.
func (s softMax) value(v, shares []float64) float64 {
	const least = -25
	top := float64(least)
	for k, slope := range s.slopes {
		shares[k] = s.offsets[k] - shortDot(slope, v)
		top = max(top, shares[k])
	}
	sum := math.Exp((least - top) / s.temperature)
	for k := range shares {
		shares[k] = math.Exp((shares[k] - top) / s.temperature)
		sum += shares[k]
	}
	floats.Scale(1/sum, shares)
	return top + s.temperature*math.Log(sum)
}

// differentiate fills in the gradient, and the lower triangle of the Hessian times the temperature.
// With the shares as probabilities, those are minus the mean of the slopes, and their covariance.
func (s softMax) differentiate(shares, gradient, curvature []float64) {
	n := len(gradient)
	clear(gradient)
	clear(curvature)
	for k, slope := range s.slopes {
		for i, entry := range slope {
			weighted, row := shares[k]*entry, curvature[i*n:][:i+1]
			gradient[i] -= weighted
			for j := range row {
				row[j] += weighted * slope[j]
			}
		}
	}
	for i := range n {
		for j := range i + 1 {
			curvature[i*n+j] -= gradient[i] * gradient[j]
		}
	}
}
