package landscape_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/descent"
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

// These weights are 5e-6 above a minimum at infinity. Past the edge of its floor the energy is lower by 0.66,
// and a long Newton step can land there. H2 is saturated, so a small change to it keeps the limit.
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

// This channel is a ridge nearer the origin. From far out only a few of its falls can be seen, so it is followed
// inwards too. What is found there lies behind a climb, and says nothing against the channel.
func TestARidgeFurtherUpAChannelIsNoWayDown(t *testing.T) {
	for k, y := range map[int]float64{4: 240, 6: 17} {
		s := surfaceOf(3, func(p []node) node {
			valley := add(power(p[0], k), square(plus(mul(p[0], p[1]), -1)))
			return plus(add(valley, mul(square(p[2]), plus(times(p[0], -0.7*y), 1))), 1)
		})
		if c := kindAt(t, s, []float64{1 / y, y, 0}); c.Kind != landscape.Channel || math.Abs(c.Energy-1) > 1e-10 {
			t.Errorf("with the power %d, got a %s: %s", k, c.Kind, c.Reason)
		}
	}
}

// Every point of a channel has lower ones down its slope. So a slight slope makes a plateau only where a channel has
// been ruled out. Here it has not: rounding hides the first valley after a few sections, and the floors
// of the others take more steps to find than the classifier spends.
func TestAChannelThatIsNotRecognisedIsNoPlateau(t *testing.T) {
	for _, p := range []struct {
		energy *sumnet.Energy
		x      []float64
	}{{ok(sumnet.NewEnergy(ok(sumnet.Adder(2, sumnet.Tied)), sumnet.Delta(0.001))), []float64{
		-5.0796401718434705, -6.215076267372161, -12.430152534140536, -14.77522408602123, -36.262838401049244,
		-479.8845197994171, -959.7767218628178, 588.8903848926767, -7340.881452149637, -1.4832752185317855,
		-12.372566038192552, -22.649879915168814, -472.8809205896647, -6.920878894486956,
	}}, {ok(sumnet.NewEnergy(ok(sumnet.SpareAdder.Network(2)))), []float64{
		22, 0.04382607149739341, -19.803689952373844, 8.422809401227225, -0.00012559081397047695, -147.57011052831518,
		205.85682762092395, 147.4884620894333, -400.96135209024686, -801.9227360243889, 11.971720973168795,
		4.525291484508672, -8.875555850823918, 4.612906220100533, 0.9852929125830389, -19.737950845101448,
		12.675293041143203, 58.15838580039646, -787.6910383062711, -2.1340616196483344,
	}}, {ok(sumnet.NewEnergy(ok(sumnet.Adder(2, sumnet.Untied)))), []float64{
		-11.499970314608891, -11.499668709376643, -29.003018262681394, -29.00286169383172, -57.76754726159414,
		-57.767547261594146, -2538.5973138623003, -2538.2145083347505, -5076.914700246073, 8.344169742961254,
		8.344169742961254, 16.688339485922967, -8.34378084652149, -5.100078170889945, -11.4963573724287, -88,
		-5074.66605098009, 14.664442238876282, -2.1190615859504844,
	}}} {
		if c := kindAt(t, p.energy, p.x); c.Kind != landscape.Channel && c.Kind != landscape.Undecided {
			t.Errorf("at the energy %.7g, got a %s: %s", c.Energy, c.Kind, c.Reason)
		}
	}
}

// A third of the ends in the adder's lowest channel have H1 more saturated than is best. Easing it is a way down, but
// changes the limit by only 2e-8, so these ends are in the same channel as the others.
func TestAWayDownToTheSameLimitIsNoWayOutOfAChannel(t *testing.T) {
	const limit = 0.0286073211066 // computed at 80 digits
	e := ok(sumnet.NewEnergy(ok(sumnet.Adder(2, sumnet.Tied)), sumnet.Classes))
	inChannel := 0
	for _, g := range ok(landscape.TakeCensus(t.Context(), e, descent.Starts{N: 100, Seed: 1})).Groups {
		if g.Kind == landscape.Channel && math.Abs(g.Energy-limit) < 1e-6 {
			inChannel += g.Count
		} else if g.Kind != landscape.Undecided && math.Abs(g.Energy-limit) < 1e-3 {
			t.Errorf("%d end in a %s at %v: %s", g.Count, g.Kind, g.Energy, g.Reason)
		}
	}
	if inChannel < 25 {
		t.Errorf("only %d of 100 end in the channel", inChannel)
	}
}

// A long stride along this valley can switch H1 off on 00. That swaps the errors of two outputs, and leads over
// a rim into a valley of the same energy. A way down that is found there is none from here.
func TestAStrideThatSwitchesAUnitIsNoPartOfAWayDown(t *testing.T) {
	e, x := ok(sumnet.NewEnergy(ok(sumnet.SpareAdder.Network(2)))), []float64{
		12.313739397776976, -60.997876421538265, 91.10899346570096, -0.004265520561420015, 21.899747974326754,
		-672.1199409202225, 1344.2519542946939, 1.1501992909028812e-09, -2066.1027860293534, 4.385032043169119,
		8.780028790153596, 4127.820469059488, -4.4101841832087825, 8.799140090207938, 12.300663201045003,
		-25.15219197862624, 21.89335644387748, 2.2032572563046564, 6.599405979250684, 2.191706477783823,
	}
	w := &watched{Energy: e}
	if c := kindAt(t, w, x); c.WayDown != nil {
		if fault := refuteWayDown(e, x, c.WayDown.X, w.seen); fault != "" {
			t.Errorf("%s, but %s", c.Reason, fault)
		}
	}
}

