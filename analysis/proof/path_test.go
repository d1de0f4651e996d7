package proof_test

import (
	"errors"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/analysis/proof"
	"github.com/sumlab-go/sumlab/analysis/proof/interval"
	"github.com/sumlab-go/sumlab/internal/property"
	"github.com/sumlab-go/sumlab/sumnet"
)

func curveOf(t *testing.T, f func(x *graph.Node) *graph.Node) sumnet.Surface {
	t.Helper()
	s, err := sumnet.NewSurface([]string{"x"}, func(p []*graph.Node) *graph.Node { return f(p[0]) })
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestJoinedFindsTopsThatAreKnownInClosedForm(t *testing.T) {
	for name, c := range map[string]struct {
		f   func(x *graph.Node) *graph.Node
		top float64
	}{
		"a double well": {func(x *graph.Node) *graph.Node { return graph.Square(graph.AddScalar(graph.Square(x), -1)) }, 1},
		"a kink":        {func(x *graph.Node) *graph.Node { return graph.OneMinus(graph.Abs(x)) }, 1},
		"a spike that samples would miss": {func(x *graph.Node) *graph.Node {
			return graph.OnePlus(graph.Exp(graph.MulScalar(graph.Square(graph.AddScalar(x, -0.123)), -1e12)))
		}, 2},
	} {
		certificate, err := proof.Joined(curveOf(t, c.f), [][]float64{{-1}, {0.7}, {1.1}})
		if err != nil || !certificate.Energy.Contains(interval.Point(c.top)) || certificate.Energy.Width() > 1e-6 {
			t.Errorf("%s: got %+v, %v; want a top of %v", name, certificate, err, c.top)
		}
	}
	pole := curveOf(t, func(x *graph.Node) *graph.Node { return graph.Div(graph.OnesLike(x), x) })
	if _, err := proof.Joined(pole, [][]float64{{-1}, {0.7}}); !errors.Is(err, proof.ErrNotProved) {
		t.Errorf("across a pole: %v", err)
	}
}

func TestJoinedAgreesWithDenseSamples(t *testing.T) {
	energy := must(sumnet.NewEnergy(sumnet.Figure1()))
	property.Check(t, func(t *rapid.T) {
		ends := rapid.SliceOfN(rapid.SliceOfN(rapid.Float64Range(-6, 6), 9, 9), 2, 2).Draw(t, "ends")
		points, highest := make([]*sumnet.Point, 1001), 0.0
		for k := range points {
			points[k] = &sumnet.Point{}
			for i, x := range ends[0] {
				points[k].X = append(points[k].X, x+float64(k)/1000*(ends[1][i]-x))
			}
		}
		c, err := proof.Joined(energy, ends)
		if err := errors.Join(err, energy.Evaluate(points, sumnet.Value)); err != nil {
			t.Fatal(err)
		}
		for _, p := range points {
			highest = max(highest, p.Energy)
		}
		if highest > c.Energy.Hi+1e-13 || highest < c.Energy.Lo-1e-2 {
			t.Fatalf("the samples reach %v, and the proof says %v", highest, c.Energy)
		}
	})
}

func TestAPathIsCheckedFromItsFileAlone(t *testing.T) {
	energy, path := must(sumnet.NewEnergy(sumnet.Figure1())), filepath.Join(t.TempDir(), "way.json")
	if err := must(proof.Joined(energy, [][]float64{levelLine(2), levelLine(0.5), levelLine(-2)})).Save(path); err != nil {
		t.Fatal(err)
	}
	theorem := must(must(proof.Load(path)).Verify())
	if math.Abs(theorem.Energy.Hi-2.56) > 1e-6 || !strings.Contains(theorem.Statement, "nothing here bounds") {
		t.Errorf("the level line gives %v", theorem)
	}
	for name, spoil := range map[string]func(c *proof.Certificate){
		"a lower height":          func(c *proof.Certificate) { c.Energy = interval.Interval{Lo: 0, Hi: 2.5599} },
		"a higher height":         func(c *proof.Certificate) { shift(&c.Energy, 1e-3) },
		"a corner moved":          func(c *proof.Certificate) { c.Corners[1][1] = 1 },
		"a corner out of the box": func(c *proof.Certificate) { c.Corners[0] = levelLine(3) },
		"names exchanged":         func(c *proof.Certificate) { c.Box[0].Name, c.Box[1].Name = c.Box[1].Name, c.Box[0].Name },
		"another δ":               func(c *proof.Certificate) { c.Problem.Delta = "0.09" },
		"an index":                func(c *proof.Certificate) { c.Index = 1 },
		"another kind":            func(c *proof.Certificate) { c.Kind = proof.Saddle },
	} {
		c := must(proof.Load(path))
		spoil(c)
		if _, err := c.Verify(); !errors.Is(err, proof.ErrNotProved) {
			t.Errorf("with %s: %v", name, err)
		}
	}
	for want, corners := range map[string][][]float64{
		"from 2 to":    {levelLine(1)},
		"not 6000":     slices.Repeat([][]float64{levelLine(1)}, 6000),
		"got 2 values": {levelLine(1), {1, 2}},
		"finite":       {levelLine(1), levelLine(math.NaN())},
	} {
		c := must(proof.Load(path))
		c.Corners = corners
		_, proving := proof.Joined(energy, corners)
		_, checking := c.Verify()
		for _, err := range []error{proving, checking} {
			if err == nil || errors.Is(err, proof.ErrNotProved) || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want an error about %s", err, want)
			}
		}
	}
}
