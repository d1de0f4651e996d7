package landscape_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

// runaway is x² + (x·y − 1)². Its floor is x = y/(1 + y²), where the energy is 1/(1 + y²).
func runaway(p []node) node { return add(square(p[0]), square(plus(mul(p[0], p[1]), -1))) }

func onRunaway(y float64) []float64 { return []float64{y / (1 + y*y), y} }

func TestATextbookChannel(t *testing.T) {
	s := surfaceOf(2, runaway)
	for _, y := range []float64{3, 10, -100, 1e4, 1e7} {
		c := kindAt(t, s, onRunaway(y))
		if c.Kind != landscape.Channel || math.Abs(c.Energy) > 1e-12 || math.Abs(c.Rate-2) > 1e-3 ||
			!slices.Equal(c.Diverging, []string{"x1"}) {
			t.Errorf("at y = %v, got %+v", y, c)
		}
	}
	for _, x := range [][]float64{{1, 1}, {0.5, 100}, {0, 0}} {
		if c := kindAt(t, s, x); c.Kind == landscape.Channel {
			t.Errorf("%v is not in the valley, but %s", x, c.Reason)
		}
	}
	census := ok(landscape.TakeCensus(t.Context(), s, descent.Starts{N: 20}))
	if g := census.Groups[0]; g.Kind != landscape.Channel || g.Count != 20 {
		t.Errorf("got %+v", census.Groups)
	}
}

// Extrapolations can agree to the last bit, and the limit is still known no better than the energies are.
func TestTheStatedErrorOfALimitCoversItsRounding(t *testing.T) {
	for k := range 30 {
		limit := 1 + float64(k)/7
		c := kindAt(t, surfaceOf(2, func(p []node) node { return plus(runaway(p), limit) }), onRunaway(10))
		var rounded, within float64
		_, err := fmt.Sscanf(c.Reason, "the energy falls to %g, give or take %g,", &rounded, &within)
		if err != nil || !(math.Abs(c.Energy-limit) < within) {
			t.Errorf("got %v for the limit %v: %s", c.Energy, limit, c.Reason)
		}
	}
}

// The valley x² to the power k, plus (x·y − 1)², falls like y to the power −2k.
func TestGeneratedChannels(t *testing.T) {
	rng := rand.New(rand.NewPCG(12, 12))
	for trial := range 20 {
		k, d := 1+rng.IntN(2), randomDisguise(rng, 3)
		s := d.of(func(p []node) node {
			return add(add(power(p[0], 2*k), square(plus(mul(p[0], p[1]), -1))), square(sub(p[2], p[0])))
		})
		y := 8 + 10*rng.Float64()
		c := kindAt(t, s, d.place([]float64{1 / y, y, 1 / y}))
		if c.Kind != landscape.Channel || math.Abs(c.Energy-d.constant) > 1e-7*d.scale ||
			math.Abs(c.Rate-float64(2*k)) > 0.1 {
			t.Errorf("trial %d: got %+v, want the limit %v and the rate %d", trial, c, d.constant, 2*k)
		}
	}
}

