package sumnet_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/num/hyperdual"
	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/internal/property"
	"github.com/sumlab-go/sumlab/sumnet"
)

func ExampleDense() {
	file := strings.NewReader("x,y,z\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
	data := must(sumnet.ReadData(file, []string{"x", "y"}, []string{"z"}))
	net := must(sumnet.Dense(data.InputNames,
		sumnet.Layer{Units: 2, Transfer: sumnet.Tanh}, sumnet.Layer{Units: 1, Transfer: sumnet.Linear}))
	energy := must(sumnet.NewEnergy(net, data))
	fmt.Println(energy.Params())
	fmt.Println(must(sumnet.At(energy, make([]float64, 9))).Energy)
	// Output:
	// [H1.x H1.y H2.x H2.y S1.H1 S1.H2 H1.h H2.h S1.h]
	// 2
}

func uniform(rng *rand.Rand, n int, low, high float64) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = low + (high-low)*rng.Float64()
	}
	return x
}

// A denseCase is a random network with data and weights. Its inputs have names that its own parts would like too.
type denseCase struct {
	layers  []sumnet.Layer
	net     *sumnet.Network
	data    sumnet.Dataset
	weights []float64
}

func drawDense(t *rapid.T, leastLayers int) (c denseCase) {
	rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	c.data.InputNames = []string{"h", "H1", "S1"}[:1+rng.IntN(3)]
	for range leastLayers + rng.IntN(2) {
		c.layers = append(c.layers, sumnet.Layer{Units: 1 + rng.IntN(2), Transfer: sumnet.Transfer(rng.IntN(3))})
	}
	c.net = must(sumnet.Dense(c.data.InputNames, c.layers...))
	for range []int{1, 3, 20, 40}[rng.IntN(4)] { // Each of these sizes is laid out in a way of its own.
		c.data.Inputs = append(c.data.Inputs, uniform(rng, len(c.data.InputNames), -2, 2))
		c.data.Targets = append(c.data.Targets, uniform(rng, len(c.net.Outputs()), 0, 1))
	}
	if rng.IntN(2) == 0 { // One row comes twice, and once more with other targets.
		c.data.Inputs = append(c.data.Inputs, c.data.Inputs[0], c.data.Inputs[0])
		c.data.Targets = append(c.data.Targets, c.data.Targets[0], uniform(rng, len(c.net.Outputs()), 0, 1))
	}
	c.weights = uniform(rng, len(c.net.Params()), -1.5, 1.5)
	return c
}

// byHand returns the energy with its derivatives by parameters i and j, from the layers alone.
func (c denseCase) byHand(i, j int) (energy hyperdual.Number) {
	w := make([]hyperdual.Number, len(c.weights))
	for k := range w {
		w[k].Real = c.weights[k]
	}
	w[i].E1mag, w[j].E2mag = 1, 1
	for r, row := range c.data.Inputs {
		var values []hyperdual.Number
		for _, v := range row {
			values = append(values, hyperdual.Number{Real: v})
		}
		weights, thresholds := w, w[c.net.Synapses():]
		for _, layer := range c.layers {
			next := make([]hyperdual.Number, layer.Units)
			for u := range next {
				net := hyperdual.Scale(-1, thresholds[u])
				for k, v := range values {
					net = hyperdual.Add(net, hyperdual.Mul(weights[k], v))
				}
				odds := hyperdual.Exp(hyperdual.Scale(-1, net))
				sigmoid := hyperdual.Inv(hyperdual.Add(hyperdual.Number{Real: 1}, odds))
				next[u], weights = []hyperdual.Number{sigmoid, hyperdual.Tanh(net), net}[layer.Transfer], weights[len(values):]
			}
			values, thresholds = next, thresholds[layer.Units:]
		}
		for k, v := range values {
			v.Real -= c.data.Targets[r][k]
			energy = hyperdual.Add(energy, hyperdual.Mul(v, v))
		}
	}
	return energy
}

