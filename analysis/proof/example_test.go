package proof_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/proof"
	"github.com/sumlab-go/sumlab/analysis/proof/interval"
	"github.com/sumlab-go/sumlab/sumnet"
)

// Two points at which the output is ½ on every example. Only the first is a minimum.
func ExampleFlat() {
	energy, err := sumnet.NewEnergy(sumnet.Figure1())
	if err != nil {
		log.Fatal(err)
	}
	for _, t := range []float64{2, -2} {
		certificate, err := proof.Flat(energy, []float64{0, t, 0, 1, -t, 1, 0, 2, 2})
		if err != nil {
			fmt.Println(err)
			continue
		}
		theorem, err := certificate.Verify()
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(strings.ReplaceAll(theorem.Statement, ". ", ".\n"))
	}
	// Output:
	// Throughout the box E ≥ 64/25, with equality exactly on a manifold of dimension 4.
	// Each of its points inside the box is a local minimum.
	// not proved: the curvature across the manifold is not shown to be positive
}

// A double well has two minima and a pass between them, and no other stationary point.
func ExampleFindAll() {
	well, err := sumnet.NewSurface([]string{"x", "y"}, func(p []*graph.Node) *graph.Node {
		return graph.Add(graph.Square(graph.OneMinus(graph.Square(p[0]))), graph.Square(p[1]))
	})
	if err != nil {
		log.Fatal(err)
	}
	search, err := proof.FindAll(context.Background(), well, interval.Around([]float64{0, 0}, 10), proof.SearchSettings{})
	if err != nil {
		log.Fatal(err)
	}
	theorem, err := search.Points[2].Certificate.Verify()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(search.Points), search.Complete())
	fmt.Println(theorem.Subject)
	fmt.Println(theorem.Statement)
	// Output:
	// 3 true
	// E(x, y) = (1 − x²)² + y²
	// The box holds exactly one stationary point, and it is a saddle of index 1.
}

// Under the classes weighting, no point near the origin is stationary.
func ExampleEnclose() {
	energy, err := sumnet.NewEnergy(sumnet.Figure1(), sumnet.Classes)
	if err != nil {
		log.Fatal(err)
	}
	bounds, err := proof.Enclose(energy, interval.Around(make([]float64, 9), 0.01))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(bounds.Gradient[0].Lo > 0)
	// Output: true
}
