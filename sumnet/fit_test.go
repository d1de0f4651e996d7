package sumnet_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/internal/property"
	"github.com/sumlab-go/sumlab/sumnet"
)

func yieldAt(temperature, pressure float64) float64 {
	return 300 + 80*math.Tanh((temperature-350)/30) + (pressure-2e5)/5e3
}

// reactor returns measurements of a yield in grams, with a noise of 2 g.
func reactor(rows int) sumnet.Dataset {
	rng := rand.New(rand.NewPCG(1, 2))
	d := sumnet.Dataset{InputNames: []string{"temperature", "pressure"}, TargetNames: []string{"yield"}}
	for range rows {
		t, p := 300+100*rng.Float64(), 1e5+2e5*rng.Float64()
		d.Inputs = append(d.Inputs, []float64{t, p})
		d.Targets = append(d.Targets, []float64{yieldAt(t, p) + 2*rng.NormFloat64()})
	}
	return d
}

func regression(inputs []string, hidden sumnet.Transfer) *sumnet.Network {
	return must(sumnet.Dense(inputs,
		sumnet.Layer{Units: 2, Transfer: hidden}, sumnet.Layer{Units: 1, Transfer: sumnet.Linear}))
}

func someWeights(e *sumnet.Energy) []float64 {
	return uniform(rand.New(rand.NewPCG(3, 4)), len(e.Params()), -1, 1)
}

func column(rows [][]float64, k int) (values []float64) {
	for _, row := range rows {
		values = append(values, row[k])
	}
	return values
}

func oneColumn(inputs, targets []float64) sumnet.Dataset {
	d := sumnet.Dataset{InputNames: []string{"x"}, TargetNames: []string{"y"}}
	for i := range inputs {
		d.Inputs, d.Targets = append(d.Inputs, inputs[i:i+1]), append(d.Targets, targets[i:i+1])
	}
	return d
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

func errorOf[T any](_ T, err error) error { return err }

func ExampleModel() {
	data := sumnet.Dataset{
		InputNames: []string{"kelvin"}, TargetNames: []string{"grams"},
		Inputs: [][]float64{{300}, {400}}, Targets: [][]float64{{20}, {60}},
	}
	net := must(sumnet.Dense(data.InputNames, sumnet.Layer{Units: 1, Transfer: sumnet.Linear}))
	energy := must(sumnet.NewEnergy(net, must(data.Standardised())))
	model := energy.Model([]float64{1, 0}) // The weights act on the standardised columns.
	fmt.Println(must(model.Predict(375)), must(model.RMSError(data)))
	// Output: [50] [0]
}

func TestATableIsFittedInItsOwnUnits(t *testing.T) {
	train, test, err := must(reactor(120).Standardised()).Split(0.25, 1)
	if err != nil {
		t.Fatal(err)
	}
	e := must(sumnet.NewEnergy(regression(train.InputNames, sumnet.Tanh), train, sumnet.Decay(1e-4)))
	model := e.Model(must(descent.Descend(t.Context(), e, someWeights(e)))[0].X)
	grams, rms := must(model.Predict(380, 2.1e5))[0], must(model.RMSError(test))[0]
	if math.Abs(grams-yieldAt(380, 2.1e5)) > 3 || rms < 1 || rms > 3 {
		t.Errorf("it predicts %g g, with a test error of %g g", grams, rms)
	}
	if mean := must(must(e.Test(test)).MeanError(model.Weights)); math.Abs(mean/(rms*rms)-1) > 1e-9 {
		t.Errorf("the mean error is %g, and the root mean square %g", mean, rms)
	}
}

// Nothing is rescaled unasked, so weights can pass between networks that were made apart, whatever their rows.
func TestWeightsActOnTheNumbersOfTheTable(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		number := rapid.Float64Range(-1, 1)
		size := math.Pow(10, 6*number.Draw(t, "exponent"))
		slope, threshold := number.Draw(t, "slope"), number.Draw(t, "threshold")
		var xs, ys []float64
		want := 0.0
		for range rapid.IntRange(1, 5).Draw(t, "rows") {
			x, y := size*number.Draw(t, "x"), size*number.Draw(t, "y")
			miss := slope*x - threshold - y
			xs, ys, want = append(xs, x), append(ys, y), want+miss*miss
		}
		net := must(sumnet.Dense([]string{"x"}, sumnet.Layer{Units: 1, Transfer: sumnet.Linear}))
		e, err := sumnet.NewEnergy(net, oneColumn(xs, ys))
		if err != nil {
			e = must(sumnet.NewEnergy(net, oneColumn(xs, ys), sumnet.Unscaled()))
		}
		if got := must(sumnet.At(e, []float64{slope, threshold})).Energy; math.Abs(got-want) > 1e-12*(1+size*size) {
			t.Errorf("the energy is %g, want %g", got, want)
		}
	})
}

