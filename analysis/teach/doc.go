// Package teach decides exactly which examples teach a network of binary neurons its task.
//
// A set of examples teaches if every choice of real weights that is right on the set is right on all inputs.
// A [Problem] is any feed-forward network and any task. The paper's network is the tied adder, but the paper does not
// say which outputs are observed or which units are learnt. So its problems are named by a [Reading], whose zero value
// is the whole network with every weight free.
//
//   - [Problem.Teaches] decides a set. A "no" comes with a [Counterexample], an integer network that is right
//     on the set and wrong elsewhere. For a "yes", [Problem.Certify] writes a proof that a separate checker reads.
//   - [Problem.Fewest] finds a least teaching set, and proves that none is smaller.
//   - [Problem.Essential] says which examples of a set are needed, and what each rules out.
//
// The functions [Teaches], [Fewest] and [Essential] do the same for a reading of the tied adder.
// More is known of it:
//
//   - [Core], [Construction] and [AtBound] write sets down by rule, for any N.
//   - The whole network needs N + 5 examples, by a theorem whose condition [MissingCases] tests.
//
// Package [github.com/sumlab-go/sumlab/analysis/teach/learn] asks the practical question
// beside this one: how many examples a network needs when annealing chooses its weights.
// docs/teaching.md has the method and its limits.
package teach
