// Package linear holds the linear algebra in the inner loop of Newton's method, which must not allocate.
package linear
