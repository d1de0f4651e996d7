package learn

import (
	"context"
	"errors"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/stats"
	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/sumnet"
)

var singleFixed = teach.Reading{Outputs: teach.Single, Readout: teach.Fixed}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func measure(ctx context.Context, x Experiment) (Measurement, error) {
	sizes, err := MeasureSizes(ctx, x, x.Trials)
	if err != nil {
		return Measurement{}, err
	}
	return sizes[0], nil
}

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance }

// This sets annealing against the exact decision, which shares no code with it.
func TestANetworkThatFitsATeachingSetAdds(t *testing.T) {
	for _, r := range teach.Readings() {
		set, fitted := must(teach.Fewest(t.Context(), r, 3)).Examples, 0
		for seed := range uint64(6) {
			if a := must(Anneal(t.Context(), r, 3, set, Schedule{}, seed)); a.Wrong == 0 {
				if fitted++; len(must(r.Mistakes(3, a.Weights))) > 0 {
					t.Errorf("%v: %v fits a teaching set and cannot add", r, a.Weights)
				}
			}
		}
		if fitted == 0 {
			t.Errorf("%v: annealing never fitted the set", r)
		}
	}
}

func TestMeasureAgreesWithAnIndependentProgramOnAnyNumberOfCores(t *testing.T) {
	x := Experiment{Reading: singleFixed, Bits: 3, Seed: 1}
	measured := must(MeasureSizes(t.Context(), x, 100, 30))
	for i, want := range []float64{35, 66} {
		if m := measured[i]; !near(m.Mean.Value, want, 4*m.Error) || m.Error > want/8 || m.Censored > 0 {
			t.Errorf("N = %d: %v with %d censored, want about %v", m.Bits, m.Mean, m.Censored, want)
		}
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if got := must(MeasureSizes(t.Context(), x, 20))[0].Waits; !reflect.DeepEqual(got, measured[0].Waits[:20]) {
		t.Errorf("on one core: %v", got)
	}
}

func TestMoreFreshStartsFinishSooner(t *testing.T) {
	previous := 0.0
	for _, retrain := range []Retrain{OnEveryDraw, OnNewClass, OnMistake} {
		m := must(measure(t.Context(), Experiment{Reading: singleFixed, Bits: 3, Trials: 150, Retrain: retrain}))
		if m.Mean.Low <= previous {
			t.Errorf("on each %s: %v, after %v", retrain, m.Mean, previous)
		}
		previous = m.Mean.High
	}
}

func TestTrialsThatGiveUpAreCensored(t *testing.T) {
	m := must(measure(t.Context(), Experiment{Bits: 5, Trials: 10, Schedule: Schedule{Sweeps: 1, Attempts: 1}}))
	if m.Censored != 10 || !m.AtLeast {
		t.Errorf("got %+v", m)
	}
	if _, err := Fit(Power, []Measurement{m, m, m}); err == nil {
		t.Error("a law was fitted to trials that all gave up")
	}
	for _, atLeast := range []bool{false, true} {
		var sizes []Measurement
		for n := 3; n <= 5; n++ {
			sizes = append(sizes, Measurement{Experiment: Experiment{Bits: n}, Mean: stats.Estimate{Value: float64(n)}, Error: 1,
				AtLeast: atLeast})
		}
		if _, err := Fit(Power, sizes); (err != nil) != atLeast {
			t.Errorf("means that are lower bounds: %v, and the fit gives %v", atLeast, err)
		}
	}
}

func TestKaplanMeier(t *testing.T) {
	// The maintained group of the leukaemia trial in Miller's Survival Analysis (1981),
	// whose restricted mean is 52.6 with a standard error of 19.8.
	waits := []Wait{{9, false}, {13, true}, {13, false}, {18, false}, {23, false}, {28, true}, {31, false}, {34, false},
		{45, true}, {48, false}, {161, true}}
	if m := summarise(waits); !near(m.Mean.Value, 52.6, 0.05) || !near(m.Error*math.Sqrt(6.0/7), 19.8, 0.05) ||
		m.Censored != 4 || !m.AtLeast {
		t.Errorf("got %+v", m)
	}
	got := summarise([]Wait{{Draws: 30}, {Draws: 25}, {Draws: 30}, {Draws: 41}})
	want := stats.Mean([]float64{30, 25, 30, 41})
	if !near(got.Mean.Value, want.Value, 1e-9) || !near(got.Mean.High, want.High, 1e-9) || got.AtLeast {
		t.Errorf("with no censoring: %+v, want %v", got, want)
	}
}

func TestCoreWait(t *testing.T) {
	for inputs, wants := range map[sumnet.Weighting][]float64{sumnet.Classes: {56.25, 184.95, 595.35},
		sumnet.Patterns: {76.54, 306.24, 1224.99}} {
		for i, want := range wants {
			if got := must(CoreWait(3+i, inputs)); !near(got, want, 0.005) {
				t.Errorf("%s, N = %d: %v, want %v", inputs, 3+i, got, want)
			}
		}
	}
}

func TestFitRecoversEachLawAndRejectsTheOthers(t *testing.T) {
	truths := []Growth{{Law: Quadratic, Factor: 4, Rate: 2}, {Law: Power, Factor: 1.5, Rate: 3},
		{Law: Exponential, Factor: 4, Rate: 2.1}}
	for _, truth := range truths {
		var ms []Measurement
		for n := 3; n <= 8; n++ {
			mean := truth.At(float64(n))
			ms = append(ms, Measurement{Experiment: Experiment{Bits: n}, Mean: stats.Estimate{Value: mean},
				Error: mean * float64(n) / 200})
		}
		for _, other := range truths {
			g := must(Fit(other.Law, ms))
			if fits := other.Law == truth.Law || other.Law == Power && truth.Law == Quadratic; fits != (g.P > 0.001) ||
				fits && !(near(g.Factor, truth.Factor, 1e-9) && near(g.Rate, truth.Rate, 1e-9)) {
				t.Errorf("%v fitted as %+v", truth, g)
			}
		}
	}
}

func TestTeachers(t *testing.T) {
	x, set := Experiment{Reading: singleFixed, Bits: 3, Trials: 30}, must(teach.Construction(singleFixed, 3))
	end := func(teacher Teacher, most int) Stage { return must(Curve(t.Context(), x, teacher, most))[most] }
	if s := end(FromSet(set), len(set)); s.Error.High != 0 || s.Perfect.Value != 1 || s.Unfitted != 0 {
		t.Errorf("selected: %+v", s)
	}
	if active, random := end(ByMistake, 15), end(AtRandom, 15); active.Error.High >= random.Error.Low {
		t.Errorf("active: %+v, random: %+v", active, random)
	}
}

func TestBadExperimentsAndCancellation(t *testing.T) {
	failure := func(_ any, err error) error { return err }
	ctx, x := t.Context(), Experiment{Bits: 2, Trials: 2}
	untied := Experiment{Network: sumnet.UntiedAdder, Bits: 2, Inputs: sumnet.Classes}
	huge := teach.Problem{Network: sumnet.Figure1(), Fixed: map[string]int{"w1": -100_000}}
	twoBits := func(int) (teach.Problem, error) { return teach.Problem{Network: sumnet.Figure1()}, nil }
	for want, err := range map[string]error{
		"from 1 to 10, not 11": failure(MeasureSizes(ctx, Experiment{Bits: 10}, 2, 2)),
		"one size":             failure(MeasureSizes(ctx, x)),
		"number of trials":     failure(measure(ctx, Experiment{Bits: 2})),
		`"both"`:               failure(measure(ctx, Experiment{Bits: 2, Trials: 2, Inputs: "both"})),
		`"never"`:              failure(measure(ctx, Experiment{Bits: 2, Trials: 2, Retrain: "never"})),
		"sweeps":               failure(Anneal(ctx, singleFixed, 2, nil, Schedule{Sweeps: -1}, 1)),
		"4+0":                  failure(Curve(ctx, x, FromSet([]sumnet.Example{{Bits: 2, A: 4}}), 1)),
		"is empty":             failure(Curve(ctx, x, FromSet(nil), 1)),
		"is nil":               failure(Curve(ctx, x, nil, 1)),
		"examples, not 0":      failure(Curve(ctx, x, AtRandom, 0)),
		"draw patterns":        failure(MeasureSizes(ctx, untied, 2)),
		"either a Problem":     failure(MeasureSizes(ctx, Experiment{Problem: twoBits, Reading: singleFixed, Bits: 2}, 2)),
		"a network of 2":       failure(MeasureSizes(ctx, Experiment{Problem: twoBits, Bits: 2}, 2, 2)),
		"needs a network":      failure(AnnealProblem(ctx, teach.Problem{}, nil, Schedule{}, 1)),
		"of size 100000":       failure(AnnealProblem(ctx, huge, nil, Schedule{}, 1)),
		"three sizes":          failure(Fit(Power, nil)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	go cancel()
	if _, err := measure(ctx, Experiment{Bits: maxBits, Trials: maxTrials}); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted experiment gave %v", err)
	}
}

func BenchmarkMeasure(b *testing.B) {
	for b.Loop() {
		must(measure(b.Context(), Experiment{Bits: 5, Trials: 10}))
	}
}
