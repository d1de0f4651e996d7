package classify

import (
	"math"

	"gonum.org/v1/gonum/floats"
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

	sum := softMax{slopes: vectors(len(tails)-1, len(own)), offsets: make([]float64, 0, len(tails)-1), temperature: 1}
	for k, t := range tails {
		if k != c {
			offset := charge(t) - t.marginAfter(change)
			floats.AddScaledTo(sum.slopes[len(sum.offsets)], t.direction, -floats.Dot(t.direction, own)/length, own)
			sum.offsets, sum.temperature = append(sum.offsets, offset), max(sum.temperature, offset/4)
		}
	}
	rest, logCost := sum.minimise(len(own))
	floats.Add(change, rest)
	return change, logCost
}