func TestValleysThatAreNoChannels(t *testing.T) {
	step := func(y node, at float64) node { return sumnet.Sigmoid(times(plus(y, -at), 30/at)) }
	for name, rest := range map[string]expression{
		"bends down":           func(p []node) node { return times(square(p[1]), -1e-14) },
		"steps down":           func(p []node) node { return times(step(p[1], 1e4), -1e-3) },
		"steps down slightly":  func(p []node) node { return times(step(p[1], 1e5), -1e-8) },
		"rises again":          func(p []node) node { return times(square(p[1]), 1e-16) },
		"meets a wall":         func(p []node) node { return step(p[1], 1e5) },
		"falls without limit":  func(p []node) node { return times(graph.Log(p[1]), -1e-6) },
		"is a ridge":           func(p []node) node { return times(square(p[2]), -2) },
		"turns into a ridge":   func(p []node) node { return times(mul(square(p[2]), step(p[1], 1e3)), -2) },
		"has a cubic way down": func(p []node) node { return sub(power(p[2], 3), square(p[2])) },
	} {
		s := surfaceOf(3, func(p []node) node { return add(add(runaway(p), square(p[2])), rest(p)) })
		if c := kindAt(t, s, append(onRunaway(20), 0)); c.Kind == landscape.Channel || c.Kind.IsLocalMinimum() {
			t.Errorf("a valley that %s is a %s: %s", name, c.Kind, c.Reason)
		}
	}
	for _, width := range []float64{0.3, 1, 10} {
		for name, rest := range map[string]expression{
			"a ridge far out": func(p []node) node { return mul(square(p[2]), plus(p[0], -1e-4*width)) },
			"a dam": func(p []node) node {
				return add(square(p[2]), times(graph.Exp(times(square(plus(p[1], -300)), -1/width/width)), 1e-3))
			},
		} {
			s := surfaceOf(3, func(p []node) node { return add(runaway(p), rest(p)) })
			if c := kindAt(t, s, []float64{0.01, 100, 0}); c.Kind == landscape.Channel || c.Kind.IsLocalMinimum() {
				t.Errorf("a valley with %s, of size %v, is a %s: %s", name, width, c.Kind, c.Reason)
			}
		}
	}
	tail := surfaceOf(2, func(p []node) node { return add(square(p[0]), graph.Exp(times(p[1], -0.01))) })
	if c := kindAt(t, tail, []float64{0, 20}); c.Kind != landscape.NotStationary {
		t.Errorf("an exponential tail is a %s: %s", c.Kind, c.Reason)
	}
}

// From one section of these valleys to the next, the corrector can land in another valley that is far lower. Its limit
// is not theirs. The falls shrink to a quarter or a half, so the first valley's limit is 0.91 and the second's 2.4237.
func TestAChannelDoesNotGetTheLimitOfAnother(t *testing.T) {
	for tying, x := range map[sumnet.Tying][]float64{sumnet.Tied: {
		-4.485910177462433, 3.81466284942105, 7.6068985262812365, 4.628233057851944, 16.380770931029126,
		-19.12374022559141, 39.25865688188103, 34.24917217702903, 326.8823065667996, -8.709338714546938,
		7.128111202932036, 18.575292515349606, 37.18672544858828, 324.6492290422559,
	}, sumnet.Untied: {
		-5.219151637395687, 42.724133845971515, -1.5222071975803677, -1.8025086053577726, -34.28472816758317,
		45.96226856285098, -4.393071343875495, 437.19328010912596, -441.63514984728494, -4.975830417643727,
		1139.2121241127527, -1144.1879709952652, -2.10066795946699, 1.7998550673653737, 3.891563370554188,
		3.2742397495771742, -6.63839849345052, -7.0773241038570545, 1.395283495135718,
	}} {
		limit := map[sumnet.Tying]float64{sumnet.Tied: 0.91, sumnet.Untied: 2.4237}[tying]
		c := kindAt(t, ok(sumnet.NewEnergy(ok(sumnet.Adder(2, tying)))), x)
		if c.Kind == landscape.Channel && math.Abs(c.Energy-limit) > 1e-4 {
			t.Errorf("%v, but the limit is %v", c.Reason, limit)
		}
	}
}

// Further out, each of these valleys spills into a lower one. Up to there it has a power law.
// From the second, a descent that goes on for long enough learns the task.
func TestAValleyThatSpillsIsNoChannel(t *testing.T) {
	for network, x := range map[*sumnet.Network][]float64{
		ok(sumnet.Adder(3, sumnet.Tied)): {
			-21.307806710277994, 0.05707536190803372, 8.632511495763154, -33.579080542245855, -64.67411200352547,
			-136.8207913498868, -421.8363758326682, -843.6727534790695, -1128.1246983266947, 2257.0574411743232,
			-8.77050417925078, 163.08029025720003, 326.16058164433525, 306.38500169466846, -4.394450892602697,
			-21.286971897722633, 8.616846831311829, -253.90674591872246, -841.4756113684987, -1.7248732105852866,
			487.10240095785326, -2.197226308859235,
		},
		ok(sumnet.SpareAdder.Network(2)): {
			-22.0805566646318, -0.005617897481543743, -0.12676515669880464, 2.0492996029842265, 6.829057931231876,
			-1942.561559403706, -3885.1231270069698, -1.6971887623219735e-05, -21.678898900276504, -984.6397104592244,
			-5.9481885101790475, -18.765006319093597, 73.90678114376557, 9.134040445918723, -22.076032442153657,
			-0.003834810316641628, 9.873492313530715, -3882.9259884650255, -492.6966126759919, 39.13132671108351,
		},
	} {
		c := kindAt(t, ok(sumnet.NewEnergy(network)), x)
		if c.Kind != landscape.Undecided || !strings.Contains(c.Reason, "landed lower") {
			t.Errorf("got a %s: %s", c.Kind, c.Reason)
		}
	}
}

