package landscape

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

// checkPlaces says what is wrong, if anything, with some points on a surface.
func checkPlaces(s sumnet.Surface, points ...[]float64) error {
	if s == nil {
		return errors.New("there is no surface")
	}
	return checkVectors(len(s.Params()), points...)
}

func checkVectors(dim int, points ...[]float64) error {
	if len(points) == 0 || dim == 0 {
		return errors.New("there are no points")
	}
	for i, x := range points {
		if len(x) != dim {
			return fmt.Errorf("point %d has %d values for %d parameters", i, len(x), dim)
		}
		if !(&sumnet.Point{X: x}).Finite() {
			return fmt.Errorf("point %d is not finite: %v", i, x)
		}
	}
	return nil
}

// pointsAt returns points at copies of the places, ready to be evaluated.
func pointsAt(xs [][]float64) []*sumnet.Point {
	points := make([]*sumnet.Point, len(xs))
	for i, x := range xs {
		points[i] = &sumnet.Point{X: slices.Clone(x)}
	}
	return points
}

// partWay returns the point a share of the way from a to b, exact at both ends.
func partWay(a, b []float64, share float64) []float64 {
	x := floats.ScaleTo(make([]float64, len(a)), 1-share, a)
	floats.AddScaled(x, share, b)
	return x
}

// displaced returns x + length·direction, in a new slice.
func displaced(x []float64, length float64, direction []float64) []float64 {
	return floats.AddScaledTo(make([]float64, len(x)), x, length, direction)
}

// heading returns the unit vector from a to b, or zeros if they are one point.
func heading(a, b []float64) []float64 { return unitVector(displaced(b, -1, a)) }

// unitVector scales v in place to a length of 1, unless it is zero, and returns it.
func unitVector(v []float64) []float64 {
	if length := floats.Norm(v, 2); length > 0 {
		floats.Scale(1/length, v)
	}
	return v
}

// randomHeading returns a unit vector, with every direction equally likely.
func randomHeading(rng *rand.Rand, dim int) []float64 {
	direction := make([]float64, dim)
	for i := range direction {
		direction[i] = rng.NormFloat64()
	}
	return unitVector(direction)
}

// samePlaceWithin returns the distance from x within which another stationary point is x itself, found again.
func samePlaceWithin(x []float64) float64 { return 1e-6 * (1 + floats.Norm(x, 2)) }

// signed returns the one of ±v whose largest entry is positive.
func signed(v []float64) []float64 {
	if -floats.Min(v) > floats.Max(v) {
		floats.Scale(-1, v)
	}
	return v
}
