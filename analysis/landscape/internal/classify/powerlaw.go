package classify

import (
	"math"
	"slices"
)

const (
	powerTerms = 4    // the most powers that are fitted at once
	leastRate  = 0.2  // a slower fall cannot be told from one without a limit
	steadyRate = 0.03 // a rate must agree with the last to this share, and that with the one before to twice as much
	strayRate  = 0.25 // and no later one may miss them by more than this
	slowDrift  = 0.85 // a rate is settling if each change is less than this share of the last

	// The least of many errors is hopeful, so a reader is told this multiple of it.
	errorMargin = 20
)

// A powerLaw says that the energy at a rung exceeds the limit by a constant times the held parameters to the −rate.
type powerLaw struct {
	limit, rate float64
	error       float64 // an estimate of the limit's
	rung        int     // the outermost of those that it was read from
}

// fitPowerLaw reads a power law off the energies of a ladder. Near rungs have terms of higher order, and far ones have
// rounding, so it takes the estimate of the limit with the least error. It fails if the ladder is short,
// if the rate never steadies, or if a later rung strays from that rate.
//
// An estimate's error is its distance from the two before it, and from the one that fits a power less. Where several
// slow powers mix, all of these drift together, and may agree by luck. The rate then swings, so the error is
// also at least the extrapolated fall times swing²/rate, which is a rule of thumb and no bound.
func fitPowerLaw(energies []float64) (best powerLaw, ok bool) {
	rates := make([]float64, len(energies))
	for k := 2; k < len(energies); k++ {
		rates[k] = math.Log2((energies[k-2] - energies[k-1]) / (energies[k-1] - energies[k]))
	}
	drift := func(k int) float64 { return math.Abs(rates[k] - rates[k-1]) }
	best.error = math.Inf(1)
	limits := shanks(energies, 1)
	for terms := 2; terms <= powerTerms; terms++ {
		cruder := limits
		limits = shanks(energies, terms)
		for i := 2; i < len(limits); i++ {
			k, limit := i+2*terms, limits[i]
			law, recent := powerLaw{limit: limit, rate: rates[k], rung: k}, rates[k-3:k+1]
			swing := slices.Max(recent) - slices.Min(recent)
			law.error = max(math.Abs(limit-limits[i-2]), math.Abs(limit-limits[i-1]), math.Abs(limit-cruder[i+2]),
				math.Abs(energies[k]-limit)*swing*swing/law.rate)
			if drift(k) < slowDrift*drift(k-1) {
				law.rate = shanks(rates[k-2:k+1], 1)[0]
			}
			if law.rate > leastRate && max(drift(k), drift(k-1)/2) < steadyRate*law.rate && law.error < best.error {
				best, ok = law, true
			}
		}
	}
	for _, later := range rates[best.rung:] {
		ok = ok && math.Abs(later-best.rate) < strayRate*best.rate
	}
	return best, ok && len(energies) >= leastRungs
}

// shanks returns an estimate of the limit of a sequence from each run of 2·terms + 1 of its values. The estimate is
// exact if the sequence is its limit plus that many geometric ones, as a sum of powers is on a ladder of doublings.
// It is computed by Wynn's algorithm, εₖ₊₁(i) = εₖ₋₁(i+1) + 1/(εₖ(i+1) − εₖ(i)), which for one term is Aitken's method.
func shanks(sequence []float64, terms int) []float64 {
	before, column := make([]float64, len(sequence)+1), sequence
	for k := range min(2*terms, len(sequence)) {
		next := make([]float64, len(column)-1)
		for i := range next {
			next[i] = before[i+1] + 1/(column[i+1]-column[i])
			if isLimit := k%2 == 1; math.IsNaN(next[i]) || isLimit && math.IsInf(next[i], 0) {
				next[i] = before[i+1] // Fewer terms were already exact, to rounding.
			}
		}
		before, column = column, next
	}
	return column
}
