package linear

import "math"

// Largest returns the largest magnitude among the values. It is the inner loop of
// several searches, and far quicker than gonum's general norm. It passes over a NaN.
func Largest(values []float64) float64 {
	m := 0.0
	for _, v := range values {
		if a := math.Abs(v); a > m {
			m = a
		}
	}
	return m
}