func TestATableFarFromOrderOneIsRefused(t *testing.T) {
	ordinary := []float64{20, 45, 70}
	for _, c := range []struct {
		inputs, targets []float64
		want            string
	}{
		{[]float64{300, 350, 400}, ordinary, "the input x runs from 300 to 400"},
		{[]float64{1.001, 1.002, 1.004}, ordinary, "the input x runs from 1.001 to 1.004"},
		{ordinary, []float64{1e-5, 3e-5, 2e-5}, "the target y runs from 1e-05 to 3e-05"},
		{ordinary, []float64{-90, 0, 90}, "the target y runs from -90 to 90"},
	} {
		data := oneColumn(c.inputs, c.targets)
		energy := func(options ...sumnet.Option) (*sumnet.Energy, error) {
			return sumnet.NewEnergy(regression(data.InputNames, sumnet.Tanh), options...)
		}
		wantError(t, errorOf(energy(data)), c.want)
		wantError(t, errorOf(energy(data)), "data.Standardised()")
		for limit, e := range map[float64]*sumnet.Energy{
			2: must(energy(must(data.Standardised()))), 0: must(energy(data, sumnet.Unscaled())),
		} {
			if rebuilt := must(e.Recipe().Energy(data)); e.MaxStep() != limit || rebuilt.MaxStep() != limit {
				t.Errorf("the step limit is %g, and %g once rebuilt, want %g", e.MaxStep(), rebuilt.MaxStep(), limit)
			}
		}
	}
}

func TestPredictAgreesWithTheEnergy(t *testing.T) {
	data := reactor(30)
	e := must(sumnet.NewEnergy(regression(data.InputNames, sumnet.Logistic), must(data.Standardised()),
		sumnet.Activation(graph.Sin)))
	w := someWeights(e)
	split, splitWeights, _ := e.Network().Split(w, "H1", 0.3)
	grown, grownWeights, _ := regression(data.InputNames, sumnet.Logistic).Grow(w, "H1", 1, 2, 3)
	_, deviation := stat.PopMeanStdDev(column(data.Targets, 0), nil)
	want := must(sumnet.At(e, w)).Energy * deviation * deviation
	for name, m := range map[string]sumnet.Model{
		"itself": e.Model(w), "split": {Network: split, Weights: splitWeights},
		"split, in an energy": must(e.WithNetwork(split)).Model(splitWeights),
		"grown from scratch":  must(e.WithNetwork(grown)).Model(grownWeights),
		"rebuilt":             must(e.Recipe().Energy(data, sumnet.Activation(graph.Sin))).Model(w),
	} {
		sum := 0.0
		for _, row := range e.Terms() {
			sum += math.Pow(must(m.Network.Predict(m.Weights, row.Inputs))[0]-row.Targets[0], 2)
		}
		if math.Abs(sum/want-1) > 1e-12 {
			t.Errorf("%s: the squared errors add up to %g, want %g", name, sum, want)
		}
	}
}

func TestEveryFormOfATestSetScoresAlike(t *testing.T) {
	train, test, _ := reactor(40).Split(0.25, 7)
	net := regression(train.InputNames, sumnet.Tanh)
	e := must(sumnet.NewEnergy(net, must(train.Standardised()), sumnet.Decay(0.1)))
	w, want := someWeights(e), 0.0
	swapped := sumnet.Dataset{InputNames: []string{"pressure", "temperature"}, TargetNames: []string{"cost", "yield"}}
	for i, row := range test.Inputs {
		want += math.Pow(must(e.Network().Predict(w, row))[0]-test.Targets[i][0], 2) / 10
		swapped.Inputs = append(swapped.Inputs, []float64{row[1], row[0]})
		swapped.Targets = append(swapped.Targets, []float64{7, test.Targets[i][0]})
	}
	other := must(sumnet.Dense(swapped.InputNames, sumnet.Layer{Units: 2, Transfer: sumnet.Linear}))
	for name, set := range map[string]sumnet.TestSet{
		"rows": test, "reordered rows": swapped, "raw energy": must(sumnet.NewEnergy(net, test)),
		"standardised by itself": must(sumnet.NewEnergy(net, must(test.Standardised()))),
		"with a decay":           must(sumnet.NewEnergy(net, test, sumnet.Decay(5))),
		"another network":        must(sumnet.NewEnergy(other, swapped, sumnet.Unscaled())),
		"twice":                  must(e.Test(test)),
	} {
		held := must(e.Test(set))
		if got := must(held.MeanError(w)); math.Abs(got/want-1) > 1e-12 || held.Decay() != 0 {
			t.Errorf("%s: the mean error is %g, want %g; the decay is %g", name, got, want, held.Decay())
		}
	}
	swapped.TargetNames = []string{"cost", "purity"}
	wantError(t, errorOf(e.Test(swapped)), `predicts "yield"`)
	wantError(t, errorOf(e.Test((*sumnet.Energy)(nil))), "nil")
	wantError(t, errorOf(e.Test(must(sumnet.NewEnergy(sumnet.Figure1())))), "test set")
}

