package classify

import "math"

const (
	powerTerms = 4    // the most powers that are fitted at once
	leastRate  = 0.2  // a slower fall cannot be told from one without a limit
	steadyRate = 0.03 // a rate must agree with the last to this share, and that with the one before to twice as much
	strayRate  = 0.25 // and no later one may miss them by more than this
	slowDrift  = 0.85 // a rate is settling if each change is less than this share of the last
)

// A powerLaw says that the energy at a rung exceeds the limit by a constant times the held parameters to the −rate.
type powerLaw struct {
	limit, rate float64
	error       float64 // an estimate of the limit's
	rung        int     // the outermost of those that it was read from
}

// fitPowerLaw reads a power law off the energies of a ladder. Near rungs have terms of higher order, and far ones have
// rounding, so it takes the place where three estimates of the limit in a row agree best. It fails if the ladder is
// short, if the rate never steadies, or if a later rung strays from that rate.
func fitPowerLaw(energies []float64) (best powerLaw, ok bool) {
	rates := make([]float64, len(energies))
	for k := 2; k < len(energies); k++ {
		rates[k] = math.Log2((energies[k-2] - energies[k-1]) / (energies[k-1] - energies[k]))
	}
	drift := func(k int) float64 { return math.Abs(rates[k] - rates[k-1]) }
	best.error = math.Inf(1)
	for terms := 1; terms <= powerTerms; terms++ {
		limits := shanks(energies, terms)
		for i := 2; i < len(limits); i++ {
			k := i + 2*terms
			law := powerLaw{limit: limits[i], rate: rates[k], rung: k}
			law.error = remainder(limits[i-2], limits[i-1], limits[i])
			if drift(k) > slowDrift*drift(k-1) || drift(k-1) > slowDrift*drift(k-2) {
				// The rate is not settling, so a slower power may yet take over.
				law.error = max(law.error, (energies[k]-law.limit)*max(drift(k), drift(k-1))/law.rate)
			} else if drift(k) > 0 {
				law.rate = shanks(rates[k-2:k+1], 1)[0]
			}
			steady := law.rate > leastRate && max(drift(k), drift(k-1)/2) < steadyRate*law.rate
			if steady && law.error < best.error {
				best, ok = law, true
			}
		}
	}
	for _, later := range rates[best.rung:] {
		ok = ok && math.Abs(later-best.rate) < strayRate*best.rate
	}
	return best, ok && len(energies) >= leastRungs
}

// remainder estimates how far the last of three estimates is from where they are heading.
func remainder(a, b, c float64) float64 {
	before, after := math.Abs(b-a), math.Abs(c-b)
	if after < before/3 {
		return max(after/2, before/50) // they converge fast, unless the last two agree by luck
	}
	return before + after
}

// shanks returns an estimate of the limit of a sequence from each run of 2·terms + 1 of its values. The estimate is
// exact if the sequence is its limit plus that many geometric ones, as a sum of powers is on a ladder of doublings.
// It is computed by Wynn's epsilon algorithm, which for one term is Aitken's method.
func shanks(sequence []float64, terms int) []float64 {
	before, column := make([]float64, len(sequence)+1), sequence
	for range min(2*terms, len(sequence)) {
		next := make([]float64, len(column)-1)
		for i := range next {
			next[i] = before[i+1] + 1/(column[i+1]-column[i])
		}
		before, column = column, next
	}
	return column
}
