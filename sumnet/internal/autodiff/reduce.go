package autodiff

import (
	"math"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/internal/tape"
)

// This file lowers the operations that combine many entries into one.

// combine applies an operation in turn to the terms at all indices of the given dimensions.
func (l *lowering) combine(op tape.Op, dims []int, term entry) tape.Ref {
	if size(dims) == 0 {
		refuse("it reduces an empty tensor")
	}
	l.spend(size(dims))
	result := tape.Ref(-1)
	for index := range indices(dims) {
		if result < 0 {
			result = term(index)
		} else {
			result = l.Apply(op, result, term(index))
		}
	}
	return result
}

// overRows returns the function that completes a sum over some axes of x: if one is long, it sums over the rows.
func (l *lowering) overRows(x *graph.Node, axes []int, out *tensor) func(tape.Ref) tape.Ref {
	axis, rows := l.longAxis(x)
	if !slices.Contains(axes, axis) || l.byRow {
		return func(r tape.Ref) tape.Ref { return r }
	}
	out.summed = out.variable
	return func(r tape.Ref) tape.Ref { return l.Sum(r, rows) }
}

func (l *lowering) reduce(n *graph.Node, x tensor, out *tensor, op tape.Op) entry {
	axes := reducedAxes(n)
	if op != tape.Add {
		l.requireShort(n, axes...)
	}
	kept, from := otherAxes(len(x.dims), axes), make([]int, len(x.dims))
	complete := l.overRows(n.Inputs()[0], axes, out)
	return func(index []int) tape.Ref {
		place(from, kept, index)
		return complete(l.combine(op, pick(x.dims, axes), func(inner []int) tape.Ref {
			place(from, axes, inner)
			return x.at(from)
		}))
	}
}

// argExtreme lowers ArgMax and ArgMin, which give the first of several equal entries, and NaN if any entry is NaN.
func (l *lowering) argExtreme(n *graph.Node, x tensor) entry {
	e, op := settingsOf[extremum](n), tape.Max
	if e.isMin {
		op = tape.Min
	}
	l.requireShort(n, e.axis)
	return func(index []int) tape.Ref {
		at := func(i int) tape.Ref { return x.at(slices.Insert(slices.Clone(index), e.axis, i)) }
		best := l.combine(op, x.dims[e.axis:e.axis+1], func(i []int) tape.Ref { return at(i[0]) })
		position := l.Const(math.NaN())
		for i := x.dims[e.axis] - 1; i >= 0; i-- {
			position = l.Apply(tape.Select, l.Apply(tape.Equal, at(i), best), l.Const(float64(i)), position)
		}
		return position
	}
}

// dot lowers a product of tensors. The axes of the result are the batch axes, which both operands share,
// then the left operand's own axes, and then the right one's.
func (l *lowering) dot(n *graph.Node, in []tensor, out *tensor) entry {
	c := settingsOf[contraction](n)
	var own, from [2][]int
	for side, x := range in {
		own[side], from[side] = otherAxes(len(x.dims), c.batch[side], c.contracting[side]), make([]int, len(x.dims))
	}
	complete := l.overRows(n.Inputs()[0], c.contracting[0], out)
	return func(index []int) tape.Ref {
		rest := index[len(c.batch[0]):]
		for side := range in {
			place(from[side], c.batch[side], index)
			place(from[side], own[side], rest)
			rest = rest[len(own[side]):]
		}
		return complete(l.combine(tape.Add, pick(in[0].dims, c.contracting[0]), func(inner []int) tape.Ref {
			place(from[0], c.contracting[0], inner)
			place(from[1], c.contracting[1], inner)
			return l.Apply(tape.Mul, in[0].at(from[0]), in[1].at(from[1]))
		}))
	}
}

func (l *lowering) slidingSum(n *graph.Node, x tensor) entry {
	w := settingsOf[window](n)
	for axis, size := range w.sizes {
		if size > 1 || w.padding(axis) != [2]int{} {
			l.requireShort(n, axis)
		}
	}
	from := make([]int, len(x.dims))
	return func(index []int) tape.Ref {
		return l.combine(tape.Add, w.sizes, func(inner []int) tape.Ref {
			for axis := range from {
				from[axis] = index[axis] + inner[axis] - w.padding(axis)[0]
				if from[axis] < 0 || from[axis] >= x.dims[axis] {
					return l.Const(0)
				}
			}
			return x.at(from)
		})
	}
}
