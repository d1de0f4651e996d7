package descent_test

import (
	"fmt"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/sumnet"
)

func BenchmarkDescend(b *testing.B) {
	for _, c := range []struct{ bits, starts int }{{0, 1000}, {2, 200}, {3, 50}, {5, 4}} {
		net, name := sumnet.Figure1(), "figure1"
		if c.bits > 0 {
			net, _ = sumnet.Adder(c.bits, sumnet.Tied)
			name = fmt.Sprint("adder", c.bits)
		}
		energy, err := sumnet.NewEnergy(net)
		if err != nil {
			b.Fatal(err)
		}
		starts := descent.Starts{N: c.starts, Seed: 1, Scales: []float64{1}}
		points := make([][]float64, c.starts)
		for i := range points {
			points[i] = starts.At(i, len(energy.Params()))
		}
		b.Run(name, func(b *testing.B) {
			steps := 0
			for b.Loop() {
				ends, err := descent.Descend(b.Context(), energy, points...)
				if err != nil {
					b.Fatal(err)
				}
				for _, end := range ends {
					steps += end.Steps
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(steps), "ns/step")
		})
	}
}
