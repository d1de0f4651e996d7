package autodiff

import (
	"errors"
	"math"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/internal/tape"
	"github.com/sumlab-go/sumlab/sumnet/internal/machine"
)

// shortAxis is the longest axis that is always spelt out. A longer one fills the machine's lanes well enough by itself.
const shortAxis = 32

// compile finds the fastest way to compute a mode. A long axis is best run as a loop over its rows, since the tape then
// does not grow with it. That is impossible where rows read each other, as in a vector of the parameters, so longer
// and longer axes are spelt out. The last resort is GoMLX's backend.
func (f *Function) compile(mode Mode) (evaluator, error) {
	for _, longest := range slices.Compact([]int{shortAxis, max(shortAxis, f.dim), math.MaxInt}) {
		if c, err := f.lower(mode, longest); err == nil {
			return c, nil
		} else if !errors.Is(err, errUnlowerable) {
			return nil, err
		}
	}
	return newFallback(f, mode)
}

// Exact returns the program of the function's value, with everything spelt out and nothing rounded.
func (f *Function) Exact() (p *tape.Program, err error) {
	defer catch(&err)
	b := &tape.Builder{Exact: true}
	value := b.Const(0)
	for _, part := range f.parts {
		t := newTrace(part)
		value = b.Apply(tape.Add, value, newLowering(b, t, math.MaxInt).scalars(t.value)[0])
	}
	return b.Program(f.dim, []tape.Ref{value}), nil
}

// A compiler adds up the parts of a function on one tape.
type compiler struct {
	tape.Builder
	dim       int
	value     tape.Ref
	gradient  []tape.Ref
	hessian   []tape.Ref // row-major, of which only the lower triangle is filled
	residuals []machine.Table
	jacobian  []machine.Table
}

// lower compiles a mode for the machine, and spells out the axes up to the given length.
func (f *Function) lower(mode Mode, longest int) (e *compiled, err error) {
	defer catch(&err)
	c := &compiler{dim: f.dim}
	c.value, c.gradient, c.hessian = c.Const(0), c.zeros(f.dim), c.zeros(f.dim*f.dim)
	for _, part := range f.parts {
		c.addPart(mode, newLowering(&c.Builder, newTrace(part), longest))
	}
	if mode == GaussNewton || mode == Jacobian {
		// The sums so far are Jᵀr and JᵀJ, and the derivatives of rᵀr are twice those.
		c.AssumeFinite = true
		for _, sums := range [][]tape.Ref{c.gradient, c.hessian} {
			for i, sum := range sums {
				sums[i] = c.Apply(tape.Mul, c.Const(2), sum)
			}
		}
	}
	for i := range f.dim {
		for j := range i {
			c.hessian[j*f.dim+i] = c.hessian[i*f.dim+j]
		}
	}
	return newCompiled(mode, c), nil
}

func (c *compiler) zeros(n int) []tape.Ref { return slices.Repeat([]tape.Ref{c.Const(0)}, n) }

func (c *compiler) add(sum *tape.Ref, term tape.Ref) { *sum = c.Apply(tape.Add, *sum, term) }

func (c *compiler) addPart(mode Mode, l *lowering) {
	t := l.trace
	c.add(&c.value, l.scalars(t.value)[0])
	var gradient []*graph.Node
	var hessian [][]*graph.Node
	switch mode {
	case Gradient:
		gradient = t.gradient()
	case Hessian:
		gradient, hessian = t.hessian()
	case GaussNewton, Jacobian:
		for _, r := range l.linearise() {
			c.addResidual(mode, l, r)
		}
	case Rows:
		for _, r := range t.rows {
			_, rows := l.longAxis(r)
			c.residuals = append(c.residuals, machine.Table{Rows: rows, Values: l.lower(r).refs})
		}
	}
	for i, d := range l.scalars(gradient...) {
		c.add(&c.gradient[t.indices[i]], d)
	}
	for j, column := range hessian {
		for i, d := range l.scalars(column...) {
			c.add(&c.hessian[t.indices[j+i]*c.dim+t.indices[j]], d)
		}
	}
}

// addResidual adds a residual's share to Jᵀr, and then either adds its share to JᵀJ or lists it in r and J.
func (c *compiler) addResidual(mode Mode, l *lowering, r residual) {
	c.AssumeFinite = true
	product := func(a, b tape.Ref) tape.Ref {
		if r.rows > 1 {
			return c.Sum(c.Apply(tape.Mul, a, b), r.rows)
		}
		return c.Apply(tape.Mul, a, b)
	}
	at, row := l.trace.indices, c.zeros(c.dim)
	for i, slope := range r.slopes {
		row[at[i]] = slope
		c.add(&c.gradient[at[i]], product(slope, r.value))
		if mode == GaussNewton {
			for j, other := range r.slopes[:i+1] {
				c.add(&c.hessian[at[i]*c.dim+at[j]], product(slope, other))
			}
		}
	}
	l.spend(c.dim)
	if mode == Jacobian {
		c.residuals = append(c.residuals, machine.Table{Rows: r.rows, Values: []tape.Ref{r.value}})
		c.jacobian = append(c.jacobian, machine.Table{Rows: r.rows, Values: row})
	}
}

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
		case axis >= 0 && !lowered.pooled:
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
