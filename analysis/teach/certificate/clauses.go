package certificate

import "slices"

// A literal is 2v for the variable v, and 2v + 1 for its negation.
type literal int32

// always is the variable that is true.
const always literal = 0

func (l literal) not() literal { return l ^ 1 }

// is returns the literal that says that l has the given value.
func (l literal) is(value bool) literal {
	if value {
		return l
	}
	return l.not()
}

// clauses holds what is known to be true, and draws its consequences by unit propagation.
type clauses struct {
	holds    []bool        // by literal
	watchers [][][]literal // by literal: the clauses that have it in one of their first two places
	trail    []literal     // the literals that hold, oldest first
}

func (c *clauses) newVariable() literal {
	c.holds, c.watchers = append(c.holds, false, false), append(c.watchers, nil, nil)
	return literal(len(c.holds) - 2)
}

// add takes a clause to be true. It must not contradict the others, and none does that follows from premises which
// some weights satisfy.
func (c *clauses) add(clause ...literal) {
	if slices.ContainsFunc(clause, func(l literal) bool { return c.holds[l] }) {
		return
	}
	clause = slices.DeleteFunc(slices.Clone(clause), func(l literal) bool { return c.holds[l.not()] })
	slices.Sort(clause)
	switch clause = slices.Compact(clause); len(clause) {
	case 0: // Forgetting a clause can only make a proof fail.
	case 1:
		c.assume(clause[0])
	default:
		c.watchers[clause[0]] = append(c.watchers[clause[0]], clause)
		c.watchers[clause[1]] = append(c.watchers[clause[1]], clause)
	}
}

// imply reports whether denying every literal of a clause leads to a contradiction.
func (c *clauses) imply(clause ...literal) bool {
	known := len(c.trail)
	refuted := slices.ContainsFunc(clause, func(l literal) bool { return !c.assume(l.not()) })
	for _, l := range c.trail[known:] {
		c.holds[l] = false
	}
	c.trail = c.trail[:known]
	return refuted
}

// assume makes a literal true, and with it every literal that is the last hope of a clause.
// It returns false if that leads to a contradiction.
func (c *clauses) assume(l literal) bool {
	next := len(c.trail)
	consistent := c.set(l)
	for ; consistent && next < len(c.trail); next++ {
		failed := c.trail[next].not()
		waiting := c.watchers[failed][:0]
		for _, clause := range c.watchers[failed] {
			if clause[0] == failed {
				clause[0], clause[1] = clause[1], failed
			}
			if consistent && !c.holds[clause[0]] {
				if i := slices.IndexFunc(clause[2:], func(m literal) bool { return !c.holds[m.not()] }); i >= 0 {
					clause[1], clause[2+i] = clause[2+i], failed
					c.watchers[clause[1]] = append(c.watchers[clause[1]], clause)
					continue
				}
				consistent = c.set(clause[0])
			}
			waiting = append(waiting, clause)
		}
		c.watchers[failed] = waiting
	}
	return consistent
}

func (c *clauses) set(l literal) (consistent bool) {
	if !c.holds[l] && !c.holds[l.not()] {
		c.holds[l], c.trail = true, append(c.trail, l)
	}
	return c.holds[l]
}