func TestDenseEnergyAgreesWithHyperdualNumbers(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		c := drawDense(t, 1)
		e, n := must(sumnet.NewEnergy(c.net, c.data, sumnet.Unscaled())), len(c.weights)
		p, i := must(sumnet.At(e, c.weights)), rapid.IntRange(0, n-1).Draw(t, "row of the Hessian")
		predicted := 0.0
		for r, row := range c.data.Inputs {
			predicted += math.Pow(floats.Distance(must(c.net.Predict(c.weights, row)), c.data.Targets[r], 2), 2)
		}
		for j := range n {
			h := c.byHand(i, j)
			have := []float64{p.Energy, predicted, p.Gradient[j], p.Hessian[i*n+j]}
			if want := []float64{h.Real, h.Real, h.E2mag, h.E1E2mag}; !floats.EqualApprox(have, want, 1e-10) {
				t.Fatalf("%v, parameters %d and %d: got %v, want %v", c.layers, i, j, have, want)
			}
		}
	})
}

func TestTanhKeepsItsSlopeInSaturation(t *testing.T) {
	net := must(sumnet.Dense([]string{"x"}, sumnet.Layer{Units: 1, Transfer: sumnet.Tanh}))
	e := must(sumnet.NewEnergy(net, sumnet.Dataset{Inputs: [][]float64{{1}}, Targets: [][]float64{{0}}}))
	for _, w := range []float64{25, -25} {
		want := math.Copysign(2/math.Pow(math.Cosh(w), 2), w)
		if slope := must(sumnet.At(e, []float64{w, 0})).Gradient[0]; math.Abs(slope/want-1) > 1e-12 {
			t.Errorf("the slope at %g is %g, want %g", w, slope, want)
		}
	}
	if steepness := must(e.States([]float64{1, 0}))[0].Steepness; steepness != 2 {
		t.Errorf("the steepness is %g", steepness)
	}
}

func TestSplittingAndGrowingKeepTheFunction(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		c := drawDense(t, 2)
		must(sumnet.NewEnergy(c.net, c.data, sumnet.Unscaled()))
		if rapid.Bool().Draw(t, "adder") {
			c.net, c.data.Inputs = must(sumnet.Adder(2, sumnet.Tied)), [][]float64{{1, 0, 1, 1}}
			c.weights = must(c.net.Designed())
		}
		hidden := slices.DeleteFunc(c.net.Units(), func(u sumnet.Unit) bool { return u.Output })
		unit, share := rapid.SampledFrom(hidden).Draw(t, "unit"), rapid.Float64Range(-2, 3).Draw(t, "share")
		incoming := slices.Repeat([]float64{0.7}, len(unit.Synapses)+1)
		split, splitWeights, err := c.net.Split(c.weights, unit.Name, share)
		if err != nil {
			t.Fatal(err)
		}
		both, weights, err := split.Grow(splitWeights, unit.Name, incoming...)
		if err != nil {
			t.Fatal(err)
		}
		want, have := must(c.net.Predict(c.weights, c.data.Inputs[0])), must(both.Predict(weights, c.data.Inputs[0]))
		if !floats.EqualApprox(have, want, 1e-12) || len(both.Units()) != len(c.net.Units())+2 {
			t.Fatalf("with %d units the outputs are %v, and were %v", len(both.Units()), have, want)
		}
		kept := slices.Equal(both.Params()[:len(c.weights)], c.net.Params())
		if !kept || !slices.Equal(weights[len(splitWeights):][:len(incoming)], incoming) {
			t.Fatalf("the parameters %v have the values %v", both.Params(), weights)
		}
	})
}

func ExampleNetwork_Split() {
	net, weights, _ := sumnet.Figure1().Split([]float64{1, 8, 3, 4, 5, 6, 0, 1, 2}, "H1", 0.25)
	fmt.Println(net.Params())
	fmt.Println(weights)
	// Output:
	// [w1 w2 w3 w4 w5 w6 h0 h1 h2 w4′ w3′ h1′ w2′]
	// [1 6 3 4 5 6 0 1 2 4 3 1 2]
}