func TestSplitLeaksNothing(t *testing.T) {
	data := reactor(20)
	train, test, _ := must(data.Standardised()).Split(0.3, 5)
	rawTrain, rawTest, _ := data.Split(0.3, 5)
	_, another, _ := data.Split(0.3, 6)
	if !reflect.DeepEqual(train, must(rawTrain.Standardised())) || !reflect.DeepEqual(test, rawTest) {
		t.Error("standardising before the split made a difference")
	}
	all := slices.Concat(column(rawTrain.Targets, 0), column(test.Targets, 0))
	sorted := func(x []float64) []float64 { return slices.Sorted(slices.Values(x)) }
	if len(test.Inputs) != 6 || !slices.Equal(sorted(all), sorted(column(data.Targets, 0))) ||
		reflect.DeepEqual(test, another) {
		t.Errorf("the parts are %v and %v", rawTrain, test)
	}
	for _, share := range []float64{0, 1, 25, math.NaN()} {
		_, _, err := data.Split(share, 1)
		wantError(t, err, "leaves one part empty")
	}
}

func TestAColumnThatIsConstantUpToRoundingBecomesZero(t *testing.T) {
	got := must(oneColumn([]float64{0.3, 0.30000000000000004, 0.3}, []float64{1e9, 1e9 + 1e-3, 1e9}).Standardised())
	if floats.Norm(column(got.Inputs, 0), 1) != 0 || got.Targets[1][0] < 1 {
		t.Errorf("got %v and %v", got.Inputs, got.Targets)
	}
}

func TestAccuracyRoundsToTheTrainingLabels(t *testing.T) {
	unit := func(transfer sumnet.Transfer, data sumnet.Dataset) *sumnet.Energy {
		return must(sumnet.NewEnergy(must(sumnet.Dense([]string{"x"}, sumnet.Layer{Units: 1, Transfer: transfer})), data))
	}
	gate := oneColumn([]float64{0, 0.01, 1, 1}, []float64{0, 0, 1, 1})
	if got := must(unit(sumnet.Tanh, gate).Accuracy([]float64{5, -1e-9})); got != 1 {
		t.Errorf("a tanh output that answers 0 and 1 has the accuracy %g", got)
	}
	if got := must(unit(sumnet.Logistic, must(gate.Standardised())).Accuracy([]float64{5, 0})); got != 1 {
		t.Errorf("a sigmoid on standardised labels has the accuracy %g", got)
	}
	always20 := []float64{0, -20}
	grades := unit(sumnet.Linear, oneColumn([]float64{1, 2, 3, 1, 2, 3}, []float64{10, 20, 30, 10, 20, 30}))
	for label, want := range map[float64]float64{10: 0, 20: 1, 21: 0} {
		oneClass := oneColumn([]float64{1, 2}, []float64{label, label})
		got := must(must(grades.Test(unit(sumnet.Linear, oneClass))).Accuracy(always20))
		if got != want || must(grades.Model(always20).Accuracy(oneClass)) != want {
			t.Errorf("on a test set that is all %g the accuracy is %g", label, got)
		}
	}
	rng := rand.New(rand.NewPCG(1, 1))
	noise := unit(sumnet.Logistic, oneColumn(uniform(rng, 30, 0, 1), uniform(rng, 30, 0.05, 0.45)))
	wantError(t, errorOf(noise.Accuracy([]float64{0, 1})), "measurements")
	if noise.Labelled() || !grades.Labelled() {
		t.Errorf("noise is labelled: %t; grades are: %t", noise.Labelled(), grades.Labelled())
	}
}

