package landscape_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/landscape"
	"github.com/sumlab-go/sumlab/sumnet"
)

// firstCensus was written by the first release, with
// sumlab census --starts 25 --seed 3 --weighting classes --delta 0.05 --json --ends.
const firstCensus = "testdata/census-format-1.json"

// wantWithin checks that every value of one decoded JSON document is in the same place in another.
func wantWithin(t *testing.T, place string, old, now any) {
	switch old := old.(type) {
	case map[string]any:
		object, _ := now.(map[string]any)
		for key, value := range old {
			wantWithin(t, place+"."+key, value, object[key])
		}
	case []any:
		list, _ := now.([]any)
		if len(list) != len(old) {
			t.Fatalf("%s had %d entries, and has %d", place, len(old), len(list))
		}
		for i := range old {
			wantWithin(t, place, old[i], list[i])
		}
	default:
		if old != now {
			t.Errorf("%s was %v, and is %v", place, old, now)
		}
	}
}

// doses is the table of the stored censuses "raw" and "standardised", which hold its rows.
var doses = sumnet.Dataset{
	InputNames: []string{"dose"}, TargetNames: []string{"response"},
	Inputs:  [][]float64{{10}, {20}, {30}, {40}, {50}, {60}},
	Targets: [][]float64{{101.25}, {112.5}, {151.75}, {188.5}, {197.25}, {203.5}},
}

func TestCensusesOfFormat1OpenWhole(t *testing.T) {
	for _, kind := range []string{"", "-raw", "-standardised", "-figure1"} {
		path := "testdata/census-format-1" + kind + ".json"
		c := ok(landscape.LoadCensus(path))
		var old, now map[string]any
		if err := errors.Join(
			json.Unmarshal(ok(os.ReadFile(path)), &old), json.Unmarshal(ok(json.Marshal(c)), &now)); err != nil {
			t.Fatal(err)
		}
		delete(old, "format")
		if wantWithin(t, path, old, now); kind == "" {
			continue // The first release recorded no network.
		}
		e := ok(c.Settings.Rebuild())
		for _, end := range c.Ends {
			if energy := ok(sumnet.At(e, end.X)).Energy; math.Abs(energy-end.Energy) > 1e-12*(1+energy) {
				t.Errorf("%s: an end had the energy %g, and has %g", path, end.Energy, energy)
			}
		}
	}
}

func TestAnOldCensusRegainsItsUnitsFromItsTable(t *testing.T) {
	c := ok(landscape.LoadCensus("testdata/census-format-1-standardised.json"))
	model := ok(c.Settings.Rebuild(ok(doses.Standardised()))).Model(c.Groups[0].X)
	if response := ok(model.Predict(30))[0]; math.Abs(response-151.75) > 3 {
		t.Errorf("the response to a dose of 30 is %g", response)
	}
	if _, err := c.Settings.Rebuild(doses); err == nil {
		t.Error("the census was rebuilt on rows of another scale")
	}
}

func TestACensusThatAnEditorSaved(t *testing.T) {
	text, path := string(ok(os.ReadFile(firstCensus))), filepath.Join(t.TempDir(), "census.json")
	load := func(text string) (landscape.Census, error) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return landscape.LoadCensus(path)
	}
	if c, err := load("\ufeff" + text); err != nil || len(c.Ends) != 25 {
		t.Errorf("with a byte-order mark: %d ends, %v", len(c.Ends), err)
	}
	_, err := load(strings.Replace(text, `"h2"`, `"h2",`, 1))
	if err == nil || !strings.Contains(err.Error(), "line 14, column 5: invalid character") {
		t.Errorf("with a stray comma: %v", err)
	}
}

func TestASavedCensusHoldsItsRowsOnlyIfAsked(t *testing.T) {
	net := ok(sumnet.Dense(doses.InputNames,
		sumnet.Layer{Units: 1, Transfer: sumnet.Tanh}, sumnet.Layer{Units: 1, Transfer: sumnet.Linear}))
	standardised := ok(doses.Standardised())
	c := ok(landscape.TakeCensus(t.Context(), ok(sumnet.NewEnergy(net, standardised)), descent.Starts{N: 4, Seed: 4}))
	save := func(c landscape.Census) (string, landscape.Settings) {
		path := filepath.Join(t.TempDir(), "census.json")
		if err := c.Save(path); err != nil || c.Save(path+".csv") == nil {
			t.Fatal("it must be saved as JSON, and as nothing else: ", err)
		}
		return string(ok(os.ReadFile(path))), ok(landscape.LoadCensus(path)).Settings
	}
	text, settings := save(c)
	shared, sharedSettings := save(ok(c.WithData(standardised)))
	for i, row := range doses.Targets {
		natural, scaled := fmt.Sprint(row[0]), fmt.Sprint(standardised.Targets[i][0])
		if strings.Contains(text, natural) || strings.Contains(text, scaled) || !strings.Contains(shared, natural) {
			t.Errorf("the response %s must be in the second file alone:\n%s%s", natural, text, shared)
		}
	}
	for _, e := range []*sumnet.Energy{
		ok(settings.Rebuild(doses)), ok(settings.Rebuild(standardised)), ok(sharedSettings.Rebuild()),
	} {
		if !reflect.DeepEqual(ok(landscape.TakeCensus(t.Context(), e, settings.Starts)), c) {
			t.Error("the census differs when it is taken again from its file")
		}
	}
	changed := doses
	changed.Targets = append([][]float64{{101.26}}, doses.Targets[1:]...)
	_, without := settings.Rebuild()
	_, other := settings.Rebuild(changed)
	_, added := c.WithData(changed)
	for i, err := range []error{without, other, added} {
		if want := []string{"Rebuild(data)", "not the data", "not the data"}[i]; !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if settings.Version != sumnet.Version() || settings.Unrecorded != nil || c.Correct != nil {
		t.Errorf("the version is %q, %v is unrecorded, and %v are correct", settings.Version, settings.Unrecorded, c.Correct)
	}
}

func TestACensusSaysWhatItCouldNotRecord(t *testing.T) {
	tanh := ok(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Activation(graph.Tanh)))
	starts := descent.Starts{N: 1, Transform: func(int, []float64) {}}
	for part, s := range map[string]sumnet.Surface{"surface": brownSurface(), "activation": tanh} {
		settings := ok(landscape.TakeCensus(t.Context(), s, starts)).Settings
		_, err := settings.Rebuild()
		if !slices.Equal(settings.Unrecorded, []string{part, "transform"}) ||
			err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("%s: %v is unrecorded, and rebuilding gives %v", part, settings.Unrecorded, err)
		}
	}
	if _, err := ok(landscape.LoadCensus(firstCensus)).Settings.Rebuild(); err == nil {
		t.Error("a census of the first release was rebuilt from a guess")
	}
}
