// Package certificate checks a proof that a set of examples teaches a binary network.
//
// It is what one must trust, and so it is short, exact, and shares no code with the search that finds the proofs.
// A [Certificate] states a network, a task and some examples. From these alone [Certificate.Verify] writes down clauses
// that hold for every choice of weights that is right on the examples. The file adds no premise. It only lists steps,
// and each must follow from what went before, in one of two ways:
//
//   - by a Farkas vector, which adds up some linear inequalities on the weights to a contradiction;
//   - by reverse unit propagation (Goldberg and Novikov, 2003): if the clause is taken to be false, the earlier
//     clauses force one literal after another until one of them fails.
//
// In the end the clauses must force every output to be right on every input. For long addends the tied adder has too
// many inputs, and a certificate may stop at the few probes that stand for them all. It then rests on the probe lemma,
// which analysis/theorems proves, and its [Theorem] says so.
package certificate
