package proof

import (
	"math"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/proof/internal/formula"
	"github.com/sumlab-go/sumlab/analysis/proof/internal/jet"
	"github.com/sumlab-go/sumlab/analysis/proof/interval"
)

// A pruner decides what becomes of each box in [FindAll].
type pruner struct {
	*objective
	region  interval.Box
	ceiling float64
}

// An outcome has at most one of its fields set. If it has none, the box held nothing of interest.
type outcome struct {
	parts     []interval.Box // to be examined in the box's place
	root      *root
	undecided interval.Box
}

// A root is a stationary point, and a box in which it is the only one.
type root struct {
	StationaryPoint
	unique interval.Box
}

// examine tries the tests in order of their cost, and halves the box if none settles it.
func (p *pruner) examine(workspace *formula.Workspace, box interval.Box) outcome {
	n := len(box)
	whole := workspace.Over(box, 2)
	gradient := whole.Gradient(n)
	if whole.Regularity == jet.Undefined || whole.Range().Lo > p.ceiling || slices.ContainsFunc(gradient, excludesZero) {
		return outcome{}
	}
	if whole.Regularity != jet.Smooth {
		return p.halve(box, nil)
	}

	// On a small box, Taylor's theorem about the middle gives much narrower bounds than those above.
	centre, hessian := box.Mid(), whole.Hessian(n)
	middle := workspace.Over(interval.Around(centre, 0), 1)
	slopes, d := middle.Gradient(n), offsets(box, centre)
	// About a stationary point the linear term vanishes, so its energy is E(c) − ½·dᵀ·H·d.
	if middle.Range().Sub(halfQuadratic(hessian, d)).Lo > p.ceiling {
		return outcome{}
	}
	smaller := solveRows(box, slopes, hessian)
	if smaller == nil {
		return outcome{}
	}
	if image, err := interval.Krawczyk(box, slopes, hessian); err == nil {
		if smaller = intersect(smaller, image); smaller == nil {
			return outcome{}
		}
		if r := p.isolateRoot(box, image); r != nil {
			return outcome{root: r}
		}
	}
	return p.halve(smaller, hessian)
}

func excludesZero(x interval.Interval) bool { return x.Lo > 0 || x.Hi < 0 }

// intersect returns what two boxes have in common, or nil if that is nothing.
func intersect(a, b interval.Box) interval.Box {
	common := make(interval.Box, len(a))
	for i := range common {
		var ok bool
		if common[i], ok = a[i].Intersect(b[i]); !ok {
			return nil
		}
	}
	return common
}

// solveRows shrinks a box without losing a stationary point, and returns nil if it holds none. By the mean value
// theorem such a point x has g_i(c) + Σ H_ij·(x_j − c_j) = 0 for each i, which can be solved for any x_j whose H_ij is
// not zero. Unlike Krawczyk's test, this helps on boxes so wide that the Hessian's enclosure holds a singular matrix.
func solveRows(box interval.Box, slopes []interval.Interval, hessian interval.Matrix) interval.Box {
	centre := box.Mid()
	box, d := slices.Clone(box), offsets(box, centre)
	after := make([]interval.Interval, len(box)+1) // the sum of a row's terms from j on
	for i, row := range hessian {
		for j, h := range slices.Backward(row) {
			after[j] = after[j+1].Add(h.Mul(d[j]))
		}
		before := slopes[i]
		if excludesZero(before.Add(after[0])) {
			return nil
		}
		for j, h := range row {
			if excludesZero(h) {
				c := interval.Point(centre[j])
				side, ok := box[j].Intersect(c.Sub(before.Add(after[j+1]).Div(h)))
				if !ok {
					return nil
				}
				box[j], d[j] = side, side.Sub(c)
			}
			before = before.Add(h.Mul(d[j]))
		}
	}
	return box
}

// isolateRoot returns the one stationary point that the box can hold, if it can prove that there is no other.
//
// Krawczyk's test needs the point in the interior of a box, so a point on a face of this box would never pass it.
// But the box's Krawczyk image holds all of its stationary points. So once that image is narrower than the box, the
// test is run on a slightly larger box round the image.
func (p *pruner) isolateRoot(box, image interval.Box) *root {
	unique := make(interval.Box, len(box))
	for i, side := range image {
		if !(side.Width() <= box[i].Width()/2 || side.Width() <= p.resolution(i, side)) {
			return nil
		}
		room := side.Width()/2 + p.resolution(i, side)
		unique[i] = side.Add(interval.Interval{Lo: -room, Hi: room})
	}
	step, err := krawczyk(p.energy, unique)
	if err != nil || !unique.Surrounds(step.image) {
		return nil
	}
	narrow, certificate, err := p.isolate(step.image.Mid())
	if err != nil || !unique.Surrounds(narrow) {
		return nil
	}
	energy, index, err := stationary(p.energy, narrow)
	if err != nil {
		return nil
	}
	return &root{StationaryPoint{Box: narrow, Energy: energy, Index: index, Certificate: certificate}, unique}
}

// resolution is the width below which side i of a box is not halved: about fifty floats, or a millionth of a
// millionth of the whole region. It is never 0, so that a side of no width can still be widened round a point.
func (p *pruner) resolution(i int, side interval.Interval) float64 {
	return 1e-14*side.Abs().Hi + (1e-12*p.region[i].Hi - 1e-12*p.region[i].Lo) + 100*negligible
}

// halve splits the box across the side that does most to widen the gradient's enclosure. Without a Hessian to
// tell that, it takes the side that has been split least.
func (p *pruner) halve(box interval.Box, hessian interval.Matrix) outcome {
	var effects []float64
	for j, side := range box {
		effect := 0.0
		for _, row := range hessian {
			effect += row[j].Abs().Hi * side.Width()
		}
		effects = append(effects, effect)
	}
	if largest := slices.Max(effects); !(largest > 0 && largest <= math.MaxFloat64) {
		for j, side := range box {
			effects[j] = (side.Hi/2 - side.Lo/2) / (p.region[j].Hi/2 - p.region[j].Lo/2)
		}
	}
	widest := -1
	for j, side := range box {
		if side.Width() > p.resolution(j, side) && (widest < 0 || effects[j] > effects[widest]) {
			widest = j
		}
	}
	if widest < 0 {
		// Shrinking may have made the box this small in one step, before any test had a chance on it.
		if step, err := krawczyk(p.energy, box); err == nil {
			if intersect(box, step.image) == nil {
				return outcome{}
			}
			if r := p.isolateRoot(box, step.image); r != nil {
				return outcome{root: r}
			}
		}
		return outcome{undecided: box}
	}
	low, high := slices.Clone(box), slices.Clone(box)
	low[widest].Hi, high[widest].Lo = box[widest].Mid(), box[widest].Mid()
	return outcome{parts: []interval.Box{low, high}}
}
