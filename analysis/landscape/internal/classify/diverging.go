package classify

import "math"

const (
	steadyGrowth = 0.9 // the least ratio of two increments that count as about equal

	// The tangent of a logarithm is 1/ln 2 increments, and that of the power p is p/(1 − 2⁻ᵖ) of them.
	// No parameter grows much faster than the runaways, so a longer tangent is made of rounding errors.
	leastTangent, mostTangent = steadyGrowth / math.Ln2, 4
)

// diverging lists the parameters that a valley carries to infinity, as far as the rungs up to the given one show.
// The corrector also moves parameters that the valley leaves alone, along a floor or deeper into saturation.
// So the valley's tangent must account for the last increment.
func (s *site) diverging(l ladder, rung int) (params []int) {
	for i, tangent := range s.solver.Tangent(l[rung]) {
		var increments [3]float64
		for k := range increments {
			increments[k] = l[rung-2+k].X[i] - l[rung-3+k].X[i]
		}
		if length := tangent / increments[2]; persists(increments) && leastTangent < length && length < mostTangent {
			params = append(params, i)
		}
	}
	return params
}

// persists reports whether the increments of a parameter, from doubling to doubling, stay away from 0. Those of a power
// grow, and those of a logarithm tend to a constant. Their signs count and the parameter's value does not,
// since it may be far from 0 and hardly moving yet, or on its way through 0.
func persists(increments [3]float64) bool {
	a, b, c := increments[0], increments[1], increments[2]
	steady := a != 0 && b/a > steadyGrowth && c/b > steadyGrowth
	return steady && (c/b >= 1 || shanks(increments[:], 1)[0]/c > 0.5)
}
