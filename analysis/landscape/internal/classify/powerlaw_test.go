package classify

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/internal/property"
)

func ladderOf(rungs int, energy func(v float64) float64) []float64 {
	energies := make([]float64, rungs)
	for k := range energies {
		energies[k] = energy(math.Ldexp(100, k))
	}
	return energies
}

func TestAPowerLawIsReadWithinItsStatedError(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		limit, rate := rapid.Float64Range(-3, 3).Draw(t, "limit"), rapid.Float64Range(0.4, 2).Draw(t, "rate")
		next := rapid.Float64Range(-3, 3).Draw(t, "the factor of the next power")
		law, ok := fitPowerLaw(ladderOf(9, func(v float64) float64 { return limit + math.Pow(v/100, -rate)*(1+next/v) }))
		if !ok || math.Abs(law.limit-limit) > 10*law.error+1e-9 || math.Abs(law.rate-rate) > 0.02 {
			t.Fatalf("got %+v, %v", law, ok)
		}
	})
}

// Aitken's method is exact here, so the higher orders divide by zero.
func TestAPurePowerIsReadExactly(t *testing.T) {
	law, ok := fitPowerLaw(ladderOf(leastRungs, func(v float64) float64 { return 3 + 100/v }))
	if !ok || law.limit != 3 || law.rate != 1 || law.error != 0 {
		t.Errorf("got %+v, %v", law, ok)
	}
}

// Here Aitken's method is exact but for rounding, and two of its errors are equal.
func TestANearlyPurePowerIsRead(t *testing.T) {
	const limit, rate = 0.015625, 0.8350992207415402
	law, ok := fitPowerLaw(ladderOf(9, func(v float64) float64 { return limit + math.Pow(v/100, -rate)*(1+0x1p-45/v) }))
	if !ok || math.Abs(law.limit-limit) > 1e-12 {
		t.Errorf("got %+v, %v", law, ok)
	}
}

// On the 3-bit adder several slow powers mix. The estimates of the limit then drift, and stand still for a few rungs
// where the drift turns. Wherever such a ladder is cut off, a limit that is called close must be so.
func TestADriftingEstimateIsNotCalledClose(t *testing.T) {
	rng, known, missed := rand.New(rand.NewPCG(3, 3)), 0, 0
	for range 400 {
		factors := []float64{1, rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()}
		energies := ladderOf(mostRungs, func(v float64) (energy float64) {
			for k, factor := range factors {
				energy += factor * math.Pow(v/100, -0.25-float64(k)/8)
			}
			return energy/10 + 1e-12*rng.NormFloat64()
		})
		for rungs := leastRungs; rungs <= mostRungs; rungs++ {
			if law, ok := fitPowerLaw(energies[:rungs]); ok && law.error < 1e-5 {
				if known++; math.Abs(law.limit) > max(errorMargin*law.error, 1e-6) {
					missed++
				}
			}
		}
	}
	if known < 1000 || missed > 0 {
		t.Errorf("%d of %d limits are further from 0 than their stated errors", missed, known)
	}
}

func TestOtherFallsHaveNoPowerLaw(t *testing.T) {
	for name, energies := range map[string][]float64{
		"without a limit": ladderOf(20, func(v float64) float64 { return -math.Log(v) }),
		"logarithmic":     ladderOf(9, func(v float64) float64 { return 1 / math.Log(v/30) }),
		"exponential":     ladderOf(9, func(v float64) float64 { return math.Exp(-v / 1000) }),
		"steeper far out": ladderOf(13, func(v float64) float64 { return 1/v - 1e-4*math.Exp(-1e6/v) }),
		"short":           ladderOf(leastRungs-1, func(v float64) float64 { return 1 / v }),
	} {
		if law, ok := fitPowerLaw(energies); ok && law.error < 1e-5 {
			t.Errorf("a fall that is %s has the law %+v", name, law)
		}
	}
}
