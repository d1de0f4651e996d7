package sumnet

import (
	"math"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/sumnet/internal/autodiff"
)

// A "case" is a set of terms that one output cannot tell apart. Giving each case its own scalar nodes makes the
// shortest tape, since cases then share the derivatives of their hidden units. But the graph grows with the
// number of cases, so beyond maxUnrolled of them, one graph of vectors serves them all.
const maxUnrolled = 16

// Sigmoid is σ(x) = 1/(1 + e^−x) for GoMLX graphs. Its derivatives keep their relative accuracy in saturation on
// both sides. Those of graph.Sigmoid do so too inside a surface, but not in other graphs.
func Sigmoid(x *graph.Node) *graph.Node {
	if autodiff.Owns(x.Graph()) {
		return graph.Logistic(x)
	}
	// GoMLX takes σ′ as σ(x)·(1 − σ(x)), which cancels for large x, so it is told to use
	// σ(x)·σ(−x). GoMLX attaches a rule only to an identity, so we add a node whose value is zero and whose
	// derivative follows that rule. Both factors hold that node, which makes the higher derivatives right too.
	var slope *graph.Node
	carrier := graph.IdentityWithCustomGradient(x, func(_, v *graph.Node) *graph.Node { return graph.Mul(v, slope) })
	zero := graph.Sub(carrier, graph.StopGradient(carrier))

	odds := graph.Exp(graph.MinScalar(graph.Neg(graph.StopGradient(x)), 708)) // any more would overflow
	value := graph.Reciprocal(graph.AddScalar(odds, 1))
	on, off := graph.Add(value, zero), graph.Sub(graph.Mul(odds, value), zero)
	slope = graph.Mul(on, off)
	return on
}

// tanh is built from the sigmoid, because GoMLX takes its slope as 1 − tanh², which cancels in saturation.
func tanh(x *graph.Node) *graph.Node {
	return graph.AddScalar(graph.MulScalar(Sigmoid(graph.MulScalar(x, 2)), 2), -1)
}

// layOut describes the energy's graphs. Each output is a part of its own, over
// just the parameters that feed it and the cases that it can tell apart.
func (e *Energy) layOut() error {
	var total, byTerm []autodiff.Part
	for k, unit := range e.network.Outputs() {
		cut, err := e.network.Cut(e.network.units[unit].Bit)
		if err != nil {
			return err
		}
		terms := slices.Clone(e.terms)
		for i, t := range terms {
			terms[i].On, terms[i].Targets = t.On[k:k+1], t.Targets[k:k+1]
		}
		cases := merge(terms, func(t Term) string { return seenBy(cut, t.Inputs) })
		total = append(total, e.outputPart(cut, cases))
		byTerm = append(byTerm, e.outputPart(cut, terms))
	}
	dim := len(e.network.params)
	if e.decay > 0 {
		for i := range dim {
			part := autodiff.Part{Params: []int{i}, Build: e.buildDecay}
			total, byTerm = append(total, part), append(byTerm, part)
		}
	}
	e.total, e.byTerm = autodiff.New(dim, total...), autodiff.New(dim, byTerm...)
	e.units = autodiff.New(dim, autodiff.Part{Params: autodiff.All(dim), Build: e.buildUnits})
	e.example = e.exampleLoss()
	return nil
}

// outputPart is the error of a network with one output on the given cases.
func (e *Energy) outputPart(cut *Network, cases []Term) autodiff.Part {
	var part autodiff.Part
	for _, p := range cut.params {
		part.Params = append(part.Params, slices.Index(e.network.params, p))
	}
	together := len(cases)
	if together <= maxUnrolled {
		together = 1
	}
	part.Build = func(weights []*graph.Node) (value *graph.Node, residuals []*graph.Node) {
		b := e.newBuilder(weights, together)
		value = b.scalar(0)
		for group := range slices.Chunk(cases, together) {
			_, activity := b.forward(cut, group)
			output, target := activity[len(activity)-1], b.target(group, 0)
			value = graph.Add(value, b.total(group, b.loss(output, target)))
			root := b.constant(group, func(t Term) float64 { return math.Sqrt(t.Count) })
			residuals = append(residuals, graph.Mul(root, graph.Sub(output, target)))
		}
		return value, residuals
	}
	return part
}

