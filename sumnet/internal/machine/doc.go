// Package machine runs a tape quickly in floating point.
//
// [Compile] gives each result on the tape a register, which is used again once nothing reads it any more, so that a
// long tape works in little memory. A register has sixteen lanes, and every instruction acts on all of them: that
// spreads the cost of reading the instruction, and suits the processor's vector unit. The lanes hold different points,
// except inside a loop over the rows of a table, where they hold different rows for one point.
//
// There are three kernels that execute instructions: for one lane in Go, for all lanes in Go, and for all lanes in
// AVX2 assembly. They round alike, so the result at a point depends neither on its batch nor on the kernel.
package machine
