// Package property runs property-based tests from a fixed seed, so that a test passes or fails alike on every run.
//
// To search for new counterexamples, choose another seed and more cases:
//
//	RAPID_SEED=$RANDOM RAPID_CHECKS=3000 go test ./sumnet
package property
