package classify

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A view is the surface as one job sees it, perhaps with some directions held by springs.
//
// Most tests step along one direction and let the others relax. A spring does that with no change of
// coordinates: it adds a parabola along the held directions, and the whole space is then relaxed.
// Springs never lower the energy, so a point that is lower with them is lower without them too.
type view struct {
	*Classifier
	probe    *descent.Probe
	scratch  *scratch
	springs  []spring
	minorant *minorant // if not nil, it takes the place of the energy
}

// A scratch is the space in which a job solves for a step. The next step overwrites it.
type scratch struct {
	factor                    linear.Cholesky
	matrix, work, sizes, move []float64
	spare                     []*sumnet.Point // points that nothing refers to any more, with room for a Hessian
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

func (c *Classifier) viewThrough(p *descent.Probe) view {
	n := len(c.params)
	return view{Classifier: c, probe: p, scratch: &scratch{
		matrix: make([]float64, n*n), work: make([]float64, n*n+n), sizes: make([]float64, n), move: make([]float64, n),
	}}
}

// A spring adds ½·stiffness·d² to the energy, where d is the distance from the anchor along the directions.
type spring struct {
	directions [][]float64 // orthonormal
	anchor     []float64
	stiffness  float64
}

// holding returns the view with more springs.
func (v view) holding(springs ...spring) view {
	v.springs = slices.Concat(v.springs, springs)
	return v
}

// evaluate computes the given order at x, which the result keeps.
func (v view) evaluate(order sumnet.Order, x []float64) *sumnet.Point {
	p := &sumnet.Point{X: x}
	v.evaluateAll(order, p)
	return p
}

// bare returns the energy at x with no springs.
func (v view) bare(x []float64) float64 {
	v.springs = nil
	return v.evaluate(sumnet.Value, x).Energy
}

func (v view) evaluateAll(order sumnet.Order, points ...*sumnet.Point) {
	v.probe.Evaluate(order, points...)
	for _, p := range points {
		if v.minorant != nil {
			v.minorant.drop(v, order, p)
		}
		for _, s := range v.springs {
			s.addTo(p, order, 1)
		}
	}
}

// addTo adds the spring's energy and derivatives to those at p, or with the sign −1 takes them away.
func (s spring) addTo(p *sumnet.Point, order sumnet.Order, sign float64) {
	n, stiffness := len(p.X), sign*s.stiffness
	for _, direction := range s.directions {
		stretch := 0.0
		for i, d := range direction {
			stretch += d * (p.X[i] - s.anchor[i])
		}
		p.Energy += stiffness * stretch * stretch / 2
		if order == sumnet.Value {
			continue
		}
		floats.AddScaled(p.Gradient, stiffness*stretch, direction)
		for i, d := range direction {
			if order != sumnet.Gradient && d != 0 {
				floats.AddScaled(p.Hessian[i*n:i*n+n], stiffness*d, direction)
			}
		}
	}
}
