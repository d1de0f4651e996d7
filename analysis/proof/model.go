package proof

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"

	"github.com/sumlab-go/sumlab/analysis/proof/internal/formula"
	"github.com/sumlab-go/sumlab/analysis/proof/internal/jet"
	"github.com/sumlab-go/sumlab/analysis/proof/interval"
	"github.com/sumlab-go/sumlab/internal/tape"
	"github.com/sumlab-go/sumlab/sumnet"
)

// Limits on the size of a problem. One enclosure takes time in proportion to
// terms × connections × parameters², which is 2.5e7 for the whole tied 5-bit adder.
// The formula takes memory in proportion to terms × connections, which only much sharing of weights can make large.
const (
	maxConnections = 1000
	maxWork        = 5e7
	maxLength      = 250_000
)

// A model is a Problem that has been checked, and is ready to be evaluated.
type model struct {
	objective
	network  *sumnet.Network
	order    []int // where each of the network's parameters is in params
	synapses []synapse
	terms    []term
	decay    *big.Rat
}

// A term is one output unit on one example.
type term struct {
	example       sumnet.Example
	unit          int
	count, target *big.Rat
}

// A synapse is known by the places of its weight and of the input bits that it reads.
type synapse struct {
	weight int
	inputs []int
}

// input returns the sum of the input bits that the synapse reads in a term's example.
func (s synapse) input(t term) int {
	sum := 0
	for _, i := range s.inputs {
		sum += [2]int{t.example.A, t.example.B}[i%2] >> (i / 2) & 1
	}
	return sum
}

// prepare returns the model of an energy, and checks that the box belongs to it.
func prepare(energy *sumnet.Energy, box interval.Box) (*model, error) {
	m, err := modelOf(energy)
	if err != nil {
		return nil, err
	}
	return m, checkBox(m.params, box)
}

func modelOf(energy *sumnet.Energy) (*model, error) {
	problem, err := describe(energy)
	if err != nil {
		return nil, err
	}
	return problem.model(energy.Params())
}

// model checks the problem. The parameters come in the given order, or in the network's if that is nil.
func (p Problem) model(params []string) (*model, error) {
	network, err := p.network()
	if err != nil {
		return nil, err
	}
	if params == nil {
		params = network.Params()
	}
	m := &model{objective: objective{params: params, problem: &p}, network: network}
	if m.order, err = places(params, network.Params()); err != nil {
		return nil, err
	}
	inputs := network.Inputs()
	for _, u := range p.Units {
		for _, s := range u.Synapses {
			wired := synapse{weight: slices.Index(params, s.Weight)}
			for _, from := range s.From {
				if i := slices.Index(inputs, from); i >= 0 {
					wired.inputs = append(wired.inputs, i)
				}
			}
			m.synapses = append(m.synapses, wired)
		}
	}
	if m.decay, err = parseDecimal("decay", p.Decay); err != nil {
		return nil, err
	}
	if m.decay.Sign() < 0 {
		return nil, fmt.Errorf("the decay must not be negative, and is %s", p.Decay)
	}
	if m.terms, err = p.terms(network.Outputs()); err != nil {
		return nil, err
	}
	m.energy = m.formula()
	return m, nil
}

// network builds the network, if the problem is small enough to check.
func (p Problem) network() (*sumnet.Network, error) {
	var units []sumnet.Unit
	var names []string
	connections := len(p.Units)
	for _, u := range p.Units {
		unit := sumnet.Unit{Name: u.Name, Threshold: u.Threshold}
		if u.Bit != nil {
			unit.Output, unit.Bit = true, *u.Bit
		}
		names = append(names, u.Threshold)
		for _, s := range u.Synapses {
			unit.Synapses = append(unit.Synapses, sumnet.Synapse{Weight: s.Weight, From: s.From})
			names = append(names, s.Weight)
			connections += len(s.From)
		}
		units = append(units, unit)
	}
	if connections > maxConnections {
		return nil, fmt.Errorf("the network has %d units and connections, and a proof takes at most %d",
			connections, maxConnections)
	}
	if err := checkNames(names); err != nil {
		return nil, err
	}
	network, err := sumnet.NewNetwork(p.Bits, units...)
	if err != nil {
		return nil, err
	}
	n := len(network.Params())
	work := float64(len(p.Terms)) * float64(connections*n*n)
	if len(p.Terms) > sumnet.MaxTerms || n > sumnet.MaxParams || work > maxWork {
		return nil, fmt.Errorf("%d terms, %d connections and %d parameters are too many for a proof: "+
			"the limits are %d terms, %d parameters, and %g for terms × connections × parameters²",
			len(p.Terms), connections, n, sumnet.MaxTerms, sumnet.MaxParams, maxWork)
	}
	if len(p.Terms)*connections > maxLength {
		return nil, fmt.Errorf("%d terms and %d connections are too many for a proof: the limit for their product is %d",
			len(p.Terms), connections, maxLength)
	}
	return network, nil
}

