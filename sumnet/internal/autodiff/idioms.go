package autodiff

import (
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"
)

// GoMLX spells LogAddExp, Softplus, Softmax and LogSoftmax out in simpler operations. Step by step, those lose their
// accuracy in the tails, where 1 + ε rounds to 1. This file recognises each idiom by its last node, and gives it
// a value and a rule of its own.

// idiomOperations are those of the nodes to which [idiomRule] may give a rule.
var idiomOperations = []graph.NodeType{
	graph.NodeTypeWhere, graph.NodeTypeMax, graph.NodeTypeLog1p, graph.NodeTypeDiv, graph.NodeTypeSub,
}

// through follows the first inputs from a node, which must have the given operations in turn, and returns the input
// of the last. It returns nil if they do not. It passes over changes of shape, which GoMLX leaves out where it can.
func through(n *graph.Node, operations ...graph.NodeType) *graph.Node {
	for _, operation := range operations {
		if n == nil || n.Type() != operation {
			if operation == graph.NodeTypeReshape {
				continue
			}
			return nil
		}
		n = n.Inputs()[0]
	}
	return n
}

// asLogAddExp matches Where(IsFinite(d), Max(x, y) + Log1p(Exp(−|d|)), x + y), with d = x − y, and returns the
// two terms of its first branch.
func asLogAddExp(n *graph.Node) (larger, excess *graph.Node, ok bool) {
	if n.Type() != graph.NodeTypeWhere || n.Inputs()[1].Type() != graph.NodeTypeAdd {
		return nil, nil, false
	}
	finite, larger, excess := n.Inputs()[0], n.Inputs()[1].Inputs()[0], n.Inputs()[1].Inputs()[1]
	d := through(finite, graph.NodeTypeIsFinite)
	safe := through(excess, graph.NodeTypeLog1p, graph.NodeTypeExp, graph.NodeTypeNeg, graph.NodeTypeAbs)
	if d == nil || larger.Type() != graph.NodeTypeMax || through(safe, graph.NodeTypeWhere) != finite {
		return nil, nil, false
	}
	ofBoth := func(n *graph.Node, operation graph.NodeType) bool {
		return n.Type() == operation && slices.Equal(n.Inputs(), larger.Inputs())
	}
	return larger, excess, safe.Inputs()[1] == d &&
		ofBoth(d, graph.NodeTypeSub) && ofBoth(n.Inputs()[2], graph.NodeTypeAdd)
}

// summedAxes returns the axes along which total sums x, if it does so and keeps the rank, and otherwise nil.
func summedAxes(total, x *graph.Node) []int {
	sum := through(total, graph.NodeTypeReshape)
	if x == nil || through(sum, graph.NodeTypeReduceSum) != x {
		return nil
	}
	axes, kept := reducedAxes(sum), x.Shape().Clone()
	for _, axis := range axes {
		kept.Dimensions[axis] = 1
	}
	if !total.IsScalar() && !total.Shape().Equal(kept) {
		return nil
	}
	return axes
}

// softmaxAxes matches e/Σe, where e is an exponential, and returns the axes of the sum or nil.
func softmaxAxes(n *graph.Node) []int {
	if n.Type() != graph.NodeTypeDiv || n.Inputs()[0].Type() != graph.NodeTypeExp {
		return nil
	}
	return summedAxes(n.Inputs()[1], n.Inputs()[0])
}

// logSoftmaxAxes matches x − log Σeˣ, and returns the axes of the sum or nil.
func logSoftmaxAxes(n *graph.Node) []int {
	if n.Type() != graph.NodeTypeSub {
		return nil
	}
	total := through(n.Inputs()[1], graph.NodeTypeLog)
	e := through(total, graph.NodeTypeReshape, graph.NodeTypeReduceSum)
	if through(e, graph.NodeTypeExp) != n.Inputs()[0] {
		return nil
	}
	return summedAxes(total, e)
}

// isShifted matches x − StopGradient(max x), with the maximum along the given axes.
func isShifted(n *graph.Node, axes []int) bool {
	if n.Type() != graph.NodeTypeSub {
		return false
	}
	top := through(n.Inputs()[1], graph.NodeTypeIdentity, graph.NodeTypeReshape)
	return through(top, graph.NodeTypeReduceMax) == n.Inputs()[0] && slices.Equal(reducedAxes(top), axes)
}

