package autodiff

import (
	"slices"
	"sync"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/internal/tape"
)

// A Mode selects what is computed.
type Mode int

// The modes. The first five are sumnet's orders. "Rows" are the second result of a [Part]'s Build, and J is their
// Jacobian.
const (
	Value       Mode = iota
	Gradient         // the value and the gradient
	Hessian          // the value, the gradient and the Hessian
	GaussNewton      // the same, with 2JᵀJ in the Hessian's place
	Jacobian         // the value, the gradient, the rows and J
	Rows             // the value and the rows
	swept            // in the value's place, what [tape.Builder.Swept] counts between two points in X
	terms            // nothing: the value's tape is kept for [Function.Level] and [Function.Invariants]
	pieces           // the same for [Function.Pieces]
	modes
)

// A Part is one summand of a function. GoMLX takes one pass over a graph for each column of its Hessian,
// so a sum whose terms read few parameters each is quicker to compile in parts.
type Part struct {
	// Params are the indices of the parameters that the part reads, ascending.
	Params []int

	// Build gets one scalar for each of those parameters. It returns the part's value, a scalar, and its rows,
	// which are scalars or vectors: residuals whose squares add up to the value, or for [Rows] anything at all.
	// It is called anew for every graph.
	Build func(params []*graph.Node) (value *graph.Node, rows []*graph.Node)
}

// A Result holds a point and what was computed there. Matrices are row-major.
type Result struct {
	X                   []float64
	Energy              float64
	Gradient, Hessian   []float64
	Residuals, Jacobian []float64
}

// A Function is a sum of parts. It compiles each mode when that is first used, and is safe for concurrent use.
type Function struct {
	dim        int
	parts      []Part
	evaluators [modes]func() (*compiled, error)
	invariants func() (*tape.Program, int)
}

// New returns the sum of the parts, a function of dim parameters.
func New(dim int, parts ...Part) *Function {
	f := &Function{dim: dim}
	for _, part := range parts {
		f.parts = append(f.parts, withFixedConstants(part))
	}
	for mode := range modes {
		f.evaluators[mode] = sync.OnceValues(func() (*compiled, error) { return f.compile(mode) })
	}
	f.invariants = sync.OnceValues(func() (*tape.Program, int) {
		e, err := f.evaluators[terms]()
		if err != nil {
			return nil, dim
		}
		return e.terms.Invariants(e.terms.value, dim)
	})
	return f
}

// Evaluate fills in n results, reusing their slices.
func (f *Function) Evaluate(mode Mode, n int, result func(i int) *Result) error {
	e, err := f.evaluators[mode]()
	if err != nil {
		return err
	}
	e.evaluate(n, result)
	return nil
}

// Piecewise reports whether the function's formula has more than one piece.
func (f *Function) Piecewise() bool {
	e, err := f.evaluators[pieces]() // Whatever keeps this mode from compiling does the same to the value.
	return err == nil && e.terms.IsPiecewise(e.terms.value)
}

// Pieces is [tape.Builder.Pieces] of the value of a function that is [Function.Piecewise].
func (f *Function) Pieces(centre, rim []float64, probes [][]float64) [][]float64 {
	e, _ := f.evaluators[pieces]()
	return e.terms.Pieces(e.terms.value, centre, rim, probes)
}

// Smooth reports whether [tape.Builder.Swept] counts nothing on any leg, which is one point followed by another.
func (f *Function) Smooth(legs ...[]float64) bool {
	results := make([]Result, len(legs))
	for k, leg := range legs {
		results[k].X = leg
	}
	err := f.Evaluate(swept, len(legs), func(k int) *Result { return &results[k] })
	return err == nil && !slices.ContainsFunc(results, func(r Result) bool { return r.Energy != 0 })
}

// Level is [tape.Builder.Level] of the function's value.
func (f *Function) Level(x, y, doubt []float64) bool {
	e, err := f.evaluators[terms]() // As in Piecewise, an error is the value's too.
	return err == nil && e.terms.Level(e.terms.value, x, y, doubt)
}

// Invariants is [tape.Builder.Invariants] of the function's value. It reads every row, so it is found only once.
func (f *Function) Invariants() (p *tape.Program, rank int) { return f.invariants() }

// All returns the indices of dim parameters.
func All(dim int) []int {
	all := make([]int, dim)
	for i := range all {
		all[i] = i
	}
	return all
}

// resize gives a slice the length n, in its own memory if that is large enough, and returns it.
func resize(s *[]float64, n int) []float64 {
	if len(*s) != n {
		*s = slices.Grow((*s)[:0], n)[:n]
	}
	return *s
}
