package certificate

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	// maxBits bounds N where all 4^N inputs are checked.
	maxBits = 8
	// maxFixed keeps a unit's constant far within 64 bits.
	maxFixed = 1 << 20
)

// ErrNotProved is wrapped by the error for a proof that does not go through. The examples may teach all the same.
var ErrNotProved = errors.New("not proved")

var errTooLarge = errors.New("the network has too many units and inputs to be checked")

func notProved(reason string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrNotProved, fmt.Sprintf(reason, args...))
}

// Verify checks the certificate, and returns what it proves.
func (c *Certificate) Verify(ctx context.Context) (*Theorem, error) {
	if err := c.checkStatement(); err != nil {
		return nil, err
	}
	if c.ProbeLemma && (c.Answers != nil || !c.partOf(sumnet.TiedAdder)) {
		return nil, notProved("the probe lemma holds only for addition by the tied adder")
	}
	if err := c.checkSolution(ctx); err != nil {
		return nil, err
	}

	m := newModel(c.Network, c.Fixed)
	for _, name := range c.Positive {
		m.add(m.aboveZero(map[string]int64{name: 1}, 0))
	}
	for _, e := range c.Examples {
		right, err := c.right(ctx, m, e)
		if err != nil {
			return nil, err
		}
		for _, l := range right {
			m.add(l)
		}
	}
	// The clauses of all the goals come before the steps, which may use any of them.
	inputs, goals := c.inputs(), [][]literal(nil)
	for _, input := range inputs {
		right, err := c.right(ctx, m, input)
		if err != nil {
			return nil, err
		}
		goals = append(goals, right)
	}
	if err := c.checkSteps(ctx, m); err != nil {
		return nil, err
	}
	for i, input := range inputs {
		for k, unit := range c.Network.Outputs() {
			u := m.units[unit]
			if (!c.ProbeLemma || isProbe(input, u.Bit, c.Network.Bits())) && !m.imply(goals[i][k]) {
				return nil, notProved("the steps do not show that %q is right on the input %v", u.Name, input)
			}
		}
	}
	return c.theorem(), nil
}

// checkStatement refuses a certificate that does not state a question.
func (c *Certificate) checkStatement() error {
	if c.Kind != Kind || c.Format != Format {
		return ErrOtherKind
	}
	if c.Network == nil || c.Network.Bits() < 1 {
		return errors.New("the certificate has no network whose inputs are bits")
	}
	bits, params := c.Network.Bits(), c.Network.Params()
	switch {
	case slices.ContainsFunc(c.Network.Units(), func(u sumnet.Unit) bool { return u.Transfer != sumnet.Logistic }):
		return errors.New("only sigmoid units have a binary form")
	case bits > maxBits && !c.ProbeLemma:
		return fmt.Errorf("without the probe lemma the number of bits may be up to %d, not %d", maxBits, bits)
	case c.Answers != nil && len(c.Answers) != 1<<(2*bits):
		return fmt.Errorf("the task has %d answers for %d inputs", len(c.Answers), 1<<(2*bits))
	case slices.ContainsFunc(c.Examples, func(e [2]int) bool { return !c.isInput(e) }):
		return fmt.Errorf("an example is not a pair of %d-bit numbers", bits)
	case len(c.Solution) != len(params) || slices.ContainsFunc(c.Solution, func(f Fraction) bool { return f[1] <= 0 }):
		return fmt.Errorf("the solution is not %d fractions, one for each parameter", len(params))
	case slices.ContainsFunc(c.Positive, func(name string) bool { return !slices.Contains(params, name) }):
		return fmt.Errorf("the positive parameters %q are not all the network's", c.Positive)
	}
	for name, value := range c.Fixed {
		if !slices.Contains(params, name) || value < -maxFixed || value > maxFixed {
			return fmt.Errorf("%q = %d is not a parameter of the network within ±%d", name, value, maxFixed)
		}
	}
	return nil
}

func (c *Certificate) isInput(e [2]int) bool { return (e[0]|e[1])>>c.Network.Bits() == 0 }

// wants reports whether the task asks for a bit to be on.
func (c *Certificate) wants(input [2]int, bit int) bool {
	answer := input[0] + input[1]
	if c.Answers != nil {
		answer = c.Answers[input[0]+input[1]<<c.Network.Bits()]
	}
	return answer>>bit&1 == 1
}

// right returns, for each output, the literal that says that it is right on an input.
func (c *Certificate) right(ctx context.Context, m *model, input [2]int) (right []literal, err error) {
	on, err := m.on(input)
	if err != nil {
		return nil, err
	}
	for _, i := range c.Network.Outputs() {
		right = append(right, on[i].is(c.wants(input, m.units[i].Bit)))
	}
	return right, ctx.Err()
}

