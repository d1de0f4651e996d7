package autodiff

import (
	"fmt"
	"strings"
	"sync"

	"github.com/gomlx/gomlx/pkg/core/graph"
)

// A Mode selects what is computed.
type Mode int

// The modes. The first five are sumnet's orders.
const (
	Value       Mode = iota
	Gradient         // and the value
	Hessian          // and the gradient
	GaussNewton      // 2JᵀJ of the rows in the Hessian's place, and the gradient
	Jacobian         // the rows, their Jacobian, and the gradient
	Rows             // the rows alone
	modes
)

// A Part is one summand of a function.
type Part struct {
	// Params are the indices of the parameters that the part reads, ascending.
	Params []int

	// Lanes is how many copies of the part run side by side, each on its own
	// constants. Their values are added up, and their rows listed.
	Lanes int

	// Build returns the part's value, and its rows: residuals whose squares add up
	// to the value, or for [Rows] anything at all. Entry lane·batch + i of each node
	// belongs to point i.
	Build func(params []*graph.Node, batch int) (value *graph.Node, rows []*graph.Node)
}

// A Result holds a point and what was computed there. Matrices are row-major.
type Result struct {
	X                   []float64
	Energy              float64
	Gradient, Hessian   []float64
	Residuals, Jacobian []float64
}

// A Function is a sum of parts. It compiles graphs as it needs them, and is safe for concurrent use.
type Function struct {
	dim      int
	parts    []Part
	sizes    []int // the batch sizes, ascending; 0 is one point as scalars
	programs [modes][]func() (*program, error)
}

// New returns the sum of the parts, a function of dim parameters.
func New(dim int, parts ...Part) *Function {
	lanes := 1
	for _, p := range parts {
		lanes = max(lanes, p.Lanes)
	}
	// Vectors of 24 cost little more than an operation's fixed price. Past some hundreds
	// that price is spread thin, and longer ones only fall out of the cache. The sizes
	// are an odd number of cache lines, so that one point's results do not share a cache set.
	sizes := []int{24, 136, 520}
	if lanes > 1 {
		sizes = []int{1, max(3, 256/lanes|1), max(5, 1024/lanes|1)}
	}
	return newFunction(dim, parts, sizes)
}

func newFunction(dim int, parts []Part, sizes []int) *Function {
	f := &Function{dim: dim, parts: parts, sizes: sizes}
	for mode := range modes {
		for _, size := range sizes {
			f.programs[mode] = append(f.programs[mode], sync.OnceValues(func() (p *program, err error) {
				defer catch(&err)
				return compile(f, mode, size)
			}))
		}
	}
	return f
}

// Evaluate fills in n results, reusing their slices.
func (f *Function) Evaluate(mode Mode, n int, result func(i int) *Result) (err error) {
	defer catch(&err)
	for done := 0; done < n; {
		// Padding a batch is cheaper than splitting it, unless most of it would be padding.
		k := len(f.sizes) - 1
		for k > 0 && n-done <= max(f.sizes[k-1], f.sizes[k]/3) {
			k--
		}
		p, err := f.programs[mode][k]()
		if err != nil {
			return err
		}
		count := min(n-done, p.batch)
		if err := p.run(count, func(i int) *Result { return result(done + i) }); err != nil {
			return err
		}
		done += count
	}
	return nil
}

// catch turns the panics with which GoMLX reports errors into one line.
func catch(err *error) {
	if r := recover(); r != nil {
		line, _, _ := strings.Cut(fmt.Sprint(r), "\n")
		*err = fmt.Errorf("GoMLX cannot evaluate the function: %s", line)
	}
}
