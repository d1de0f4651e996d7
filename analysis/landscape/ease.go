package landscape

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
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
// of no cost may still gain in second order, and so may one whose examples nearly cancel, if the
// balance between them can shift. Those are eased further. It concludes only if the energy falls.
func (q *inquiry) ease(threshold float64) (easing, error) {
	var e easing
	free := freeCost * q.unit
	movable := make([][]tail, len(q.network.units))
	for u, unit := range q.network.units {
		e.blind = e.blind || q.states[u].Steepness == 0
		var tails []tail
		for _, t := range q.network.tails(q.states, u, threshold) {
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
		movable[u] = tails
	}
	for _, tails := range movable {
		for c, t := range tails {
			if t.cost < -free {
				q.easeGain(&e, tails, c)
			} else if t.cost <= max(free, t.gain) {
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
	for _, margin := range []float64{18, 12, 8} {
		v, margins := lead(tails, c, margin)
		excess := 0.0
		for k, t := range tails {
			if math.Abs(t.cost) > freeCost*q.unit {
				excess += t.cost * math.Exp(-margins[k])
			}
		}
		// With tails of opposite cost in balance, what remains is rounding.
		if floats.Min(margins) < easedMargin || excess > 1e-3*tails[c].cost*math.Exp(-margin) {
			return
		}
		if _, lower := q.easeBy(tails[c], v, -q.noise()); lower {
			return
		}
		e.doubt = fmt.Sprintf("easing %s should lower the energy, but no fall could be seen", q.describe(tails[c]))
	}
}

// easeFree eases a tail of little or no cost, and sees whether descent pushes it back.
func (q *inquiry) easeFree(e *easing, tails []tail, c int) error {
	v, margins := lead(tails, c, easedMargin+1)
	for k, t := range tails {
		if margins[k] < easedMargin || k != c && math.Abs(t.cost) > freeCost*q.unit && margins[k] < 2*saturatedMargin {
			return nil // another tail always leaves first
		}
	}
	excess := q.noise()
	if tails[c].gain > freeCost*q.unit {
		excess = -excess
	} else if e.infinite {
		excess *= 1e5 // all that is left to learn is whether the energy comes back from above
	}
	x, lower := q.easeBy(tails[c], v, excess)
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
func (q *inquiry) easeBy(t tail, v []float64, excess float64) (x []float64, lower bool) {
	x = slices.Clone(q.point.X)
	for i, p := range q.network.units[t.unit].params {
		x[p] += v[i]
	}
	end, lower := q.relaxTo(x, excess)
	if lower {
		q.concludeLower(Plateau, end.X, end.Energy, "easing "+q.describe(t))
	}
	return end.X, lower
}

func (q *inquiry) describe(t tail) string {
	return q.network.units[t.unit].name + " out of saturation on " + q.network.terms[t.term].Name
}

// followTails looks at gains that a unit cannot release by itself, because its unsaturated
// examples hold it. If moving along the level set changes the margin of the nearest such
// tail, the set is not quite level: it then walks that way until the fall can be seen.
func (q *inquiry) followTails(pinned []tail) error {
	if len(pinned) == 0 {
		return nil
	}
	t := slices.MinFunc(pinned, func(a, b tail) int { return cmp.Compare(a.margin, b.margin) })
	var err error
	marginAt := func(x []float64) float64 {
		states, e := q.network.surface.States(x)
		if err = cmp.Or(err, e); err != nil {
			return math.NaN()
		}
		return marginOf(states[t.unit], t.term)
	}
	const h = 1e-4
	x, margin, spectrum, stride := q.point.X, t.margin, q.spectrum, 1.0
	for range 60 {
		null, _ := spectrum.nullSpace()
		heading := make([]float64, len(x))
		for _, v := range null {
			floats.AddScaled(heading, (margin-marginAt(displaced(x, h, v)))/h, v)
		}
		if !(floats.Norm(heading, 2) > 0.01) || stride < 1e-3 {
			break
		}
		end, lower := q.relax(displaced(x, stride, unitVector(heading)))
		if lower {
			q.concludeLower(Plateau, end.X, end.Energy, "a walk on the level, easing "+q.describe(t)+",")
			return err
		}
		there, ok := spectrumOf(q.evaluate(sumnet.Hessian, end.X))
		if m := marginAt(end.X); ok && m < margin && end.Energy < q.point.Energy+q.noise() {
			x, margin, spectrum, stride = end.X, m, there, min(2*stride, m/4)
		} else {
			stride /= 4
		}
	}
	if margin < t.margin-0.01 {
		q.conclude(Undecided, "the level set slopes, by less than rounding, towards easing %s", q.describe(t))
	}
	return err
}
