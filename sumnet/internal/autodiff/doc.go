// Package autodiff has GoMLX differentiate a sum of small functions at many points in one call.
//
// A call into GoMLX's pure-Go backend costs about the same for one point as for a
// hundred, and is quickest on flat vectors. So every parameter is a vector with one
// entry a point, and every derivative is an element-wise graph over those vectors.
// Points never mix, so the result at a point does not depend on its batch, to the last bit.
package autodiff
