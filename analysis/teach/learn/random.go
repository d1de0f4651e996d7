package learn

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/sumnet"
)

func checkInputs(inputs sumnet.Weighting) (sumnet.Weighting, error) {
	if inputs = cmp.Or(inputs, sumnet.Patterns); inputs != sumnet.Patterns && inputs != sumnet.Classes {
		return "", fmt.Errorf("inputs are drawn from patterns or classes, not %q", inputs)
	}
	return inputs, nil
}

// Draw returns a random example, with all patterns or all classes equally likely.
func Draw(bits int, inputs sumnet.Weighting, rng *rand.Rand) sumnet.Example {
	e := sumnet.Example{Bits: bits}
	for range min(bits, sumnet.MaxBits) {
		x, y := rng.IntN(2), rng.IntN(2)
		if inputs == sumnet.Classes {
			sum := rng.IntN(3)
			x, y = (sum+1)/2, sum/2
		}
		e.A, e.B = e.A<<1|x, e.B<<1|y
	}
	return e
}

// chance returns the probability that a draw falls in the class of an example.
func chance(e sumnet.Example, inputs sumnet.Weighting) float64 {
	if inputs == sumnet.Classes {
		return math.Pow(3, -float64(e.Bits))
	}
	return math.Ldexp(1, bits.OnesCount(uint(e.A^e.B))-2*e.Bits)
}

// chances returns the probability of drawing each input, by what the network sees of it.
func (s *searchSpace) chances(inputs sumnet.Weighting) (map[string]float64, error) {
	list, each := sumnet.AllPatterns, func(sumnet.Example) float64 { return math.Ldexp(1, -2*s.bits) }
	if s.tied() {
		list, each = sumnet.AllClasses, func(e sumnet.Example) float64 { return chance(e, inputs) }
	}
	all, err := list(s.bits)
	chances := map[string]float64{}
	for _, e := range all {
		chances[s.seen(e)] += each(e)
	}
	return chances, err
}

// CoreWait returns the exact mean number of random draws, with replacement, until they hold the
// whole of [teach.Core]. This is the coupon collector's problem. Every teaching set holds the core,
// so the draws cannot teach sooner. Under a fixed readout with all or the low outputs, they teach just then.
func CoreWait(bits int, inputs sumnet.Weighting) (float64, error) {
	inputs, err := checkInputs(inputs)
	if err != nil {
		return 0, err
	}
	core, err := teach.Core(bits)
	if err != nil {
		return 0, err
	}
	// By inclusion and exclusion: the wait for any member of a subset is 1 over the subset's chance.
	type subset struct{ chance, sign float64 }
	subsets, mean := []subset{{0, -1}}, 0.0
	for _, e := range core {
		p := chance(e, inputs)
		for _, s := range subsets {
			s = subset{s.chance + p, -s.sign}
			subsets, mean = append(subsets, s), mean+s.sign/s.chance
		}
	}
	return mean, nil
}
