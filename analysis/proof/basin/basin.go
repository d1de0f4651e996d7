package basin

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"

	"github.com/sumlab-go/sumlab/analysis/proof"
	"github.com/sumlab-go/sumlab/analysis/proof/interval"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A Theorem holds the numbers of the proof for one energy: that of the tied adder on all its examples, with no decay.
type Theorem struct {
	Network *sumnet.Network   // the tied adder, whose parameters give the order of all weights here
	Wall    interval.Interval // holds a lower bound on the energy on the boundary of R
	Floor   interval.Interval // holds a lower bound on the energy in R
	Inside  Witness           // lies in R, below the wall
	Outside Witness           // lies below the floor, and so outside R
}

// A Witness is a point of the landscape, with an enclosure of its energy.
type Witness struct {
	Weights []float64
	Energy  interval.Interval
}

// Side returns w·(w − h), for the weight w and the threshold h of H0. It is positive inside R, zero on the boundary
// of R, and negative outside. The weights must be those of the theorem's network.
func (t *Theorem) Side(weights []float64) (float64, error) {
	params := t.Network.Params()
	if len(weights) != len(params) {
		return 0, fmt.Errorf("got %d weights for the %d parameters of the adder", len(weights), len(params))
	}
	w, h := weights[slices.Index(params, "H0.s0")], weights[slices.Index(params, "H0.h")]
	return w * (w - h), nil
}

// A setting is the energy that is under study.
type setting struct {
	network *sumnet.Network
	delta   *big.Rat
	logit   interval.Interval // L = ln((1 − δ)/δ), the net input at which an output meets the target 1 − δ
	counts  [3]int64          // how often a column has the sum 0, 1 and 2
}

// Prove encloses the theorem's numbers for 2 to 16 bits, a δ between 0 and ½ and a weighting, and checks their order.
// As in package proof, δ is the decimal that it prints as.
// The error wraps [proof.ErrNotProved] if δ is so near 0 or ½ that float64 cannot show the gaps.
func Prove(bits int, delta float64, weighting sumnet.Weighting) (*Theorem, error) {
	s, err := newSetting(bits, delta, weighting)
	if err != nil {
		return nil, err
	}
	t := &Theorem{Network: s.network, Wall: s.wall()}
	if t.Floor, err = s.floor(); err != nil {
		return nil, err
	}
	// The sharper the hidden units, the nearer each witness comes to its limit.
	for sharpness := 32.0; sharpness <= 2048; sharpness *= 2 {
		t.Inside, t.Outside = s.witness(sharpness, true), s.witness(sharpness, false)
		if t.Inside.Energy.Hi < t.Wall.Lo && t.Outside.Energy.Hi < t.Floor.Lo {
			return t, nil
		}
	}
	return nil, fmt.Errorf("%w: at δ = %v the energies are too close together for float64", proof.ErrNotProved, delta)
}

func newSetting(bits int, delta float64, weighting sumnet.Weighting) (*setting, error) {
	if bits < 2 || bits > sumnet.MaxBits {
		return nil, fmt.Errorf("the theorem is checked for 2 to %d bits, not %d", sumnet.MaxBits, bits)
	}
	if !(delta > 0 && delta < 0.5) {
		return nil, fmt.Errorf("δ must lie strictly between 0 and 0.5, not %v", delta)
	}
	counts, ok := map[sumnet.Weighting][3]int64{sumnet.Patterns: {1, 2, 1}, sumnet.Classes: {1, 1, 1}}[weighting]
	if !ok {
		return nil, fmt.Errorf("the weighting must be %s or %s, not %q", sumnet.Patterns, sumnet.Classes, weighting)
	}
	network, err := sumnet.Adder(bits, sumnet.Tied)
	if err != nil {
		return nil, err
	}
	s := &setting{network: network, counts: counts}
	s.delta, _ = new(big.Rat).SetString(strconv.FormatFloat(delta, 'g', -1, 64)) // it is a finite decimal
	s.logit = interval.Rational(new(big.Rat).Quo(s.gap(), s.delta)).Log1p()
	return s, nil
}

// gap returns 1 − 2δ, the distance between the two targets.
func (s *setting) gap() *big.Rat {
	return new(big.Rat).Sub(big.NewRat(1, 1), new(big.Rat).Add(s.delta, s.delta))
}

// above returns how many examples there are for each choice of the lowest columns.
func (s *setting) above(columns int) int64 {
	examples := int64(1)
	for range s.network.Bits() - columns {
		examples *= s.counts[0] + s.counts[1] + s.counts[2]
	}
	return examples
}

// wall encloses the least energy of output 0 when that output is monotone in b, as it is on the boundary of R.
//
// Its targets are low, high and low. So it is out of order on b = 0 and 1, or on b = 1 and 2. If those occur m and n
// times, the best that it can do is to answer both with their mean, which costs (1 − 2δ)²·m·n/(m + n).
func (s *setting) wall() interval.Interval {
	m, n := min(s.counts[0], s.counts[2]), s.counts[1]
	cost := big.NewRat(s.above(1)*m*n, m+n)
	return interval.Rational(cost.Mul(cost, s.gap()).Mul(cost, s.gap()))
}

// floor encloses the energy of the rarest class, when output 1 misses its net input ±L there by L/2. In R some class
// always misses by that much.
//
// The miss may be in either direction, so the cheaper counts. That is the overshoot, since the sigmoid flattens out.
func (s *setting) floor() (interval.Interval, error) {
	off := func(share float64) interval.Interval { return s.logit.Mul(interval.Point(-share)).Sigmoid() }
	target := interval.Rational(s.delta)
	overshoot, undershoot := target.Sub(off(1.5)), off(0.5).Sub(target)
	rarest := slices.Min(s.counts[:])
	least := interval.Interval{Lo: min(overshoot.Lo, undershoot.Lo), Hi: min(overshoot.Hi, undershoot.Hi)}
	floor := least.Square().Mul(interval.Point(float64(rarest * rarest * s.above(2))))
	if !(floor.Lo > 0) {
		return floor, fmt.Errorf("%w: at this δ the floor is too close to 0 for float64", proof.ErrNotProved)
	}
	return floor, nil
}