func TestARecipeRebuildsItsEnergy(t *testing.T) {
	some := sumnet.Examples(sumnet.Example{Bits: 2, A: 3, B: 1}, sumnet.Example{Bits: 2, A: 1, B: 2})
	minus, untied := sumnet.Task(func(a, b int) int { return a - b }), must(sumnet.Adder(2, sumnet.Untied))
	dense := must(sumnet.Dense([]string{"x"},
		sumnet.Layer{Units: 2, Transfer: sumnet.Tanh}, sumnet.Layer{Units: 1, Transfer: sumnet.Linear}))
	data := sumnet.Dataset{Inputs: [][]float64{{0.1}, {1.0 / 3}, {0.1}}, Targets: [][]float64{{5}, {-7}, {5}}}
	viaJSON := func(e *sumnet.Energy) (r sumnet.Recipe) {
		if err := json.Unmarshal(must(json.Marshal(e.Recipe())), &r); err != nil || !reflect.DeepEqual(r, e.Recipe()) {
			t.Errorf("%+v came back as %+v, %v", e.Recipe(), r, err)
		}
		return r
	}
	for i, e := range []*sumnet.Energy{
		must(sumnet.NewEnergy(sumnet.Figure1())),
		must(sumnet.NewEnergy(must(sumnet.Adder(3, sumnet.Tied)))),
		must(sumnet.NewEnergy(untied, minus, sumnet.Classes, sumnet.Delta(0.2))),
		must(sumnet.NewEnergy(untied, minus, some, sumnet.Decay(0.5))),
		must(sumnet.NewEnergy(dense, data, sumnet.Decay(0.5))),
	} {
		x := uniform(rand.New(rand.NewPCG(1, 1)), len(e.Params()), -1, 1)
		var rows []sumnet.Option
		if e.Network().Bits() == 0 {
			rows = append(rows, data)
		}
		for _, again := range []*sumnet.Energy{must(viaJSON(e).Energy(rows...)), must(e.WithNetwork(e.Network()))} {
			if !reflect.DeepEqual(must(sumnet.At(again, x)), must(sumnet.At(e, x))) {
				t.Errorf("energy %d has changed", i)
			}
		}
	}
	tanh := sumnet.Activation(graph.Tanh)
	own := viaJSON(must(sumnet.NewEnergy(untied, minus, some, tanh)))
	if _, err := own.Energy(); err == nil || !strings.Contains(err.Error(), "own activation") {
		t.Errorf("without its activation: %v", err)
	}
	if _, err := own.Energy(tanh); err != nil {
		t.Errorf("with its activation: %v", err)
	}
	if _, err := own.Energy(tanh, sumnet.Examples(sumnet.Example{Bits: 2})); err == nil {
		t.Error("the recipe made up the task's answer to an example that it does not hold")
	}
}

func TestDataMeetTheirNetworkByName(t *testing.T) {
	net := must(sumnet.Dense([]string{"b", "a"}, sumnet.Layer{Units: 1, Transfer: sumnet.Linear}))
	data := sumnet.Dataset{
		InputNames: []string{"a", "b", "c"}, TargetNames: []string{"t"},
		Inputs: [][]float64{{10, 7, 0}, {30, 7, 0}}, Targets: [][]float64{{1}, {1.008}},
	}
	e := must(sumnet.NewEnergy(net, must(data.Standardised("a", "c")), sumnet.Unscaled()))
	if terms := e.Terms(); !slices.Equal(terms[0].ScaledInputs, []float64{7, -1}) || terms[1].Name != "#2" {
		t.Errorf("got %+v", terms)
	}
	if data.Inputs[0][0] != 10 || math.Abs(e.Tolerance()/1e-12-1) > 1e-9 {
		t.Errorf("the data are now %v, and the tolerance is %g", data.Inputs, e.Tolerance())
	}
	if all := must(data.Standardised()); fmt.Sprintf("%.3f", all.Inputs[1]) != "[1.000 0.000 0.000]" ||
		math.Abs(all.Targets[0][0]+1) > 1e-9 {
		t.Errorf("all standardised, the data are %v", all)
	}
}

