// Package landscape studies the shape of any [sumnet.Surface].
//
// At one point, [SpectrumAt] gives the curvatures, and [Classify] says what [Kind] of
// point it is and why. [TakeCensus] descends from many random starts and groups the
// places where they end. The other tools map what lies between such points: lines and
// slices, paths of least energy, and the saddles that join minima.
//
// All of this is floating-point evidence. Package proof turns some of it into proofs.
package landscape
