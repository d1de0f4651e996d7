package threshold

import "slices"

// learn analyses a clause that has become false. It resolves that clause with the reasons for its literals until
// only one literal of the present level is left, which is called the first unique implication point. It adds the
// resulting clause, and backtracks to the level at which that clause forces its one literal.
func (s *Solver) learn(conflict []Lit) {
	level := len(s.decisions)
	if level == 0 {
		s.contradiction = true
		return
	}
	clause := []Lit{0} // the first place is for the one literal of this level
	var met []int
	for pending, i := 0, len(s.trail); ; {
		for _, l := range conflict {
			if v := s.variable(l); !v.seen && v.level > 0 {
				v.seen, met = true, append(met, int(l/2))
				if v.level == level {
					pending++
				} else {
					clause = append(clause, l)
				}
			}
		}
		for i--; !s.variable(s.trail[i]).seen; {
			i--
		}
		if pending--; pending == 0 {
			clause[0] = s.trail[i].Not()
			break
		}
		conflict = s.variable(s.trail[i]).reason
	}
	clause = clause[:1+len(slices.DeleteFunc(clause[1:], s.implied))]
	for _, i := range met {
		s.variables[i].seen = false
	}
	s.order.promote(met)
	if s.Log != nil {
		s.Log(clause, nil)
	}

	back := 0
	for i := 1; i < len(clause); i++ {
		if at := s.variable(clause[i]).level; at > back {
			back, clause[1], clause[i] = at, clause[i], clause[1]
		}
	}
	s.backtrack(back)
	if len(clause) > 1 {
		s.watch(clause)
	}
	s.assign(clause[0], clause)
}

// implied reports whether the rest of the clause being learnt makes a literal needless.
func (s *Solver) implied(l Lit) bool {
	reason := s.variable(l).reason
	return reason != nil && !slices.ContainsFunc(reason, func(m Lit) bool {
		v := s.variable(m)
		return !v.seen && v.level > 0
	})
}
