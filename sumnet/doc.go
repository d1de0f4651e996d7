// Package sumnet is Franco and Cannas's network for adding two binary numbers, and its energy.
//
// A [Network] is a description: units, what they read, and the names of their weights.
// [Adder] makes the paper's for any length N, and [Figure1] is the 2-bit one cut down to
// one output. Weights are plain slices in the order of [Network.Params]. The same
// description runs with binary neurons, sigmoid ones, or any [Arithmetic].
//
// An [Example] is one of the 4^N input patterns. With tied weights a network sees only the
// column sums, so the patterns fall into 3^N classes, written most significant column
// first: 6+2 is in class "120".
//
// [Dense] makes an ordinary layered network on real inputs, and a [Dataset] holds its examples,
// which [LoadData] reads from a CSV file. A [Model] is a fit to them, in the table's own units, and
// [Energy.Test] measures it on other rows. [Network.Split] and [Network.Grow] widen a trained network.
//
// An [Energy] is a network's error on some examples, and is one kind of [Surface]: something
// that gives energies and derivatives for a batch of points. [NewSurface] makes another from
// any GoMLX function. All derivatives come from GoMLX's automatic differentiation, in float64.
// Its graphs are compiled to a list of scalar instructions, so one point alone costs only microseconds.
package sumnet
