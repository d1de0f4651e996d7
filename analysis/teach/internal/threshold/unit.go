package threshold

import (
	"errors"
	"slices"
)

// A Unit is a linear threshold unit whose weights the solver chooses. Neurons that share weights are one Unit.
type Unit struct {
	solver  *Solver
	labels  []Lit
	weights []int64 // satisfy every label below the solver's current level
	stale   bool    // a newer label disagrees with the weights
	simplex *simplex
}

// NewUnit adds a unit. The search starts from the given weights, and stays near them while it can.
func (s *Solver) NewUnit(weights ...int64) *Unit {
	u := &Unit{solver: s, weights: slices.Clone(weights), simplex: newSimplex(len(weights))}
	s.units = append(s.units, u)
	return u
}

// Fires returns a new variable that is true if w·x > 0 and false if w·x ≤ 0.
// The point x has one coordinate for each weight.
func (u *Unit) Fires(x ...int64) Lit {
	both := slices.Concat(x, x)
	for j, v := range x {
		both[len(x)+j] = -v
	}
	l := u.solver.NewVariable()
	v := u.solver.variable(l)
	v.unit, v.rows = u, [2][]int64{both[:len(x)], both[len(x):]}
	u.labels = append(u.labels, l)
	return l
}

// Point returns the point for which [Unit.Fires] made a variable.
func (s *Solver) Point(l Lit) []int64 { return s.variable(l).rows[0] }

// Weights returns the unit's integer weights, which are a solution after
// [Solver.Solve] has found one. The slice is the unit's own and changes with the next search.
func (u *Unit) Weights() []int64 { return u.weights }

// agrees reports whether the weights of a label's unit make it true.
func (v *variable) agrees(l Lit) bool { return (dot(v.rows[0], v.unit.weights) > 0) == (l&1 == 0) }

// refit finds weights for the labels assigned so far, or a clause that these labels break.
func (u *Unit) refit() (conflict []Lit, err error) {
	s := u.solver
	if slices.ContainsFunc(u.simplex.basis, func(r row) bool { return r.a != nil && s.value[r.lit] != isTrue }) {
		u.simplex.reset()
	}
	s.rows = s.rows[:0]
	for _, l := range u.labels {
		if s.value[l] == isFalse {
			l = l.Not()
		}
		if s.value[l] == isTrue {
			s.rows = append(s.rows, row{s.variable(l).rows[l&1], l})
		}
	}
	feasible, pivots, err := u.simplex.solve(s.rows)
	s.Steps += len(u.labels) + pivots*(len(s.rows)+len(u.weights)*len(u.weights))
	if err != nil {
		return nil, err
	}
	if feasible {
		u.simplex.weights(u.weights)
		return nil, nil
	}
	rows, y := u.simplex.farkas()
	if !refutes(rows, y) {
		return nil, errors.New("internal error: a Farkas vector failed its check")
	}
	s.Refutations++
	for _, r := range rows {
		conflict = append(conflict, r.lit.Not())
	}
	if s.Log != nil {
		s.Log(conflict, y)
	}
	return conflict, nil
}
