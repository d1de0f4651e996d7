package sumnet_test

import (
	"fmt"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/sumnet"
)

func ExampleAdder() {
	net, _ := sumnet.Adder(3, sumnet.Tied)
	weights, _ := net.Designed()
	example := sumnet.Example{Bits: 3, A: 6, B: 2}
	sum, _ := net.Binary(weights, example)
	fmt.Println(example, "=", sum, "in class", example.Class())
	// Output: 6+2 = 8 in class 120
}

func ExampleNewEnergy() {
	energy, _ := sumnet.NewEnergy(sumnet.Figure1(), sumnet.Classes)
	origin, _ := sumnet.At(energy, make([]float64, 9))
	fmt.Printf("%d terms, E = %.2f\n", len(energy.Terms()), origin.Energy)
	// Output: 9 terms, E = 1.44
}

func ExampleNewSurface() {
	surface, _ := sumnet.NewSurface([]string{"x", "y"}, func(p []*graph.Node) *graph.Node {
		return graph.Mul(graph.Square(p[0]), p[1])
	})
	p, _ := sumnet.At(surface, []float64{3, 5})
	fmt.Println(p.Energy, p.Gradient, p.Hessian)
	// Output: 45 [30 9] [10 6 6 0]
}
