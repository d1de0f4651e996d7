// Package tape describes a computation as a straight-line program over scalars: a list of instructions, each of which
// applies one operation to the results of earlier ones. Such a list is called a tape.
//
// GoMLX differentiates a surface, and the operations that it emits are written onto a tape by a [Builder], which
// simplifies them on the way. A tape has no branches and no tensors, so a single loop can run it in any arithmetic:
// sumnet runs it in floating point, and analysis/proof runs it in intervals.
package tape
