// Package interval computes with sets of real numbers, so that rounding error
// becomes part of the answer.
//
// An [Interval] is every real number between two floats. Each operation returns
// an interval that holds the exact result for every choice of operands. The
// result may be wider than it need be, and never misses.
//
// The guarantee rests on one assumption: that the machine's +, −, ×, ÷ and √
// round to the nearest float64, as IEEE 754 demands. Each result is then moved
// one float outwards. Package math promises no accuracy for its exponential,
// logarithm and the like, so those are summed here from their series.
//
// Two tests turn enclosures into theorems. [Krawczyk] shows that a box holds
// exactly one solution of a system of equations, and [Inertia] counts the
// negative eigenvalues of every symmetric matrix in a [Matrix].
package interval
