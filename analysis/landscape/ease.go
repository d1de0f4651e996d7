package landscape

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
)

// freeCost is the cost of a tail below which it is what is left of a zero after descent.
const freeCost = 5e-6

// An easing is what was learnt from easing the units back, if nothing lower was found.
type easing struct {
	infinite bool   // the energy is reached only in the limit
	blind    bool   // some unit does not saturate exponentially
	doubt    string // why the point may not be called a minimum
	pinned   []tail // tails with a gain too slight to see, which their own unit cannot ease
}

// ease tries every way out of saturation that could lower the energy. Near a limit the
// energy exceeds it by Σ cost·exp(−margin) over the tails. So for each tail with a negative
// cost, it finds the parameters that put that tail furthest ahead of the costly ones. A tail
// of no cost may still gain in second order, and is eased further. It concludes only if the energy falls.
func (q *inquiry) ease() (easing, error) {
	var e easing
	free := freeCost * q.unit
	for u, unit := range q.network.units {
		e.blind = e.blind || q.states[u].Steepness == 0
		var tails []tail
		for _, t := range q.network.tails(q.states, u) {
			if t.direction != nil {
				tails = append(tails, t)
				e.infinite = e.infinite || t.cost > free && t.cost*math.Exp(-t.margin) < 100*q.noise()
			} else if t.cost < -free && t.margin > 14 {
				e.pinned = append(e.pinned, t)
			}
		}
		if unit.shared && len(tails) > 0 {
			e.doubt = fmt.Sprintf("%s is saturated, and shares parameters, so it cannot be eased alone", unit.name)
		}
		for c, t := range tails {
			if t.cost < -free {
				q.easeGain(&e, tails, c)
			} else if t.cost <= free {
				if err := q.easeFree(&e, tails, c); err != nil {
					return e, err
				}
			}
			if q.result.Kind != "" {
				return e, nil
			}
		}
	}
	return e, nil
}

// easeGain eases a tail of negative cost, at first only slightly.
func (q *inquiry) easeGain(e *easing, tails []tail, c int) {
	for i, margin := range []float64{18, 12, 8} {
		v, margins := lead(tails, c, margin)
		excess := 0.0
		for k, t := range tails {
			if math.Abs(t.cost) > freeCost*q.unit {
				excess += t.cost * math.Exp(-margins[k])
			}
		}
		// With tails of opposite cost in balance, what remains is rounding.
		if floats.Min(margins) < easedMargin || excess > 1e-3*tails[c].cost*math.Exp(-margin) {
			if i == 0 && !(floats.Max(margins) < 2*margin) {
				return
			}
			continue
		}
		if _, lower := q.easeBy(tails[c], v); lower {
			return
		}
		e.doubt = fmt.Sprintf("easing %s should lower the energy, but no fall could be seen", q.describe(tails[c]))
	}
}

// easeFree eases a tail of no cost, and sees whether descent pushes it back.
func (q *inquiry) easeFree(e *easing, tails []tail, c int) error {
	v, margins := lead(tails, c, easedMargin+1)
	for k, t := range tails {
		if margins[k] < easedMargin || math.Abs(t.cost) > freeCost*q.unit && margins[k] < 2*saturatedMargin {
			return nil // another tail always leaves first
		}
	}
	x, lower := q.easeBy(tails[c], v)
	if lower || e.infinite {
		return nil
	}
	states, err := q.network.surface.States(x)
	if err == nil {
		e.infinite = marginOf(states[tails[c].unit], tails[c].term) > saturatedMargin
	}
	return err
}

// easeBy changes the parameters of a tail's unit, relaxes, and concludes if the energy has fallen.
func (q *inquiry) easeBy(t tail, v []float64) (x []float64, lower bool) {
	x = slices.Clone(q.point.X)
	for i, p := range q.network.units[t.unit].params {
		x[p] += v[i]
	}
	end, lower := q.relax(x)
	if lower {
		q.concludeLower(Plateau, end.X, end.Energy, "easing "+q.describe(t))
	}
	return end.X, lower
}

func (q *inquiry) describe(t tail) string {
	return q.network.units[t.unit].name + " out of saturation on " + q.network.terms[t.term].Name
}

