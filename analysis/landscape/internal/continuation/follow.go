package continuation

import (
	"iter"
	"slices"
)

const strideFactor = 3 // by which a stride grows after a success, and shrinks after a failure

// A Pace controls the strides of [Solver.Follow], as shares of the whole way.
type Pace struct {
	First float64
	Least float64 // the valley is lost when a stride would have to be shorter

	// Longest, unless it is nil, limits the next stride.
	Longest func() float64

	// Accept, unless it is nil, may reject a stride whose corrector has converged. It sees every stop of the stride.
	Accept func(from, to Point, stride float64) bool

	Careful   bool // every stride is searched, by [Solver.Search]
	geometric bool // all bounds are multiplied by one factor, as along a valley to infinity
}

func (pace Pace) accepts(from, to Point, stride float64) bool {
	// The box is symmetric about 0, so from a dam at x the corrector may fall into a valley at −x, which is another one.
	crossed := func(i int) bool { return from.X[i]*to.X[i] < 0 }
	if pace.geometric && slices.ContainsFunc(from.Held(), crossed) {
		return false
	}
	return to.Converged && (pace.Accept == nil || pace.Accept(from, to, stride))
}

// An outcome is what became of one stride.
type outcome int

const (
	tooLong outcome = iota
	taken
	finished
)

// stride controls the length of the strides of any continuation. It tries one after another, none longer than longest
// allows at the time, until one finishes the walk or would have to be shorter than the least.
func (pace Pace) stride(longest func() float64, try func(stride float64) outcome) {
	for stride := pace.First; stride > pace.Least; {
		if pace.Longest != nil {
			stride = min(stride, pace.Longest())
		}
		switch tried := min(stride, longest()); try(tried) {
		case tooLong:
			stride = tried / strideFactor
		case taken:
			stride = max(stride, tried*strideFactor)
		case finished:
			return
		}
	}
}

// Follow moves the box of a corrected point in a straight line to another box. It yields the minimum at each stop, with
// the share of the way that it has come. The last share is 1 unless the valley was lost.
//
// No stride passes a stop that was rejected, since a dam or a well that one stride has met could be missed by the next.
func (s *Solver) Follow(from Point, to Box, pace Pace) iter.Seq2[float64, Point] {
	return func(yield func(float64, Point) bool) {
		here, t, goals := from, 0.0, []float64{1} // The end, and before it the rejected stops, of which the nearest is first.
		pace.stride(func() float64 { return goals[0] - t }, func(stride float64) outcome {
			end := t + stride
			if goals[0]-end < 1e-9*stride {
				end = goals[0] // A remainder that is only a rounding error would be too short to follow.
			}
			next := s.step(here, from.Box.towards(to, end), pace.geometric)
			if s.Landed = next.Energy; !next.Converged {
				return tooLong
			}
			stops, ok := []Stop(nil), pace.accepts(here, next, end-t)
			if ok && pace.Careful {
				stops, ok = s.Search(Stop{here, t}, Stop{next, end}, pace)
			}
			if stops = append(stops, Stop{next, end}); !ok {
				goals = slices.Insert(goals, 0, stops[0].Share)
				return tooLong
			}
			for _, stop := range stops {
				if !yield(stop.Share, stop.Point) || stop.Share == 1 {
					return finished
				}
			}
			here, t, goals = next, end, slices.DeleteFunc(goals, func(goal float64) bool { return goal <= end })
			return taken
		})
	}
}

// Held returns the coordinates that the box holds at the point, ascending.
func (p Point) Held() []int {
	var held []int
	for i := range p.X {
		if !slices.Contains(p.Free, i) {
			held = append(held, i)
		}
	}
	return held
}