func sumAndKeep(x *graph.Node, axes []int) *graph.Node {
	return graph.BroadcastToShape(graph.ReduceAndKeep(x, graph.ReduceSum, axes...), x.Shape())
}

// accurateForms returns, for the last node of each idiom whose value suffers, a node that computes it better.
func accurateForms(g *graph.Graph) map[*graph.Node]*graph.Node {
	forms := map[*graph.Node]*graph.Node{}
	for _, n := range g.Nodes() {
		if larger, _, ok := asLogAddExp(n); ok {
			// If x or y is infinite the result is the larger, and not their sum.
			forms[n] = graph.Where(n.Inputs()[0], n.Inputs()[1], larger)
		}
		if axes := logSoftmaxAxes(n); axes != nil && isShifted(n.Inputs()[0], axes) {
			// GoMLX has shifted the largest entry to 0. Its term, 1, is kept out of the sum, so that Log1p can be used.
			x := n.Inputs()[0]
			top := graph.IsZero(x)
			others := sumAndKeep(graph.Where(top, graph.ZerosLike(x), graph.Exp(x)), axes)
			tops := sumAndKeep(graph.ConvertDType(top, x.DType()), axes)
			forms[n] = graph.Sub(x, graph.Log1p(graph.Add(others, graph.AddScalar(tops, -1))))
		}
	}
	return forms
}

// idiomRule returns the rule for a node of an idiom, and nil for any other.
func idiomRule(n *graph.Node) rule {
	rules := recorderOf(n).rules
	if larger, excess, ok := asLogAddExp(n); ok {
		// A rule can reach only a node's own inputs. So the whole derivative goes to the Max, which has x and y.
		rules[larger], rules[excess] = logAddExpRule, stepRule
		return func(_, v *graph.Node, _ []*graph.Node) []*graph.Node { return []*graph.Node{nil, v, nil} }
	}
	if softmaxAxes(n) != nil {
		return softmaxRule
	}
	if logSoftmaxAxes(n) != nil {
		return logSoftmaxRule
	}
	return rules[n]
}

// logAddExpRule uses that the derivative of log(eˣ + eʸ) by x is σ(x − y).
func logAddExpRule(_, v *graph.Node, in []*graph.Node) []*graph.Node {
	d := graph.Sub(in[0], in[1])
	return []*graph.Node{graph.Mul(v, graph.Logistic(d)), graph.Mul(v, graph.Logistic(graph.Neg(d)))}
}

// dominates returns where a probability is so near 1 that 1 − p may cancel. At most one entry of a softmax is.
func dominates(p *graph.Node) *graph.Node {
	return graph.GreaterThan(p, graph.Scalar(p.Graph(), p.DType(), 0.75))
}

// softmaxRule gives (v − Σv·p)/Σe as the derivative of p = e/Σe by e. That does not change if a constant is taken
// from v. Taking away the dominant entry's leaves only small terms, which do not cancel.
func softmaxRule(n, v *graph.Node, in []*graph.Node) []*graph.Node {
	axes := softmaxAxes(n)
	dominant, _ := split(dominates(n), v)
	u, _ := split(graph.LogicalNot(dominates(n)), graph.Sub(v, sumAndKeep(dominant, axes)))
	return []*graph.Node{graph.Div(graph.Sub(u, sumAndKeep(graph.Mul(u, n), axes)), in[1]), nil}
}

// logSoftmaxRule gives v − p·Σv as the derivative of log p by x. Its entries add up to 0, so the dominant one,
// in which it would cancel, is found from the others.
func logSoftmaxRule(n, v *graph.Node, _ []*graph.Node) []*graph.Node {
	axes, p := logSoftmaxAxes(n), graph.Exp(n)
	_, others := split(dominates(p), graph.Sub(v, graph.Mul(p, sumAndKeep(v, axes))))
	return []*graph.Node{graph.Where(dominates(p), graph.Neg(sumAndKeep(others, axes)), others), nil}
}