// endOf returns where a census of seed 1 leaves one of its starts.
func endOf(t *testing.T, e *sumnet.Energy, start int) []float64 {
	t.Helper()
	starts := descent.Starts{N: 1, Transform: func(_ int, x []float64) {
		copy(x, descent.Starts{Seed: 1}.At(start, len(x)))
	}}
	return ok(landscape.TakeCensus(t.Context(), e, starts)).Ends[0].X
}

// These ends are level, and a channel begins 0.05 below them. They have a way down to it, but are not in it.
func TestAPlateauAboveAChannelKeepsItsOwnEnergy(t *testing.T) {
	e := ok(sumnet.NewEnergy(ok(sumnet.Adder(2, sumnet.Tied))))
	for _, start := range []int{509, 2244} {
		x := endOf(t, e, start)
		if c := kindAt(t, e, x); c.Kind != landscape.Plateau || math.Abs(c.Energy-ok(sumnet.At(e, x)).Energy) > 1e-6 {
			t.Errorf("start %d ends in a %s at %v: %s", start, c.Kind, c.Energy, c.Reason)
		}
	}
}

// The point is a local minimum, since the energy falls only past a kink.
func TestAFallPastAKinkIsNoSaddle(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 8))
	for range 20 {
		edge, order, angle := 0.05+0.8*rng.Float64(), 1+rng.IntN(3), 2*math.Pi*rng.Float64()
		hinge := surfaceOf(2, func(p []node) node {
			across := add(times(p[0], math.Cos(angle)), times(p[1], math.Sin(angle)))
			along := sub(times(p[1], math.Cos(angle)), times(p[0], math.Sin(angle)))
			return plus(sub(square(across), power(graph.MaxScalar(plus(along, -edge), 0), order)), 1)
		})
		if c := kindAt(t, hinge, []float64{0, 0}); c.Kind != landscape.Plateau && c.Kind != landscape.FlatMinimum {
			t.Errorf("a fall of order %d from %.2f on makes a %s: %s", order, edge, c.Kind, c.Reason)
		}
	}
}

// Down this slight slope no unit switches, but the weights that read the units change. So it leads to another network.
func TestASlightSlopeThatReweightsUnitsIsAWayDown(t *testing.T) {
	e := ok(sumnet.NewEnergy(ok(sumnet.Adder(3, sumnet.Tied))))
	if c := kindAt(t, e, endOf(t, e, 1832)); c.Kind != landscape.Plateau {
		t.Errorf("got a %s: %s", c.Kind, c.Reason)
	}
}

// noiseFit is a network with one tanh unit, on five rows of noise.
func noiseFit() *sumnet.Energy {
	rng, data := rand.New(rand.NewPCG(5, 5)), sumnet.Dataset{InputNames: []string{"a", "b"}, TargetNames: []string{"y"}}
	for range 5 {
		data.Inputs = append(data.Inputs, []float64{rng.NormFloat64(), rng.NormFloat64()})
		data.Targets = append(data.Targets, []float64{rng.NormFloat64()})
	}
	layers := []sumnet.Layer{{Units: 1, Transfer: sumnet.Tanh}, {Units: 1, Transfer: sumnet.Linear}}
	return ok(sumnet.NewEnergy(ok(sumnet.Dense(data.InputNames, layers...)), data))
}

// The saturated unit splits the rows in two. To ease it on a row that gains, its boundary must first
// turn towards that row, since on a straight way another row would leave saturation first, at a cost.
func TestAWayDownMayTurnBeforeItEases(t *testing.T) {
	e := noiseFit()
	for _, start := range []int{1, 6} {
		x, w := endOf(t, e, start), &watched{Energy: e}
		if c := ok(landscape.Classify(t.Context(), w, x)); c.Kind != landscape.Plateau {
			t.Errorf("start %d: %s, since %s", start, c.Kind, c.Reason)
		} else if fault := refuteWayDown(e, x, c.WayDown.X, w.seen); fault != "" {
			t.Errorf("start %d: %s", start, fault)
		}
	}
}

// These weights are so large that their floor cannot be told from a valley to infinity, but either has a way down.
func TestAWayDownIsFoundWhereTheFloorIsInDoubt(t *testing.T) {
	w := &watched{Energy: ok(sumnet.NewEnergy(ok(sumnet.RippleAdder.Network(3))))}
	x := []float64{
		-291.2322846767854, -227.99928589296337, -0.3091464716791795, -1.468199738562186,
		-0.7009781049544715, -259.5432458741034, -0.5758030429065275,
	}
	if c := ok(landscape.Classify(t.Context(), w, x)); c.Kind != landscape.Plateau {
		t.Errorf("got a %s: %s", c.Kind, c.Reason)
	} else if fault := refuteWayDown(w.Energy, x, c.WayDown.X, w.seen); fault != "" {
		t.Error(fault)
	}
}

// Across the valley of x² + (xy − 1)² + 1 there is an inflection at z = 0. If it only scales the x², then nothing is
// below the valley's limit, so its way down is no way out. If it is a term of its own, it is one.
func TestAWayDownAcrossAValleyMustLeadBelowItsLimit(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for range 20 {
		y, share := math.Pow(10, 1+2*rng.Float64()), 0.1+0.8*rng.Float64()
		for _, leadsOut := range []bool{false, true} {
			s := surfaceOf(3, func(p []node) node {
				inflection := times(power(graph.Tanh(p[2]), 3), share)
				if !leadsOut {
					inflection = mul(inflection, square(p[0]))
				}
				return plus(add(runaway(p), inflection), 1)
			})
			if c := kindAt(t, s, append(onRunaway(y), 0)); (c.Kind == landscape.Plateau) != leadsOut {
				t.Errorf("at y = %v, with a way out: %v, got a %s: %s", y, leadsOut, c.Kind, c.Reason)
			}
		}
	}
}