var countPattern = regexp.MustCompile(`^[1-9][0-9]{0,8}(/[1-9][0-9]{0,4})?$`)

func (p Problem) terms(outputs []int) ([]term, error) {
	off, err := parseDecimal("delta", p.Delta)
	if err != nil {
		return nil, err
	}
	on := new(big.Rat).Sub(big.NewRat(1, 1), off)
	if off.Sign() <= 0 || off.Cmp(on) >= 0 {
		return nil, fmt.Errorf("δ must lie strictly between 0 and 0.5, not %s", p.Delta)
	}
	if len(p.Terms) == 0 {
		return nil, errors.New("the problem has no terms")
	}
	var terms []term
	for _, t := range p.Terms {
		example := sumnet.Example{Bits: p.Bits, A: t.A, B: t.B}
		if t.A>>p.Bits != 0 || t.B>>p.Bits != 0 {
			return nil, fmt.Errorf("the term %v does not fit in %d bits", example, p.Bits)
		}
		if len(t.On) != len(outputs) {
			return nil, fmt.Errorf("the term %v has %d targets for %d outputs", example, len(t.On), len(outputs))
		}
		if !countPattern.MatchString(t.Count) {
			return nil, fmt.Errorf("the count of the term %v must be a positive whole number or fraction, not %.40q",
				example, t.Count)
		}
		count, _ := new(big.Rat).SetString(t.Count) // it matches the pattern
		for k, unit := range outputs {
			target := off
			if t.On[k] {
				target = on
			}
			terms = append(terms, term{example: example, unit: unit, count: count, target: target})
		}
	}
	return terms, nil
}

// parseDecimal takes a number only as decimal writes it, so it is short and has one reading.
func parseDecimal(name, text string) (*big.Rat, error) {
	if x, err := strconv.ParseFloat(text, 64); err == nil && decimal(x) == text {
		if r, ok := new(big.Rat).SetString(text); ok {
			return r, nil
		}
	}
	return nil, fmt.Errorf("the %s must be a number in its shortest form, such as 0.1 or 1e-05, not %.40q", name, text)
}

var jetArithmetic = sumnet.Arithmetic[jet.Jet]{
	Add: jet.Jet.Add, Sub: jet.Jet.Sub, Mul: jet.Jet.Mul, Neg: jet.Jet.Neg, Activation: jet.Jet.Sigmoid,
}

// activities returns the activity of every unit on one example.
func (m *model) activities(weights []jet.Jet, example sumnet.Example) []jet.Jet {
	// Forward fails only on wrong lengths, and both were checked with the problem.
	inputs := jet.Constants(interval.Around(m.network.Encode(example), 0))
	_, activity, _ := sumnet.Forward(m.network, jetArithmetic, pick(weights, m.order), inputs)
	return activity
}

// formula writes the energy down from the network's description. It does not go through GoMLX.
func (m *model) formula() *formula.Formula {
	b, weights := formula.NewBuilder(len(m.params))
	arithmetic := sumnet.Arithmetic[tape.Ref]{
		Add:        func(x, y tape.Ref) tape.Ref { return b.Apply(tape.Add, x, y) },
		Sub:        func(x, y tape.Ref) tape.Ref { return b.Apply(tape.Sub, x, y) },
		Mul:        func(x, y tape.Ref) tape.Ref { return b.Apply(tape.Mul, x, y) },
		Neg:        func(x tape.Ref) tape.Ref { return b.Apply(tape.Neg, x) },
		Activation: func(x tape.Ref) tape.Ref { return b.Apply(tape.Logistic, x) },
	}
	add, sub, mul := arithmetic.Add, arithmetic.Sub, arithmetic.Mul
	bits := []tape.Ref{b.Rational(big.NewRat(0, 1)), b.Rational(big.NewRat(1, 1))}

	sum := bits[0]
	for _, w := range weights {
		sum = add(sum, mul(w, w))
	}
	sum = mul(sum, b.Rational(m.decay))
	var activity []tape.Ref
	for i, t := range m.terms {
		if i == 0 || t.example != m.terms[i-1].example {
			var inputs []tape.Ref
			for _, bit := range m.network.Encode(t.example) {
				inputs = append(inputs, bits[int(bit)])
			}
			_, activity, _ = sumnet.Forward(m.network, arithmetic, pick(weights, m.order), inputs) // as in activities
		}
		residual := sub(activity[t.unit], b.Rational(t.target))
		sum = add(sum, mul(mul(residual, residual), b.Rational(t.count)))
	}
	return &b.Formula
}