// This valley of Figure 1 is slow to follow, so its law needs sections nearer the origin. One weight presses against
// its bound in the first section only. To halve that weight with the runaway one would lead out of the valley.
func TestOnlyRunawayWeightsAreTakenInwards(t *testing.T) {
	c := kindAt(t, figure1[sumnet.Patterns], []float64{
		302.8778765673868, 4699.681123311265, -0.2623273248476477, 0.0036783417890679693, -1441.6347519832614,
		11.76893960643631, 1464.8865141026133, -0.4773673776537975, -5.829641626323977,
	})
	if c.Kind != landscape.Channel || math.Abs(c.Rate-1) > 0.01 {
		t.Errorf("got a %s: %s", c.Kind, c.Reason)
	}
}

// Two units with opposite, growing output weights and nearly equal thresholds make the derivative of one unit.
// The data is that derivative, and a pair of rows that contradict each other and so cost 2·0.1² at best.
func TestTwoUnitsThatMerge(t *testing.T) {
	data := sumnet.Dataset{InputNames: []string{"x"}, TargetNames: []string{"y"}}
	row := func(x, offset float64) {
		data.Inputs = append(data.Inputs, []float64{x})
		data.Targets = append(data.Targets, []float64{4*sigma(x)*sigma(-x) + offset})
	}
	for x := -6.0; x <= 6; x++ {
		row(x, 0)
	}
	row(0.5, 0.1)
	row(0.5, -0.1)
	network := ok(sumnet.Dense(data.InputNames, sumnet.Layer{Units: 2}, sumnet.Layer{Units: 1, Transfer: sumnet.Linear}))
	e := ok(sumnet.NewEnergy(network, data))
	x, units := make([]float64, len(e.Params())), network.Units()
	var outgoing []string
	for k, sign := range []float64{1, -1} {
		outgoing = append(outgoing, units[2].Synapses[k].Weight)
		x[slices.Index(e.Params(), units[k].Synapses[0].Weight)] = 1
		x[slices.Index(e.Params(), units[k].Threshold)] = -sign * 0.4
		x[slices.Index(e.Params(), outgoing[k])] = sign * 5
	}
	for name, s := range map[string]sumnet.Surface{"network": e, "bare surface": struct{ sumnet.Surface }{e}} {
		c := kindAt(t, s, ok(descent.Descend(t.Context(), s, x))[0].X)
		if c.Kind != landscape.Channel || math.Abs(c.Energy-0.02) > 1e-8 || !slices.Equal(c.Diverging, outgoing) {
			t.Errorf("as a %s, got %+v", name, c)
		}
	}
}

