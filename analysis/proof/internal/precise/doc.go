// Package precise computes with 600-bit floats. Tests use it as a yardstick
// that shares no code and no method with package interval.
package precise
