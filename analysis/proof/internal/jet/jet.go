package jet

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/sumlab-go/sumlab/analysis/proof/interval"
)

// MaxVariables is the most variables that a jet may have.
const MaxVariables = 128

// Regularity says how well a function is known to behave on a box. Each level promises less than the one before.
type Regularity uint8

const (
	// Smooth functions have two continuous derivatives.
	Smooth Regularity = iota
	// Kinked functions are continuous, but may be pieced together, as |x| is. The gradient's enclosure holds the
	// slopes on every side of a kink. Nothing is known of the Hessian.
	Kinked
	// Broken functions may jump, or be infinitely steep. Only their values are enclosed.
	Broken
	// Doubtful functions may be undefined somewhere in the box. Nothing is enclosed.
	Doubtful
	// Undefined functions have no value anywhere in the box.
	Undefined
)

// A Jet encloses a function and its derivatives over a box. The zero value is the constant 0.
// Jets share their slices, and are never changed.
type Jet struct {
	Value      interval.Interval
	Regularity Regularity

	support [MaxVariables / 64]uint64 // a bit for each variable that the function may depend on
	first   []interval.Interval       // empty for a constant
	second  []interval.Interval       // the lower triangle, row by row; empty if no Hessian is wanted
	arena   *Arena
}

// An Arena lends jets the room for their derivatives. A search makes millions of small jets, and would spend most of
// its time collecting garbage without one. The nil arena takes all its room from the heap, and so does a full one.
type Arena struct {
	room [4096]interval.Interval
	used int
}

// Reset takes back all the room, and so spoils every jet that was made from the arena.
func (a *Arena) Reset() {
	clear(a.room[:a.used])
	a.used = 0
}

func (a *Arena) take(n int) []interval.Interval {
	if a == nil || a.used+n > len(a.room) {
		return make([]interval.Interval, n)
	}
	a.used += n
	return a.room[a.used-n : a.used]
}

var (
	line = interval.Interval{Lo: math.Inf(-1), Hi: math.Inf(1)}
	zero = interval.Interval{}
	one  = interval.Point(1)
	two  = interval.Point(2)
)

// Constant returns the jet of a number that lies in x.
func Constant(x interval.Interval) Jet { return Jet{Value: x} }

// Constants returns the coordinates of a box as jets without derivatives.
func Constants(box interval.Box) []Jet {
	jets := make([]Jet, len(box))
	for i, x := range box {
		jets[i] = Constant(x)
	}
	return jets
}

// Variables returns the coordinates of a box as jets with derivatives up to the given order, which is 1 or 2.
func Variables(box interval.Box, order int) []Jet {
	jets := make([]Jet, len(box))
	(*Arena)(nil).Variables(jets, box, order)
	return jets
}

// Variables is like the function [Variables], and stores the jets in a slice. What is made of them uses the arena.
func (a *Arena) Variables(jets []Jet, box interval.Box, order int) {
	n := len(box)
	first, second := a.take(2*n), a.take((order-1)*n*(n+1)/2)
	first[n] = one // each gradient is a window on this one slice
	for i, side := range box {
		jets[i] = Jet{Value: side, first: first[n-i : 2*n-i], second: second, arena: a}
		jets[i].support[i/64] = 1 << (i % 64)
	}
}

// IsConstant reports whether the function depends on no variable.
func (a Jet) IsConstant() bool { return len(a.first) == 0 }

// Range encloses the function's values.
func (a Jet) Range() interval.Interval {
	if a.Regularity > Broken {
		return line
	}
	return a.Value
}

// Gradient encloses the first derivatives of a function of n variables.
func (a Jet) Gradient(n int) []interval.Interval {
	gradient := make([]interval.Interval, n)
	copy(gradient, a.first)
	if a.Regularity > Kinked {
		for i := range gradient {
			gradient[i] = line
		}
	}
	return gradient
}

// Hessian encloses the second derivatives of a function of n variables, which must be of order 2.
func (a Jet) Hessian(n int) interval.Matrix {
	hessian, entries := make(interval.Matrix, n), make([]interval.Interval, n*n)
	for i := range hessian {
		hessian[i] = entries[i*n : (i+1)*n : (i+1)*n]
		for j := range i + 1 {
			if a.Regularity > Smooth {
				hessian[i][j] = line
			} else if !a.IsConstant() {
				hessian[i][j] = a.second[i*(i+1)/2+j]
			}
			hessian[j][i] = hessian[i][j]
		}
	}
	return hessian
}

