package classify

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A minorant is a sum of squares with some of its squares left out. It is nowhere above the whole sum. So if those
// squares are zero at a point, and the minorant has a minimum there, then so has the whole sum.
//
// That deals with curvatures which are positive but too weak to resolve, as where all of a network's weights are
// small. They pass for zero eigenvalues, and make a true floor look uneven.
type minorant struct {
	omitted [][]float64 // an orthonormal basis of the combinations of residuals that are left out
}

// withoutSlightSquares recognises a flat minimum on a floor that was found uneven. It leaves
// out the residuals that grew during the walks, and asks again for the evidence of a floor.
func (f floor) withoutSlightSquares() *Verdict {
	s := f.site
	if !s.analytic() || !s.residuals || len(f.samples) == 0 || deepestMargin(s.states) > saturatedMargin {
		return nil
	}
	points := []*sumnet.Point{{X: s.X}}
	for _, x := range f.samples {
		points = append(points, &sumnet.Point{X: x})
	}
	s.probe.Evaluate(sumnet.Jacobian, points...)
	var changes [][]float64
	for _, p := range points[1:] {
		changes = append(changes, displaced(p.Residuals, -1, points[0].Residuals))
	}
	slices.SortFunc(changes, func(a, b []float64) int { return cmp.Compare(linear.Largest(b), linear.Largest(a)) })
	m, largest := new(minorant), linear.Largest(changes[0])
	for _, change := range changes {
		if rest := rejected(change, m.omitted); linear.Largest(rest) > newChange*largest {
			m.omitted = append(m.omitted, normalised(rest))
		}
	}
	if omitted, _ := m.omittedAt(points[0]); omitted > s.level(0) {
		return nil
	}
	below := s.view
	below.minorant = m
	at, failure := below.siteAt(s.X)
	if failure != nil {
		return nil
	}
	even, v := floorOf(at.polished())
	if v != nil {
		return nil
	}
	return verdict(FlatMinimum, "without some squares too slight to resolve, which can only add to the energy, "+
		"the gradient stays zero along %s, and the energy curves up by at least %.3g across that floor",
		directions(len(even.tangents)), even.across)
}

// drop turns the energy and derivatives at p into the minorant's. A surface does not
// give the second derivatives of single residuals, so that small term is a finite difference.
func (m *minorant) drop(v view, order sumnet.Order, p *sumnet.Point) {
	n := len(p.X)
	points := []*sumnet.Point{{X: p.X}}
	for i := 0; i < n && order >= sumnet.Hessian; i++ {
		points = append(points, &sumnet.Point{X: displaced(p.X, differenceStep, axis(n, i))})
	}
	v.probe.Evaluate(sumnet.Jacobian, points...)
	energy, gradient := m.omittedAt(points[0])
	if p.Energy -= energy; order >= sumnet.Gradient {
		floats.Sub(p.Gradient, gradient)
	}
	for i, q := range points[1:] {
		_, there := m.omittedAt(q)
		for j := range n {
			half := (there[j] - gradient[j]) / differenceStep / 2
			p.Hessian[i*n+j] -= half
			p.Hessian[j*n+i] -= half
		}
	}
}

// omittedAt returns the squares that the minorant leaves out at p, and their gradient.
func (m *minorant) omittedAt(p *sumnet.Point) (float64, []float64) {
	n, rest := len(p.X), projected(p.Residuals, m.omitted)
	gradient := make([]float64, n)
	for i, r := range rest {
		floats.AddScaled(gradient, 2*r, p.Jacobian[i*n:i*n+n])
	}
	return floats.Dot(rest, rest), gradient
}
