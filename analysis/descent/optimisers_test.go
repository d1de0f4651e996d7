package descent_test

import (
	"math"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/stat"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/sumnet"
)

func TestStepsOnAStraightSlopeMatchTheirClosedForms(t *testing.T) {
	// The gradient is always (3, −0.5). Momentum's speed is then a geometric
	// series, and Adam moves each parameter by its rate, whatever the slope.
	slope := plane(func(x, y *graph.Node) *graph.Node {
		return graph.Sub(graph.MulScalar(x, 3), graph.MulScalar(y, 0.5))
	})
	for o, want := range map[descent.Optimiser]func(k float64) (x, y float64){
		descent.Momentum{Rate: 0.1, Inertia: 0.5}: func(k float64) (x, y float64) {
			travel := 0.2 * (k - 1 + math.Pow(0.5, k))
			return -3 * travel, 0.5 * travel
		},
		descent.Adam{Rate: 0.1}: func(k float64) (x, y float64) { return -0.1 * k, 0.1 * k },
	} {
		h := train(t, slope, descent.Training{Optimiser: o, Budget: 20}, 0, 0)
		if x, y := want(9); math.Hypot(h.Final.X[0]-x, h.Final.X[1]-y) > 1e-7 {
			t.Errorf("after 9 steps %s is at %+v, want (%v, %v)", o.Name(), h.Final, x, y)
		}
	}
}

func TestAnnealingAtOneTemperatureSamplesBoltzmann(t *testing.T) {
	// In equilibrium each of the bowl's two parameters holds half the temperature, on average.
	training := descent.Training{Optimiser: descent.Annealing{Hot: 0.3, Cold: 0.3}, Budget: 300}
	var energies []float64
	for _, h := range must(descent.Train(t.Context(), bowl, training, must(descent.Starts{N: 400}.All(2))...)) {
		energies = append(energies, h.Final.Energy)
	}
	if mean := stat.Mean(energies, nil); math.Abs(mean-0.3) > 0.06 {
		t.Errorf("the mean energy is %v, want 0.3", mean)
	}
}

func TestEachOrderHasItsPrice(t *testing.T) {
	for order, want := range []float64{1, 2, 16, 16, 16} {
		once := careless(func(r *descent.Run) { r.Evaluate(sumnet.Order(order), &sumnet.Point{X: r.Start}) })
		records := must(descent.Race(t.Context(), adder(2), descent.Rules{Starts: descent.Starts{N: 1}, Budget: 99}, once))
		if got := records[0].Trials[0].Cost; got != want {
			t.Errorf("with 14 parameters, order %d costs %v, want %v", order, got, want)
		}
	}
}

func TestFailuresCountInTheCostOfASuccess(t *testing.T) {
	var r descent.Record
	for i, cost := range []float64{10, 20, 60, 510} {
		r.Trials = append(r.Trials, descent.Trial{End: descent.End{Cost: cost, Status: descent.Succeeded}})
		if i == 3 {
			r.Trials[i].Status = descent.OutOfBudget
		}
	}
	if r.MedianCost() != 20 || r.CostPerSuccess() != 200 || r.Success().Value != 0.75 {
		t.Errorf("the median is %v, a success costs %v, and %v succeed", r.MedianCost(), r.CostPerSuccess(), r.Success())
	}
}