func TestTheWholeAdderEndsInChannels(t *testing.T) {
	// The limits are minima of the other outputs' energy with H0 held affine, computed at 80 digits.
	for weighting, limits := range map[sumnet.Weighting][]float64{
		sumnet.Patterns: {0.0623405535771, 0.0634329318720, 0.8958144912},
		sumnet.Classes:  {0.0286073211066},
	} {
		e := ok(sumnet.NewEnergy(ok(sumnet.Adder(2, sumnet.Tied)), weighting))
		c := ok(landscape.TakeCensus(t.Context(), e, descent.Starts{N: 60, Seed: 2}))
		for k, limit := range limits {
			i := slices.IndexFunc(c.Groups, func(g landscape.Group) bool { return math.Abs(g.Energy-limit) < 1e-7 })
			if i < 0 {
				t.Fatalf("%s: no group has the limit %v", weighting, limit)
			}
			g := c.Groups[i]
			if g.Kind != landscape.Channel || math.Abs(g.Rate-1) > 0.01 || !slices.Contains(g.Diverging, "S0.H0") ||
				slices.Contains(g.Diverging, "S1.H1") {
				t.Errorf("%s: at %v got a %s of rate %v along %v", weighting, limit, g.Kind, g.Rate, g.Diverging)
			}
			if adds := k < 2; adds != (g.Correct == g.Count) || !adds && g.Correct > 0 {
				t.Errorf("%s: at %v, %d of %d networks add", weighting, limit, g.Correct, g.Count)
			}
		}
		if unknown := c.Share(landscape.NotStationary, landscape.Undecided); unknown.Low > 0.05 {
			t.Errorf("%s: %s of the ends have no kind", weighting, unknown.Percent())
		}
		f := ok(landscape.FindFailures(t.Context(), e, c))
		if right := math.Round(60 * c.Correct.Value); len(f.Wrong) != 60-int(right) || f.NoneWrong == 0 {
			t.Errorf("%s: %v ends add, but there are %d failures and %d others", weighting, right, len(f.Wrong), f.NoneWrong)
		}
	}
}

// Far down a channel the slope is below rounding, and H0 is saturated, just as at a minimum at infinity.
func TestFarDownAChannelIsNoMinimum(t *testing.T) {
	e, l := ok(sumnet.NewEnergy(ok(sumnet.Adder(2, sumnet.Tied)))), math.Log(9)
	for _, v := range []float64{1e3, 1e5, 1e6, 1e7} {
		rest := []float64{56, -5.59, -11.17, -v / 2, v, 8.48, 16.95, 8.513, -5.393, 56 - 8*l/v, -21.17, l, 23.3, -3.194}
		x := ok(descent.Descend(t.Context(), e, rest))[0].X
		c := kindAt(t, e, x)
		if c.Kind.IsLocalMinimum() || c.Kind == landscape.Channel && math.Abs(c.Energy-0.0623405535771) > 1e-6 {
			t.Errorf("at v = %v, got a %s: %s", v, c.Kind, c.Reason)
		}
	}
}

// Two parameters run away at first. One of them comes to rest at 5,000, and only the other runs on.
func TestAChannelOutlastsAParameterThatComesToRest(t *testing.T) {
	s := surfaceOf(3, func(p []node) node {
		return add(runaway(p), times(square(graph.Log(times(p[2], 1.0/5000))), 1e-9))
	})
	c := kindAt(t, s, append(onRunaway(1000), 2000))
	if c.Kind != landscape.Channel || math.Abs(c.Energy) > 1e-12 || !slices.Equal(c.Diverging, []string{"x1"}) {
		t.Errorf("got %+v", c)
	}
}

// Across this channel w5 lies in a wide bowl. Shrinking it by a tenth climbs by several thousandths, and only past that
// rim is there lower ground. Descent never gets there, so that is no way down.
func TestLowerGroundBehindARimIsNoWayOutOfAChannel(t *testing.T) {
	e, x := figure1[sumnet.Classes], []float64{
		181.95844949273936, 1787.15794754462, -0.4176082275270933, 0.42331946185930386, -366.54776820750357,
		6.034083812210406, 989.0918646392267, -0.21207434341005907, 6.054605241762352,
	}
	rng := rand.New(rand.NewPCG(1, 1))
	if lower := refute(t, e, x, kindAt(t, e, x), rng); lower != nil {
		t.Errorf("%v is lower", lower)
	}
	// Descents from around the point, and from its copies, end at other places in the same channel.
	copies := symmetryCopies(x)
	c := ok(landscape.TakeCensus(t.Context(), e, descent.Starts{N: 40, Transform: func(i int, start []float64) {
		for k, w := range copies[i%len(copies)] {
			start[k] = w + 2e-5*start[k]
		}
	}}))
	for _, g := range c.Groups {
		if g.Kind != landscape.Channel || math.Abs(g.Energy-1.616657) > 1e-6 {
			t.Errorf("%d end in a %s at %v: %s", g.Count, g.Kind, g.Energy, g.Reason)
		}
	}
}

