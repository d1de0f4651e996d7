package landscape_test

import (
	"flag"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

// The refuter is slow and blind, and shares no code with the classifier. It attacks a claimed minimum or channel with
// many random probes, and has the last word on each in 200-bit arithmetic.
// It attacks a saddle or a plateau by its way down, in refuteway_test.go.

// refute returns a point near x whose energy is below the claimed one, or nil if it finds none.
func refute(t *testing.T, e *sumnet.Energy, x []float64, c landscape.Classification, rng *rand.Rand) []float64 {
	// Past about its least curvature a minimum may give way to lower ground, which refutes nothing.
	reach := 0.1
	if c.Kind == landscape.FlatMinimum || c.Kind == landscape.StrictMinimum {
		reach = c.Eigenvalues[slices.IndexFunc(c.Eigenvalues, func(v float64) bool { return v > 1e-7 })] / 4
	}
	candidates := easedAtRandom(e, x, rng)
	for _, radius := range []float64{0.1, 1e-2, 1e-3, 1e-4} {
		if radius <= reach || radius == 1e-4 {
			candidates = append(candidates, lowestInBox(t, e, x, radius, rng)...)
		}
	}
	points := make([]*sumnet.Point, len(candidates))
	for i, candidate := range candidates {
		points[i] = &sumnet.Point{X: candidate}
	}
	if err := e.Evaluate(points, sumnet.Value); err != nil {
		t.Fatal(err)
	}
	// The claim is rounded, and for a channel extrapolated.
	bound := c.Energy - 2e-12*max(1, c.Energy)
	if c.Kind == landscape.Channel {
		bound = c.Energy - 1e-6
	}
	for _, p := range points {
		if p.Energy < bound+1e-13 && preciseEnergy(e, p.X).Cmp(big.NewFloat(bound)) < 0 {
			return p.X
		}
	}
	return nil
}

// lowestInBox descends from random points near x, and never lets a parameter stray further than the radius.
func lowestInBox(t *testing.T, e *sumnet.Energy, x []float64, radius float64, rng *rand.Rand) (lowest [][]float64) {
	starts, box := make([][]float64, 4), boxed{e, x, radius}
	for i := range starts {
		for range x {
			starts[i] = append(starts[i], rng.NormFloat64())
		}
	}
	for _, end := range ok(descent.Descend(t.Context(), box, starts...)) {
		lowest = append(lowest, box.place(end.X))
	}
	return lowest
}

// boxed is an energy as a function of z, at the weights centre + radius·sin(z).
type boxed struct {
	energy *sumnet.Energy
	centre []float64
	radius float64
}

func (b boxed) Params() []string { return b.energy.Params() }

// MaxStep makes a descent take the short course that it takes on a network.
func (b boxed) MaxStep() float64 { return 1 }

func (b boxed) place(z []float64) []float64 {
	x := slices.Clone(b.centre)
	for i := range x {
		x[i] += b.radius * math.Sin(z[i])
	}
	return x
}

func (b boxed) Evaluate(points []*sumnet.Point, _ sumnet.Order) error {
	inner, n := make([]*sumnet.Point, len(points)), len(b.centre)
	for k, p := range points {
		inner[k] = &sumnet.Point{X: b.place(p.X), Gradient: p.Gradient, Hessian: p.Hessian}
	}
	err := b.energy.Evaluate(inner, sumnet.Hessian)
	for k, p := range points {
		p.Energy, p.Gradient, p.Hessian = inner[k].Energy, inner[k].Gradient, inner[k].Hessian
		for i, z := range p.X {
			slope := b.radius * math.Cos(z)
			for j := range n {
				p.Hessian[i*n+j] *= slope
				p.Hessian[j*n+i] *= slope
			}
			p.Hessian[i*n+i] -= b.radius * math.Sin(z) * p.Gradient[i]
			p.Gradient[i] *= slope
		}
	}
	return err
}

// easedAtRandom gives one unit thousands of random parameters, and keeps those that
// change no activity by more than 1e-3.
// Such points are near a limit, however far they are from the weights that stand for it.
func easedAtRandom(e *sumnet.Energy, x []float64, rng *rand.Rand) (near [][]float64) {
	floating := sumnet.Arithmetic[float64]{
		Add: func(a, b float64) float64 { return a + b }, Sub: func(a, b float64) float64 { return a - b },
		Mul: func(a, b float64) float64 { return a * b }, Neg: func(a float64) float64 { return -a }, Activation: sigma,
		Tanh: math.Tanh,
	}
	network, terms, units, params := e.Network(), e.Terms(), e.Network().Units(), e.Params()
	activities := func(p []float64, term int) []float64 {
		_, activity, _ := sumnet.Forward(network, floating, p, terms[term].ScaledInputs)
		return activity
	}
	here := make([][]float64, len(terms))
	for t := range terms {
		here[t] = activities(x, t)
	}
	for range 10_000 {
		p, shrink, u := slices.Clone(x), math.Pow(0.01, rng.Float64()), rng.IntN(len(units))
		unit := units[u]
		for _, s := range append(slices.Clone(unit.Synapses), sumnet.Synapse{Weight: unit.Threshold}) {
			i := slices.Index(params, s.Weight)
			p[i] = shrink*p[i] + 8*rng.NormFloat64()
		}
		// An idle unit gains nothing from easing until another listens to it, whose threshold makes up for the change.
		for _, reader := range units {
			for _, s := range reader.Synapses {
				if slices.Contains(s.From, unit.Name) && rng.IntN(2) == 0 {
					change := math.Pow(1e-6, rng.Float64()) * rng.NormFloat64()
					p[slices.Index(params, s.Weight)] += change
					p[slices.Index(params, reader.Threshold)] += change * here[0][u]
				}
			}
		}
		t := 0
		for t < len(terms) && floats.Distance(activities(p, t), here[t], math.Inf(1)) < 1e-3 {
			t++
		}
		if t == len(terms) {
			near = append(near, p)
		}
	}
	return near
}

// preciseEnergy computes the energy of a network in 200-bit arithmetic.
func preciseEnergy(e *sumnet.Energy, x []float64) *big.Float {
	type number = *big.Float
	of := func(v float64) number { return big.NewFloat(v).SetPrec(200) }
	all := func(values []float64) (numbers []number) {
		for _, v := range values {
			numbers = append(numbers, of(v))
		}
		return numbers
	}
	ar := sumnet.Arithmetic[number]{
		Add: func(a, b number) number { return of(0).Add(a, b) }, Sub: func(a, b number) number { return of(0).Sub(a, b) },
		Mul: func(a, b number) number { return of(0).Mul(a, b) }, Neg: func(a number) number { return of(0).Neg(a) },
	}
	ar.Activation = func(a number) number {
		// e^−a is (1 + s + s²/2) to the power 2⁶⁰, with s = −a/2⁶⁰, to better than 40 digits.
		clamped, _ := a.Float64()
		if math.Abs(clamped) > 500 {
			a = of(math.Copysign(500, clamped))
		}
		s := ar.Mul(a, of(-0x1p-60))
		exp := ar.Add(of(1), ar.Mul(s, ar.Add(of(1), ar.Mul(s, of(0.5)))))
		for range 60 {
			exp = ar.Mul(exp, exp)
		}
		return of(0).Quo(of(1), ar.Add(of(1), exp))
	}
	ar.Tanh = func(a number) number { return ar.Sub(ar.Mul(of(2), ar.Activation(ar.Add(a, a))), of(1)) }
	sum := of(0)
	for _, p := range all(x) {
		sum = ar.Add(sum, ar.Mul(of(e.Decay()), ar.Mul(p, p)))
	}
	for _, term := range e.Terms() {
		_, activity, _ := sumnet.Forward(e.Network(), ar, all(x), all(term.ScaledInputs))
		for k, unit := range e.Network().Outputs() {
			miss := ar.Sub(activity[unit], of(term.ScaledTargets[k]))
			sum = ar.Add(sum, ar.Mul(of(term.Count), ar.Mul(miss, miss)))
		}
	}
	return sum
}

func TestTheRefuterRefutesFalseMinima(t *testing.T) {
	cases := falseMinima(t)
	cases["a degenerate saddle"] = falseMinimum{figure1[sumnet.Patterns], []float64{0, 40, 0, 0, 0, 2, 20, 0, -2}}
	cases["a pooled plateau"] = falseMinimum{figure1[sumnet.Patterns], []float64{0, 0.5, 0, 0, 0, 0, 0.5, -40, 40}}
	rng := rand.New(rand.NewPCG(8, 8))
	for name, p := range cases {
		claim := landscape.Classification{Kind: landscape.MinimumAtInfinity, Energy: ok(sumnet.At(p.energy, p.x)).Energy}
		if refute(t, p.energy, p.x, claim, rng) == nil {
			t.Errorf("%s stands", name)
		}
	}
}

var refuted = flag.Int("refute", 100, "how many starts of each network the refuter checks")

func TestNoVerdictIsRefuted(t *testing.T) {
	if testing.Short() {
		t.Skip("thousands of descents")
	}
	adder := func(bits int, tying sumnet.Tying) *sumnet.Network { return ok(sumnet.Adder(bits, tying)) }
	greater := sumnet.Task(func(a, b int) int { return 2 * min(max(a-b, 0), 1) })
	for name, e := range map[string]*sumnet.Energy{
		"Figure 1":          figure1[sumnet.Patterns],
		"Figure 1, classes": figure1[sumnet.Classes],
		"Figure 1, decay":   ok(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Decay(1e-4))),
		"Figure 1, untied":  ok(sumnet.NewEnergy(ok(adder(2, sumnet.Untied).Cut(1)))),
		"comparison":        ok(sumnet.NewEnergy(sumnet.Figure1(), greater)),
		"tied XOR":          ok(sumnet.NewEnergy(ok(adder(1, sumnet.Tied).Cut(0)))),
		"2-2-1 XOR":         xor(),
		"tanh on noise":     noiseFit(),
		"bit 2 of 3":        ok(sumnet.NewEnergy(ok(adder(3, sumnet.Tied).Cut(2)))),
		"ripple-carry":      ok(sumnet.NewEnergy(ok(sumnet.RippleAdder.Network(2)))),
		"3-bit ripple":      ok(sumnet.NewEnergy(ok(sumnet.RippleAdder.Network(3)))),
		"whole 2-bit adder": ok(sumnet.NewEnergy(adder(2, sumnet.Tied))),
		"adder, classes":    ok(sumnet.NewEnergy(adder(2, sumnet.Tied), sumnet.Classes)),
		"untied adder":      ok(sumnet.NewEnergy(adder(2, sumnet.Untied))),
		"spare adder":       ok(sumnet.NewEnergy(ok(sumnet.SpareAdder.Network(2)))),
	} {
		t.Run(name, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(9, 9))
			census := ok(landscape.TakeCensus(t.Context(), e, descent.Starts{N: *refuted, Seed: 1}))
			// Every group is attacked, and the large ones at several of their members.
			attacks, total := make([]int, len(census.Groups)), 0
			for i, end := range census.Ends {
				g := census.Groups[end.Group]
				claims := g.Kind.IsLocalMinimum() || g.Kind == landscape.Channel || g.WayDown != nil
				if !claims || attacks[end.Group] > *refuted/100 {
					continue
				}
				attacks[end.Group]++
				total++
				w := &watched{Energy: e}
				c := ok(landscape.Classify(t.Context(), w, end.X))
				if c.WayDown != nil {
					if fault := refuteWayDown(e, end.X, c.WayDown.X, w.seen); fault != "" {
						t.Errorf("start %d ends in a %s at %v, since %s, but %s", i, c.Kind, end.X, c.Reason, fault)
					}
				} else if lower := refute(t, e, end.X, c, rng); lower != nil {
					t.Errorf("start %d ends in a %s at %v, %v, but %v is at %.15g",
						i, c.Kind, c.Energy, end.X, lower, preciseEnergy(e, lower))
				}
			}
			t.Logf("%d attacks; %s undecided or moving", total,
				census.Share(landscape.Undecided, landscape.NotStationary).Percent())
		})
	}
}
