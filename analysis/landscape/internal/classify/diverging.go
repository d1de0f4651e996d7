package classify

import "math"

// steadyGrowth is the least ratio of two increments that count as about equal.
const steadyGrowth = 0.9

// diverging lists the parameters that a valley carries to infinity, as far as the rungs up to the given one show.
//
// The corrector also moves parameters that the valley leaves alone: along a floor, or deeper into saturation. So the
// tangent must account for the last increment. That of a logarithm is ln 2 times the tangent, and that of a power less.
func (s *site) diverging(l ladder, rung int) (params []int) {
	at := l[rung]
	rounding := worstRounding(at.Point)
	for i, tangent := range s.solver.Tangent(at) {
		var increments [3]float64
		for k := range increments {
			increments[k] = l[rung-2+k].X[i] - l[rung-3+k].X[i]
		}
		matters := math.Abs(at.Hessian[i*s.dim+i])*tangent*tangent > rounding // Rounding errors can grow steadily too.
		if matters && persists(increments) && math.Ln2*tangent/increments[2] > steadyGrowth {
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
