// Package formula holds an energy as a list of elementary operations, and encloses it and its derivatives.
//
// A [Formula] comes from one of three places. [Builder] writes down a network from its description, with no help from
// GoMLX. [FromProgram] takes the operations that GoMLX emitted for any surface. [Parse] reads those back from a
// certificate. In every case the formula holds the energy alone, and its derivatives are worked out here: derivatives
// that were read from a file could have been edited to say anything.
package formula
