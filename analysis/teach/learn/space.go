package learn

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/sumnet"
)

const (
	// maxBits is the length of the longest addends that annealing takes.
	maxBits = 10
	// thresholdReach is how many times larger than the largest weight a threshold may be.
	thresholdReach = 3
	// maxSources is how many sources one unit may have. With more, 16 bits would leave each weight too few values.
	maxSources = 250
)

// A unitSet has a bit for each unit. A [teach.Problem] has at most 64.
type unitSet uint64

const everyUnit = ^unitSet(0)

// first returns the lowest unit of a set that is not empty. Units are numbered so that each follows its sources.
func (s unitSet) first() int { return bits.TrailingZeros64(uint64(s)) }

// A term is a parameter times a source. The sources are the units, then the constant 1, then the sums of inputs.
type term struct{ param, source int }

// A unit is a neuron, with indices for names.
type unit struct {
	terms   []term // the threshold first
	output  bool
	bit     int
	readers unitSet
}

// A searchSpace is a problem's network, with the ranges in which annealing may move its parameters.
// The parameters are whole numbers, so sums are exact and agree with sumnet's.
type searchSpace struct {
	problem teach.Problem
	bits    int
	units   []unit
	// sums lists the sums of input bits that some weight multiplies, each as the bits' [sumnet.Network.Places].
	// They are all that the network sees of an example.
	sums [][]int

	reach     int     // the largest weight
	one       int     // the whole number that stands for 1, a power of two
	low, high []int16 // by parameter; equal if it is fixed
	blocks    []block

	tests []sumnet.Example // to be right on these is to be right everywhere
}

func newSearchSpace(p teach.Problem) (*searchSpace, error) {
	tests, err := p.Tests()
	if err != nil {
		return nil, err
	}
	s := &searchSpace{problem: p, bits: p.Network.Bits(), tests: tests}
	if err := checkBits(s.bits); err != nil {
		return nil, err
	}
	s.wire()
	if err := s.setRanges(); err != nil {
		return nil, err
	}
	s.blocks = s.learntBlocks()
	return s, nil
}

func checkBits(bits int) error {
	if bits < 1 || bits > maxBits {
		return fmt.Errorf("the number of bits must be from 1 to %d, not %d", maxBits, bits)
	}
	return nil
}

func (s *searchSpace) wire() {
	network := s.problem.Network
	params, inputs, places, units := network.Params(), network.Inputs(), network.Places(), network.Units()
	constant := len(units)
	for i, described := range units {
		u := unit{output: described.Output, bit: described.Bit,
			terms: []term{{slices.Index(params, described.Threshold), constant}}}
		sums := make([][]int, len(params)) // the input bits that each parameter weighs in this unit
		for _, synapse := range described.Synapses {
			weight := slices.Index(params, synapse.Weight)
			for _, from := range synapse.From {
				if k := slices.Index(inputs, from); k >= 0 {
					sums[weight] = append(sums[weight], places[k])
					continue
				}
				source := slices.IndexFunc(units, func(u sumnet.Unit) bool { return u.Name == from })
				u.terms = append(u.terms, term{weight, source})
				s.units[source].readers |= 1 << i
			}
		}
		var direct []term
		for weight, sum := range sums {
			if sum != nil {
				direct = append(direct, term{weight, constant + 1 + s.indexOfSum(sum)})
			}
		}
		u.terms = slices.Insert(u.terms, 1, direct...)
		s.units = append(s.units, u)
	}
}

// indexOfSum returns the place of a sum in the list, to which it is added if it is new.
func (s *searchSpace) indexOfSum(sum []int) int {
	slices.Sort(sum)
	if k := slices.IndexFunc(s.sums, func(known []int) bool { return slices.Equal(known, sum) }); k >= 0 {
		return k
	}
	s.sums = append(s.sums, sum)
	return len(s.sums) - 1
}

// largest returns the largest value that a source can take.
func (s *searchSpace) largest(source int) int {
	if k := source - len(s.units) - 1; k >= 0 {
		return len(s.sums[k])
	}
	return 1
}

// setRanges makes the ranges as wide as they can be while every net input fits in 16 bits.
func (s *searchSpace) setRanges() error {
	params := s.problem.Network.Params()
	most := 1 // sources of one unit
	reaches := slices.Repeat([]int{thresholdReach}, len(params))
	for _, u := range s.units {
		sources := 0
		for _, t := range u.terms[1:] {
			sources, reaches[t.param] = sources+s.largest(t.source), 1
		}
		most = max(most, sources)
	}
	if most > maxSources {
		return fmt.Errorf("annealing takes units with up to %d sources, not %d", maxSources, most)
	}
	s.reach = math.MaxInt16 / (most + thresholdReach)

	// Fixed parameters set the scale. They are kept small, so that learnt ones can outweigh them.
	const headroom = 4
	largest := 1
	for _, value := range s.problem.Fixed {
		largest = max(largest, value, -value)
	}
	if headroom*largest > s.reach {
		return fmt.Errorf("annealing takes fixed parameters within ±%d on this network, not of size %d", s.reach/headroom,
			largest)
	}
	s.one = 1 << (bits.Len(uint(s.reach/(headroom*largest))) - 1)

	for p, name := range params {
		low, high := -reaches[p]*s.reach, reaches[p]*s.reach
		if value, fixed := s.problem.Fixed[name]; fixed {
			low, high = value*s.one, value*s.one
		} else if slices.Contains(s.problem.Positive, name) {
			low = 1
		}
		s.low, s.high = append(s.low, int16(low)), append(s.high, int16(high))
	}
	return nil
}

// seen returns what the network sees of an example: one byte for each of its sums.
func (s *searchSpace) seen(e sumnet.Example) string {
	values := make([]byte, len(s.sums))
	for k, sum := range s.sums {
		for _, place := range sum {
			values[k] += byte([2]int{e.A, e.B}[place%2] >> (place / 2) & 1)
		}
	}
	return string(values)
}

// tied reports whether the network cannot tell the two bits of any column apart.
func (s *searchSpace) tied() bool {
	for j := range s.bits {
		if s.seen(sumnet.Example{A: 1 << j}) != s.seen(sumnet.Example{B: 1 << j}) {
			return false
		}
	}
	return true
}

func (s *searchSpace) checkExample(e sumnet.Example) error {
	if e.Bits != s.bits || e.A>>s.bits != 0 || e.B>>s.bits != 0 {
		return fmt.Errorf("%v, given with %d bits, is not an addition of two %d-bit numbers", e, e.Bits, s.bits)
	}
	return nil
}

// rightOn runs the weights through sumnet.
func (s *searchSpace) rightOn(weights []float64, examples ...sumnet.Example) (bool, error) {
	for _, e := range examples {
		if got, err := s.problem.Network.Binary(weights, e); err != nil || got != s.problem.Target(e) {
			return false, err
		}
	}
	return true, nil
}
