package classify

import (
	"slices"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A scratch is the memory that one job reuses, so that its many small steps allocate little.
type scratch struct {
	factor                    linear.Cholesky // of the last Hessian that was polished or tested
	matrix, work, sizes, move []float64       // for solving one step; the next overwrites them
	spare                     []*sumnet.Point // points that nothing refers to any more, with room for a Hessian
}

// newScratch returns a scratch for a surface of n parameters.
func newScratch(n int) *scratch {
	return &scratch{
		matrix: make([]float64, n*n), work: make([]float64, n*n+n), sizes: make([]float64, n), move: make([]float64, n),
	}
}

// pointAt returns a point with a copy of x. Its derivatives mean nothing until a Hessian is evaluated there.
func (s *scratch) pointAt(x []float64) *sumnet.Point {
	last := len(s.spare) - 1
	if last < 0 {
		return &sumnet.Point{X: slices.Clone(x)}
	}
	p := s.spare[last]
	s.spare = s.spare[:last]
	copy(p.X, x)
	return p
}

// recycle takes back a point from [scratch.pointAt]. Neither it nor its slices may be used afterwards.
func (s *scratch) recycle(p *sumnet.Point) { s.spare = append(s.spare, p) }
