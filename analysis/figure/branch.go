package figure

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/landscape"
)

// Branch draws the named parameters of a branch against its setting, or its energy if none is named.
// A line is solid where the point is a minimum, and dashed where it is a saddle. Folds and splits are marked.
func Branch(b landscape.Branch, params ...string) *Figure {
	f := New("The branch of a stationary point", b.Setting, "energy E")
	if len(b.Points) < 2 {
		return f.fail(errors.New("the branch has fewer than two points"))
	}
	if b.Log {
		f.LogX()
	}
	if len(params) == 0 {
		return f.branch(b, "", Total, func(p landscape.BranchPoint) float64 { return p.Energy })
	}
	f.Axes(b.Setting, "parameter")
	for k, name := range params {
		i := slices.Index(b.Params, name)
		if i < 0 {
			return f.fail(fmt.Errorf("the branch has no parameter %q, only %v", name, b.Params))
		}
		f.branch(b, name+", ", Palette(k), func(p landscape.BranchPoint) float64 { return p.X[i] })
	}
	return f
}

// branch adds one quantity of a branch, as a line for each stretch of one index.
func (f *Figure) branch(
	b landscape.Branch, prefix string, colour Colour, y func(landscape.BranchPoint) float64,
) *Figure {
	var xs, ys []float64
	for k, p := range b.Points {
		xs, ys = append(xs, p.Value), append(ys, y(p))
		switch {
		case k+1 < len(b.Points) && b.Points[k+1].Index == p.Index:
			continue
		case p.Index == 0:
			f.Line(prefix+"minimum", xs, ys, colour)
		default:
			f.Line(fmt.Sprintf("%ssaddle of index %d", prefix, p.Index), xs, ys, colour, Dashed)
		}
		xs, ys = []float64{p.Value}, []float64{y(p)}
	}
	for _, e := range b.Events {
		f.Mark(e.Value, y(e.BranchPoint), string(e.Kind), Saddle)
	}
	return f
}
