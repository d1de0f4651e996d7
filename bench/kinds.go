//go:build linux

package main

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

// kinds measures what it costs to classify the ends of descents, and how many of them get no kind.
func (b *bench) kinds() error {
	for _, c := range []struct {
		name string
		job
		aim string
	}{
		{"Figure 1", job{Starts: 4000}, "at most 2%"},
		{"the 2-bit adder", job{Bits: 2, Starts: 600}, "at most 5%"},
		{"the 3-bit adder", job{Bits: 3, Starts: 300}, "at most 20%"},
		{"the 3-bit ripple network", job{Bits: 3, Architecture: sumnet.RippleAdder, Starts: 600}, "at most 10%"},
		{"a fit to 300 rows", job{Rows: 300, Starts: 100}, "none"},
		{"a fit to 3,000 rows", job{Rows: 3000, Starts: 20}, "none"},
		{"two classes in 150 rows", job{Rows: 150, Classes: true, Starts: 100}, "none"},
		{"Figure 1 with softplus units", job{Softplus: true, Starts: 200}, "none"},
		{"a logistic regression on 3,000 rows", job{Rows: 3000, Intercepts: 1, Starts: 200}, "none"},
		{"the same with two intercepts, a floor", job{Rows: 3000, Intercepts: 2, Starts: 4}, "none"},
		{"a channel with a tanh", job{Formula: "tanh(a)² + (ab − 1)²", Starts: 300}, "none"},
		{"a fit that runs down channels", job{Formula: "at/(b + t + t²/c)", Starts: 100}, "none"},
		{"a fit with a floor of products", job{Formula: "a·c·exp(bt)", Starts: 1000}, "none"},
		{"a fit with an exponential floor", job{Formula: "a·exp(bt + c)", Starts: 300}, "none"},
		{"a fit with a floor through a pole", job{Formula: "at/(b + ct)", Starts: 300}, "none"},
		{"a floor of one term", job{Formula: "(ab − 1)²", Starts: 5000}, "none"},
		{"a fit with a hinge", job{Formula: "a + b·max(t − c, 0)", Starts: 300}, "none"},
		{"a fit with a peak", job{Formula: "a·exp(−((t − b)/c)²)", Starts: 300}, "none"},
		{"a fit with a floor that is walked", job{Formula: "a/(1 + ((t − b)/c)²)", Starts: 300}, "none"},
		{"a floor that is walked to the origin", job{Formula: "Box's function", Starts: 300}, "none"},
	} {
		results, err := inTurns(3, b.each, b.ours("ends", 1, c.job), b.ours("kinds", 1, c.job))
		if err != nil {
			return err
		}
		line(c.name+", ends without a kind", "%d of %d  (aim: %s)", results[1].Kindless, c.Starts, c.aim)
		ratio("its census against its descents", b.each(results[1])/b.each(results[0]), "at most 5×")
	}
	five := job{Bits: 5, Starts: 100}
	results, err := inTurns(1, b.each, b.ours("ends", 2, five), b.ours("kinds", 2, five))
	if err != nil {
		return err
	}
	line("the 5-bit adder, 100 starts on two cores", "%.1f s  (aim: at most 60 s); %d without a kind",
		results[1].Wall, results[1].Kindless)
	ratio("its census against its descents", b.each(results[1])/b.each(results[0]), "at most 5×")
	return nil
}

// landscapeOf returns the job's energy.
func landscapeOf(j job) (sumnet.Surface, error) {
	switch {
	case j.Formula != "":
		return formulaOf(j.Formula)
	case j.Intercepts > 0:
		return regressionOf(j)
	case j.Rows > 0:
		return fitOf(j)
	case j.Softplus:
		return sumnet.NewEnergy(sumnet.Figure1(), sumnet.Activation(graph.Softplus))
	case j.Bits == 0:
		return energyOf(0)
	}
	network, err := j.Architecture.Network(j.Bits)
	if err != nil {
		return nil, err
	}
	return sumnet.NewEnergy(network)
}

// fitOf returns the energy of three tanh units on a noisy sine, or on two classes either side of a blurred circle.
func fitOf(j job) (*sumnet.Energy, error) {
	rng, data := rand.New(rand.NewPCG(1, 1)), sumnet.Dataset{InputNames: []string{"x"}}
	output := sumnet.Layer{Units: 1, Transfer: sumnet.Linear}
	if j.Classes {
		data.InputNames, output.Transfer = []string{"x", "y"}, sumnet.Logistic
	}
	for range j.Rows {
		inputs := []float64{4*rng.Float64() - 2}
		target := math.Sin(math.Pi*inputs[0]/2) + rng.NormFloat64()/10
		if j.Classes {
			inputs, target = append(inputs, 4*rng.Float64()-2), 0
			if math.Hypot(inputs[0], inputs[1])+rng.NormFloat64()/4 > 1.5 {
				target = 1
			}
		}
		data.Inputs, data.Targets = append(data.Inputs, inputs), append(data.Targets, []float64{target})
	}
	network, err := sumnet.Dense(data.InputNames, sumnet.Layer{Units: 3, Transfer: sumnet.Tanh}, output)
	if err != nil {
		return nil, err
	}
	return sumnet.NewEnergy(network, data)
}

// regressionOf returns a logistic regression, written as a formula. A second intercept adds nothing but a floor.
func regressionOf(j job) (sumnet.Surface, error) {
	rng, xs, labels := rand.New(rand.NewPCG(1, 1)), make([]float64, j.Rows), make([]float64, j.Rows)
	for i := range xs {
		xs[i] = rng.NormFloat64()
		labels[i] = math.Copysign(1, 2*xs[i]+1+rng.NormFloat64())
	}
	return sumnet.NewSurface([]string{"slope", "a", "b"}[:1+j.Intercepts], func(p []*graph.Node) *graph.Node {
		g := p[0].Graph()
		score := graph.Add(graph.Mul(p[0], graph.Const(g, xs)), graph.ReduceAllSum(graph.Stack(p[1:], 0)))
		return graph.ReduceAllSum(graph.Softplus(graph.Neg(graph.Mul(score, graph.Const(g, labels)))))
	})
}

// findEnds descends from the starts that a census takes by default.
func findEnds(ctx context.Context, j job) (r result, err error) {
	elapsed := stopwatch()
	energy, err := landscapeOf(j)
	if err != nil {
		return r, err
	}
	starts, err := descent.Starts{N: j.Starts, Seed: 1}.All(len(energy.Params()))
	if err == nil {
		_, err = descent.Descend(ctx, energy, starts...)
	}
	r.times = elapsed()
	return r, err
}

// findKinds takes that census.
func findKinds(ctx context.Context, j job) (r result, err error) {
	elapsed := stopwatch()
	energy, err := landscapeOf(j)
	if err != nil {
		return r, err
	}
	census, err := landscape.TakeCensus(ctx, energy, descent.Starts{N: j.Starts, Seed: 1})
	r.times = elapsed()
	for _, g := range census.Commonest(landscape.Undecided, landscape.NotStationary) {
		r.Kindless += g.Count
	}
	return r, err
}
