package basin

import (
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/proof/interval"
)

// witness returns the designed adder, with its hidden units multiplied by sharpness and its outputs scaled to meet
// their targets. If trapped is set, H0 is OR in place of the carry. Output 0 can still be fitted then, and output 1
// makes the best of it: it is right on four of the nine classes of its two columns, and ½ on the other five.
func (s *setting) witness(sharpness float64, trapped bool) Witness {
	logit := s.logit.Mid()
	// Neither call can fail on an adder, since both factors are finite.
	designed, _ := s.network.Designed()
	weights, _ := s.network.Sharpen(designed, sharpness, 2*logit)
	named := map[string]*float64{}
	for i, name := range s.network.Params() {
		named[name] = &weights[i]
	}
	if trapped {
		for name, w := range map[string]float64{
			"H0.h":  sharpness / 2,
			"S0.s0": -2 * logit, "S0.H0": 4 * logit, "S0.h": logit,
			"S1.s1": logit, "S1.H1": -2 * logit, "S1.H0": logit, "S1.h": logit,
		} {
			*named[name] = w
		}
	}
	weight := func(output int, source string) (w interval.Interval) {
		if p := named[fmt.Sprintf("S%d.%s", output, source)]; p != nil {
			w = interval.Point(*p)
		}
		return w
	}
	return Witness{weights, s.enclose(weight, sharpness, trapped)}
}

// A history is all that the output of a column needs to know about the columns below it.
type history struct {
	carry  int // the carry into the column
	hidden int // 1 if the hidden unit of the column below is on
}

// enclose bounds the energy of a witness without listing its examples, of which there may be billions.
//
// The net input of a hidden unit is the sharpness times a whole number and a half. So its activity is within
// σ(−sharpness/2) of 0 or of 1, and each output has only a few cases. They are counted one column at a time.
func (s *setting) enclose(
	weight func(output int, source string) interval.Interval, sharpness float64, trapped bool,
) (energy interval.Interval) {
	off := interval.Interval{Hi: interval.Point(-sharpness / 2).Sigmoid().Hi}
	activity := [2]interval.Interval{off, interval.Point(1).Sub(off)}
	add := func(i, sum, own int, below history, examples int64) {
		net := weight(i, fmt.Sprint("s", i)).Mul(interval.Point(float64(sum))).
			Add(weight(i, fmt.Sprint("H", i)).Mul(activity[own])).
			Add(weight(i, fmt.Sprint("H", i-1)).Mul(activity[below.hidden])).
			Sub(weight(i, "h"))
		if (sum+below.carry)%2 == 1 {
			net = net.Neg() // σ(z) misses 1 − δ by as much as σ(−z) misses δ, and the second keeps more digits
		}
		miss := net.Sigmoid().Sub(interval.Rational(s.delta))
		energy = energy.Add(miss.Square().Mul(interval.Point(float64(examples))))
	}

	histories := []history{{0, 0}, {0, 1}, {1, 0}, {1, 1}}
	counts, bits := map[history]int64{{}: 1}, s.network.Bits()
	for i := range bits {
		next := map[history]int64{}
		for _, below := range histories {
			for sum, count := range s.counts {
				now := history{carry: (sum + below.carry) / 2}
				if now.hidden = now.carry; trapped && i == 0 {
					now.hidden = min(sum, 1)
				}
				next[now] += counts[below] * count
				add(i, sum, now.hidden, below, counts[below]*count*s.above(i+1))
			}
		}
		counts = next
	}
	for _, below := range histories {
		add(bits, 0, 0, below, counts[below])
	}
	energy.Lo = max(energy.Lo, 0) // Rounding outwards may take it below 0, where no sum of squares lies.
	return energy
}