// checkSolution runs the solution on the examples, in rational numbers.
func (c *Certificate) checkSolution(ctx context.Context) error {
	var weights []*big.Rat
	for i, name := range c.Network.Params() {
		w := c.Solution[i].rat()
		if value, fixed := c.Fixed[name]; fixed && w.Cmp(big.NewRat(int64(value), 1)) != 0 ||
			slices.Contains(c.Positive, name) && w.Sign() <= 0 {
			return notProved("the solution's value of %q is not allowed", name)
		}
		weights = append(weights, w)
	}
	exact := sumnet.Arithmetic[*big.Rat]{
		Add:        func(a, b *big.Rat) *big.Rat { return new(big.Rat).Add(a, b) },
		Sub:        func(a, b *big.Rat) *big.Rat { return new(big.Rat).Sub(a, b) },
		Mul:        func(a, b *big.Rat) *big.Rat { return new(big.Rat).Mul(a, b) },
		Neg:        func(a *big.Rat) *big.Rat { return new(big.Rat).Neg(a) },
		Activation: func(a *big.Rat) *big.Rat { return big.NewRat(int64(max(a.Sign(), 0)), 1) },
	}
	units := c.Network.Units()
	for _, e := range c.Examples {
		var inputs []*big.Rat
		for _, bit := range c.Network.Encode(sumnet.Example{Bits: c.Network.Bits(), A: e[0], B: e[1]}) {
			inputs = append(inputs, big.NewRat(int64(bit), 1))
		}
		_, activity, err := sumnet.Forward(c.Network, exact, weights, inputs)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		for i, u := range units {
			if u.Output && (activity[i].Sign() > 0) != c.wants(e, u.Bit) {
				return notProved("the solution is wrong on the example %v", e)
			}
		}
	}
	return nil
}

func (c *Certificate) checkSteps(ctx context.Context, m *model) error {
	literals := map[int]literal{}
	for i, v := range c.Variables {
		l, err := c.meaning(m, v)
		if err != nil {
			return fmt.Errorf("variable %d: %w", i+1, err)
		}
		literals[i+1], literals[-i-1] = l, l.not()
	}
	for i, step := range c.Steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		clause := make([]literal, len(step.Clause))
		for k, number := range step.Clause {
			var ok bool
			if clause[k], ok = literals[number]; !ok {
				return fmt.Errorf("step %d has the literal %d, but there are %d variables", i+1, number, len(c.Variables))
			}
		}
		if step.Farkas == nil && !m.imply(clause...) {
			return notProved("step %d does not follow by unit propagation", i+1)
		}
		if step.Farkas != nil && (len(step.Farkas) != len(clause) || !m.refutes(clause, step.Farkas)) {
			return notProved("the Farkas vector of step %d gives no contradiction", i+1)
		}
		m.add(clause...)
	}
	return nil
}

// meaning returns the model's literal for the statement that a variable names.
func (c *Certificate) meaning(m *model, v Variable) (literal, error) {
	if v.Unit == "" {
		for name := range v.Form {
			if _, fixed := c.Fixed[name]; fixed {
				return 0, fmt.Errorf("%q is fixed, and belongs in the constant", name)
			}
		}
		return m.aboveZero(v.Form, v.Constant), nil
	}
	i := slices.IndexFunc(m.units, func(u sumnet.Unit) bool { return u.Name == v.Unit })
	if i < 0 || !c.isInput(v.Input) {
		return 0, fmt.Errorf("the network has no unit %q, or no input %v", v.Unit, v.Input)
	}
	on, err := m.on(v.Input)
	if err != nil {
		return 0, err
	}
	return on[i], nil
}

// inputs returns those on which an output must be shown to be right: all of them, or the probes of every output.
func (c *Certificate) inputs() (inputs [][2]int) {
	bits := c.Network.Bits()
	if !c.ProbeLemma {
		for i := range 1 << (2 * bits) {
			inputs = append(inputs, [2]int{i % (1 << bits), i >> bits})
		}
		return inputs
	}
	for bit := range bits + 1 {
		inputs = append(inputs, probes(bit, bits)...)
	}
	return inputs
}

// probes returns the probes of output i of the tied adder. The core K_i is 1…1 and every 1…120…0, over i columns.
// The top output's probes are K_N. Any other has 0, 1 or 2 in its own column, over a member of K_i or over 0…0.
func probes(i, bits int) (all [][2]int) {
	ones := 1<<i - 1
	core := [][2]int{{ones, 0}}
	for j := range i {
		core = append(core, [2]int{ones >> j << j, 1 << j})
	}
	if i == bits {
		return core
	}
	for _, low := range append(core, [2]int{}) {
		all = append(all, low, [2]int{low[0] | 1<<i, low[1]}, [2]int{low[0] | 1<<i, low[1] | 1<<i})
	}
	return all
}

func isProbe(input [2]int, i, bits int) bool { return slices.Contains(probes(i, bits), input) }
