package figure

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/sumnet"
)

// ramp is a run whose energy falls from the height to 0, in a straight line, by the given cost.
func ramp(height, cost float64) descent.History {
	last := descent.Iterate{Cost: cost, Iteration: 1}
	return descent.History{Iterates: []descent.Iterate{{Energy: height, Error: height}, last}, Final: last}
}

func TestRunsDrawsTheMedianAndKeepsRunsThatHaveEnded(t *testing.T) {
	runs := []descent.History{ramp(1, 10), ramp(2, 20), ramp(3, 40), {}}
	cost := func(at descent.Iterate) float64 { return at.Cost }
	s := New("", "", "").Runs("", runs, cost, func(at descent.Iterate) float64 { return at.Energy }).chart.Series[0]
	for i, x := range s.Xs {
		if math.Abs(s.Low[i]-max(0, 1-x/10))+math.Abs(s.Ys[i]-max(0, 2-x/10))+math.Abs(s.High[i]-(3-3*x/40)) > 1e-12 {
			t.Fatalf("at %v the band is %v, %v, %v", x, s.Low[i], s.Ys[i], s.High[i])
		}
	}
	if last := s.Xs[len(s.Xs)-1]; last != 40 {
		t.Errorf("the curve ends at %v, want 40", last)
	}
}

func TestTrainingRefusesWhatItCannotDraw(t *testing.T) {
	other := ramp(1, 1)
	other.Optimiser = "another"
	for want, f := range map[string]*Figure{
		"no runs": Training(), "no steps": Training(descent.History{}), "different optimisers": Training(ramp(1, 1), other),
	} {
		if err := f.Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTrainingHasALogarithmicAxisOnlyIfTheEnergiesSuitOne(t *testing.T) {
	for height, want := range map[float64]bool{1: true, 0: false, -1: false} {
		if f := Training(ramp(height, 10), ramp(height, 20)); f.Err() != nil || f.chart.Y.Log != want {
			t.Errorf("from the height %v, logarithmic is %v and the error is %v", height, f.chart.Y.Log, f.Err())
		}
	}
}

func TestTrainingDrawsRunsThatDiverge(t *testing.T) {
	net, err := sumnet.Dense([]string{"x"}, sumnet.Layer{Units: 1, Transfer: sumnet.Linear})
	if err != nil {
		t.Fatal(err)
	}
	data := sumnet.Dataset{Inputs: [][]float64{{0}, {1}, {2}}, Targets: [][]float64{{0.3}, {1.1}, {2.5}}}
	line, err := sumnet.NewEnergy(net, data)
	if err != nil {
		t.Fatal(err)
	}
	far, err := line.Test(sumnet.Dataset{Inputs: [][]float64{{1e9}, {0}}, Targets: [][]float64{{0.2}, {1.3}}})
	if err != nil {
		t.Fatal(err)
	}
	// The first rate overflows after many steps, the test error before the energy. The second does so at once.
	for _, rate := range []float64{5, 1e300} {
		training := descent.Training{Optimiser: descent.GradientDescent{Rate: rate}, Test: far}
		runs, err := descent.Train(t.Context(), line, training, []float64{0, 0}, []float64{3, 1}, []float64{math.NaN(), 0})
		if err != nil {
			t.Fatal(err)
		}
		for n := range runs {
			f := Training(runs[:n+1]...)
			if err := f.Save(filepath.Join(t.TempDir(), "runs.png")); err != nil || !strings.Contains(f.String(), "diverged") {
				t.Errorf("%d runs at the rate %g have the title %q and the error %v", n+1, rate, f.String(), err)
			}
		}
	}
}
