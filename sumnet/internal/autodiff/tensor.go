package autodiff

import (
	"iter"
	"slices"

	"github.com/sumlab-go/sumlab/internal/tape"
)

// A tensor is a node of a graph after lowering: one result on the tape for each entry, in row-major order.
//
// A long axis, such as that of a column of data, is not unrolled. It is stored with size 1, and that one entry stands
// for every row. A tensor has at most one such axis.
type tensor struct {
	dims []int
	refs []tape.Ref

	variable bool // whether it depends on a parameter
	summed   bool // whether it depends on a parameter through a sum over a long axis
}

// offset returns the place of an entry. An axis of size 1 ignores its index, and a scalar ignores all of them,
// which is how GoMLX repeats the smaller operand of an element-wise operation.
func (t tensor) offset(index []int) int {
	offset := 0
	for axis, size := range t.dims {
		if size > 1 {
			offset = offset*size + index[axis]
		}
	}
	return offset
}

func (t tensor) at(index []int) tape.Ref { return t.refs[t.offset(index)] }

func size(dims []int) int {
	n := 1
	for _, d := range dims {
		n *= d
	}
	return n
}

// indices yields every index of a tensor in row-major order, always in the same slice.
func indices(dims []int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		index := make([]int, len(dims))
		for range size(dims) {
			if !yield(index) {
				return
			}
			for axis := len(dims) - 1; axis >= 0; axis-- {
				if index[axis]++; index[axis] < dims[axis] {
					break
				}
				index[axis] = 0
			}
		}
	}
}

// otherAxes returns the axes of a tensor of the given rank that are not among the given ones.
func otherAxes(rank int, axes ...[]int) []int {
	taken := slices.Concat(axes...)
	return slices.DeleteFunc(All(rank), func(axis int) bool { return slices.Contains(taken, axis) })
}

// pick returns the values at the given positions.
func pick(values, positions []int) []int {
	picked := make([]int, len(positions))
	for i, p := range positions {
		picked[i] = values[p]
	}
	return picked
}

// place is the inverse of pick: it stores the values at the given positions.
func place(into, positions, values []int) {
	for i, p := range positions {
		into[p] = values[i]
	}
}
