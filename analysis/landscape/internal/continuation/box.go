package continuation

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

// A Box bounds each coordinate from below and above. A coordinate whose bounds are equal is held.
// One that presses against a bound is held for as long as it does, so a box can find out what to hold.
type Box struct {
	Lower, Upper []float64
}

// Holding returns the box that holds the given coordinates at their values in x, and leaves the others unbounded.
func Holding(x []float64, held []int) Box {
	b := newBox(len(x))
	for i := range x {
		b.Lower[i], b.Upper[i] = math.Inf(-1), math.Inf(1)
	}
	for _, i := range held {
		b.Lower[i], b.Upper[i] = x[i], x[i]
	}
	return b
}

// Within returns the box in which no coordinate exceeds its bound in magnitude.
func Within(bounds []float64) Box {
	b := newBox(len(bounds))
	for i, bound := range bounds {
		b.Lower[i], b.Upper[i] = -bound, bound
	}
	return b
}

// At returns p as a point of the box, held wherever it is on a bound.
func (b Box) At(p *sumnet.Point) Point {
	free := make([]int, 0, len(p.X))
	for i, x := range p.X {
		if b.Lower[i] < x && x < b.Upper[i] {
			free = append(free, i)
		}
	}
	return Point{Point: p, Box: b, Free: free}
}

func newBox(n int) Box {
	both := make([]float64, 2*n)
	return Box{Lower: both[:n:n], Upper: both[n:]}
}

// times returns the box with every bound multiplied by a positive factor.
func (b Box) times(factor float64) Box {
	scaled := newBox(len(b.Lower))
	floats.ScaleTo(scaled.Lower, factor, b.Lower)
	floats.ScaleTo(scaled.Upper, factor, b.Upper)
	return scaled
}

// towards returns the box that is the share t of the way from b to the other. Both must be unbounded alike.
func (b Box) towards(other Box, t float64) Box {
	between := Box{Lower: slices.Clone(other.Lower), Upper: slices.Clone(other.Upper)}
	for i := range b.Lower {
		if t < 1 && b.Lower[i] != other.Lower[i] {
			between.Lower[i] = b.Lower[i] + t*(other.Lower[i]-b.Lower[i])
		}
		if t < 1 && b.Upper[i] != other.Upper[i] {
			between.Upper[i] = b.Upper[i] + t*(other.Upper[i]-b.Upper[i])
		}
	}
	return between
}

// clip moves x to the nearest point of the box, and returns it.
func (b Box) clip(x []float64) []float64 {
	for i := range x {
		x[i] = min(max(x[i], b.Lower[i]), b.Upper[i])
	}
	return x
}

// cut shortens the move from one point to x until none of the free coordinates leaves the box, and returns x.
// To clip one coordinate alone would put x on the wall of a stiff valley, from where it may fall into another.
func (b Box) cut(from, x []float64, free []int) []float64 {
	share := 1.0
	for _, i := range free {
		if end := min(max(x[i], b.Lower[i]), b.Upper[i]); end != x[i] {
			share = min(share, (end-from[i])/(x[i]-from[i]))
		}
	}
	if share < 1 {
		for i := range x {
			x[i] = from[i] + share*(x[i]-from[i])
		}
	}
	return b.clip(x)
}

// advance sets to = from + share·step, where the step moves the free coordinates, and the share is the largest up to 1
// that stays in the box. It returns the share and, if that is below 1, the place in free of the coordinate that
// reached its bound.
func (b Box) advance(to, from, step []float64, free []int) (share float64, blocked int) {
	share, blocked = 1, -1
	var bound float64
	for k, i := range free {
		end := min(max(from[i]+step[k], b.Lower[i]), b.Upper[i])
		if end != from[i]+step[k] && (end-from[i])/step[k] < share {
			share, blocked, bound = (end-from[i])/step[k], k, end
		}
	}
	copy(to, from)
	for k, i := range free {
		to[i] += share * step[k]
	}
	if blocked >= 0 {
		to[free[blocked]] = bound
	}
	return share, blocked
}
