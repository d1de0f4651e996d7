package classify

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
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

func (c *Classifier) viewThrough(p *descent.Probe) view {
	return view{Classifier: c, probe: p, scratch: newScratch(len(c.params))}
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
