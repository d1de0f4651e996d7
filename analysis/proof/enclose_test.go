package proof_test

import (
	"encoding/json"
	"math"
	"math/big"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/analysis/proof"
	"github.com/sumlab-go/sumlab/analysis/proof/internal/precise"
	"github.com/sumlab-go/sumlab/analysis/proof/interval"
	"github.com/sumlab-go/sumlab/internal/property"
	"github.com/sumlab-go/sumlab/sumnet"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func figure1(options ...sumnet.Option) *sumnet.Energy {
	return must(sumnet.NewEnergy(sumnet.Figure1(), options...))
}

// A reference is a point whose values were computed elsewhere at 80 digits.
type reference struct {
	Weighting sumnet.Weighting
	Weights   []float64
	Energy    float64
	Kind      string
	Gradient  []float64
	Hessian   [][]float64
}

func references(t testing.TB, name string) (rows []reference) {
	if err := json.Unmarshal(must(os.ReadFile("testdata/"+name)), &rows); err != nil || len(rows) == 0 {
		t.Fatal("no reference values: ", err)
	}
	return rows
}

func exactly(x []float64) []*big.Float {
	var out []*big.Float
	for _, v := range x {
		out = append(out, precise.Float(v))
	}
	return out
}

// preciseEnergy evaluates the definition of the energy in 600 bits.
func preciseEnergy(e *sumnet.Energy, x []*big.Float) *big.Float {
	decimal := func(v float64) *big.Float {
		f, _ := precise.Float(0).SetString(strconv.FormatFloat(v, 'g', -1, 64))
		return f
	}
	arithmetic := sumnet.Arithmetic[*big.Float]{Add: precise.Add, Sub: precise.Sub, Mul: precise.Mul, Neg: precise.Neg,
		Activation: precise.Sigmoid}
	sum := precise.Float(0)
	for _, w := range x {
		sum = precise.Add(sum, precise.Mul(decimal(e.Decay()), precise.Mul(w, w)))
	}
	for _, term := range e.Terms() {
		_, activity, err := sumnet.Forward(e.Network(), arithmetic, x, exactly(term.Inputs))
		if err != nil {
			panic(err)
		}
		for k, unit := range e.Network().Outputs() {
			target := decimal(e.Delta())
			if term.On[k] {
				target = precise.Sub(precise.Float(1), target)
			}
			residual := precise.Sub(activity[unit], target)
			sum = precise.Add(sum, precise.Mul(precise.Float(term.Count), precise.Mul(residual, residual)))
		}
	}
	return sum
}

func TestEnclosuresOfPointsHoldTheReferenceValuesTightly(t *testing.T) {
	for _, r := range references(t, "derivatives.json") {
		got := must(proof.Enclose(figure1(r.Weighting), interval.Around(r.Weights, 0)))
		enclosures := slices.Concat([]interval.Interval{got.Energy}, got.Gradient, slices.Concat(got.Hessian...))
		for i, want := range slices.Concat([]float64{r.Energy}, r.Gradient, slices.Concat(r.Hessian...)) {
			if x := enclosures[i]; !x.Contains(interval.Point(want)) || x.Width() > 1e-10*max(1, math.Abs(want)) {
				t.Errorf("entry %d at %v: %v for %v", i, r.Weights, x, want)
			}
		}
	}
}

func TestEnclosuresOfBoxesHoldPreciseDifferences(t *testing.T) {
	deep := must(sumnet.Figure1().WithUnit(sumnet.Unit{Name: "H3", Threshold: "h1",
		Synapses: []sumnet.Synapse{{Weight: "w2", From: []string{"H2", "x1"}}}}, "H1", "v"))
	networks := []*sumnet.Network{sumnet.Figure1(), must(sumnet.Adder(1, sumnet.Untied)),
		must(sumnet.Adder(2, sumnet.Tied)), deep}
	property.Check(t, func(t *rapid.T) {
		network := rapid.SampledFrom(networks).Draw(t, "network")
		energy := must(sumnet.NewEnergy(network,
			rapid.SampledFrom([]sumnet.Weighting{sumnet.Patterns, sumnet.Classes}).Draw(t, "weighting"),
			sumnet.Delta(rapid.SampledFrom([]float64{0.1, 0.003, 0.37}).Draw(t, "δ")),
			sumnet.Decay(rapid.SampledFrom([]float64{0, 1e-3}).Draw(t, "λ"))))
		n, scale := len(energy.Params()), rapid.SampledFrom([]float64{0.1, 2, 8}).Draw(t, "scale")
		box := interval.Around(rapid.SliceOfN(rapid.Float64Range(-scale, scale), n, n).Draw(t, "centre"),
			rapid.SampledFrom([]float64{0, 1e-12, 1e-4, 0.5}).Draw(t, "radius"))
		var x []float64
		for _, side := range box {
			x = append(x, rapid.SampledFrom([]float64{side.Lo, side.Mid(), side.Hi}).Draw(t, "member"))
		}
		i, j := rapid.IntRange(0, n-1).Draw(t, "i"), rapid.IntRange(0, n-1).Draw(t, "j")

		// Central differences with h = 2^−130 are good to about 2^−240.
		const h, slack = 0x1p-130, 0x1p-220
		at := func(di, dj float64) *big.Float {
			y := exactly(x)
			y[i] = precise.Add(y[i], precise.Float(di))
			y[j] = precise.Add(y[j], precise.Float(dj))
			return preciseEnergy(energy, y)
		}
		slope := func(dj float64) *big.Float {
			return precise.Div(precise.Sub(at(h, dj), at(-h, dj)), precise.Float(2*h))
		}
		got := must(proof.Enclose(energy, box))
		check := func(name string, x interval.Interval, want *big.Float) {
			if !precise.Between(x.Lo-slack, want, x.Hi+slack) {
				t.Fatalf("the %s %.20g is not in %#v", name, want, x)
			}
		}
		check("energy", got.Energy, at(0, 0))
		check("derivative", got.Gradient[i], slope(0))
		check("second derivative", got.Hessian[i][j], precise.Div(precise.Sub(slope(h), slope(-h)), precise.Float(2*h)))
	})
}

func TestEncloseRefusesWhatItCannotBound(t *testing.T) {
	origin := interval.Around(make([]float64, 9), 0)
	large := must(sumnet.NewEnergy(must(sumnet.Adder(6, sumnet.Tied))))
	for _, c := range []struct {
		energy *sumnet.Energy
		box    interval.Box
		cause  string
	}{
		{nil, origin, "no energy"},
		{figure1(), origin[:8], "8 values"},
		{figure1(), interval.Around(make([]float64, 9), math.NaN()), "finite ends"},
		{large, make(interval.Box, len(large.Params())), "too many"},
	} {
		if _, err := proof.Enclose(c.energy, c.box); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("got %v, want an error about %q", err, c.cause)
		}
	}
}