func TestDenseNetworksRefuseBadInput(t *testing.T) {
	why := func(_ any, err error) error { return err }
	whyNot := func(_ *sumnet.Network, _ []float64, err error) error { return err }
	x, one := []string{"x"}, sumnet.Layer{Units: 1}
	net, zeros := must(sumnet.Dense(x, sumnet.Layer{Units: 1, Transfer: sumnet.Tanh}, one)), make([]float64, 4)
	row := func(inputs []float64, targets ...float64) sumnet.Dataset {
		return sumnet.Dataset{Inputs: [][]float64{inputs}, Targets: [][]float64{targets}}
	}
	good, named := row([]float64{1}, 1), row([]float64{1}, 1)
	named.InputNames = []string{"y"}
	tied := must(net.WithSynapse("S1", sumnet.Synapse{Weight: "S1.H1", From: x}))
	for want, err := range map[string]error{
		"at least one layer":     why(sumnet.Dense(x)),
		"layer 2 has 0 units":    why(sumnet.Dense(x, one, sumnet.Layer{})),
		"the limit is 128":       why(sumnet.Dense(x, sumnet.Layer{Units: math.MaxInt}, one)),
		"no inputs":              why(sumnet.Dense(nil, one)),
		`"x" is not one`:         why(sumnet.Dense([]string{"x", "x"}, one)),
		"not Transfer(7)":        why(sumnet.Dense(x, sumnet.Layer{Units: 1, Transfer: 7})),
		"needs a Dataset":        why(sumnet.NewEnergy(net)),
		"not 0 and 0":            why(sumnet.NewEnergy(net, sumnet.Dataset{})),
		"must be finite":         why(sumnet.NewEnergy(net, row([]float64{math.NaN()}, 1))),
		"2 inputs a row":         why(sumnet.NewEnergy(net, row([]float64{1, 2}, 1))),
		"2 targets a row":        why(sumnet.NewEnergy(net, row([]float64{1}, 1, 0))),
		"make the output Linear": why(sumnet.NewEnergy(net, row([]float64{1}, 3))),
		`reads the input "x"`:    why(sumnet.NewEnergy(net, named)),
		"cannot be combined":     why(sumnet.NewEnergy(net, sumnet.Delta(0.1), good)),
		"no such unit":           why(sumnet.NewEnergy(net, good, sumnet.Activation(graph.Softplus))),
		"not the addition":       why(net.Binary(zeros, sumnet.Example{})),
		"1 inputs, not 4 and 2":  why(must(sumnet.NewEnergy(net, good)).Network().Predict(zeros, []float64{1, 2})),
		`no column "z"`:          why(named.Standardised("z")),
		"hidden units, which":    whyNot(net.Split(zeros, "S1", 0.5)),
		"the share is NaN":       whyNot(net.Split(zeros, "H1", math.NaN())),
		"weighs something else":  whyNot(tied.Split(zeros, "H1", 0.5)),
		"H1.x′ H1.h′":            whyNot(net.Grow(zeros, "H1")),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestStandardisedDoesNotDependOnTheUnits(t *testing.T) {
	for _, unit := range []float64{1e-300, 1e-200, 1, 1e200, 5e307} {
		data := sumnet.Dataset{
			InputNames: []string{"x"}, Inputs: [][]float64{{unit}, {3 * unit}}, Targets: [][]float64{{0}, {1}},
		}
		got, err := data.Standardised("x")
		if err != nil || fmt.Sprintf("%.6f", got.Inputs) != "[[-1.000000] [1.000000]]" {
			t.Errorf("in units of %g the inputs become %v, with the error %v", unit, got.Inputs, err)
		}
	}
}
