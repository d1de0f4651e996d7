package playground

import (
	"context"
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/figure"
	"github.com/sumlab-go/sumlab/analysis/landscape"
)

// Census descends on Figure 1's landscape from random starts, and shows where they end.
func Census(ctx context.Context, starts descent.Starts) (View, error) {
	energy, err := figure1()
	if err != nil {
		return View{}, err
	}
	census, err := landscape.TakeCensus(ctx, energy, starts)
	if err != nil {
		return View{}, err
	}
	solved := census.Share(landscape.Solution)
	trapped := census.Share(landscape.StrictMinimum, landscape.FlatMinimum, landscape.MinimumAtInfinity)
	return View{
		Sentences: []string{fmt.Sprintf("Of %d starts with seed %d, %s reach a solution and %s a local minimum.",
			starts.N, starts.Seed, solved.Percent(), trapped.Percent())},
		Figures: []*figure.Figure{figure.Census(census)},
	}, nil
}
