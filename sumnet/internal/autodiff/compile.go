package autodiff

import (
	"errors"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/internal/tape"
	"github.com/sumlab-go/sumlab/sumnet/internal/machine"
)

// shortAxis is the longest axis that is always unrolled. A longer one fills the machine's lanes well enough by itself.
const shortAxis = 32

// compile finds the fastest way to compute a mode.
//
// A long axis is best run as a loop over its rows, since the tape then does not grow with it. That is impossible where
// the rows read each other, as in a vector of the parameters. An attempt that meets such an axis fails and reports its
// size, and the next attempt unrolls all axes of that size.
func (f *Function) compile(mode Mode) (*compiled, error) {
	const maxAttempts = 6 // After so many attempts, every axis is unrolled.
	var unrolled []int
	isLong := func(size int) bool {
		return size > shortAxis && len(unrolled) < maxAttempts && !slices.Contains(unrolled, size)
	}
	for {
		c, err := f.lower(mode, isLong)
		var axis coupledAxis
		if !errors.As(err, &axis) {
			return c, err
		}
		unrolled = append(unrolled, int(axis))
	}
}

// Exact returns the program of the function's value, with everything unrolled and nothing rounded.
func (f *Function) Exact() (p *tape.Program, err error) {
	defer catch(&err)
	b := &tape.Builder{Exact: true}
	value := b.Const(0)
	for _, part := range f.parts {
		l := newLowering(b, part, func(int) bool { return false })
		value = b.Apply(tape.Add, value, l.scalars(l.trace.value)[0])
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

// lower compiles a mode for the machine, with a loop for each axis whose size is long.
func (f *Function) lower(mode Mode, isLong func(size int) bool) (e *compiled, err error) {
	defer catch(&err)
	c := &compiler{dim: f.dim}
	c.value, c.gradient, c.hessian = c.Const(0), c.zeros(f.dim), c.zeros(f.dim*f.dim)
	for _, part := range f.parts {
		c.addPart(mode, newLowering(&c.Builder, part, isLong))
	}
	if mode == terms || mode == pieces {
		return &compiled{terms: c}, nil
	}
	if mode == swept {
		c.value = c.Swept(c.value, f.dim)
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
	if mode == pieces {
		clear(t.accurate) // The accurate LogSoftmax treats a tie apart, in a way that holds nowhere else.
	}
	c.add(&c.value, l.scalars(t.value)[0])
	switch mode {
	case Gradient, Hessian:
		gradient := t.gradient()
		for i, d := range l.scalars(gradient...) {
			c.add(&c.gradient[t.Params[i]], d)
		}
		if mode == Hessian {
			c.addHessian(l, gradient)
		}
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
}

// addHessian adds a part's share to the lower triangle of the Hessian.
func (c *compiler) addHessian(l *lowering, gradient []*graph.Node) {
	// Each column makes the graph longer, and GoMLX reads all of the graph for each column. So the graph is begun afresh
	// now and then. What is built again is not repeated on the tape, which writes no instruction twice.
	const columnsPerGraph = 12
	at := l.trace.Params
	for j := range at {
		if j > 0 && j%columnsPerGraph == 0 {
			l = newLowering(l.Builder, l.trace.Part, l.isLong)
			gradient = l.trace.gradient()
		}
		for i, d := range l.scalars(l.trace.hessianColumn(gradient, j)...) {
			c.add(&c.hessian[at[j+i]*c.dim+at[j]], d)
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
	at, row := l.trace.Params, c.zeros(c.dim)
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
