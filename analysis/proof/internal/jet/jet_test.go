package jet

import (
	"math"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/proof/interval"
)

// Inside a formula, other overestimates would hide a turning point that was left out. Here there are none.
func TestTheSigmoidsDerivativesHaveExactlyTheirRange(t *testing.T) {
	for from := -6.0; from < 6; from += 0.37 {
		for _, width := range []float64{0.5, 2, 7} {
			a := Variables(interval.Box{{Lo: from, Hi: from + width}}, 2)[0].Sigmoid()
			for order, got := range []interval.Interval{a.Value, a.Gradient(1)[0], a.Hessian(1)[0][0]} {
				lo, hi := math.Inf(1), math.Inf(-1)
				for k := 0.0; k <= 2000; k++ {
					s := 1 / (1 + math.Exp(-from-width*k/2000))
					y := []float64{s, s * (1 - s), s * (1 - s) * (1 - 2*s)}[order]
					lo, hi = min(lo, y), max(hi, y)
				}
				if math.Abs(got.Lo-lo)+math.Abs(got.Hi-hi) > 1e-6 {
					t.Errorf("derivative %d from %v to %v: got %v, want [%v, %v]", order, from, from+width, got, lo, hi)
				}
			}
		}
	}
}

func TestABoxThatTouchesAnEdgeIsNotSmooth(t *testing.T) {
	x := Variables(interval.Box{{Lo: 0, Hi: 0.5}}, 2)[0]
	negative := x.Compare(Jet{}, 1, 0, 0)
	for name, c := range map[string]struct {
		got  Jet
		want Regularity
	}{
		"|x|":              {x.Abs(), Kinked},
		"|x + 1|":          {x.Add(Constant(one)).Abs(), Smooth},
		"floor":            {x.Floor(), Broken},
		"round":            {x.Round(), Broken},
		"√x":               {x.Sqrt(), Broken},
		"x mod 1":          {x.Mod(Constant(one)), Smooth},
		"x mod ½":          {x.Mod(Constant(interval.Point(0.5))), Broken},
		"x < 0":            {negative, Broken},
		"1 if x < 0":       {Where(negative, Constant(one), x), Broken},
		"the angle":        {x.Atan2(Constant(one.Neg())), Broken},
		"1/x":              {Constant(one).Div(x), Doubtful},
		"0·ln x":           {x.Log().Scale(zero), Doubtful},
		"σ(ln(x − 1))":     {x.Sub(Constant(one)).Log().Sigmoid(), Undefined},
		"a branch untaken": {Where(Constant(one), x, x.Log()), Smooth},
	} {
		if c.got.Regularity != c.want {
			t.Errorf("%s has the regularity %d, want %d", name, c.got.Regularity, c.want)
		}
	}
}
