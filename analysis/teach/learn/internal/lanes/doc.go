// Package lanes evaluates one binary neuron on many examples at once. Annealing spends most of its time here.
//
// Weights and net inputs are 16-bit integers, so sums are exact. The kernel is AVX2 assembly on amd64, and Go
// elsewhere or under the build tag purego. Both give the same results.
package lanes
