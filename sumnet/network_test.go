package sumnet_test

import (
	"math"
	"math/bits"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/internal/property"
	"github.com/sumlab-go/sumlab/sumnet"
)

func TestDesignedWeightsAddEveryInput(t *testing.T) {
	for n := 1; n <= 6; n++ {
		for _, tying := range []sumnet.Tying{sumnet.Tied, sumnet.Untied} {
			net := must(sumnet.Adder(n, tying))
			weights := must(net.Designed())
			for _, e := range must(sumnet.AllPatterns(n)) {
				if got := must(net.Binary(weights, e)); got != e.A+e.B {
					t.Fatalf("%v = %d", e, got)
				}
			}
			if want := (n*n + 7*n) / 2; tying == sumnet.Tied && net.Synapses() != want {
				t.Errorf("%d bits have %d synapses, want %d", n, net.Synapses(), want)
			}
		}
	}
}

func TestCutsAndExamples(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, sumnet.MaxBits).Draw(t, "bits")
		number := rapid.IntRange(0, 1<<n-1)
		e := sumnet.Example{Bits: n, A: number.Draw(t, "a"), B: number.Draw(t, "b")}
		bit := rapid.IntRange(0, n).Draw(t, "bit")
		cut := must(must(sumnet.Adder(n, sumnet.Tied)).Cut(bit))
		weights := must(cut.Designed())
		if got := must(cut.Binary(weights, e)); got != e.Sum()&(1<<bit) {
			t.Errorf("bit %d of %v is %d", bit, e, got)
		}
		if got := must(cut.Sigmoid(must(cut.Sharpen(weights, 60, 60)), e))[0]; math.Abs(got-float64(e.Sum()>>bit&1)) > 1e-9 {
			t.Errorf("sharp sigmoids give %v", got)
		}
		same := must(sumnet.ParseExample(n, e.Class()))
		if same.Sum() != e.Sum() || same.Class() != e.Class() || must(sumnet.ParseExample(n, e.String())) != e {
			t.Errorf("%v is read back as %v", e, same)
		}
		carries := 0
		for _, carry := range e.Carries() {
			if carry {
				carries++
			}
		}
		if want := bits.OnesCount(uint(e.A)) + bits.OnesCount(uint(e.B)) - bits.OnesCount(uint(e.Sum())); carries != want {
			t.Errorf("%v has %d carries, want %d", e, carries, want)
		}
	})
}

func TestAFunctionThatReducesRunsPointByPoint(t *testing.T) {
	// Seven entries, and the mean subtracted again: neither may be mistaken for a batch.
	s := must(sumnet.NewSurface([]string{"c"}, func(p []*graph.Node) *graph.Node {
		data := graph.Const(p[0].Graph(), []float64{1, 2, 3, 4, 5, 6, 7})
		return graph.ReduceAllSum(graph.Square(graph.Sub(data, p[0])))
	}))
	points := []*sumnet.Point{{X: []float64{4}}, {X: []float64{0}}}
	if err := s.Evaluate(points, sumnet.Hessian); err != nil {
		t.Fatal(err)
	}
	agree(t, "E, g, H", []float64{points[0].Energy, points[1].Energy, points[1].Gradient[0], points[1].Hessian[0]},
		[]float64{28, 140, -56, 14})

	harmless := must(sumnet.NewSurface([]string{"c"}, func(p []*graph.Node) *graph.Node {
		return graph.Mul(p[0], graph.ReduceAllSum(p[0]))
	}))
	if err := harmless.Evaluate(points, sumnet.Value); err != nil || points[0].Energy != 16 {
		t.Errorf("got %v, %v", points[0].Energy, err)
	}
}

// A random expression in constants, sums, differences and products must survive constant folding.
func TestFoldingKeepsValues(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		choices := rapid.SliceOfN(rapid.IntRange(0, 1<<20), 1, 14).Draw(t, "choices")
		values := []float64{0.7, -1.3, 0, 1, -1, 2, 0.5, 3}
		s := must(sumnet.NewSurface([]string{"x", "y"}, func(nodes []*graph.Node) *graph.Node {
			nodes, values = nodes[:2:2], values[:8]
			for _, c := range values[2:] {
				nodes = append(nodes, graph.Scalar(nodes[0].Graph(), nodes[0].DType(), c))
			}
			for _, c := range choices {
				i, j := c/4%len(nodes), c/256%len(nodes)
				a, b, u, v := nodes[i], nodes[j], values[i], values[j]
				nodes = append(nodes, []*graph.Node{graph.Add(a, b), graph.Sub(a, b), graph.Mul(a, b), graph.Neg(a)}[c%4])
				values = append(values, []float64{u + v, u - v, u * v, -u}[c%4])
			}
			return nodes[len(nodes)-1]
		}))
		got, want := must(sumnet.At(s, values[:2])).Energy, values[len(values)-1]
		if math.Abs(got-want) > 1e-11*max(1, math.Abs(want)) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestMistakesAreNamed(t *testing.T) {
	errorOf := func(_ any, err error) error { return err }
	net := sumnet.Figure1()
	energy := func(o sumnet.Option) error { return errorOf(sumnet.NewEnergy(net, o)) }
	surface := func(f func(p []*graph.Node) *graph.Node) error { return errorOf(sumnet.NewSurface([]string{"x"}, f)) }
	for want, err := range map[string]error{
		"from 1 to 16":       errorOf(sumnet.Adder(1<<30, sumnet.Tied)),
		"from 1 to 10":       errorOf(sumnet.AllPatterns(11)),
		"no output for bit":  errorOf(net.Cut(0)),
		"no synapse":         errorOf(net.WithoutSynapse("h0")),
		"loop":               errorOf(net.WithSynapse("H1", sumnet.Synapse{Weight: "w", From: []string{"S"}})),
		`"H9"`:               errorOf(net.WithSynapse("H1", sumnet.Synapse{Weight: "w", From: []string{"H9"}})),
		"designed":           errorOf(must(net.WithoutSynapse("w1")).Designed()),
		"got 2 values":       errorOf(net.Binary([]float64{1, 2}, sumnet.Example{Bits: 2})),
		"does not fit":       errorOf(net.Binary(make([]float64, 9), sumnet.Example{Bits: 2, A: -1})),
		"h2 is NaN":          errorOf(sumnet.At(must(sumnet.NewEnergy(net)), []float64{8: math.NaN()})),
		"δ must":             energy(sumnet.Delta(0.5)),
		"weight decay":       energy(sumnet.Decay(-1)),
		"weighting":          energy(sumnet.Weighting("both")),
		"empty":              energy(sumnet.Examples()),
		"has 3 bits":         energy(sumnet.Examples(sumnet.Example{Bits: 3})),
		"element by element": energy(sumnet.Activation(graph.ReduceAllSum)),
		"least value":        energy(sumnet.Loss(graph.Mul)),
		"at most 7 bits":     errorOf(sumnet.NewEnergy(must(sumnet.Adder(8, sumnet.Tied)))),
		"128 parameters":     errorOf(sumnet.NewEnergy(must(sumnet.Adder(16, sumnet.Tied)))),
		"float64 scalar":     surface(func(p []*graph.Node) *graph.Node { return graph.BroadcastToDims(p[0], 2) }),
		"out of range":       surface(func(p []*graph.Node) *graph.Node { return p[1] }),
	} {
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want one line with %q", err, want)
		}
	}
}
