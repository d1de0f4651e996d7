// Package claims puts the paper on a scoreboard.
//
// A [Claim] is one statement of the paper, with a computation that examines it
// and a rule that turns the result into a [Verdict]. No verdict is written down
// anywhere: [Judge] runs the computations and applies the rules. Each [Finding]
// gives its evidence in words and in numbers, and its [Strength] keeps proofs
// apart from exact computations and from experiments with random numbers.
// Its [Checker] says who checked it. This package cites theorems, and never runs Coq.
package claims
