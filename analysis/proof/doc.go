// Package proof turns points found in floating point into theorems.
//
// A [Certificate] names an energy, a box of weights and what is supposed to be
// in it. [Certificate.Verify] believes none of it: it redoes every step in
// interval and rational arithmetic, and only then returns a [Theorem]. It runs no
// optimiser and no GoMLX graph.
//
// Three provers make certificates from the end point of a descent:
//
//   - [Isolated], for a strict minimum or a saddle whose Hessian has no zero eigenvalue, as under weight decay;
//   - [Flat], for a manifold of minima on which the network ignores some of its inputs, as in the paper's Figure 4;
//   - [AtInfinity], for the commonest minimum of Figure 1's network, which no finite weights attain.
//
// [IsolatedOn] does the first for any surface, such as a function of your own. [FindAll] needs no descent: it finds
// every stationary point in a box, and proves that there is no other. [Joined] proves that two points are joined
// below a height, which bounds the barrier between them from above.
//
// A formula can hold data as its constants, so a fit's file has only a fingerprint: see [Certificate.WithData].
//
// When a proof does not go through, the error wraps [ErrNotProved]. That never
// means that the statement is false.
//
// [Enclose] and [EncloseOn] give the raw material, for proofs of your own: bounds on the energy, gradient and Hessian
// over a box. Each prover's documentation has its argument, and docs/proofs.md says what they take on trust.
package proof
