package autodiff

import (
	"fmt"
	"math"
	"slices"

	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/internal/tape"
)

// This file lowers the operations that move entries about. They only rename results, and so cost nothing on a tape,
// unless an index depends on a parameter.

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

// A candidate is an entry that a [lookup] may mean, with the condition under which it does.
type candidate struct {
	at   []int
	when tape.Ref
}

// always is the condition of a constant index. It takes no place on the tape, whose order is part of a certificate.
const always tape.Ref = -1

// choose returns yes where the candidate is meant, and no elsewhere.
func (l *lowering) choose(c candidate, yes, no tape.Ref) tape.Ref {
	if c.when == always {
		return yes
	}
	return l.Apply(tape.Select, c.when, yes, no)
}

// locator returns the function that finds, for an entry of the second tensor of a [lookup], the matching entry of the
// operand x. A tape cannot jump, so an index that depends on a parameter is compared with every value that it may have.
func (l *lowering) locator(n *graph.Node, x, starts tensor, second *graph.Node) func(index []int) []candidate {
	k := settingsOf[lookup](n)
	if axis, rows := l.longAxis(n.Inputs()[0]); axis >= 0 {
		unroll(rows)
	}
	if axis, rows := l.longAxis(second); axis >= 0 && (!starts.variable || slices.Contains(k.windowAxes, axis)) {
		unroll(rows)
	}
	batchAxes, spanned := otherAxes(second.Rank(), k.windowAxes), otherAxes(len(x.dims), k.collapsed)
	return func(index []int) []candidate {
		found := []candidate{{make([]int, len(x.dims)), always}}
		place(found[0].at, spanned, pick(index, k.windowAxes))
		for component, axis := range k.indexed {
			start := starts.at(slices.Insert(pick(index, batchAxes), k.vectorAxis, component))
			offset := found[0].at[axis]
			last := x.dims[axis] - 1 - offset
			if known, ok := l.Constant(start); ok {
				// GoMLX would move an index that is out of range to the nearest entry, and so hide a mistake.
				if !(known >= 0 && known <= float64(last)) {
					panic(Mistake{fmt.Errorf("%s has the index %v on an axis of %d entries",
						n.Type(), known+float64(offset), x.dims[axis])})
				}
				for _, c := range found {
					c.at[axis] += int(known)
				}
				continue
			}
			var longer []candidate
			for _, c := range found {
				for i := range last + 1 {
					at := slices.Clone(c.at)
					at[axis] += i
					matches := l.Apply(tape.Equal, start, l.Const(float64(i)))
					longer = append(longer, candidate{at, l.choose(c, matches, l.Const(0))})
				}
			}
			found = longer
			l.spend(len(found))
		}
		return found
	}
}

// gather gives NaN for an index that is out of range.
func (l *lowering) gather(n *graph.Node, x, starts tensor) entry {
	locate := l.locator(n, x, starts, n)
	return func(index []int) tape.Ref {
		value := l.Const(math.NaN())
		for _, c := range locate(index) {
			value = l.choose(c, x.at(c.at), value)
		}
		return value
	}
}

// scatter gives NaN in every entry if an index is out of range. In a derivative it drops such an update instead, since
// the Gather that it comes from is either NaN itself or in a branch that was not taken.
func (l *lowering) scatter(n *graph.Node, x, starts, updates tensor, out *tensor) entry {
	second := n.Inputs()[2]
	locate, complete := l.locator(n, x, starts, second), func(r tape.Ref) tape.Ref { return r }
	if axis, _ := l.longAxis(second); axis >= 0 {
		complete = l.overRows(second, []int{axis}, out)
	}
	x.refs = slices.Clone(x.refs)
	zero := l.Const(0)
	lost := zero
	for index := range indices(updates.dims) {
		missed := l.Const(math.NaN())
		for _, c := range locate(index) {
			sum := &x.refs[x.offset(c.at)]
			*sum = l.Apply(tape.Add, *sum, complete(l.choose(c, updates.at(index), zero)))
			missed = l.choose(c, zero, missed)
		}
		if !l.AssumeFinite {
			lost = l.Apply(tape.Add, lost, complete(missed))
		}
	}
	return func(index []int) tape.Ref { return l.Apply(tape.Add, x.at(index), lost) }
}
