package teach

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/sumlab-go/sumlab/sumnet"
)

// Limits on a [Problem]. The nine readings of the tied adder have none but [sumnet.MaxBits].
const (
	// MaxInputs is the largest number of inputs that the network may be able to tell apart.
	MaxInputs = 8192
	// maxListedBits bounds N, since the task is asked about all 4^N patterns.
	maxListedBits = 8
	// maxUnits lets one word hold the state of every unit.
	maxUnits = 64
	// maxFanIn bounds the number of units that one unit reads, since the search lists all their states.
	maxFanIn = 8
	// maxCases bounds the memory of a search. A case is one state of the units that a unit reads, on one input.
	maxCases = 1 << 22
	// maxFixed keeps the products of the simplex within 64 bits.
	maxFixed = 1 << 20
)

// A Problem is a network of binary neurons, a task for it, and what is known of its weights beforehand.
// [Reading.Problem] makes those of the paper.
type Problem struct {
	// Network is any that [sumnet.NewNetwork] can make. Its output units are the ones that are observed.
	Network *sumnet.Network
	// Task gives the right answer: the output for bit k should be bit k of Task(A, B). If nil, it is A + B.
	Task func(a, b int) int
	// Fixed holds the parameters that are not learnt. Whole numbers lose nothing, since a binary network
	// stays the same when all its parameters are multiplied by one positive number.
	Fixed map[string]int
	// Positive names the parameters that must be above zero.
	Positive []string
}

// Target returns the right answer to an example, with the bits that are not observed set to 0.
func (p Problem) Target(e sumnet.Example) int { return p.answer(e) & p.observed() }

func (p Problem) answer(e sumnet.Example) int {
	if p.Task == nil {
		return e.Sum()
	}
	return p.Task(e.A, e.B)
}

// observed returns the bits of the answer that have an output unit.
func (p Problem) observed() (mask int) {
	for _, u := range p.Network.Units() {
		if u.Output {
			mask |= 1 << u.Bit
		}
	}
	return mask
}

// Inputs returns one pattern for each input that the network can tell from the others: the 3^N classes if it sees only
// column sums, and the 4^N patterns if it sees every bit. It is an error if the task gives two answers to one input.
func (p Problem) Inputs() ([]sumnet.Example, error) {
	c, err := p.compile()
	if err != nil {
		return nil, err
	}
	if c.known != nil {
		return sumnet.AllClasses(c.bits)
	}
	return examplesOf(c.bits, c.inputs), nil
}

// Tests returns examples that stand for all: a network that the problem allows, and that is right on these, is right
// on every input. They are the [Construction] under a reading of the tied adder, and otherwise all the inputs.
func (p Problem) Tests() ([]sumnet.Example, error) {
	c, err := p.compile()
	if err != nil {
		return nil, err
	}
	if c.known != nil {
		return Construction(*c.known, c.bits)
	}
	return examplesOf(c.bits, c.inputs), nil
}

// Mistakes returns the [Problem.Inputs] on which the binary network with the given weights misses its target.
func (p Problem) Mistakes(weights []float64) ([]sumnet.Example, error) {
	inputs, err := p.Inputs()
	if err != nil {
		return nil, err
	}
	var mistakes []sumnet.Example
	observed := p.observed()
	for _, e := range inputs {
		got, err := p.Network.Binary(weights, e)
		if err != nil {
			return nil, err
		}
		if got != p.answer(e)&observed {
			mistakes = append(mistakes, e)
		}
	}
	return mistakes, nil
}

func (p Problem) check() error {
	if p.Network == nil || p.Network.Bits() == 0 {
		return errors.New("the problem needs a network whose inputs are bits, such as sumnet.NewNetwork makes")
	}
	units, params := p.Network.Units(), p.Network.Params()
	if len(units) > maxUnits {
		return fmt.Errorf("the network may have up to %d units, not %d", maxUnits, len(units))
	}
	for _, u := range units {
		if u.Transfer != sumnet.Logistic {
			return fmt.Errorf("unit %s is %v, but only sigmoid units have a binary form", u.Name, u.Transfer)
		}
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(p.Fixed)), p.Positive) {
		value, fixed := p.Fixed[name]
		switch {
		case !slices.Contains(params, name):
			return fmt.Errorf("%q is none of the network's parameters %v", name, params)
		case value < -maxFixed || value > maxFixed:
			return fmt.Errorf("a fixed parameter must lie within ±%d, and %s is %d", maxFixed, name, value)
		case fixed && value <= 0 && slices.Contains(p.Positive, name):
			return fmt.Errorf("%s cannot be both positive and fixed at %d", name, value)
		}
	}
	return nil
}

// reading reports whether the problem is one of the nine readings of the tied adder, of which much is known.
// It looks at the problem itself, so that one that was edited is not taken for what it was.
func (p Problem) reading() (Reading, bool) {
	if p.Task != nil {
		return Reading{}, false
	}
	r := Reading{}
	if len(p.Fixed) > 0 {
		r.Readout = Fixed
	} else if len(p.Positive) > 0 {
		r.Readout = Positive
	}
	for _, r.Outputs = range []Outputs{All, Low, Single} {
		if first, last := r.observed(p.Network.Bits()); p.observed() != 2<<last-1<<first {
			continue
		}
		q, err := r.Problem(sumnet.TiedAdder, p.Network.Bits())
		return r, err == nil && maps.Equal(p.Fixed, q.Fixed) && slices.Equal(p.Positive, q.Positive) &&
			reflect.DeepEqual(p.Network.Units(), q.Network.Units()) && slices.Equal(p.Network.Places(), q.Network.Places())
	}
	return Reading{}, false
}
