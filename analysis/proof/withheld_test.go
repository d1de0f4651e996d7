package proof_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/proof"
	"github.com/sumlab-go/sumlab/sumnet"
)

// doseFit returns the energy of the stored certificate format2-table.json, if the first response is 101.25.
func doseFit(first float64) (*sumnet.Energy, sumnet.Dataset) {
	data := must(sumnet.Dataset{
		InputNames: []string{"dose"}, TargetNames: []string{"response"},
		Inputs:  [][]float64{{10}, {20}, {30}, {40}, {50}, {60}},
		Targets: [][]float64{{first}, {112.5}, {151.75}, {188.5}, {197.25}, {203.5}},
	}.Standardised())
	net := must(sumnet.Dense(data.InputNames,
		sumnet.Layer{Units: 1, Transfer: sumnet.Tanh}, sumnet.Layer{Units: 1, Transfer: sumnet.Linear}))
	return must(sumnet.NewEnergy(net, data)), data
}

func TestACertificateOfFormat2KeepsItsTable(t *testing.T) {
	old, path := must(proof.Load("testdata/format2-table.json")), filepath.Join(t.TempDir(), "again.json")
	energy, _ := doseFit(101.25)
	if theorem := must(old.Verify()); theorem.Kind != proof.StrictMinimum || !must(old.About(energy)) {
		t.Errorf("it proves %v, or is no longer about its energy", theorem)
	}
	if err := old.Save(path); err != nil || old.Save(path+".csv") == nil {
		t.Fatal("it must be saved as JSON, and as nothing else: ", err)
	}
	if string(must(os.ReadFile(path))) != string(must(os.ReadFile("testdata/format2-table.json"))) {
		t.Error("it is saved with other contents")
	}
}

func TestACertificateHoldsDataOnlyIfAsked(t *testing.T) {
	var fitted []float64
	for _, side := range must(proof.Load("testdata/format2-table.json")).Box {
		fitted = append(fitted, side.Mid())
	}
	network, data := doseFit(101.25)
	otherNetwork, _ := doseFit(101.26)
	misses := func(first float64, rows int) func([]*graph.Node) *graph.Node {
		values := []float64{first}
		for i := range rows - 1 {
			values = append(values, float64(i)/7)
		}
		return func(p []*graph.Node) *graph.Node { return graph.Sub(graph.Const(p[0].Graph(), values), p[0]) }
	}
	squares := func(first float64) sumnet.Surface {
		return must(sumnet.NewLeastSquares([]string{"mean"}, func(p []*graph.Node) []*graph.Node {
			return []*graph.Node{misses(first, 3)(p)}
		}))
	}
	own := func(first float64, rows int) sumnet.Surface {
		return must(sumnet.NewSurface([]string{"mean"}, func(p []*graph.Node) *graph.Node {
			return graph.ReduceAllSum(graph.Square(misses(first, rows)(p)))
		}))
	}
	for name, c := range map[string]struct {
		surface, other sumnet.Surface
		x              []float64
		secret         string
	}{
		"a network":        {network, otherNetwork, fitted, fmt.Sprint(-data.Targets[0][0])},
		"least squares":    {squares(98.765), squares(98.766), []float64{33}, "98.765"},
		"a long function":  {own(98.765, 40), own(98.766, 40), []float64{5}, "98.765"},
		"a short function": {own(98.765, 3), own(98.766, 3), []float64{5}, "98.765"},
	} {
		path := filepath.Join(t.TempDir(), "proof.json")
		shows := func(certificate *proof.Certificate) bool {
			if err := certificate.Save(path); err != nil {
				t.Fatal(err)
			}
			must(certificate.Verify())
			return strings.Contains(string(must(os.ReadFile(path))), c.secret)
		}
		if shows(must(proof.IsolatedOn(c.surface, must(descent.Descend(t.Context(), c.surface, c.x))[0].X))) {
			t.Errorf("%s: the file holds a row", name)
		}
		loaded := must(proof.Load(path))
		if _, err := loaded.Verify(); !errors.Is(err, proof.ErrWithheld) {
			t.Errorf("%s: without its data, verifying gives %v", name, err)
		}
		if _, err := loaded.WithData(c.other); err == nil || must(loaded.About(c.other)) || !must(loaded.About(c.surface)) {
			t.Errorf("%s: the certificate does not tell its own data from others", name)
		}
		if !shows(must(loaded.WithData(c.surface))) || must(must(proof.Load(path)).Verify()).Kind != proof.StrictMinimum {
			t.Errorf("%s: the file does not stand alone, although it was asked to", name)
		}
		// A later version may write a network as another formula.
		if loaded.Fingerprint = "0"; must(loaded.About(c.surface)) != (name == "a network") {
			t.Errorf("%s: only a recipe should outlast the formula", name)
		}
	}
}
