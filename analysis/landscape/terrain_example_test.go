package landscape_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

// Two wells at the ends of a valley that bends along a parabola.
func ExampleExplore() {
	surface, err := sumnet.NewSurface([]string{"x", "y"}, func(p []*graph.Node) *graph.Node {
		xx := graph.Square(p[0])
		return graph.Add(graph.Square(graph.AddScalar(xx, -1)), graph.Square(graph.Sub(p[1], xx)))
	})
	if err != nil {
		log.Fatal(err)
	}
	terrain, err := landscape.Explore(context.Background(), surface, landscape.ExploreSettings{})
	if err != nil {
		log.Fatal(err)
	}
	from, to := terrain.Minima[0].X, terrain.Minima[1].X
	band, err := landscape.ElasticBand(context.Background(), surface, from, to, landscape.BandSettings{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d minima, and a pass at %.4f\n", len(terrain.Minima), terrain.Passes[0].Energy)
	fmt.Printf("the band climbs to %.4f, the straight line to %.4f\n", band.Top.Energy, band.Straight.Peak())
	// Output:
	// 2 minima, and a pass at 1.0000
	// the band climbs to 1.0000, the straight line to 2.0000
}
