package tape

import (
	"math"
	"math/rand/v2"
)

// Level reports whether a result is the same at x and y term by term: whatever changes between them is
// cancelled by another change, or has no say in the result. Comparing its two values would not show that, since
// 1 + exp(−u) rounds to 1 for every large u. So the change of each term is carried beside its value, with a running
// bound on its error (Higham, "Accuracy and Stability of Numerical Algorithms", 2002, section 3.3).
//
// Each input is known only to within its doubt. What that does to a term is measured, by a nudge of about that size.
func (t *Builder) Level(result Ref, x, y, doubt []float64) bool {
	rng, swamped := rand.New(rand.NewPCG(1, 2)), false
	terms := newInterpreter(t, arithmetic[difference]{
		input: func(i int) difference {
			return input(x[i], y[i], math.Copysign(doubt[i]*(1+rng.Float64()), rng.NormFloat64()))
		},
		constant: constant,
		apply: func(op Op, operands *[3]difference) (z difference) {
			swamped = !z.apply(op, operands) || swamped
			return z
		},
	})
	return terms.at(place{ref: result}).change == 0 && !swamped
}
