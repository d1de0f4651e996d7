package threshold

import (
	"slices"
)

// A Lit is a literal, which is a Boolean variable or its negation.
type Lit int32

// Not returns the opposite literal.
func (l Lit) Not() Lit { return l ^ 1 }

// Variable returns the literal without its negation.
func (l Lit) Variable() Lit { return l &^ 1 }

// Is returns the literal that says that l has the given value.
func (l Lit) Is(value bool) Lit {
	if value {
		return l
	}
	return l.Not()
}

const (
	isOpen int8 = iota
	isTrue
	isFalse
)

type variable struct {
	level  int
	reason []Lit // the clause that forced it; nil for a decision
	seen   bool
	last   Lit // the value it had last

	unit *Unit      // nil unless the variable is a label
	rows [2][]int64 // the inequalities that true and false stand for
}

// A watch asks for a clause to be visited when one of its literals becomes false. The blocker is another of its
// literals: if that is true, the clause holds and the visit can be skipped.
type watch struct {
	clause  []Lit
	blocker Lit
}

// A Solver holds variables, units and clauses. More of each may be added between
// searches, and what one search learns serves the next. The zero value is ready to use.
type Solver struct {
	// Refutations counts the Farkas vectors found and checked so far.
	Refutations int
	// Steps measures the work done so far, in a way that is the same on every machine.
	Steps int
	// Log, if set, is given the steps of the proof, and must not keep the slices. A clause either comes with the
	// multipliers that refute its negated literals, or follows from earlier clauses by unit propagation.
	Log func(clause []Lit, multipliers []int64)

	units     []*Unit
	variables []variable
	value     []int8    // by literal
	watches   [][]watch // by literal
	order     queue

	trail               []Lit // true literals, oldest first
	decisions           []int // where each level starts in the trail
	propagated, checked int   // how much of the trail the clauses and the units have seen
	contradiction       bool
	rows                []row // scratch space for the units
}

// NewVariable returns a variable that only clauses constrain.
func (s *Solver) NewVariable() Lit {
	l := Lit(2 * len(s.variables))
	s.variables = append(s.variables, variable{last: l})
	s.value = append(s.value, isOpen, isOpen)
	s.watches = append(s.watches, nil, nil)
	s.order.add()
	return l
}

func (s *Solver) variable(l Lit) *variable { return &s.variables[l/2] }

// Add requires that at least one of the literals is true.
func (s *Solver) Add(lits ...Lit) {
	s.backtrack(0)
	clause := make([]Lit, 0, len(lits))
	for _, l := range lits {
		switch s.value[l] {
		case isTrue:
			return
		case isOpen:
			clause = append(clause, l)
		}
	}
	slices.Sort(clause)
	clause = slices.Compact(clause)
	switch len(clause) {
	case 0:
		s.contradiction = true
	case 1:
		s.assign(clause[0], nil)
	default:
		s.watch(clause)
	}
}

// Solve reports whether some weights satisfy every clause with the assumed literal true.
// If so, the units hold them. It calls stop at every conflict, and gives up if that returns an error.
// After an error the solver is of no further use.
func (s *Solver) Solve(stop func() error, assumed Lit) (bool, error) {
	s.backtrack(0)
	for !s.contradiction {
		conflict, err := s.deduce()
		switch {
		case err != nil:
			return false, err
		case conflict != nil:
			if err := stop(); err != nil {
				return false, err
			}
			s.learn(conflict)
		case s.value[assumed] == isFalse:
			return false, nil
		case s.value[assumed] == isOpen:
			s.decide(assumed)
		default:
			l, ok := s.choose()
			if !ok {
				return true, nil
			}
			s.decide(l)
		}
	}
	return false, nil
}

// choose picks the open variable that was last in a conflict. A label takes the
// value that its unit's weights already give it.
func (s *Solver) choose() (Lit, bool) {
	i, ok := s.order.first(func(i int) bool { return s.value[2*i] == isOpen })
	if !ok {
		return 0, false
	}
	v := &s.variables[i]
	if v.unit != nil && !v.agrees(v.last) {
		return v.last.Not(), true
	}
	return v.last, true
}

func (s *Solver) decide(l Lit) {
	s.decisions = append(s.decisions, len(s.trail))
	s.assign(l, nil)
}

func (s *Solver) assign(l Lit, reason []Lit) {
	s.value[l], s.value[l.Not()] = isTrue, isFalse
	v := s.variable(l)
	v.level, v.reason, v.last = len(s.decisions), reason, l
	s.trail = append(s.trail, l)
}

func (s *Solver) backtrack(level int) {
	if level >= len(s.decisions) {
		return
	}
	keep := s.decisions[level]
	for _, l := range s.trail[keep:] {
		s.value[l], s.value[l.Not()] = isOpen, isOpen
		s.order.reopen(int(l / 2))
	}
	s.trail, s.decisions = s.trail[:keep], s.decisions[:level]
	s.propagated, s.checked = keep, keep
	for _, u := range s.units {
		u.stale = false
	}
}

// deduce follows the clauses, then asks the units. It returns a clause that is false, if any.
func (s *Solver) deduce() (conflict []Lit, err error) {
	for ; s.propagated < len(s.trail); s.propagated++ {
		if conflict := s.propagate(s.trail[s.propagated].Not()); conflict != nil {
			return conflict, nil
		}
	}
	for _, l := range s.trail[s.checked:] {
		if v := s.variable(l); v.unit != nil && !v.unit.stale {
			v.unit.stale = !v.agrees(l)
		}
	}
	s.checked = len(s.trail)
	for _, u := range s.units {
		if u.stale {
			u.stale = false
			if conflict, err := u.refit(); conflict != nil || err != nil {
				return conflict, err
			}
		}
	}
	return nil, nil
}

// watch makes a clause wait on its first two literals.
func (s *Solver) watch(clause []Lit) {
	s.watches[clause[0]] = append(s.watches[clause[0]], watch{clause, clause[1]})
	s.watches[clause[1]] = append(s.watches[clause[1]], watch{clause, clause[0]})
}

// propagate visits the clauses that watch a literal that has become false.
func (s *Solver) propagate(l Lit) (conflict []Lit) {
	s.Steps += 1 + len(s.watches[l])
	kept := s.watches[l][:0]
	for _, w := range s.watches[l] {
		if conflict != nil || s.value[w.blocker] == isTrue {
			kept = append(kept, w)
			continue
		}
		c := w.clause
		if c[0] == l {
			c[0], c[1] = c[1], l
		}
		w.blocker = c[0]
		if s.value[c[0]] != isTrue {
			if i := slices.IndexFunc(c[2:], func(m Lit) bool { return s.value[m] != isFalse }); i >= 0 {
				c[1], c[i+2] = c[i+2], l
				s.watches[c[1]] = append(s.watches[c[1]], w)
				continue
			}
			if s.value[c[0]] == isFalse {
				conflict = c
			} else {
				s.assign(c[0], c)
			}
		}
		kept = append(kept, w)
	}
	s.watches[l] = kept
	return conflict
}
