// Package extended encloses numbers to about 30 digits.
//
// Near a minimum the gradient is a small difference of large terms, so float64 knows it only to about 1e-15. If the
// least curvature is λ, that leaves the minimum uncertain by 1e-15/λ, and over so wide a box the Hessian may vary by
// more than λ. Proofs then fail for λ below 1e-7 or so. One gradient in twice the precision removes that limit.
//
// The method is the "double-double" arithmetic of Dekker, with an interval in place of the second float.
package extended
