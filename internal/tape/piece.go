package tape

import (
	"math"
	"slices"
)

// MostPieces limits the pieces of one term that [Builder.Pieces] keeps apart. Each seam may double them.
const MostPieces = 100

// A piece is the analytic function that a term is on given sides of some seams.
type piece struct {
	sides  []int     // ±k for the two sides of the k-th seam
	values []float64 // at the centre, at the rim, and at each probe
}

// The places of a piece's values.
const (
	atCentre = iota
	atRim
	atProbes
)

// centred takes the place of a seam. Its positive side is the centre itself, which may lie on many seams at once.
const centred = 1

// Pieces continues each piece of a result that holds near the centre to one or more probes, and returns its values.
// A seam is near if it is nearer than the rim, a place in no special direction. Every combination of sides is taken,
// so no piece is missed however thin it is, although some may hold nowhere. Those that agree at all the places,
// as the two of |x|² do, count as one. Pieces returns nil if some term still has more than [MostPieces].
func (t *Builder) Pieces(result Ref, centre, rim []float64, probes [][]float64) (values [][]float64) {
	places := append([][]float64{centre, rim}, probes...)
	whole := func(value func(x []float64) float64) []piece {
		p := piece{values: make([]float64, len(places))}
		for k, x := range places {
			p.values[k] = value(x)
		}
		return []piece{p}
	}
	met, tooMany := seams{}, false
	terms := newInterpreter(t, arithmetic[[]piece]{
		input:    func(i int) []piece { return whole(func(x []float64) float64 { return x[i] }) },
		constant: func(v float64) []piece { return whole(func([]float64) float64 { return v }) },
		apply: func(op Op, operands *[3][]piece) (z []piece) {
			if !tooMany {
				z = met.apply(op, operands)
			}
			tooMany = z == nil
			return z
		},
	})
	for _, p := range terms.at(place{ref: result}) {
		values = append(values, p.values[atProbes:])
	}
	return values
}

// IsPiecewise reports whether some input decides the case of an operation, such as a Max, that a result depends on.
func (t *Builder) IsPiecewise(result Ref) (found bool) {
	varies := make([]bool, len(t.Code))
	for i, needed := range Needed(t.Code, []Ref{result}) {
		in := t.Code[i]
		varies[i] = in.Op == Input || slices.ContainsFunc(in.Operands(), func(r Ref) bool { return varies[r] })
		_, _, piecewise := in.Op.decider([3]float64{})
		found = found || needed && varies[i] && piecewise
	}
	return found
}

// apply returns the pieces of an operation's result, for each combination of its operands' pieces that can meet.
func (s seams) apply(op Op, operands *[3][]piece) (all []piece) {
	u := *operands
	for k := op.Arity(); k < len(u); k++ {
		u[k] = []piece{{}}
	}
	for _, a := range u[0] {
		for _, b := range u[1] {
			for _, c := range u[2] {
				if sides, ok := joined(a.sides, b.sides, c.sides); ok {
					all = s.split(all, op, sides, [3][]float64{a.values, b.values, c.values})
				}
				if len(all) > MostPieces {
					return nil
				}
			}
		}
	}
	if len(all) > 1 && !slices.ContainsFunc(all, all[0].differs) {
		return []piece{{values: all[0].values}}
	}
	return all
}

// differs reports whether two pieces are further apart at some place than a few roundings.
func (p piece) differs(q piece) bool {
	return !slices.EqualFunc(p.values, q.values, func(a, b float64) bool {
		return a == b || math.Abs(a-b) <= 0x1p-50*min(math.Abs(a), math.Abs(b))
	})
}

// joined returns all the sides in some lists, and reports false if two are opposite.
func joined(lists ...[]int) (sides []int, ok bool) {
	sides = slices.Clip(lists[0])
	for _, list := range lists[1:] {
		for _, side := range list {
			if slices.Contains(sides, -side) {
				return nil, false
			}
			if !slices.Contains(sides, side) {
				sides = append(sides, side)
			}
		}
	}
	return sides, true
}
