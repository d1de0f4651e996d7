package autodiff

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/gomlx/gomlx/pkg/core/graph"
)

// Check returns an error unless a part and its first and second derivatives can be computed.
// It costs much less than compiling the Hessian.
func Check(part Part) (err error) {
	defer catch(&err)
	t := newTrace(part)
	// Differentiating the sum of the gradient's entries calls on every rule that the Hessian will need.
	gradient := t.gradient()
	sum := gradient[0]
	for _, entry := range gradient[1:] {
		sum = graph.Add(sum, entry)
	}
	graph.Gradient(sum, t.params...)

	_, err = New(slices.Max(part.Params)+1, part).compile(Value)
	return err
}

// withFixedConstants returns a part that fails if its constants differ from one graph to the next. That happens when
// the user's function reads a variable that has changed, and would give a gradient that does not belong to the energy.
func withFixedConstants(part Part) Part {
	var first atomic.Pointer[uint64]
	build := part.Build
	part.Build = func(params []*graph.Node) (*graph.Node, []*graph.Node) {
		value, rows := build(params)
		digest, _ := recorderOf(params[0]).digests()
		if !first.CompareAndSwap(nil, &digest) && *first.Load() != digest {
			panic(Mistake{errors.New("the function's constants have changed since the surface was first used; " +
				"make a new surface for new data, and draw random numbers outside the function")})
		}
		return value, rows
	}
	return part
}

// Elementwise returns an error unless f, given dim vectors, keeps their entries apart and has two derivatives.
func Elementwise(dim int, f func(params []*graph.Node) *graph.Node) (err error) {
	defer catch(&err)
	const length = 7
	g, params := newGraph(dim, length)
	if f(params) == nil {
		return errNoNode
	}
	vector := func(n *graph.Node) bool { return !n.IsScalar() }
	for _, n := range g.Nodes() {
		reshapes := vector(n) && !slices.Equal(n.Shape().Dimensions, []int{length})
		reduces := !vector(n) && slices.ContainsFunc(n.Inputs(), vector)
		if reshapes || reduces || slices.Contains(mixingOperations, n.Type()) {
			return fmt.Errorf("the function must work element by element, but it uses %s", n.Type())
		}
	}
	build := func(params []*graph.Node) (*graph.Node, []*graph.Node) { return f(params), nil }
	return Check(Part{Params: All(dim), Build: build})
}

// mixingOperations are the operations that mix the entries of a vector although they keep its shape.
var mixingOperations = []graph.NodeType{graph.NodeTypeReverse, graph.NodeTypeReduceWindow, graph.NodeTypePad}

var errNoNode = errors.New("the function returns no node")

// A Mistake is what a part's Build panics with to have an error reported in its own words.
type Mistake struct{ Err error }

// unsupported matches GoMLX's complaints about an operation that it cannot differentiate, or that its backend lacks.
var unsupported = regexp.MustCompile(`graph has node (\w+).*for which no gradient|op "(\w+)" not implemented`)

// catch turns a panic, which is how GoMLX reports errors, into an error of one line.
func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case Mistake:
		*err = r.Err
	default:
		message := fmt.Sprint(r)
		if match := unsupported.FindStringSubmatch(message); match != nil {
			*err = fmt.Errorf("the operation %s has no derivative in a surface; docs/surfaces.md lists those that do",
				match[1]+match[2])
			return
		}
		line, _, _ := strings.Cut(message, "\n")
		*err = fmt.Errorf("GoMLX cannot evaluate the function: %s", line)
	}
}