// buildDecay builds one parameter's share of the weight decay, and its residual.
func (e *Energy) buildDecay(p []*graph.Node) (*graph.Node, []*graph.Node) {
	return graph.MulScalar(graph.Square(p[0]), e.decay), []*graph.Node{graph.MulScalar(p[0], math.Sqrt(e.decay))}
}

// buildUnits builds the rows that [Energy.unitRows] reads.
func (e *Energy) buildUnits(weights []*graph.Node) (*graph.Node, []*graph.Node) {
	b := e.newBuilder(weights, len(e.terms))
	net, activity := b.forward(e.network, e.terms)
	one := b.scalar(0)
	for k, unit := range e.network.Outputs() {
		one = graph.Add(one, b.loss(activity[unit], b.target(e.terms, k)))
	}
	value := b.total(e.terms, one)
	rows := []*graph.Node{one}
	for i, pull := range graph.Gradient(value, activity...) {
		rows = append(rows, net[i], activity[i], pull)
	}
	return value, rows
}

// A builder writes a network into a GoMLX graph, and builds no node twice.
type builder struct {
	energy  *Energy
	weights []*graph.Node
	built   map[operation]*graph.Node
}

type operation struct {
	name string
	a, b *graph.Node
}

// newBuilder returns a builder for groups of the given number of terms. If that is more than one,
// every node is a vector with one entry for each term of a group.
func (e *Energy) newBuilder(weights []*graph.Node, terms int) *builder {
	b := &builder{energy: e, weights: slices.Clone(weights), built: map[operation]*graph.Node{}}
	if terms > 1 {
		for i, w := range weights {
			b.weights[i] = graph.BroadcastToDims(w, terms)
		}
	}
	return b
}

func (b *builder) once(name string, op func(x, y *graph.Node) *graph.Node) func(x, y *graph.Node) *graph.Node {
	return func(x, y *graph.Node) *graph.Node {
		key := operation{name, x, y}
		if b.built[key] == nil {
			b.built[key] = op(x, y)
		}
		return b.built[key]
	}
}

// forward runs the network on a group of terms.
func (b *builder) forward(n *Network, group []Term) (net, activity []*graph.Node) {
	inputs := make([]*graph.Node, len(n.inputs))
	for i := range inputs {
		inputs[i] = b.constant(group, func(t Term) float64 { return t.Inputs[i] })
	}
	return b.feed(n, inputs)
}

// feed runs the network on the given inputs.
func (b *builder) feed(n *Network, inputs []*graph.Node) (net, activity []*graph.Node) {
	ar := Arithmetic[*graph.Node]{
		Add: b.once("add", graph.Add), Sub: b.once("sub", graph.Sub), Mul: b.once("mul", graph.Mul), Neg: graph.Neg,
	}
	return propagate(n, ar, b.weights, inputs, func(unit int, x *graph.Node) *graph.Node {
		u := n.units[unit]
		name, f := u.Transfer.String(), Sigmoid
		switch {
		case u.Transfer == Linear:
			return x
		case u.Transfer == Tanh:
			f = tanh
		case !u.Output && n.activation != nil:
			name, f = "activation", n.activation.graph
		}
		return b.once(name, func(x, _ *graph.Node) *graph.Node { return f(x) })(x, nil)
	})
}

func (b *builder) scalar(v float64) *graph.Node {
	return graph.Scalar(b.weights[0].Graph(), b.weights[0].DType(), v)
}

// constant returns a node that holds one value for each term of a group.
func (b *builder) constant(group []Term, value func(Term) float64) *graph.Node {
	if len(group) == 1 {
		return b.scalar(value(group[0]))
	}
	values := make([]float64, len(group))
	for i, t := range group {
		values[i] = value(t)
	}
	return graph.Const(b.weights[0].Graph(), values)
}

func (b *builder) target(group []Term, output int) *graph.Node {
	return b.constant(group, func(t Term) float64 { return t.Targets[output] })
}

// total adds up the losses of a group of terms, each as often as it counts.
func (b *builder) total(group []Term, losses *graph.Node) *graph.Node {
	return graph.ReduceAllSum(graph.Mul(b.constant(group, func(t Term) float64 { return t.Count }), losses))
}

func (b *builder) loss(output, target *graph.Node) *graph.Node {
	return b.energy.lossOf(output, target)
}
