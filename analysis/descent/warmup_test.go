package descent

import (
	"fmt"
	"testing"

	"github.com/sumlab-go/sumlab/sumnet"
)

// dampedWarmUp is VariableProjection{WarmUp: 50}, except that the first step has the given damping.
type dampedWarmUp float64

func (o dampedWarmUp) Name() string { return fmt.Sprint("first damping ", float64(o)) }

func (o dampedWarmUp) Minimise(r *Run) error {
	d := r.damped(r.Start)
	d.newton.Damping = float64(o)
	d.advance(sumnet.GaussNewton, 50, warmUpSlow)
	r.Start = d.here.X
	return VariableProjection{}.Minimise(r)
}

// BenchmarkWarmUp measures the table in docs/descent.md: how many starts solve the whole adder, and how that
// depends on the steps that come before projection.
func BenchmarkWarmUp(b *testing.B) {
	optimisers := []Optimiser{
		LevenbergMarquardt{}, VariableProjection{}, VariableProjection{WarmUp: 50}, dampedWarmUp(1), dampedWarmUp(10),
	}
	for bits := 2; bits <= 3; bits++ {
		network, err := sumnet.Adder(bits, sumnet.Tied)
		if err != nil {
			b.Fatal(err)
		}
		energy, err := sumnet.NewEnergy(network)
		if err != nil {
			b.Fatal(err)
		}
		rules := Rules{
			Starts: Starts{N: 300, Seed: 1, Scales: []float64{1}},
			Budget: 1000 * price(sumnet.GaussNewton, len(energy.Params())), Target: energy.Tolerance(),
		}
		for _, o := range optimisers {
			b.Run(fmt.Sprintf("N=%d/%s", bits, o.Name()), func(b *testing.B) {
				for b.Loop() {
					records, err := Race(b.Context(), energy, rules, o)
					if err != nil {
						b.Fatal(err)
					}
					solved := records[0].Success()
					b.ReportMetric(100*solved.Value, "%solved")
					b.ReportMetric(100*solved.Low, "%low")
					b.ReportMetric(100*solved.High, "%high")
				}
			})
		}
	}
}