// Near this point it costs energy to ease H0 out of saturation, but further along the valley that gains.
// So descent does not stay in the valley, and ends below the limit of its power law.
func TestAValleyThatOpensFarOutIsNoChannel(t *testing.T) {
	const limit = 0.8958417
	e := ok(sumnet.NewEnergy(ok(sumnet.Adder(2, sumnet.Tied)), sumnet.Classes))
	c := kindAt(t, e, []float64{
		30.835349107627643, -2.5846834160993306, -6.574402835487696, -4.394449154673677, 12.393639486173301,
		-1.3807179035415582, -5.314111506452481, -0.09980610298312208, -1310.5226677180647, 0.8912393967472266,
		-3.402254678585095, 5.801965754162168, -2.2241949577091904, -2.2233810405741647,
	})
	if c.Kind != landscape.Plateau {
		t.Fatalf("got a %s: %s", c.Kind, c.Reason)
	}
	if end := ok(descent.Descend(t.Context(), e, c.WayDown.X))[0]; end.Energy > limit-1e-5 {
		t.Errorf("the way down leads to %v, which is not below the valley's limit", end.Energy)
	}
}

// Here H0 is saturated on examples whose tails add nothing. To deepen them would only spoil the section.
func TestAChannelWithIdleTailsIsRecognised(t *testing.T) {
	const limit = 0.8958144912 // computed at 80 digits
	e := ok(sumnet.NewEnergy(ok(sumnet.Adder(2, sumnet.Tied))))
	for _, start := range []int{1411, 1898, 2112} {
		if c := kindAt(t, e, endOf(t, e, start)); c.Kind != landscape.Channel || math.Abs(c.Energy-limit) > 1e-6 {
			t.Errorf("start %d ends in a %s: %s", start, c.Kind, c.Reason)
		}
	}
}

// The constant makes y seem several times as large as it is, unless y is above 1. Its valley is still found.
func TestAChannelInTinyUnits(t *testing.T) {
	for _, unit := range []float64{1, 1e-6, 1e-16} {
		s := surfaceOf(2, func(p []node) node {
			return plus(add(square(p[0]), square(plus(times(mul(p[0], p[1]), 1/unit), -1))), 30)
		})
		c := kindAt(t, s, []float64{100.0 / 10001, 100 * unit})
		if c.Kind != landscape.Channel || math.Abs(c.Energy-30) > 1e-8 {
			t.Errorf("in units of %v got a %s: %s", unit, c.Kind, c.Reason)
		}
	}
}

// From each point the energy falls like a power along the corner of a growing box, to the given limit.
// But a descent turns away from that corner, and ends lower.
func TestAHillsideThatDrainsElsewhereIsNoChannel(t *testing.T) {
	for _, c := range []struct {
		x     []float64
		limit float64
		f     expression
	}{
		{[]float64{-1, 0}, 4, func(p []node) node {
			y := plus(p[1], 0.5)
			return add(square(plus(graph.Div(y, p[0]), -2)), graph.Exp(times(square(mul(p[0], y)), -2)))
		}},
		{[]float64{0, -1}, 0.009, func(p []node) node {
			product := mul(plus(p[0], -1), plus(p[1], -1))
			return add(square(plus(product, -3.5)), square(plus(graph.Tanh(mul(p[0], plus(p[0], 0.5))), -1)))
		}},
	} {
		if end := ok(descent.Descend(t.Context(), surfaceOf(2, c.f), c.x))[0]; end.Energy > c.limit/2 {
			t.Errorf("from %v, a descent ends at %v, which is not well below %v", c.x, end.Energy, c.limit)
		}
		// Neither a constant nor a stiff parameter that has nothing to do with it makes a hillside a valley.
		for _, large := range []float64{0, 1e2, 1e4, 1e6} {
			shifted := func(p []node) node { return plus(c.f(p), large) }
			stiff := func(p []node) node { return add(c.f(p), times(square(plus(p[2], -1)), large)) }
			for _, f := range []expression{shifted, stiff} {
				if got := kindAt(t, surfaceOf(3, f), append(c.x, 1)); got.Kind != landscape.NotStationary {
					t.Errorf("at %v, beside %v, got a %s: %s", c.x, large, got.Kind, got.Reason)
				}
			}
			// Nor does a steep valley of two others, which soon comes to rest.
			short := func(p []node) node {
				return total(c.f(p), times(square(sub(p[2], p[3])), 100*large), times(square(plus(p[2], -1.5)), 0.01))
			}
			if got := kindAt(t, surfaceOf(4, short), append(c.x, 1, 1)); got.Kind != landscape.NotStationary {
				t.Errorf("at %v, beside walls of %v, got a %s: %s", c.x, 100*large, got.Kind, got.Reason)
			}
		}
	}
}

