// Package theorems holds six theorems about the adder, for every N, with their proofs in Coq.
//
// The file coq/Statements.v has the statements and every definition that they use. This package quotes from it, so
// that a notebook or a verdict shows the very text that Coq checks. It never runs Coq, and needs none. To check the
// proofs, install Coq 8.16 and run [CheckCommand] in a copy of the source.
package theorems
