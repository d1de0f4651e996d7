package sumnet_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/num/hyperdual"

	"github.com/sumlab-go/sumlab/sumnet"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// agree checks to 1e-12, relative above 1.
func agree(t *testing.T, what string, got, want []float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s has %d entries, want %d", what, len(got), len(want))
	}
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= 1e-12*max(1, math.Abs(want[i]))) {
			t.Fatalf("%s[%d] = %v, want %v", what, i, got[i], want[i])
		}
	}
}

func randomPoints(n, dim int, scale float64) []*sumnet.Point {
	rng := rand.New(rand.NewPCG(1, 2))
	points := make([]*sumnet.Point, n)
	for i := range points {
		points[i] = &sumnet.Point{X: make([]float64, dim)}
		for j := range dim {
			points[i].X[j] = scale * (2*rng.Float64() - 1)
		}
	}
	return points
}

func TestDerivativesMatchEightyDigits(t *testing.T) {
	var rows []struct {
		Weighting         sumnet.Weighting
		Weights, Gradient []float64
		Energy            float64
		Hessian           [][]float64
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/derivatives.json")), &rows); err != nil || len(rows) == 0 {
		t.Fatal("no reference values: ", err)
	}
	for _, row := range rows {
		p := must(sumnet.At(must(sumnet.NewEnergy(sumnet.Figure1(), row.Weighting)), row.Weights))
		agree(t, "energy", []float64{p.Energy}, []float64{row.Energy})
		agree(t, "gradient", p.Gradient, row.Gradient)
		agree(t, "Hessian", p.Hessian, slices.Concat(row.Hessian...))
	}
}

// dualEnergy adds up the energy pattern by pattern, with ϵ₁ on parameter i and ϵ₂ on parameter j.
func dualEnergy(e *sumnet.Energy, task func(a, b int) int, x []float64, i, j int) hyperdual.Number {
	type number = hyperdual.Number
	net := e.Network()
	weights := make([]number, len(x))
	for k, v := range x {
		weights[k].Real = v
	}
	weights[i].E1mag, weights[j].E2mag = 1, 1
	arithmetic := sumnet.Arithmetic[number]{
		Add: hyperdual.Add, Sub: hyperdual.Sub, Mul: hyperdual.Mul,
		Neg: func(a number) number { return hyperdual.Scale(-1, a) },
		Activation: func(a number) number {
			return hyperdual.Inv(hyperdual.Add(number{Real: 1}, hyperdual.Exp(hyperdual.Scale(-1, a))))
		},
	}
	var sum number
	units := net.Units()
	for _, example := range must(sumnet.AllPatterns(net.Bits())) {
		var inputs []number
		for _, v := range net.Encode(example) {
			inputs = append(inputs, number{Real: v})
		}
		count := 1.0
		for _, s := range example.Columns() {
			if s == 1 && e.Weighting() == sumnet.Classes {
				count /= 2
			}
		}
		_, activity, _ := sumnet.Forward(net, arithmetic, weights, inputs)
		for _, k := range net.Outputs() {
			target := e.Delta() + (1-2*e.Delta())*float64(task(example.A, example.B)>>units[k].Bit&1)
			r := hyperdual.Sub(activity[k], number{Real: target})
			sum = hyperdual.Add(sum, hyperdual.Scale(count, hyperdual.Mul(r, r)))
		}
	}
	for _, w := range weights {
		sum = hyperdual.Add(sum, hyperdual.Scale(e.Decay(), hyperdual.Mul(w, w)))
	}
	return sum
}

func TestDerivativesMatchHyperdualNumbers(t *testing.T) {
	add, subtract := func(a, b int) int { return a + b }, func(a, b int) int { return a - b }
	extra := sumnet.Unit{Name: "H3", Threshold: "h3", Synapses: []sumnet.Synapse{
		{Weight: "w7", From: []string{"x1", "H2"}}, {Weight: "w4", From: []string{"x3"}},
	}}
	for name, c := range map[string]struct {
		net     *sumnet.Network
		task    func(a, b int) int
		options []sumnet.Option
	}{
		"one bit untied": {must(sumnet.Adder(1, sumnet.Untied)), add, nil},
		"two bits, classes": {must(sumnet.Adder(2, sumnet.Untied)), add,
			[]sumnet.Option{sumnet.Classes, sumnet.Delta(0.25)}},
		"three bits, decay":   {must(sumnet.Adder(3, sumnet.Tied)), add, []sumnet.Option{sumnet.Decay(0.01)}},
		"cut of three untied": {must(must(sumnet.Adder(3, sumnet.Untied)).Cut(2)), add, nil},
		"deeper, shared":      {must(sumnet.Figure1().WithUnit(extra, "H1", "w8")), add, nil},
		"tied subtraction":    {must(sumnet.Adder(2, sumnet.Tied)), subtract, []sumnet.Option{sumnet.Classes}},
	} {
		t.Run(name, func(t *testing.T) {
			e := must(sumnet.NewEnergy(c.net, append(c.options, sumnet.Task(c.task))...))
			n := len(e.Params())
			x := randomPoints(1, n, 2)[0].X
			p := must(sumnet.At(e, x))
			for i := range n {
				for j := range n {
					d := dualEnergy(e, c.task, x, i, j)
					agree(t, fmt.Sprint("E, g, H at ", i, j), []float64{p.Energy, p.Gradient[i], p.Hessian[i*n+j]},
						[]float64{d.Real, d.E1mag, d.E1E2mag})
				}
			}

			// The residuals and their Jacobian give the same energy, gradient and Gauss–Newton matrix.
			q, gn := &sumnet.Point{X: x}, &sumnet.Point{X: x}
			if e.Evaluate([]*sumnet.Point{q}, sumnet.Jacobian) != nil ||
				e.Evaluate([]*sumnet.Point{gn}, sumnet.GaussNewton) != nil {
				t.Fatal("no residuals")
			}
			r, jacobian := mat.NewDense(len(q.Residuals), 1, q.Residuals), mat.NewDense(len(q.Residuals), n, q.Jacobian)
			product := func(factor float64, a, b mat.Matrix) []float64 {
				var m mat.Dense
				m.Mul(a.T(), b)
				m.Scale(factor, &m)
				return m.RawMatrix().Data
			}
			agree(t, "rᵀr", product(1, r, r), []float64{p.Energy})
			agree(t, "2Jᵀr", product(2, jacobian, r), p.Gradient)
			agree(t, "2JᵀJ", product(2, jacobian, jacobian), gn.Hessian)

			sum := 0.0
			for k, v := range must(e.PerExample(x)) {
				sum += e.Terms()[k].Count * v
			}
			for _, v := range x {
				sum += e.Decay() * v * v
			}
			agree(t, "sum over examples", []float64{sum}, []float64{p.Energy})
		})
	}
}