// lead returns the change of parameters that gives tail c the target margin while the others
// cost as little as they can, and all the margins then. That is a geometric programme: the log
// of the others' cost is convex. Newton's method minimises it, smoothed by a falling temperature.
func lead(tails []tail, c int, target float64) (v, margins []float64) {
	own := tails[c].direction
	n, length := len(own), floats.Dot(own, own)
	v = floats.ScaleTo(make([]float64, n), (target-tails[c].margin)/length, own)

	// Tail k costs exp(offset − slope·v) times what c does. Every tail gets some cost, to keep it saturated.
	var offsets []float64
	var slopes [][]float64
	size, temperature := max(math.Abs(tails[c].cost), 1e-3), 1.0
	for k, t := range tails {
		slope := displaced(t.direction, -floats.Dot(t.direction, own)/length, own)
		if k != c && floats.Norm(slope, 2) > 1e-6 {
			offset := math.Log(max(t.cost/size, 0)+1e-3) + target - t.margin - floats.Dot(t.direction, v)
			offsets, slopes, temperature = append(offsets, offset), append(slopes, slope), max(temperature, offset/4)
		}
	}
	floats.Add(v, minimiseSoftMax(n, offsets, slopes, temperature))
	for _, t := range tails {
		margins = append(margins, t.margin+floats.Dot(t.direction, v))
	}
	return v, margins
}

// minimiseSoftMax minimises log(e^enough + Σ exp(offset − slope·v)) over v, from the given temperature down to 1.
func minimiseSoftMax(n int, offsets []float64, slopes [][]float64, temperature float64) []float64 {
	const enough = -25
	v, trial, mean, step := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	shares := make([]float64, len(offsets))
	value := func(v []float64) float64 {
		top := float64(enough)
		for k, slope := range slopes {
			shares[k] = offsets[k] - floats.Dot(slope, v)
			top = max(top, shares[k])
		}
		sum := math.Exp((enough - top) / temperature)
		for k := range shares {
			shares[k] = math.Exp((shares[k] - top) / temperature)
			sum += shares[k]
		}
		floats.Scale(1/sum, shares)
		return top + temperature*math.Log(sum)
	}
	curvature, work := make([]float64, n*n), make([]float64, n*n+n)
	for ; ; temperature = max(1, temperature/4) {
		damping, here := 0.03, value(v)
		for range 40 {
			clear(mean)
			clear(curvature)
			for k, slope := range slopes {
				for i, s := range slope {
					mean[i] -= shares[k] * s
					for j := range i + 1 {
						curvature[i*n+j] += shares[k] * s * slope[j]
					}
				}
			}
			for i := range n {
				for j := range i + 1 {
					curvature[i*n+j] -= mean[i] * mean[j]
				}
			}
			if !linear.SolveShifted(step, curvature, mean, work, damping) || -floats.Dot(step, mean) < 1e-4 {
				break
			}
			if there := value(floats.AddScaledTo(trial, v, temperature, step)); there < here {
				v, trial, here, damping = trial, v, there, damping/3
			} else {
				here, damping = value(v), damping*8
			}
		}
		if temperature == 1 || math.IsNaN(temperature) || math.IsInf(temperature, 0) {
			return v
		}
	}
}

// followTails looks at gains that a unit cannot release by itself, because its unsaturated
// examples hold it. If moving along the level set changes them, the set is not quite level:
// it then walks the way in which they grow, until the fall can be seen.
func (q *inquiry) followTails(pinned []tail) error {
	if len(pinned) == 0 {
		return nil
	}
	// gain returns how much the deep tails lower the energy at x.
	gain := func(x []float64) (float64, error) {
		states, err := q.network.surface.States(x)
		sum := 0.0
		for u, state := range states {
			if slices.ContainsFunc(pinned, func(t tail) bool { return t.unit == u }) {
				for t := range state.Net {
					if marginOf(q.states[u], t) > 14 && math.Abs(costOf(q.states[u], t)) > freeCost*q.unit {
						sum -= costOf(q.states[u], t) * math.Exp(-marginOf(state, t))
					}
				}
			}
		}
		return sum, err
	}
	x, rng := q.point.X, rand.New(rand.NewPCG(3, 3))
	null, _ := q.spectrum.nullSpace()
	first, err := gain(x)
	best := first
	for misses, steps := 0, 0; misses < 4 && steps < 100 && err == nil; steps++ {
		direction := randomDirection(rng, null)
		misses++
		for _, t := range []float64{1, -1} {
			end, lower := q.relax(displaced(x, t, direction))
			if lower && steps > 0 {
				q.concludeLower(Plateau, end.X, end.Energy, "a walk on the level, easing "+q.describe(pinned[0])+",")
				return nil
			}
			var there float64
			if there, err = gain(end.X); !lower && there > best+1e-3*math.Abs(best) && there > 0 && end.Energy < q.point.Energy+q.noise() {
				x, best, misses = end.X, there, 0
				break
			}
		}
	}
	if best > first {
		q.conclude(Undecided, "the level set slopes, by less than rounding, towards easing %s", q.describe(pinned[0]))
	}
	return err
}
