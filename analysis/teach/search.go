package teach

import (
	"github.com/sumlab-go/sumlab/analysis/teach/internal/threshold"
)

// A search ranges over all the networks that a problem allows, and that are right on some inputs.
type search struct {
	*encoding
	stop  func() error // is asked now and then, and ends the search with its error
	found []int64      // the weights of the last network that was found
	shown []class      // every network must be right on these
	used  []class      // those of the shown classes that have been given to the solver
}

func (c *circuit) newSearch(stop func() error, shown []class) *search {
	s := &search{encoding: newEncoding(c), stop: stop, shown: shown}
	if c.known != nil && c.known.Readout != Fixed {
		// The tied adder's outputs can make up for a negated hidden unit, so one state of each is ours to choose.
		for i := range c.outputs[0] {
			s.solver.Add(s.state(i, ones(c.bits).word()).Not())
		}
	}
	return s
}

// find looks for a network that is right on the shown classes and makes goal true. The solver is
// given an example only once a network has got it wrong, so a large set costs little.
func (s *search) find(goal threshold.Lit) (bool, error) {
	for {
		if found, err := s.solver.Solve(s.stop, goal); !found {
			return false, err
		}
		if err := s.stop(); err != nil {
			return false, err
		}
		if s.found = s.weights(); !s.requireViolated() {
			return true, nil
		}
	}
}

// wrongOn returns a gate that the network just found gets wrong on an input, or −1.
func (s *search) wrongOn(input class) int {
	s.solver.Steps += len(s.gates)
	return s.firstWrong(s.found, input)
}

// requireViolated looks for a shown class that the current network gets wrong, and requires it to be right from
// now on. It reports whether there was one.
func (s *search) requireViolated() bool {
	for _, c := range s.shown {
		if i := s.wrongOn(c); i >= 0 {
			s.require(i, c)
			return true
		}
	}
	return false
}

func (s *search) require(i int, c class) {
	s.solver.Add(s.right(i, c))
	s.used = append(s.used, c)
}

// requireProbes requires, at once, every probe that is among the shown classes. No network can be wrong
// on those, and this saves finding that out by a search for each.
func (s *search) requireProbes() {
	for _, i := range s.outputs {
		cone, unseen := s.gates[i].cone, map[uint32]bool{}
		for _, p := range s.probes(i) {
			unseen[p.word()&cone] = true
		}
		for _, c := range s.shown {
			if p := c.word() & cone; unseen[p] {
				delete(unseen, p)
				s.require(i, c)
			}
		}
	}
}

// refute looks for a network that is right on the shown classes and wrong on a probe, and returns that probe.
func (s *search) refute() (wrong class, found bool, err error) {
	s.requireProbes()
	for _, i := range s.outputs {
		for _, p := range s.probes(i) {
			if found, err := s.find(s.right(i, p).Not()); found || err != nil {
				return p, found, err
			}
		}
	}
	return class{}, false, nil
}
