// Package autodiff has GoMLX differentiate a function, and makes the result run fast.
//
// GoMLX's pure-Go backend needs no cgo and no download, but it charges as much for starting an operation as for some
// hundred multiplications. So the backend builds the graphs here, and does not run them. The work has four steps:
//
//  1. A trace (trace.go) is the GoMLX graph of a function. GoMLX adds the derivatives to it, by its own rules and
//     by those of rules.go, idioms.go and gates.go.
//  2. A lowering (lower.go, index.go, reduce.go) rewrites the graph's tensors as scalars on a tape.
//  3. The compiler (compile.go, jacobian.go) lists the results that a [Mode] asks for.
//  4. Package machine runs the tape.
//
// An axis of a tensor is lowered in one of two ways. A short axis is unrolled, which gives each entry instructions
// of its own. A long axis, such as the rows of some data, becomes a loop that runs the same instructions on every row.
//
// The backend runs only what no parameter flows into, once, to prepare data (data.go). Whatever else cannot be
// lowered is refused.
package autodiff
