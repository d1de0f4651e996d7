package sumnet

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Arithmetic is a kind of number that a network can compute with: floats, GoMLX
// nodes, intervals, dual numbers.
type Arithmetic[T any] struct {
	Add, Sub, Mul func(a, b T) T
	Neg           func(a T) T
	Activation    func(a T) T // of a [Logistic] unit
	Tanh          func(a T) T // may be nil if the network has no [Tanh] unit
}

// Forward runs the network in any arithmetic. It returns each unit's net input
// and its activity, in the order of [Network.Units]. It is the network's inner working, on the scale
// of its weights: it takes a [Term]'s ScaledInputs. [Network.Predict] is the call for natural units.
func Forward[T any](n *Network, ar Arithmetic[T], weights, inputs []T) (net, activity []T, err error) {
	if err := n.checkSizes(len(weights), len(inputs)); err != nil {
		return nil, nil, err
	}
	if ar.Tanh == nil && slices.ContainsFunc(n.units, func(u Unit) bool { return u.Transfer == Tanh }) {
		return nil, nil, errors.New("the network has tanh units, but the arithmetic has no Tanh")
	}
	net, activity = propagate(n, ar, weights, inputs, func(unit int, x T) T {
		switch n.units[unit].Transfer {
		case Logistic:
			return ar.Activation(x)
		case Tanh:
			return ar.Tanh(x)
		}
		return x
	})
	return net, activity, nil
}

// propagate is [Forward] with a function that gives the activity of each unit, by its index.
func propagate[T any](n *Network, ar Arithmetic[T], weights, inputs []T, transfer func(int, T) T) (net, activity []T) {
	values := append(make([]T, 0, len(inputs)+len(n.wiring)), inputs...)
	net = make([]T, len(n.wiring))
	for i, u := range n.wiring {
		for j, s := range u.synapses {
			source := values[s.from[0]]
			for _, from := range s.from[1:] {
				source = ar.Add(source, values[from])
			}
			term := ar.Mul(weights[s.weight], source)
			if j > 0 {
				term = ar.Add(net[i], term)
			}
			net[i] = term
		}
		if len(u.synapses) == 0 {
			net[i] = ar.Neg(weights[u.threshold])
		} else {
			net[i] = ar.Sub(net[i], weights[u.threshold])
		}
		values = append(values, transfer(i, net[i]))
	}
	return net, values[len(inputs):]
}

var floatArithmetic = Arithmetic[float64]{
	Add: func(a, b float64) float64 { return a + b },
	Sub: func(a, b float64) float64 { return a - b },
	Mul: func(a, b float64) float64 { return float64(a * b) },
	Neg: func(a float64) float64 { return -a },
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func step(x float64) float64 {
	if x > 0 {
		return 1
	}
	return 0
}

// run returns the activity of every unit, with the given activations for the logistic ones.
func (n *Network) run(hidden, output func(float64) float64, weights, inputs []float64) ([]float64, error) {
	if err := cmp.Or(checkPoint(n.params, weights), n.checkSizes(len(weights), len(inputs))); err != nil {
		return nil, err
	}
	net, activity := propagate(n, floatArithmetic, weights, inputs, func(unit int, x float64) float64 {
		switch u := n.units[unit]; {
		case u.Transfer == Linear:
			return x
		case u.Transfer == Tanh:
			return math.Tanh(x)
		case u.Output:
			return output(x)
		}
		return hidden(x)
	})
	for i, v := range net {
		if math.IsNaN(v) || notFinite(activity[i]) {
			return nil, fmt.Errorf("unit %s has no finite activity: its input overflows, or its activation is not defined there",
				n.units[i].Name)
		}
	}
	return activity, nil
}

func (n *Network) checkSizes(weights, inputs int) error {
	if weights != len(n.params) || inputs != len(n.inputs) {
		return fmt.Errorf("the network takes %d weights and %d inputs, not %d and %d",
			len(n.params), len(n.inputs), weights, inputs)
	}
	return nil
}

// Predict returns what the output units answer to one value for each of [Network.Inputs]. Both are in natural units,
// so a [Dense] network must have met its training set. On the network of an energy, hidden units have its [Activation].
func (n *Network) Predict(weights, inputs []float64) ([]float64, error) {
	n, err := n.settled()
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(inputs, notFinite) {
		return nil, fmt.Errorf("the inputs %v must be finite numbers", inputs)
	}
	hidden := logistic
	if n.activation != nil {
		hidden = n.activation.at
	}
	activity, err := n.run(hidden, logistic, weights, n.scaledInputs(inputs))
	if err != nil {
		return nil, err
	}
	outputs, targets := []float64(nil), n.targets()
	for k, unit := range n.Outputs() {
		outputs = append(outputs, targets[k].natural(activity[unit]))
	}
	return outputs, nil
}

// Sigmoid returns what the output units answer to an example when the neurons
// are sigmoid and not binary, least significant bit first.
func (n *Network) Sigmoid(weights []float64, e Example) ([]float64, error) {
	if err := e.check(n.bits); err != nil {
		return nil, err
	}
	return n.Predict(weights, n.Encode(e))
}

// Binary returns the number that the output units spell when all neurons are
// binary: on if the net input is above zero. Bits that have no unit are 0.
// Integer weights are evaluated exactly while all sums stay below 2^53.
func (n *Network) Binary(weights []float64, e Example) (int, error) {
	if err := e.check(n.bits); err != nil {
		return 0, err
	}
	if !n.allLogistic() {
		return 0, errors.New("only sigmoid units have a binary form, and the network has tanh or linear ones")
	}
	activity, err := n.run(step, step, weights, n.Encode(e))
	if err != nil {
		return 0, err
	}
	answer := 0
	for i, u := range n.units {
		if u.Output && activity[i] == 1 {
			answer |= 1 << u.Bit
		}
	}
	return answer, nil
}

func notFinite(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }

// checkPoint refuses the wrong number of values, and values that are not finite.
func checkPoint(params []string, x []float64) error {
	if len(x) != len(params) {
		return fmt.Errorf("got %d values for the %d parameters %s", len(x), len(params), strings.Join(params, " "))
	}
	for i, v := range x {
		if notFinite(v) {
			return fmt.Errorf("%s is %v, but must be a finite number", params[i], v)
		}
	}
	return nil
}
