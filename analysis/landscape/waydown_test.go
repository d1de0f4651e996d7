package landscape_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

// In these valleys of the 3-bit adder S1 reads the saturated H0 with a huge weight, which magnifies the last bit of
// its activity. Easing H0 a little then seems to lower the energy by up to 1e-8, while 200-bit arithmetic shows a rise.
// The valley is the same however deeply H0 is saturated, but each depth is rounded differently.
func TestRoundingIsNoWayOutOfAChannel(t *testing.T) {
	e, rng := ok(sumnet.NewEnergy(ok(sumnet.Adder(3, sumnet.Tied)))), rand.New(rand.NewPCG(3, 3))
	for _, end := range [][]float64{{
		94.05316557, 136.1325951, -39.31797927, -0.01582365402, -0.02857008661, 35.53349928, -4.394449155, 8.788898309,
		-0.3190537789, -14990.29753718, 14989.69784867, -471.0901799, 942.1805152, 0.6310842169, 4.487470866,
		36.65529471, 8.476193968, 35.48004358, 2.197224577, -0.9257595259, 0.8892078659, 2.615359829,
	}, {
		-65.26826706, 122.7728271, -36.17623981, -7.236840880, -14.26578151, -69.02982102, -4.394449155, -8.788898310,
		-0.3190402681, -2182.1235382, -2181.5238744, 2.552478539, 5.104957078, 0.4938639525, -4.478991387,
		-23.84956460, 6.548037218, -95.01524118, -6.591673732, -2182.4495951, 5.857435542, -2.273162887,
	}} {
		for range 40 {
			x, depth := slices.Clone(end), 1+0.1*rng.Float64()
			for _, name := range []string{"H0.s0", "H0.h"} {
				x[slices.Index(e.Params(), name)] *= depth
			}
			if c := kindAt(t, e, x); c.Kind != landscape.Channel && c.Kind != landscape.Undecided {
				t.Errorf("%v times as deep, got a %s: %s", depth, c.Kind, c.Reason)
			}
		}
	}
}

// This valley of the 3-bit adder falls so slowly that rounding hides it before any power law shows.
// It has lower points, as every channel has, but no way out was seen.
func TestAValleyThatEndsInRoundingIsNoPlateau(t *testing.T) {
	c := kindAt(t, ok(sumnet.NewEnergy(ok(sumnet.Adder(3, sumnet.Tied)))), []float64{
		8.489281386798273, -36.785127806877135, -73.57025552291826, 1.9124820210735847, 3.8008445669873256,
		8.389704204056137, -4.625348069958411, 9.325665988109227, -176.00141712586466, -352, -177.42777862740382,
		-1.2123991491919248, 5.112019881394247, 0.8133586269441021, 16021.743165919675, 4.816023184878268,
		-73.52037295801242, 5.900291765992178, 2.2721457227478066, -351.2324689597184, 3.5878252451849035,
		16019.35428368396,
	})
	if c.Kind != landscape.Undecided {
		t.Errorf("got a %s: %s", c.Kind, c.Reason)
	}
}

// These weights are 5e-6 above a minimum at infinity. Close by, behind a rim, the energy is lower by 0.66,
// and a Newton step along the floor can land there. H2 is saturated, so a small change to it keeps the limit.
func TestAStepOverARimIsNoWayDown(t *testing.T) {
	e, rng := ok(sumnet.NewEnergy(ok(ok(sumnet.Adder(3, sumnet.Tied)).Cut(2)))), rand.New(rand.NewPCG(5, 5))
	for trial := range 20 {
		x := []float64{
			-2.85786967, -13.70395113, 0.23142944, 30.75898261, -32.79743033, 0.32409597, 3.13597446, 0.63154261, -22,
			55.59668341, 0.93279815,
		}
		x[slices.Index(e.Params(), "H2.s0")] += 0.1 * rng.NormFloat64()
		c := kindAt(t, e, x)
		if c.Kind != landscape.MinimumAtInfinity {
			t.Errorf("trial %d: got a %s: %s", trial, c.Kind, c.Reason)
		} else if trial == 0 && refute(t, e, x, c, rng) != nil {
			t.Errorf("%v is no minimum", x)
		}
	}
}
