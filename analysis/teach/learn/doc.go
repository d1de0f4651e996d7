// Package learn trains networks of binary neurons by simulated annealing, and measures how many examples it needs.
//
// Package teach asks what a set of examples guarantees about every network that is right on it.
// This one asks about the one network that annealing happens to find, which may be right by luck.
//
//   - [AnnealProblem] fits any [teach.Problem] to one set of examples, and [Anneal] a reading of the paper's adder.
//   - [MeasureSizes] repeats the paper's experiment: random examples until the network is right on every
//     input. [Fit] compares laws of growth, and [CoreWait] is the exact wait for a guarantee.
//   - [Curve] follows the generalisation error while a [Teacher] adds examples.
//
// Trials run on all cores, and the result depends on the seed alone.
package learn
