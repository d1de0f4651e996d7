// Package threshold decides, exactly, whether threshold units can fire as a set of clauses asks.
//
// A [Unit] has unknown real weights w. Each point x given to it becomes a Boolean
// variable that means w·x > 0 when true and w·x ≤ 0 when false; a threshold is one more
// weight, on a constant coordinate. A [Solver] searches the variables by conflict-driven
// clause learning, and asks an integer simplex method whether each unit can realise its
// labels, which are the values of its variables.
//
// The simplex answers with integer weights or with a Farkas vector: a list of
// positive multiples of some inequalities that add up to the contradiction 0 > 0. That vector is
// checked, and becomes a clause that rules those labels out. This is the DPLL(T) scheme of Nieuwenhuis, Oliveras and
// Tinelli (J. ACM 53, 2006), with no tolerance and no bound on the weights.
package threshold
