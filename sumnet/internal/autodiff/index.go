package autodiff

import (
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/internal/tape"
)

// This file lowers the operations that move entries about. They only rename results, and so cost nothing on a tape.

// requireShort is for a node that moves entries along the given axes. They must be unrolled, in the node and in its
// inputs, since the rows of a long axis all run the same instructions and no row can read another.
func (l *lowering) requireShort(n *graph.Node, axes ...int) {
	for _, x := range append([]*graph.Node{n}, n.Inputs()...) {
		if axis, rows := l.longAxis(x); x.Rank() == n.Inputs()[0].Rank() && slices.Contains(axes, axis) {
			unroll(rows)
		}
	}
}

func (l *lowering) reshape(n *graph.Node, x, out tensor) entry {
	axis, rows := l.longAxis(n)
	axisBefore, rowsBefore := l.longAxis(n.Inputs()[0])
	if rows != rowsBefore || axis >= 0 && size(out.dims[:axis]) != size(x.dims[:axisBefore]) {
		unroll(max(rows, rowsBefore))
	}
	return tensor{dims: out.dims, refs: x.refs}.at
}

func broadcast(n *graph.Node, x tensor) entry {
	axes := settingsOf[[]int](n)
	return func(index []int) tape.Ref { return x.at(pick(index, axes)) }
}

func transpose(n *graph.Node, x tensor) entry {
	permutation, from := settingsOf[[]int](n), make([]int, len(x.dims))
	return func(index []int) tape.Ref {
		place(from, permutation, index)
		return x.at(from)
	}
}

func (l *lowering) reverse(n *graph.Node, x tensor) entry {
	axes := settingsOf[[]int](n)
	l.requireShort(n, axes...)
	return func(index []int) tape.Ref {
		from := slices.Clone(index)
		for _, axis := range axes {
			from[axis] = x.dims[axis] - 1 - index[axis]
		}
		return x.at(from)
	}
}

func (l *lowering) slice(n *graph.Node, x tensor) entry {
	s, from := settingsOf[slicing](n), make([]int, len(x.dims))
	for axis, size := range n.Shape().Dimensions {
		if size != n.Inputs()[0].Shape().Dimensions[axis] {
			l.requireShort(n, axis)
		}
	}
	return func(index []int) tape.Ref {
		for axis := range from {
			from[axis] = s.starts[axis] + index[axis]*s.strides[axis]
		}
		return x.at(from)
	}
}

func (l *lowering) pad(n *graph.Node, x tensor, fill tape.Ref) entry {
	pads, from := settingsOf[[]backends.PadAxis](n), make([]int, len(x.dims))
	for axis, pad := range pads {
		if pad != (backends.PadAxis{}) {
			l.requireShort(n, axis)
		}
	}
	return func(index []int) tape.Ref {
		for axis := range from {
			pad := padOf(pads, axis)
			i, stride := index[axis]-pad.Start, pad.Interior+1
			if from[axis] = i / stride; i < 0 || i%stride != 0 || from[axis] >= x.dims[axis] {
				return fill
			}
		}
		return x.at(from)
	}
}

func (l *lowering) concatenate(n *graph.Node, in []tensor) entry {
	axis := settingsOf[int](n)
	l.requireShort(n, axis)
	var sources [][2]int // for each position along the axis, the input and the position in it
	for k, x := range in {
		for i := range x.dims[axis] {
			sources = append(sources, [2]int{k, i})
		}
	}
	from := make([]int, n.Rank())
	return func(index []int) tape.Ref {
		source := sources[index[axis]]
		copy(from, index)
		from[axis] = source[1]
		return in[source[0]].at(from)
	}
}

// locator returns the function that finds, for an entry of the second tensor of a [lookup], the matching entry of the
// operand x. The indices at which the windows start must be constants.
func (l *lowering) locator(n *graph.Node, x, starts, second tensor) func(index []int) []int {
	for _, node := range append([]*graph.Node{n}, n.Inputs()...) {
		if axis, rows := l.longAxis(node); axis >= 0 {
			unroll(rows)
		}
	}
	k := settingsOf[lookup](n)
	batchAxes, spanned := otherAxes(len(second.dims), k.windowAxes), otherAxes(len(x.dims), k.collapsed)
	return func(index []int) []int {
		at := make([]int, len(x.dims))
		place(at, spanned, pick(index, k.windowAxes))
		for component, axis := range k.indexed {
			start, known := l.Constant(starts.at(slices.Insert(pick(index, batchAxes), k.vectorAxis, component)))
			if !known {
				refuse("it uses %s with indices that are not constants", n.Type())
			}
			// The backend would move an index that is out of range to the nearest entry, and so hide a mistake.
			if at[axis] += int(start); at[axis] < 0 || at[axis] >= x.dims[axis] {
				panic(Mistake{fmt.Errorf("%s has the index %d on an axis of %d entries", n.Type(), at[axis], x.dims[axis])})
			}
		}
		return at
	}
}

func (l *lowering) gather(n *graph.Node, x, starts tensor) entry {
	locate := l.locator(n, x, starts, tensor{dims: n.Shape().Dimensions})
	return func(index []int) tape.Ref { return x.at(locate(index)) }
}

func (l *lowering) scatter(n *graph.Node, x, starts, updates tensor) entry {
	locate := l.locator(n, x, starts, updates)
	x.refs = slices.Clone(x.refs)
	for index := range indices(updates.dims) {
		sum := &x.refs[x.offset(locate(index))]
		*sum = l.Apply(tape.Add, *sum, updates.at(index))
	}
	return x.at
}
