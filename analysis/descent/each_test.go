package descent_test

import (
	"fmt"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/progress"
	"github.com/sumlab-go/sumlab/sumnet"
)

// A wideBowl is a reader's own surface, ½·Σx², of any number of parameters.
type wideBowl int

func (b wideBowl) Params() []string { return make([]string, b) }

func (b wideBowl) Evaluate(points []*sumnet.Point, _ sumnet.Order) error {
	identity := make([]float64, b*b)
	for i := range b {
		identity[i*b+i] = 1
	}
	for _, p := range points {
		p.Energy, p.Gradient, p.Hessian = floats.Dot(p.X, p.X)/2, p.X, identity
	}
	return nil
}

func TestEachRunsEveryJobOrRefusesTheSurface(t *testing.T) {
	for _, dim := range []int{1, sumnet.MaxParams, sumnet.MaxParams + 1, 725, 5000} {
		// Jobs ask for different orders and different numbers of points, so that queues are cut in all places.
		totals := make([]float64, 203)
		err := descent.Each(t.Context(), wideBowl(dim), len(totals), func(i int, p *descent.Probe) error {
			for turn := range 3 {
				points := make([]*sumnet.Point, 1+i%3)
				for k := range points {
					points[k] = &sumnet.Point{X: make([]float64, dim)}
					points[k].X[dim-1] = float64(i)
				}
				p.Evaluate(sumnet.Order((i+turn*i/5)%3), points...)
				totals[i] += points[len(points)-1].Energy
			}
			return nil
		})
		if dim > sumnet.MaxParams {
			if err == nil || !strings.Contains(err.Error(), fmt.Sprint("128 parameters, not ", dim)) {
				t.Errorf("%d parameters give the error %v", dim, err)
			}
			continue
		}
		for i, total := range totals {
			if want := 1.5 * float64(i*i); err != nil || total != want {
				t.Fatalf("with %d parameters job %d got %v, want %v; the error is %v", dim, i, total, want, err)
			}
		}
	}
}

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

func TestASurfaceThatLeavesOutItsDerivativesIsToldSo(t *testing.T) {
	_, err := descent.Descend(t.Context(), energyOnly{wideBowl(2)}, []float64{1, 1})
	if err == nil || !strings.Contains(err.Error(), "0 entries in the Gradient") {
		t.Errorf("the error is %v", err)
	}
}

// energyOnly is a surface whose author forgot the derivatives.
type energyOnly struct{ wideBowl }

func (energyOnly) Evaluate([]*sumnet.Point, sumnet.Order) error { return nil }

func TestProgressIsReportedBeforeAnyJobEnds(t *testing.T) {
	// The one job waits, half-way through its budget, until it hears of its own progress.
	heard, last := make(chan struct{}), 0.0
	ctx := progress.With(t.Context(), func(done, total int) {
		share := float64(done) / float64(total)
		if last == 0 && share > 0 && share < 1 {
			close(heard)
		}
		if share < last {
			t.Errorf("progress goes back from %v to %v", last, share)
		}
		last = share
	})
	waiting := careless(func(r *descent.Run) {
		r.Evaluate(sumnet.Gradient, &sumnet.Point{X: r.Start})
		<-heard
	})
	must(descent.Train(ctx, bowl, descent.Training{Optimiser: waiting, Budget: 4}, []float64{1, 1}))
	if last != 1 {
		t.Errorf("progress ends at %v", last)
	}
}