func TestTheBooksCrossEntropyOnZeroAndOne(t *testing.T) {
	part := func(t, s *graph.Node) *graph.Node { return graph.Mul(t, graph.Sub(graph.Log(t), graph.Log(s))) }
	crossEntropy := sumnet.Loss(func(s, t *graph.Node) *graph.Node {
		return graph.Add(part(t, s), part(graph.OneMinus(t), graph.OneMinus(s)))
	})
	data := oneColumn([]float64{-1, 0.1, 4}, []float64{0, 1, 1})
	e := must(sumnet.NewEnergy(must(sumnet.Dense([]string{"x"}, sumnet.Layer{Units: 1})), data, crossEntropy))
	p := must(sumnet.At(e, []float64{0, 0}))
	if !floats.EqualApprox(append(p.Gradient, p.Energy), []float64{-2.55, 0.5, 3 * math.Ln2}, 1e-12) {
		t.Errorf("a guess of ½ costs %g, with the gradient %v", p.Energy, p.Gradient)
	}
	// By the time that the second row is learnt, the output for the third has long been rounded to 1.
	if end := must(descent.Descend(t.Context(), e, p.X))[0]; !(end.Energy < e.Tolerance()) {
		t.Errorf("the descent ends at %+v", end)
	}
}

func TestATaskWhoseBitNeverVariesIsRefused(t *testing.T) {
	greater := func(a, b int) int { return min(max(a-b, 0), 1) }
	wantError(t, errorOf(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Task(greater))), "answer is always 0")
	one := sumnet.Examples(sumnet.Example{Bits: 2, A: 1, B: 1})
	if _, err := sumnet.NewEnergy(sumnet.Figure1(), one, sumnet.Task(func(a, b int) int { return a / b })); err != nil {
		t.Errorf("one example of a task that varies: %v", err)
	}
}

func TestFigure1TakesItsInputsInThePapersOrder(t *testing.T) {
	net := sumnet.Figure1()
	w := must(net.Sharpen(must(net.Designed()), 30, 30))
	var read sumnet.Network
	if err := json.Unmarshal(must(json.Marshal(net)), &read); err != nil {
		t.Fatal(err)
	}
	for _, n := range []*sumnet.Network{net, &read} {
		// x1 alone is 2 + 0, whose bit 1 is on. x3 alone is 1 + 0.
		high, low := must(n.Predict(w, []float64{1, 0, 0, 0}))[0], must(n.Predict(w, []float64{0, 0, 1, 0}))[0]
		inputs := n.Encode(sumnet.Example{Bits: 2, A: 2, B: 1})
		if fmt.Sprint(n.Inputs(), inputs) != "[x1 x2 x3 x4] [1 0 0 1]" || high < 0.99 || low > 0.01 {
			t.Errorf("the inputs %v of 2+1 are %v; x1 gives %g and x3 gives %g", n.Inputs(), inputs, high, low)
		}
	}
}

func TestAModelComesBackFromItsFile(t *testing.T) {
	data, path, sine := reactor(20), filepath.Join(t.TempDir(), "model.json"), sumnet.Activation(graph.Sin)
	scaled := must(data.Standardised())
	for _, options := range [][]sumnet.Option{nil, {sine}} {
		e := must(sumnet.NewEnergy(regression(data.InputNames, sumnet.Logistic), append(options, scaled)...))
		model := e.Model(someWeights(e))
		if err := model.Save(path); err != nil {
			t.Fatal(err)
		}
		loaded := must(sumnet.LoadModel(path, options...))
		if got, want := must(loaded.Predict(380, 2e5)), must(model.Predict(380, 2e5)); !slices.Equal(got, want) {
			t.Errorf("it predicts %v, and predicted %v", got, want)
		}
		wantError(t, model.Save(path+".csv"), "cannot save")
	}
	wantError(t, errorOf(sumnet.LoadModel(path)), "own activation")
	text := string(must(os.ReadFile(path)))
	for want, damaged := range map[string]string{
		"newer sumlab": strings.Replace(text, `format": 1`, `format": 2`, 1),
		"damaged":      text[:99], "not a saved model": "{}",
		"none of those": strings.Replace(text, `"0": {`, `"1": {`, 1),
	} {
		if err := os.WriteFile(path, []byte(damaged), 0o600); err != nil {
			t.Fatal(err)
		}
		wantError(t, errorOf(sumnet.LoadModel(path, sine)), want)
	}
}

// A census of format 1 holds its rows and no scale. Its weights act on those rows, however large they are.
func TestAnOldRecipeOfRawRowsKeepsItsWeights(t *testing.T) {
	var net sumnet.Network
	must(0, json.Unmarshal(must(json.Marshal(must(sumnet.Dense([]string{"x"},
		sumnet.Layer{Units: 1, Transfer: sumnet.Linear})))), &net))
	data := oneColumn([]float64{300, 400}, []float64{601, 803})
	e := must(sumnet.Recipe{Network: &net, Data: &data}.Energy())
	if got := must(sumnet.At(e, []float64{2, 0})).Energy; got != 1+9 || e.MaxStep() != 0 {
		t.Errorf("the energy is %g, with the step limit %g", got, e.MaxStep())
	}
}
