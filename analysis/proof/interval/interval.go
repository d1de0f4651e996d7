package interval

import (
	"math"
	"math/big"
)

// An Interval is the set of real numbers from Lo to Hi, both included. An
// infinite end means that there is no bound on that side. The zero value is the number 0.
type Interval struct {
	Lo float64 `json:"lo"`
	Hi float64 `json:"hi"`
}

// Point returns the interval that holds the float x alone. Point(0.1) does not
// hold one tenth, which is no float: see [Rational].
func Point(x float64) Interval { return Interval{x, x} }

// Rational returns the narrowest interval that holds r.
func Rational(r *big.Rat) Interval {
	x, _ := r.Float64()
	if math.IsInf(x, 0) {
		return outward(x, x)
	}
	switch r.Cmp(new(big.Rat).SetFloat64(x)) {
	case -1:
		return Interval{down(x), x}
	case 1:
		return Interval{x, up(x)}
	}
	return Point(x)
}

// up returns the next float above x. It does what math.Nextafter does, and is small enough to be inlined.
func up(x float64) float64 {
	if !(x <= math.MaxFloat64) {
		return x
	}
	// The next float has the next bit pattern: one more if x is positive, and one less if it is negative.
	bits := int64(math.Float64bits(x + 0)) // adding 0 turns −0 into 0
	return math.Float64frombits(uint64(bits + (bits>>63 | 1)))
}

// down returns the next float below x.
func down(x float64) float64 { return -up(-x) }

func everything() Interval { return Interval{math.Inf(-1), math.Inf(1)} }

// outward undoes one rounding to nearest at each end. An undefined end, as from
// ∞ − ∞, gives up all knowledge, so no NaN ever takes part in a comparison.
func outward(lo, hi float64) Interval {
	if lo <= hi {
		return Interval{down(lo), up(hi)}
	}
	return everything()
}

// Add encloses x + y.
func (x Interval) Add(y Interval) Interval {
	switch (Interval{}) {
	case x:
		return y
	case y:
		return x
	}
	return outward(x.Lo+y.Lo, x.Hi+y.Hi)
}

// Sub encloses x − y.
func (x Interval) Sub(y Interval) Interval { return x.Add(y.Neg()) }

// Neg returns −x.
func (x Interval) Neg() Interval { return Interval{-x.Hi, -x.Lo} }

// Mul encloses x·y.
func (x Interval) Mul(y Interval) Interval {
	if x == (Interval{}) || y == (Interval{}) {
		return Interval{}
	}
	// The conversions forbid the compiler to fuse a product with a later sum.
	a, b, c, d := float64(x.Lo*y.Lo), float64(x.Lo*y.Hi), float64(x.Hi*y.Lo), float64(x.Hi*y.Hi)
	return outward(min(a, b, c, d), max(a, b, c, d))
}

// Div encloses x/y. It is the whole line if y holds 0.
func (x Interval) Div(y Interval) Interval {
	if !(y.Lo > 0 || y.Hi < 0) {
		return everything()
	}
	a, b, c, d := x.Lo/y.Lo, x.Lo/y.Hi, x.Hi/y.Lo, x.Hi/y.Hi
	return outward(min(a, b, c, d), max(a, b, c, d))
}

// Abs returns |x|.
func (x Interval) Abs() Interval { return Interval{max(0, x.Lo, -x.Hi), max(-x.Lo, x.Hi)} }

// Square encloses x². Unlike x.Mul(x), it knows that both factors are the same number.
func (x Interval) Square() Interval {
	square := x.Abs().Mul(x.Abs())
	square.Lo = max(square.Lo, 0)
	return square
}

// Mid returns a float in x, as near to its middle as rounding allows. Both ends must be finite.
func (x Interval) Mid() float64 {
	return min(max(float64(x.Lo/2)+float64(x.Hi/2), x.Lo), x.Hi) + 0 // adding 0 turns −0 into 0
}

// Width returns Hi − Lo, rounded to nearest.
func (x Interval) Width() float64 { return x.Hi - x.Lo }

// Bounded reports whether both ends are finite and in order.
func (x Interval) Bounded() bool {
	return -math.MaxFloat64 <= x.Lo && x.Lo <= x.Hi && x.Hi <= math.MaxFloat64
}

// Contains reports whether all of y lies in x.
func (x Interval) Contains(y Interval) bool { return x.Lo <= y.Lo && y.Lo <= y.Hi && y.Hi <= x.Hi }

// Surrounds reports whether all of y lies in x and touches neither end.
func (x Interval) Surrounds(y Interval) bool { return x.Lo < y.Lo && y.Lo <= y.Hi && y.Hi < x.Hi }

// Hull returns the narrowest interval that holds both x and y.
func (x Interval) Hull(y Interval) Interval { return Interval{min(x.Lo, y.Lo), max(x.Hi, y.Hi)} }

// Intersect returns what x and y have in common, and whether they have anything in common.
func (x Interval) Intersect(y Interval) (common Interval, ok bool) {
	common = Interval{max(x.Lo, y.Lo), min(x.Hi, y.Hi)}
	return common, !(common.Lo > common.Hi)
}

// A Box is an interval for each coordinate.
type Box []Interval

// Around returns the box that reaches at least radius from the centre in every
// coordinate. With radius 0 it holds the centre alone.
func Around(centre []float64, radius float64) Box {
	box := make(Box, len(centre))
	for i, c := range centre {
		box[i] = Point(c).Add(Interval{-radius, radius})
	}
	return box
}

// Mid returns the middle of the box.
func (b Box) Mid() []float64 {
	mid := make([]float64, len(b))
	for i, x := range b {
		mid[i] = x.Mid()
	}
	return mid
}

// Surrounds reports whether all of inner lies in b and touches no face of it.
func (b Box) Surrounds(inner Box) bool {
	if len(b) != len(inner) {
		return false
	}
	for i, x := range b {
		if !x.Surrounds(inner[i]) {
			return false
		}
	}
	return true
}
