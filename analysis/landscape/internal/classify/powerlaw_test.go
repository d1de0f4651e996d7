package classify

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

func ladderOf(rungs int, energy func(v float64) float64) []float64 {
	energies := make([]float64, rungs)
	for k := range energies {
		energies[k] = energy(math.Ldexp(100, k))
	}
	return energies
}

func TestAPowerLawIsReadWithinItsStatedError(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit, rate := rapid.Float64Range(-3, 3).Draw(t, "limit"), rapid.Float64Range(0.4, 2).Draw(t, "rate")
		next := rapid.Float64Range(-3, 3).Draw(t, "the factor of the next power")
		law, ok := fitPowerLaw(ladderOf(9, func(v float64) float64 { return limit + math.Pow(v/100, -rate)*(1+next/v) }))
		if !ok || math.Abs(law.limit-limit) > 10*law.error+1e-9 || math.Abs(law.rate-rate) > 0.02 {
			t.Fatalf("got %+v, %v", law, ok)
		}
	})
}

func TestOtherFallsHaveNoPowerLaw(t *testing.T) {
	for name, energies := range map[string][]float64{
		"without a limit": ladderOf(20, func(v float64) float64 { return -math.Log(v) }),
		"logarithmic":     ladderOf(9, func(v float64) float64 { return 1 / math.Log(v/30) }),
		"exponential":     ladderOf(9, func(v float64) float64 { return math.Exp(-v / 1000) }),
		"short":           ladderOf(leastRungs-1, func(v float64) float64 { return 1 / v }),
	} {
		if law, ok := fitPowerLaw(energies); ok && law.error < 1e-5 {
			t.Errorf("a fall that is %s has the law %+v", name, law)
		}
	}
}
