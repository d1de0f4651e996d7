package landscape_test

import (
	"context"
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

// Two points of the same energy: only their surroundings tell them apart.
func ExampleClassify() {
	energy, _ := sumnet.NewEnergy(sumnet.Figure1())
	for _, t := range []float64{2, -2} {
		c, _ := landscape.Classify(context.Background(), energy, []float64{0, t, 0, 1, -t, 1, 0, 2, 2})
		fmt.Printf("%.2f %s\n", c.Energy, c.Kind)
	}
	// Output:
	// 2.56 flat-minimum
	// 2.56 saddle
}

func ExampleTakeCensus() {
	energy, _ := sumnet.NewEnergy(sumnet.Figure1())
	census, _ := landscape.TakeCensus(context.Background(), energy, descent.Starts{N: 100, Seed: 1})
	commonest := census.Commonest()[0]
	fmt.Printf("%.8f %s\n", commonest.Energy, commonest.Kind)
	// Output: 0.80732730 minimum-at-infinity
}

func ExampleSpectrum_Moves() {
	energy, _ := sumnet.NewEnergy(sumnet.Figure1())
	spectrum, _ := landscape.SpectrumAt(energy, []float64{0, -2, 0, 1, 2, 1, 0, 2, 2})
	fmt.Printf("%.4f along %s\n", spectrum.Values[0], spectrum.Moves(0))
	// Output: -0.1712 along +0.95 w3 +0.30 w1
}
