// Package teach decides exactly which examples teach a binary network to add.
//
// The network is the paper's tied adder with binary neurons. A set of examples teaches
// if every choice of real weights that is right on the set is right on all 3^N classes.
// The paper does not say which outputs are observed or which units are learnt, so every
// question names a [Reading]; the zero value is the whole network with every weight free.
//
//   - [Teaches] decides a set. A "no" comes with a [Counterexample], an integer network that
//     is right on the set and wrong elsewhere. A "yes" rests on checked Farkas vectors, each of which
//     proves that some linear inequalities on a unit's weights contradict each other.
//   - [Core], [Construction] and [AtBound] write sets down by rule, for any N.
//   - [Fewest] finds a least teaching set, and proves that none is smaller. For the whole
//     network it has N + 5 examples, by a theorem whose condition [MissingCases] tests.
//   - [Essential] says which examples of a set are needed, and what each rules out.
//
// Package [github.com/sumlab-go/sumlab/analysis/teach/learn] asks the practical question
// beside this one: how many examples a network needs when annealing chooses its weights.
// docs/teaching.md has the method and its limits.
package teach
