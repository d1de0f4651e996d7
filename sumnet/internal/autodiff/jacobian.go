package autodiff

import (
	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/internal/tape"
)

// A residual is one row of a part with its derivatives by the part's parameters, or a long vector of such rows.
type residual struct {
	rows   int
	value  tape.Ref
	slopes []tape.Ref
}

// linearise lowers the rows of the trace with their Jacobian. There are three ways to it, which differ only in cost.
func (l *lowering) linearise() []residual {
	t := l.trace
	entries := 0
	for _, r := range t.rows {
		entries += len(l.lower(r).refs)
	}
	var residuals []residual
	var byColumn []*graph.Node
	var firsts []int // where the entries of each of those are among the residuals
	for _, r := range t.rows {
		axis, rows := l.longAxis(r)
		lowered := l.lower(r)
		switch {
		case axis >= 0 && !lowered.summed:
			// No row depends on another, so the gradient of their sum, left unsummed, is the gradient of each.
			l.byRow = true
			slopes := l.scalars(graph.Gradient(graph.ReduceAllSum(r), t.params...)...)
			l.byRow = false
			residuals = append(residuals, residual{rows, lowered.refs[0], slopes})
		case axis < 0 && entries <= max(shortAxis, len(t.params)):
			// A pass for each entry gives the shortest tape, and there are few enough.
			for i, value := range lowered.refs {
				residuals = append(residuals, residual{rows, value, l.scalars(t.jacobianRow(r, i)...)})
			}
		default:
			byColumn, firsts = append(byColumn, r), append(firsts, len(residuals))
			for _, value := range lowered.refs {
				residuals = append(residuals, residual{rows: rows, value: value})
			}
		}
	}
	if byColumn == nil {
		return residuals
	}
	for _, column := range t.jacobianColumns(byColumn) {
		for k, derivative := range column {
			for i, slope := range l.lower(derivative).refs {
				r := &residuals[firsts[k]+i]
				r.slopes = append(r.slopes, slope)
			}
		}
	}
	return residuals
}
