//go:build linux

package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

type node = *graph.Node

// formulaOf returns a surface such as a reader might write. Each has a floor, a tail or a channel,
// and those cost most to classify. A formula in t is fitted to 200 noisy rows.
func formulaOf(name string) (sumnet.Surface, error) {
	decay := func(t float64) float64 { return 2 * math.Exp(-t) }
	peak := func(t float64) float64 { return math.Exp(-8 * (t - 1) * (t - 1)) }
	saturation := func(t float64) float64 { return 2 * t / (0.5 + t) }
	hyperbola := func(p []node) node { return graph.Square(graph.AddScalar(graph.Mul(p[0], p[1]), -1)) }
	switch name {
	case "(ab − 1)²":
		return sumnet.NewSurface([]string{"a", "b"}, hyperbola)
	case "tanh(a)² + (ab − 1)²":
		return sumnet.NewSurface([]string{"a", "b"}, func(p []node) node {
			return graph.Add(graph.Square(graph.Tanh(p[0])), hyperbola(p))
		})
	case "Box's function": // It is problem 12 of Moré, Garbow and Hillstrom (1981), and is 0 wherever a = b and c = 0.
		return sumnet.NewSurface([]string{"a", "b", "c"}, func(p []node) node {
			t := graph.Const(p[0].Graph(), floats.Span(make([]float64, 10), -0.1, -1))
			data := graph.Sub(graph.Exp(t), graph.Exp(graph.MulScalar(t, 10)))
			model := graph.Sub(graph.Exp(graph.Mul(p[0], t)), graph.Exp(graph.Mul(p[1], t)))
			return graph.L2NormSquare(graph.Sub(model, graph.Mul(p[2], data)))
		})
	case "a·c·exp(bt)":
		return curveFit(decay, func(a, b, c, t node) node { return graph.Mul(graph.Mul(a, c), graph.Exp(graph.Mul(b, t))) })
	case "a·exp(bt + c)":
		return curveFit(decay, func(a, b, c, t node) node { return graph.Mul(a, graph.Exp(graph.Add(graph.Mul(b, t), c))) })
	case "at/(b + ct)":
		return curveFit(saturation,
			func(a, b, c, t node) node { return graph.Div(graph.Mul(a, t), graph.Add(b, graph.Mul(c, t))) })
	case "at/(b + t + t²/c)":
		return curveFit(saturation, func(a, b, c, t node) node {
			return graph.Div(graph.Mul(a, t), graph.Add(graph.Add(b, t), graph.Div(graph.Square(t), c)))
		})
	case "a + b·max(t − c, 0)":
		return curveFit(func(t float64) float64 { return max(t, 1) }, func(a, b, c, t node) node {
			return graph.Add(a, graph.Mul(b, graph.MaxScalar(graph.Sub(t, c), 0)))
		})
	case "a·exp(−((t − b)/c)²)":
		return curveFit(peak, func(a, b, c, t node) node {
			return graph.Mul(a, graph.Exp(graph.Neg(graph.Square(graph.Div(graph.Sub(t, b), c)))))
		})
	case "a/(1 + ((t − b)/c)²)":
		return curveFit(peak, func(a, b, c, t node) node {
			return graph.Div(a, graph.OnePlus(graph.Square(graph.Div(graph.Sub(t, b), c))))
		})
	}
	return nil, fmt.Errorf("there is no formula %q", name)
}

// curveFit returns the squared error of a model on noisy values of a curve, for t between 0 and 2.
func curveFit(curve func(t float64) float64, model func(a, b, c, t node) node) (sumnet.Surface, error) {
	rng, ts, ys := rand.New(rand.NewPCG(1, 1)), make([]float64, 200), make([]float64, 200)
	for i := range ts {
		ts[i] = 2 * rng.Float64()
		ys[i] = curve(ts[i]) + rng.NormFloat64()/20
	}
	return sumnet.NewSurface([]string{"a", "b", "c"}, func(p []node) node {
		g := p[0].Graph()
		return graph.ReduceAllSum(graph.Square(graph.Sub(model(p[0], p[1], p[2], graph.Const(g, ts)), graph.Const(g, ys))))
	})
}
