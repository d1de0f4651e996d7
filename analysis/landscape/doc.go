// Package landscape studies the shape of any [sumnet.Surface].
//
// At one point, [SpectrumAt] gives the curvatures, and [Classify] says what [Kind] of
// point it is and why. [TakeCensus] descends from many random starts and groups the
// places where they end. The other tools map what lies between such points: lines and
// slices, paths of least energy, and the saddles that join minima.
//
// A minimum or a [Channel] is reported only on evidence for it, and a saddle only with a lower
// point. But all of this is floating-point evidence. Package proof turns some of it into proofs.
package landscape
