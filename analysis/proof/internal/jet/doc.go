// Package jet applies the chain rule to intervals.
//
// A [Jet] encloses a function and its first two derivatives over a box. The coordinates of the box are the simplest
// jets, and each operation makes a new jet from old ones: this is forward-mode automatic differentiation. GoMLX makes
// sumlab's floating-point derivatives, but a proof must not believe derivatives that it is handed, so it makes its own.
//
// Theorems about derivatives need a function that has them. So a jet also records its [Regularity]: whether the box
// may hold a kink, a jump, or points at which the function is not defined.
package jet
