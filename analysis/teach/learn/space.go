package learn

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/sumnet"
)

// maxBits is the length of the longest addends that annealing takes.
const maxBits = 10

// one is the weight 1. Weights are whole multiples of 2^−15, so sums are exact and never drift.
const one = 1 << 15

// A unit holds the places of its parameters in the network's list.
type unit struct {
	output    bool
	index     int   // its column
	weights   []int // in the order of its synapses, as [sumnet.Adder] lists them
	threshold int
	feeds     []*unit // the observed outputs that read a hidden unit
}

// A searchSpace is a reading's network, with the ranges in which annealing may move its parameters.
type searchSpace struct {
	reading         teach.Reading
	bits            int
	network         *sumnet.Network
	hidden, outputs []*unit
	low, high       []int32          // by parameter; equal if it is fixed
	moves           []move           // one for each parameter that is learnt
	steps           [256]int32       // the sizes of a move
	testSet         []sumnet.Example // a teaching set: to be right on it is to be right everywhere
}

func newSearchSpace(r teach.Reading, bits int) (*searchSpace, error) {
	if bits < 1 || bits > maxBits {
		return nil, fmt.Errorf("the number of bits must be from 1 to %d, not %d", maxBits, bits)
	}
	network, err := r.Network(bits)
	if err != nil {
		return nil, err
	}
	testSet, err := teach.Construction(r, bits)
	if err != nil {
		return nil, err
	}
	params := network.Params()
	s := &searchSpace{reading: r, bits: bits, network: network, testSet: testSet, low: make([]int32, len(params)),
		high: make([]int32, len(params))}
	for i := range s.steps {
		// The carry needs weights as fine as 2^−N, so steps run from 2 down to a quarter of that.
		s.steps[i] = int32(2 * one * math.Exp2(-float64(bits+3)*float64(i)/float64(len(s.steps))))
	}
	for _, described := range network.Units() {
		u := &unit{output: described.Output, index: described.Bit, threshold: slices.Index(params, described.Threshold)}
		for _, synapse := range described.Synapses {
			u.weights = append(u.weights, slices.Index(params, synapse.Weight))
		}
		if u.output {
			s.addOutput(u)
		} else {
			u.index = len(u.weights) - 1
			s.hidden = append(s.hidden, u)
			s.free(u, one)
		}
	}
	if r.Readout == teach.Fixed {
		return s, s.fixOutputs()
	}
	return s, nil
}

func (s *searchSpace) addOutput(u *unit) {
	s.outputs = append(s.outputs, u)
	for _, h := range s.hidden {
		if h.index == u.index || h.index == u.index-1 {
			h.feeds = append(h.feeds, u)
		}
	}
	if s.reading.Readout != teach.Fixed {
		s.free(u, 3*one)
	}
	if s.reading.Readout == teach.Positive && u.index < s.bits {
		s.low[u.weights[0]] = 1
	}
}

// free lets a unit's weights move in ±reach, and its threshold in ±3.
func (s *searchSpace) free(u *unit, reach int32) {
	for j, p := range u.weights {
		s.low[p], s.high[p] = -reach, reach
		s.moves = append(s.moves, move{unit: u, synapse: j, step: 1})
	}
	s.low[u.threshold], s.high[u.threshold] = -3*one, 3*one
	s.moves = append(s.moves, move{unit: u, shift: 1})
}

func (s *searchSpace) fixOutputs() error {
	adder, err := sumnet.Adder(s.bits, sumnet.Tied)
	if err != nil {
		return err
	}
	designed, err := adder.Designed()
	if err != nil {
		return err
	}
	params := s.network.Params()
	for _, u := range s.outputs {
		for _, p := range append([]int{u.threshold}, u.weights...) {
			s.low[p] = int32(one * designed[slices.Index(adder.Params(), params[p])])
			s.high[p] = s.low[p]
		}
	}
	return nil
}

func (s *searchSpace) randomWeights(rng *rand.Rand) []int32 {
	weights := make([]int32, len(s.low))
	for p, low := range s.low {
		weights[p] = low + rng.Int32N(s.high[p]-low+1)
	}
	return weights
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
		if got, err := s.network.Binary(weights, e); err != nil || got != s.reading.Target(e) {
			return false, err
		}
	}
	return true, nil
}
