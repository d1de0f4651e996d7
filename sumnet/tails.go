package sumnet

import (
	"math"
	"slices"
)

// faded is the share of a derivative that is left where a tail begins. The sigmoid's slope has it at a margin of 10.
const faded = 1e-4

// tails says how an activation straightens out far from 0.
type tails struct {
	steepness    float64 // as in [UnitState]
	below, above float64 // if that is 0, the net inputs at which the tails begin; infinite on a side that has none
}

// hold reports whether an activation without a steepness has one of the net inputs in a tail.
func (t tails) hold(nets []float64) bool {
	return t.steepness == 0 && slices.ContainsFunc(nets, func(net float64) bool { return net < t.below || net > t.above })
}

// measureTails reads the tails off the activation's derivatives. A nil activation is the sigmoid.
func (a *activation) measureTails() (t tails, err error) {
	if a == nil {
		return tails{steepness: 1}, nil
	}
	p := []*Point{{X: []float64{5}}, {X: []float64{6}}, {X: []float64{7}}, {X: []float64{-6}}, {X: []float64{-7}}}
	if err := a.surface.Evaluate(p, Gradient); err != nil {
		return t, err
	}
	rate := func(i int) float64 { return math.Log(p[i].Gradient[0] / p[i+1].Gradient[0]) }
	if r := rate(1); p[1].Gradient[0] > 0 && r > 0 && math.Abs(rate(0)-r) < 0.05*r && math.Abs(rate(3)-r) < 0.05*r {
		return tails{steepness: r}, nil
	}
	if t.below, err = a.tailFrom(-1); err != nil {
		return t, err
	}
	t.above, err = a.tailFrom(1)
	return t, err
}

// tailFrom returns where the tail begins on the side with the given sign: the net input from
// which on the curvature has faded. It is no tail if the curvature there is exactly 0.
func (a *activation) tailFrom(sign float64) (float64, error) {
	var points []*Point
	for net := 1e-6; net < 1e6; net *= 1.05 {
		points = append(points, &Point{X: []float64{sign * net}})
	}
	if err := a.surface.Evaluate(points, Hessian); err != nil {
		return 0, err
	}
	largest, first := 0.0, 0
	for k, p := range points {
		if curvature := math.Abs(p.Hessian[0]); curvature > faded*largest && !math.IsInf(curvature, 0) {
			largest, first = max(largest, curvature), k+1
		}
	}
	if first == len(points) || points[first].Hessian[0] == 0 {
		return math.Inf(int(sign)), nil
	}
	return points[first].X[0], nil
}

// markLossTails marks each output that is the worst of some term, if the slope of its loss has faded there:
// over the whole way to the target it would account for almost none of that term's loss.
func (e *Energy) markLossTails(states []UnitState, losses []float64) {
	outputs := e.network.Outputs()
	for i, term := range e.terms {
		worst, miss := &states[outputs[0]], 0.0
		for k, unit := range outputs {
			if d := math.Abs(states[unit].Activity[i] - term.Targets[k]); d > miss {
				worst, miss = &states[unit], d
			}
		}
		if losses[i] > zeroLoss && math.Abs(worst.Pull[i])*miss < faded*term.Count*losses[i] {
			worst.InTail = true
		}
	}
}
