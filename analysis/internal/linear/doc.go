// Package linear solves the small symmetric systems of Newton's method without allocating.
package linear
