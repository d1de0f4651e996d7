//go:build linux

// Bench times sumlab beside the Python that a researcher would otherwise write, on the
// same work, checks that both get the same answers, and prints the ratios:
//
//	go run ./bench [--cpu-time] [ROW...]
//
// It needs Linux, for taskset, and installs the peers in the user's cache folder.
// docs/benchmarks.md has the method.
package main
