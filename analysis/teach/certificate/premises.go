package certificate

import (
	"encoding/binary"
	"maps"
	"math/big"
	"slices"

	"github.com/sumlab-go/sumlab/sumnet"
)

// maxCases bounds the memory of a check. A case is one state of the units that a unit reads, on one input.
const maxCases = 1 << 22

// A form is constant + Σ coefficient·parameter, over the parameters that are learnt.
type form struct {
	coefficients map[string]int64
	constant     int64
}

// A model derives clauses from a network. Every one of them is true, whatever the weights,
// once each variable is read as the statement that it names.
type model struct {
	clauses
	network *sumnet.Network
	units   []sumnet.Unit
	inputs  []string
	fixed   map[string]int

	forms  map[literal]form   // of the variables that say that a form is above zero
	named  map[string]literal // a statement has one variable, however often it comes up
	states map[[2]int][]literal
	cases  int
}

func newModel(n *sumnet.Network, fixed map[string]int) *model {
	m := &model{
		network: n, units: n.Units(), inputs: n.Inputs(), fixed: fixed,
		forms: map[literal]form{}, named: map[string]literal{}, states: map[[2]int][]literal{},
	}
	m.add(m.newVariable()) // always
	return m
}

// aboveZero returns the literal that says that constant + Σ coefficient·parameter > 0.
func (m *model) aboveZero(coefficients map[string]int64, constant int64) literal {
	f := form{map[string]int64{}, constant}
	for name, times := range coefficients {
		if value, ok := m.fixed[name]; ok {
			f.constant += times * int64(value)
		} else if times != 0 {
			f.coefficients[name] = times
		}
	}
	if len(f.coefficients) == 0 {
		return always.is(f.constant > 0)
	}
	key := binary.AppendVarint([]byte{'f'}, f.constant)
	for _, name := range slices.Sorted(maps.Keys(f.coefficients)) {
		key = append(binary.AppendVarint(binary.AppendVarint(key, f.coefficients[name]), int64(len(name))), name...)
	}
	l, ok := m.named[string(key)]
	if !ok {
		l = m.newVariable()
		m.named[string(key)], m.forms[l] = l, f
	}
	return l
}

// on returns, for each unit, the literal that says that it is on for an input.
func (m *model) on(input [2]int) ([]literal, error) {
	if states, ok := m.states[input]; ok {
		return states, nil
	}
	sources := map[string]literal{}
	for i, bit := range m.network.Encode(sumnet.Example{Bits: m.network.Bits(), A: input[0], B: input[1]}) {
		sources[m.inputs[i]] = always.is(bit == 1)
	}
	states := make([]literal, len(m.units))
	for i, u := range m.units {
		var err error
		if states[i], err = m.state(i, sources); err != nil {
			return nil, err
		}
		sources[u.Name] = states[i]
	}
	m.states[input] = states
	return states, nil
}

// state returns the literal that says that unit i is on, given those of its sources.
func (m *model) state(i int, sources map[string]literal) (literal, error) {
	// The net input is the sure part, and one weight more for each open source that is on.
	u := m.units[i]
	sure := map[string]int64{u.Threshold: -1}
	var open []literal
	var weights [][]string // of each open source
	var reads []byte
	for j, s := range u.Synapses {
		for _, name := range s.From {
			switch l := sources[name]; l {
			case always:
				sure[s.Weight]++
			case always.not():
			default:
				if !slices.Contains(open, l) {
					open, weights = append(open, l), append(weights, nil)
				}
				k := slices.Index(open, l)
				weights[k] = append(weights[k], s.Weight)
				reads = binary.AppendVarint(binary.AppendVarint(reads, int64(j)), int64(l))
			}
		}
	}
	key := binary.AppendVarint([]byte{'s'}, int64(i))
	for _, s := range u.Synapses {
		key = binary.AppendVarint(key, sure[s.Weight])
	}
	key = append(key, reads...)
	on, ok := m.named[string(key)]
	switch {
	case ok:
		return on, nil
	case len(open) == 0:
		m.named[string(key)] = m.aboveZero(sure, 0)
		return m.named[string(key)], nil
	}
	if m.cases += 1 << min(len(open), 30); m.cases > maxCases {
		return 0, errTooLarge
	}
	on = m.newVariable()
	m.named[string(key)] = on
	for row := range 1 << len(open) {
		net, otherwise := maps.Clone(sure), make([]literal, len(open))
		for k, l := range open {
			otherwise[k] = l.is(row>>k&1 == 0)
			for _, name := range weights[k] {
				net[name] += int64(row >> k & 1)
			}
		}
		fires := m.aboveZero(net, 0)
		m.add(append(otherwise, fires.not(), on)...)
		m.add(append(otherwise, fires, on.not())...)
	}
	return on, nil
}

// refutes checks a Farkas vector. To deny the literal f > 0 is to say −f ≥ 0, and to deny its negation is to say
// f > 0. If positive multiples of those cancel every parameter, they leave a claim about a number, which must be false.
func (m *model) refutes(clause []literal, multipliers []int64) bool {
	sums, constant, strict := map[string]*big.Int{}, new(big.Int), false
	for k, l := range clause {
		f, isForm := m.forms[l&^1]
		if !isForm || multipliers[k] <= 0 {
			return false
		}
		y := big.NewInt(-multipliers[k])
		if l&1 == 1 {
			y, strict = y.Neg(y), true
		}
		constant.Add(constant, new(big.Int).Mul(y, big.NewInt(f.constant)))
		for name, times := range f.coefficients {
			term := new(big.Int).Mul(y, big.NewInt(times))
			if sum, ok := sums[name]; ok {
				term.Add(term, sum)
			}
			sums[name] = term
		}
	}
	for _, sum := range sums {
		if sum.Sign() != 0 {
			return false
		}
	}
	return constant.Sign() < 0 || strict && constant.Sign() == 0
}
