package continuation

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/internal/property"
	"github.com/sumlab-go/sumlab/sumnet"
)

// Where x = c·yᵖ, the tangent at y = 100 is enough to predict x exactly, outwards or inwards.
func TestAPowerOfTheRunawayIsPredictedExactly(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		c := rapid.SampledFrom([]float64{-30, -1e-3, 0, 2}).Draw(t, "c")
		p := rapid.Float64Range(-3, 3).Draw(t, "p")
		growth := rapid.SampledFrom([]float64{0.5, 0.9, 1.3, 2}).Draw(t, "growth")
		x := c * math.Pow(100, p)
		tangent := []float64{x + p*x*(growth-1), 100 * growth}
		raiseToPowers(Point{Point: &sumnet.Point{X: []float64{x, 100}}, Free: []int{0}}, tangent)
		if want := c * math.Pow(100*growth, p); !(math.Abs(tangent[0]-want) <= 1e-12*math.Abs(want)) {
			t.Fatalf("got %v, want %v", tangent[0], want)
		}
	})
}