// atBest returns the jet with a regularity no better than r.
func (a Jet) atBest(r Regularity) Jet {
	a.Regularity = max(a.Regularity, r)
	return a
}

// combine returns a function of a and b with the given value and derivatives; k is the place of (i, j) in the
// triangle. It asks only for the derivatives by variables that a or b depends on, since the others are zero.
func combine(a, b *Jet, value interval.Interval,
	first func(i int) interval.Interval, second func(i, j, k int) interval.Interval,
) Jet {
	out := Jet{Value: value, Regularity: max(a.Regularity, b.Regularity), arena: cmp.Or(a.arena, b.arena)}
	n := max(len(a.first), len(b.first))
	if n == 0 {
		return out
	}
	entries := out.arena.take(n + max(len(a.second), len(b.second)))
	out.first, out.second = entries[:n], entries[n:]
	earlier := make([]uint8, 0, MaxVariables)
	for word := range out.support {
		out.support[word] = a.support[word] | b.support[word]
		for rest := out.support[word]; rest != 0; rest &= rest - 1 {
			i := 64*word + bits.TrailingZeros64(rest)
			out.first[i] = first(i)
			if len(out.second) == 0 {
				continue
			}
			earlier = append(earlier, uint8(i))
			for _, j := range earlier {
				k := i*(i+1)/2 + int(j)
				out.second[k] = second(i, int(j), k)
			}
		}
	}
	return out
}

// Add returns a + b.
func (a Jet) Add(b Jet) Jet {
	if a.IsConstant() {
		a, b = b, a
	}
	if b.IsConstant() {
		a.Value = a.Value.Add(b.Value)
		return a.atBest(b.Regularity)
	}
	return combine(&a, &b, a.Value.Add(b.Value),
		func(i int) interval.Interval { return a.first[i].Add(b.first[i]) },
		func(_, _, k int) interval.Interval { return a.second[k].Add(b.second[k]) })
}

// Neg returns −a.
func (a Jet) Neg() Jet {
	return combine(&a, &a, a.Value.Neg(),
		func(i int) interval.Interval { return a.first[i].Neg() },
		func(_, _, k int) interval.Interval { return a.second[k].Neg() })
}

// Sub returns a − b.
func (a Jet) Sub(b Jet) Jet { return a.Add(b.Neg()) }

// Scale returns c·a.
func (a Jet) Scale(c interval.Interval) Jet {
	switch c {
	case zero:
		return Jet{Regularity: a.Regularity}
	case one:
		return a
	}
	return combine(&a, &a, a.Value.Mul(c),
		func(i int) interval.Interval { return a.first[i].Mul(c) },
		func(_, _, k int) interval.Interval { return a.second[k].Mul(c) })
}

// Mul returns a·b.
func (a Jet) Mul(b Jet) Jet {
	if a.IsConstant() {
		a, b = b, a
	}
	if b.IsConstant() {
		return a.Scale(b.Value).atBest(b.Regularity)
	}
	return combine(&a, &b, a.Value.Mul(b.Value),
		func(i int) interval.Interval { return a.first[i].Mul(b.Value).Add(b.first[i].Mul(a.Value)) },
		func(i, j, k int) interval.Interval {
			cross := a.first[i].Mul(b.first[j]).Add(a.first[j].Mul(b.first[i]))
			return a.second[k].Mul(b.Value).Add(b.second[k].Mul(a.Value)).Add(cross)
		})
}

// chain returns f(a), given enclosures of f, f′ and f″ over the values of a.
func (a Jet) chain(f, slope, curvature interval.Interval) Jet {
	return combine(&a, &a, f,
		func(i int) interval.Interval { return slope.Mul(a.first[i]) },
		func(i, j, k int) interval.Interval {
			if i == j {
				return slope.Mul(a.second[k]).Add(curvature.Mul(a.first[i].Square()))
			}
			return slope.Mul(a.second[k]).Add(curvature.Mul(a.first[i]).Mul(a.first[j]))
		})
}
