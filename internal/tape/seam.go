package tape

import "math"

// seams numbers the seams that have been met. Each is known by its signed distances from the rim and from a probe,
// so max(x, 0) and |−x| are found to change their cases together.
type seams map[[2]float64]int

// side returns the number of the side of a seam on which its distances are positive.
func (s seams) side(rim, probe float64) int {
	number, known := s[[2]float64{rim, probe}]
	if !known {
		number = centred + 1 + len(s)
		s[[2]float64{-rim, -probe}], s[[2]float64{rim, probe}] = -number, number
	}
	return number
}

// split appends the pieces that an operation makes of one piece of each operand, which hold on the given sides.
func (s seams) split(all []piece, op Op, sides []int, operands [3][]float64) []piece {
	at := func(k int) (x [3]float64) {
		for i := range op.Arity() {
			x[i] = operands[i][k]
		}
		return x
	}
	add := func(decider float64, more ...int) {
		if sides, ok := joined(sides, more); ok {
			p := piece{sides, make([]float64, len(operands[0]))}
			for k := range p.values {
				p.values[k] = op.inCase(decider, at(atCentre), at(k))
			}
			all = append(all, p)
		}
	}
	own, seam, piecewise := op.decider(at(atCentre))
	rim, _, _ := op.decider(at(atRim))
	if !piecewise || !(math.Abs(own-seam) < math.Abs(rim-own)) {
		add(own)
		return all
	}
	probe, _, _ := op.decider(at(atProbes))
	above := s.side(rim-seam, probe-seam)
	add(own, centred)
	add(seam+0.25, -centred, above)
	add(seam-0.25, -centred, -above)
	return all
}

// decider returns the quantity that decides the case of a piecewise operation, and the nearest value at which that
// case changes. No two such values are less than 1 apart.
func (op Op) decider(x [3]float64) (value, seam float64, piecewise bool) {
	switch a, b := x[0], x[1]; op {
	case Abs, Sign, Atan2:
		return a, 0, true
	case Min, Max, Less, LessEqual, Equal:
		return a - b, 0, true
	case Floor:
		return a, math.Round(a), true
	case Round:
		return a, math.Floor(a) + 0.5, true
	case Mod:
		return a / b, math.Round(a / b), true
	}
	return 0, 0, false
}

// inCase applies an operation to x, in the case that it takes next to the centre if its decider has the given value.
func (op Op) inCase(decider float64, centre, x [3]float64) float64 {
	a, b := x[0], x[1]
	switch negative := decider < 0; {
	case op == Sign || op == Floor || op == Round || op == Less || op == LessEqual || op == Equal:
		return op.Apply(decider, 0, 0)
	case op == Abs && negative:
		return -a
	case op == Abs || op == Min && negative || op == Max && !negative:
		return a
	case op == Min || op == Max:
		return b
	case op == Mod:
		return a - math.Trunc(decider)*b
	case op == Atan2:
		angle := op.Apply(a, b, 0)
		return angle + 2*math.Pi*math.Round((op.Apply(decider, centre[1], 0)-angle)/(2*math.Pi))
	}
	return op.Apply(a, b, x[2])
}