func TestAPointDoesNotDependOnItsBatch(t *testing.T) {
	for _, net := range []*sumnet.Network{sumnet.Figure1(), must(sumnet.Adder(3, sumnet.Tied))} {
		e := must(sumnet.NewEnergy(net))
		points := randomPoints(600, len(e.Params()), 3)
		points[1].X[0] = math.NaN()
		if err := e.Evaluate(points, sumnet.Hessian); err != nil {
			t.Fatal(err)
		}
		if points[1].Finite() {
			t.Error("NaN went unnoticed")
		}
		for _, i := range []int{0, 2, 511, 599} {
			alone := must(sumnet.At(e, points[i].X))
			if alone.Energy != points[i].Energy || !slices.Equal(alone.Hessian, points[i].Hessian) {
				t.Errorf("point %d differs in a batch", i)
			}
		}
	}
}

func TestTheToleranceShrinksWithTheSquareOfTheTargetsSpan(t *testing.T) {
	for _, c := range []struct{ delta, decay, want float64 }{
		{0.1, 0, 1e-8}, {0.001, 0, 1e-8}, {0.3, 0, 0.25e-8}, {0.46, 0, 1e-10}, {0.1, 1e-3, 0},
	} {
		e := must(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Delta(c.delta), sumnet.Decay(c.decay)))
		if got := e.Tolerance(); math.Abs(got-c.want) > 1e-12*c.want {
			t.Errorf("with δ = %v and a decay of %v it is %v, want %v", c.delta, c.decay, got, c.want)
		}
	}
}

func TestSigmoidIsAccurateInSaturation(t *testing.T) {
	s := must(sumnet.NewSurface([]string{"x"}, func(p []*graph.Node) *graph.Node { return sumnet.Sigmoid(p[0]) }))
	for _, x := range []float64{-700, -40, -30, -1, 0, 1, 30, 40, 700} {
		p := must(sumnet.At(s, []float64{x}))
		slope := 1 / (2 + 2*math.Cosh(x))
		agree(t, fmt.Sprint("σ, σ′, σ″ relative at ", x),
			[]float64{p.Energy * (1 + math.Exp(-x)), p.Gradient[0] / slope, p.Hessian[0] / slope},
			[]float64{1, 1, -math.Tanh(x / 2)})
	}
}

func TestPullIsTheDerivativeByActivity(t *testing.T) {
	e := must(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Activation(graph.Tanh)))
	x := randomPoints(1, 9, 2)[0].X
	h2 := must(e.States(x))[0]
	byThreshold := 0.0
	for k, y := range h2.Activity {
		agree(t, "activity", []float64{y}, []float64{math.Tanh(h2.Net[k])})
		byThreshold -= h2.Pull[k] * (1 - y*y)
	}
	agree(t, "∂E/∂h2", []float64{byThreshold}, must(sumnet.At(e, x)).Gradient[8:])
	if math.Abs(h2.Steepness-2) > 1e-3 {
		t.Errorf("tanh has steepness %v, want 2", h2.Steepness)
	}
}

func BenchmarkEvaluate(b *testing.B) {
	for _, bits := range []int{0, 2, 3, 4, 5} {
		net, name := sumnet.Figure1(), "figure1"
		if bits > 0 {
			net, name = must(sumnet.Adder(bits, sumnet.Tied)), fmt.Sprint("adder", bits)
		}
		e := must(sumnet.NewEnergy(net))
		for order, orderName := range []string{"value", "gradient", "hessian", "gauss-newton"} {
			b.Run(name+"/"+orderName, func(b *testing.B) {
				points := randomPoints(512, len(e.Params()), 1)
				_ = e.Evaluate(points, sumnet.Order(order)) // compiles
				for b.Loop() {
					if err := e.Evaluate(points, sumnet.Order(order)); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(512*b.N), "ns/point")
			})
		}
	}
}

func BenchmarkFirstHessian(b *testing.B) {
	for b.Loop() {
		must(sumnet.At(must(sumnet.NewEnergy(sumnet.Figure1())), make([]float64, 9)))
	}
}
