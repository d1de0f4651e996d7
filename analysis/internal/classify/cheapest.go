package classify

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
)

// Which tail of a unit can leave saturation first is a geometric programme. With one tail's
// margin fixed, the logarithm of what the others cost is convex in the unit's parameters.

// cheapestEasing returns the change of parameters that gives tail c the target margin,
// while the other tails cost as little as they can.
func cheapestEasing(tails []tail, c int, target float64) []float64 {
	const keepSaturated = 1e-3 // even a tail of no cost is charged a little, so that it stays deep if it can
	size := max(math.Abs(tails[c].cost), keepSaturated)
	change, _ := cheapest(tails, c, target, func(t tail) float64 {
		return math.Log(max(t.cost/size, 0)+keepSaturated) + target
	})
	return change
}

// greatestShare returns the largest ratio, deep in saturation, of what tail c gains to what the costly tails cost.
// The tails whose cost is not above free are charged just enough to keep them saturated.
func greatestShare(tails []tail, c int, free float64) float64 {
	_, logCost := cheapest(tails, c, limitMargin, func(t tail) float64 {
		if t.cost > free {
			return math.Log(t.cost/-tails[c].cost) + limitMargin
		}
		return easedMargin
	})
	return math.Exp(-logCost)
}

// cheapest gives tail c the target margin, and minimises Σ exp(charge − margin) over the other tails.
// It returns the change of parameters, and the logarithm of that sum.
func cheapest(tails []tail, c int, target float64, charge func(tail) float64) (change []float64, logCost float64) {
	own := tails[c].direction
	length := floats.Dot(own, own)
	change = scaled((target-tails[c].margin)/length, own)

	var offsets []float64
	var slopes [][]float64
	temperature := 1.0
	for k, t := range tails {
		if k != c {
			offset := charge(t) - t.marginAfter(change)
			slope := displaced(t.direction, -floats.Dot(t.direction, own)/length, own)
			offsets, slopes, temperature = append(offsets, offset), append(slopes, slope), max(temperature, offset/4)
		}
	}
	rest, logCost := minimiseSoftMax(len(own), offsets, slopes, temperature)
	floats.Add(change, rest)
	return change, logCost
}

// minimiseSoftMax minimises log(e^enough + Σ exp(offset − slope·v)) over v by Newton's method, and returns v and
// that value. Far from its minimum the function is all corners, so a temperature smooths it at first, and falls to 1.
func minimiseSoftMax(n int, offsets []float64, slopes [][]float64, temperature float64) ([]float64, float64) {
	const enough = -25 // the sum may have no minimum, and there is no need to drive it below e^enough
	v, trial, mean, step := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	shares := make([]float64, len(offsets))
	value := func(v []float64) float64 {
		top := float64(enough)
		for k, slope := range slopes {
			shares[k] = offsets[k] - floats.Dot(slope, v)
			top = max(top, shares[k])
		}
		sum := math.Exp((enough - top) / temperature)
		for k := range shares {
			shares[k] = math.Exp((shares[k] - top) / temperature)
			sum += shares[k]
		}
		floats.Scale(1/sum, shares)
		return top + temperature*math.Log(sum)
	}
	curvature, work := make([]float64, n*n), make([]float64, n*n+n)
	for ; ; temperature = max(1, temperature/4) {
		damping, here := 0.03, value(v)
		for range 40 {
			clear(mean)
			clear(curvature)
			for k, slope := range slopes {
				for i, s := range slope {
					mean[i] -= shares[k] * s
					for j := range i + 1 {
						curvature[i*n+j] += shares[k] * s * slope[j]
					}
				}
			}
			for i := range n {
				for j := range i + 1 {
					curvature[i*n+j] -= mean[i] * mean[j]
				}
			}
			if !linear.SolveShifted(step, curvature, mean, work, damping) || -floats.Dot(step, mean) < 1e-4 {
				break
			}
			if there := value(floats.AddScaledTo(trial, v, temperature, step)); there < here {
				v, trial, here, damping = trial, v, there, damping/3
			} else {
				here, damping = value(v), damping*8
			}
		}
		if temperature == 1 || math.IsNaN(temperature) || math.IsInf(temperature, 0) {
			return v, here
		}
	}
}
