package sumnet_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/sumnet"
)

func TestTheGradientsOfMinibatchesAddUpToTheEnergys(t *testing.T) {
	e := must(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Decay(0.03)))
	x := []float64{1, -2, 0.5, 3, -1, 2, 0.25, -0.75, 1.5}
	for _, size := range []int{1, 4, 9} {
		sum, part := make([]float64, len(x)), make([]float64, len(x))
		for batch := range slices.Chunk([]int{3, 8, 0, 5, 1, 7, 2, 6, 4}, size) {
			if err := e.BatchGradient(part, x, batch); err != nil {
				t.Fatal(err)
			}
			floats.Add(sum, part)
		}
		agree(t, "the sum over minibatches", sum, must(sumnet.At(e, x)).Gradient)
	}
}
