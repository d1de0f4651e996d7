package teach

import (
	"context"

	"github.com/sumlab-go/sumlab/analysis/teach/internal/threshold"
)

// A unitOnInput names one unit on one input. The input holds only the columns that the unit can depend on.
type unitOnInput struct {
	unit  int
	input class
}

// A search ranges over all the networks that a reading allows. Its unknowns are what
// each hidden unit answers on each input, and the truth table of each output unit.
type search struct {
	network // the solver's current weights
	solver  threshold.Solver
	units   []*threshold.Unit            // hidden
	tables  []map[[3]int64]threshold.Lit // by centred column sum, hidden i and hidden i−1
	never   threshold.Lit                // stands for a hidden unit that does not exist
	labels  map[unitOnInput]threshold.Lit
	rights  map[unitOnInput]threshold.Lit
	shown   []class // every network must be right on these
	used    []class // those of the shown classes that have been given to the solver
	runs    int     // how often a network has been run on an example
}

// newSearch returns a search among the networks that are right on the shown classes.
func newSearch(r Reading, bits int, shown []class) *search {
	s := &search{
		network: designedNetwork(r, bits), shown: shown,
		labels: map[unitOnInput]threshold.Lit{}, rights: map[unitOnInput]threshold.Lit{},
		tables: make([]map[[3]int64]threshold.Lit, bits+1),
	}
	s.never = s.solver.NewVariable()
	s.solver.Add(s.never.Not())
	for i, w := range s.hidden {
		s.units = append(s.units, s.solver.NewUnit(w...))
		s.hidden[i] = s.units[i].Weights()
		if r.Readout != Fixed {
			// Output units can make up for a negated hidden unit, so one of its labels is ours to choose.
			s.solver.Add(s.label(i, ones(bits)).Not())
		}
	}
	for i := s.first; i <= s.last; i++ {
		s.addOutput(i, r.Readout)
	}
	return s
}

func (s *search) addOutput(i int, readout Readout) {
	w := s.output[i]
	unit := s.solver.NewUnit(w...)
	s.output[i], s.tables[i] = unit.Weights(), map[[3]int64]threshold.Lit{}
	for row := range int64(12) {
		direct, own, below := row/4-1, row/2%2, row%2
		if i == s.bits && (direct != 0 || own != 0) || i == 0 && below != 0 {
			continue
		}
		on := unit.Fires(direct, own, below, -1)
		s.tables[i][[3]int64{direct, own, below}] = on
		if readout == Fixed {
			s.solver.Add(on.Is(w[0]*direct+w[1]*own+w[2]*below > w[3]))
		}
	}
	if readout == Positive && i < s.bits {
		s.solver.Add(unit.Fires(1, 0, 0, 0))
	}
}

// label returns the variable that says that hidden unit i fires on a class.
func (s *search) label(i int, c class) threshold.Lit {
	if i < 0 || i == s.bits {
		return s.never
	}
	at := unitOnInput{i, c.low(i + 1)}
	l, ok := s.labels[at]
	if !ok {
		x := make([]int64, i+2)
		for j := range i + 1 {
			x[j] = int64(c.column(j) - 1)
		}
		x[i+1] = -1
		l = s.units[i].Fires(x...)
		s.labels[at] = l
	}
	return l
}

// right returns the variable that says that output i is right on a class.
func (s *search) right(i int, c class) threshold.Lit {
	at := unitOnInput{i, c.low(i + 1)}
	l, ok := s.rights[at]
	if !ok {
		l = s.solver.NewVariable()
		s.rights[at] = l
		s.implies(l, i, c, c.sumBit(i))
		s.implies(l.Not(), i, c, !c.sumBit(i))
	}
	return l
}

// implies adds the clauses by which l makes output i give an answer on a class.
func (s *search) implies(l threshold.Lit, i int, c class, answer bool) {
	own, below := s.label(i, c), s.label(i-1, c)
	for row := range int64(4) {
		if on, ok := s.tables[i][[3]int64{s.direct(i, c), row / 2, row % 2}]; ok {
			s.solver.Add(l.Not(), own.Is(row/2 == 0), below.Is(row%2 == 0), on.Is(answer))
		}
	}
}

// find looks for a network that is right on the shown classes and makes goal true. The solver is
// given an example only once a network has got it wrong, so a large set costs little.
func (s *search) find(ctx context.Context, goal threshold.Lit) (bool, error) {
	for {
		if found, err := s.solver.Solve(ctx, goal); !found {
			return false, err
		}
		if err := ctx.Err(); err != nil {
			return false, err
		}
		if !s.requireViolated() {
			return true, nil
		}
	}
}

// requireViolated looks for a shown class that the current network gets wrong, and requires it to be right from
// now on. It reports whether there was one.
func (s *search) requireViolated() bool {
	for _, c := range s.shown {
		s.runs++
		if i := s.firstWrong(c); i >= 0 {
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

// requireProbes requires, at once, every one of the [probes] that is among the shown classes. No network can be wrong
// on those, and this saves finding that out by a search for each.
func (s *search) requireProbes() {
	for i := s.first; i <= s.last; i++ {
		unseen := map[class]bool{}
		for _, p := range probes(i, s.bits) {
			unseen[p] = true
		}
		for _, c := range s.shown {
			if p := c.low(i + 1); unseen[p] {
				delete(unseen, p)
				s.require(i, c)
			}
		}
	}
}

// probes returns a few inputs that stand for all: if output i is right on these, it is right everywhere. They have
// 0, 1 or 2 in column i, and below it either a member of the core or 0…0. docs/teaching.md has the proof.
func probes(i, bits int) []class {
	if i == bits {
		return core(bits)
	}
	return withTopColumn(i, union(core(i), []class{{}}), 0, 1, 2)
}

// refute looks for a network that is right on the shown classes and wrong on a probe, and returns that probe.
func (s *search) refute(ctx context.Context) (wrong class, found bool, err error) {
	s.requireProbes()
	for i := s.first; i <= s.last; i++ {
		for _, p := range probes(i, s.bits) {
			if found, err := s.find(ctx, s.right(i, p).Not()); found || err != nil {
				return p, found, err
			}
		}
	}
	return class{}, false, nil
}