// This valley is no steeper across than along, so a descent has to confirm it, even with a fall close to rounding.
func TestAChannelWithoutSteepWalls(t *testing.T) {
	s := surfaceOf(2, func(p []node) node { return plus(add(square(p[0]), graph.Reciprocal(p[1])), 1e6) })
	for y := 1.0; y < 1e7; y *= 1.5 {
		if c := kindAt(t, s, []float64{0, y}); c.Kind != landscape.Channel {
			t.Errorf("at y = %v, got a %s: %s", y, c.Kind, c.Reason)
		}
	}
}

// As b goes to 0 and a to infinity each curve becomes a line through the origin, and its difference is rounded to
// steps. Data that bend the other way are then fitted best by that line, whose error is known.
func TestAChannelWhoseTermsRoundToStepsHasItsLimit(t *testing.T) {
	for name, curve := range map[string]func(u node) node{
		"1 − exp":  func(u node) node { return graph.OneMinus(graph.Exp(u)) },
		"log":      func(u node) node { return graph.Log(plus(u, 1)) },
		"root":     func(u node) node { return plus(graph.Sqrt(plus(u, 1)), -1) },
		"quotient": func(u node) node { return graph.OneMinus(graph.Reciprocal(plus(u, 1))) },
	} {
		rng, ends, channels := rand.New(rand.NewPCG(5, 6)), 0, 0
		for range 5 {
			ts, ys := make([]float64, 20), make([]float64, 20)
			for i := range ts {
				ts[i] = rng.Float64()
				ys[i] = 2*ts[i] - ts[i]*ts[i] + rng.NormFloat64()/20
			}
			limit := floats.Dot(ys, ys) - math.Pow(floats.Dot(ts, ys), 2)/floats.Dot(ts, ts)
			s := surfaceOf(2, func(p []node) node {
				return squaredError(mul(p[0], curve(mul(p[1], column(p, ts...)))), column(p, ys...))
			})
			for _, g := range ok(landscape.TakeCensus(t.Context(), s, descent.Starts{N: 40, Seed: 1})).Groups {
				if math.Abs(g.X[0]) > 1e3 && math.Abs(g.Energy/limit-1) < 1e-3 {
					ends += g.Count
				}
				if g.Kind == landscape.Channel {
					if channels += g.Count; math.Abs(g.Energy/limit-1) > 1e-6 {
						t.Errorf("%s: the limit is %v, and not %v", name, limit, g.Energy)
					}
				}
			}
		}
		if ends < 40 || channels < ends*9/10 {
			t.Errorf("%s: of %d ends far along the valley, %d are channels", name, ends, channels)
		}
	}
}

// With a limit of 0 the energy keeps all its digits, but the corrector cannot see falls so far below its walls.
func TestASteepChannelWhoseLimitIsZero(t *testing.T) {
	for k := 1; k <= 6; k++ {
		s := surfaceOf(2, func(p []node) node { return add(square(p[0]), graph.Reciprocal(power(p[1], k))) })
		for y := 3.0; y < 100; y *= 2 {
			if c := kindAt(t, s, []float64{0, y}); c.Kind != landscape.Channel || math.Abs(c.Rate-float64(k)) > 0.01 {
				t.Errorf("1/y to the power %d, at y = %v: got a %s: %s", k, y, c.Kind, c.Reason)
			}
		}
	}
}
