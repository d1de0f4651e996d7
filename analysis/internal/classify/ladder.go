package classify

import (
	"math"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/internal/linear"
)

// A ladder is a series of sections of a valley, each with the moving parameters twice as large as the last.
type ladder struct {
	rungs []rung // from the innermost
	start int    // the rung from which it was begun
	lost  bool   // the valley could not be followed far, although rounding would have allowed it
}

// ladderFrom follows a valley outwards, for as far as its falls can be seen.
// It fails as soon as the valley rises, bends down again, or turns into a ridge.
func ladderFrom(first rung) (ladder, bool) {
	l := ladder{rungs: []rung{first}}
	fall := math.Inf(1)
	for last := first; len(l.rungs) < ladderRungs && !last.beyond(ladderStiffness); last = l.rungs[len(l.rungs)-1] {
		next, ok := last.scaledBy(2)
		drop, visible := last.Energy-next.Energy, ladderMargin*max(last.noise, next.noise)
		if ok && (drop > fall+visible || drop < -visible || drop > visible && next.curvesDown()) {
			if last.beyond(trustedStiffness) {
				break
			}
			return l, false
		}
		if !ok || drop < visible {
			l.lost = (!ok || last.unfinished || next.unfinished) && len(l.rungs) < leastRungs
			break
		}
		l.rungs, fall = append(l.rungs, next), drop
	}
	// A site that is far out already has most of its visible rungs behind it.
	for (len(l.rungs) < leastRungs || l.rungs[0].beyond(sectionStiffness)) && len(l.rungs) < ladderRungs && !l.lost {
		inner, ok := l.rungs[0].scaledBy(0.5)
		if !ok || inner.Energy-l.rungs[0].Energy < ladderMargin*inner.noise {
			return l, len(l.rungs) >= leastRungs
		}
		l.rungs, l.start = slices.Insert(l.rungs, 0, inner), l.start+1
	}
	return l, true
}

func (l ladder) last() rung { return l.rungs[len(l.rungs)-1] }

// measure returns the power law of the ladder, if it has one along which descent would really run.
func (l ladder) measure() (powerLaw, bool) {
	law, ok := l.extrapolate()
	if !ok || l.lost || !l.rungs[l.start].pullsOutwards() || !l.rungs[law.rung-2].pullsOutwards() {
		return law, false
	}
	law.diverging = l.diverging(law.rung)
	return law, true
}

// pullsOutwards reports whether each moving parameter, doubled alone, lowers the energy.
// If one does not, then moving it has made up a valley that descent would never follow.
func (r rung) pullsOutwards() bool {
	return len(r.moving) == 1 || len(r.pulling()) == len(r.moving)
}

// pulling lists the moving parameters that lower the energy when doubled alone.
func (r rung) pulling() []int {
	return slices.DeleteFunc(slices.Clone(r.moving), func(i int) bool {
		next, ok := r.only(i).scaledBy(2)
		return !ok || !(next.Energy < r.Energy-noiseMargin*r.noise)
	})
}

// measureInTurns measures a valley that is two channels at once. One in which nothing cancels may fall so slowly that
// it must be followed very far. It can be, since it does not grow stiff, but only while the other one waits.
// What is left of its fall is then too slight to depend on the other, so the two are simply added.
func (l ladder) measureInTurns() (powerLaw, bool) {
	r := l.rungs[l.start]
	i := slices.IndexFunc(r.held, r.staysSoft)
	if len(r.held) < 2 || i < 0 {
		return powerLaw{}, false
	}
	soft, ok := ladderFrom(r.only(r.held[i]))
	slow, measured := soft.measure()
	if !ok || !measured {
		return slow, false
	}
	far := soft.rungs[slow.rung]
	stiff, ok := ladderFrom(far.only(slices.Delete(slices.Clone(r.held), i, i+1)...))
	law, measured := stiff.measure()
	law.limit -= far.Energy - slow.limit
	law.rate, law.error = min(law.rate, slow.rate), law.error+slow.error
	law.diverging = slices.Compact(slices.Sorted(slices.Values(append(law.diverging, slow.diverging...))))
	return law, ok && measured
}

// staysSoft reports whether doubling one parameter leaves the large curvatures about as they are.
func (r rung) staysSoft(param int) bool {
	next, ok := r.only(param).scaledBy(2)
	for i, n := 0, len(r.X); i < n && ok; i++ {
		ok = next.Hessian[i*n+i] < max(2*r.Hessian[i*n+i], softStiffness*r.unit)
	}
	return ok
}

// diverging lists the parameters that still grow at the given rung. One that converges has shrinking increments.
func (l ladder) diverging(rung int) []int {
	var params []int
	a, b, c := l.rungs[rung-2].X, l.rungs[rung-1].X, l.rungs[rung].X
	for i := range c {
		before, after := math.Abs(b[i])-math.Abs(a[i]), math.Abs(c[i])-math.Abs(b[i])
		if before > 0 && after > steadyGrowth*before && after > leastGrowth*min(1, linear.Largest(c)) {
			params = append(params, i)
		}
	}
	return params
}
