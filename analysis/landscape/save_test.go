package landscape_test

import (
	"encoding/json"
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

func TestACensusOfTheFirstReleaseOpensWhole(t *testing.T) {
	var old, now any
	if err := json.Unmarshal(got(os.ReadFile(firstCensus)), &old); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(got(json.Marshal(got(landscape.LoadCensus(firstCensus)))), &now); err != nil {
		t.Fatal(err)
	}
	wantWithin(t, "census", old, now)
}

func TestACensusThatAnEditorSaved(t *testing.T) {
	text, path := string(got(os.ReadFile(firstCensus))), filepath.Join(t.TempDir(), "census.json")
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

func TestASavedCensusCanBeTakenAgain(t *testing.T) {
	c := got(landscape.TakeCensus(t.Context(), curveFit(2, sumnet.Decay(0.01)), descent.Starts{N: 10, Seed: 4}))
	path := filepath.Join(t.TempDir(), "census.json")
	if err := c.Save(path); err != nil {
		t.Fatal(err)
	}
	settings := got(landscape.LoadCensus(path)).Settings
	again := got(landscape.TakeCensus(t.Context(), got(settings.Rebuild()), settings.Starts))
	if !reflect.DeepEqual(again, c) {
		t.Error("the census differs when it is taken again from its file")
	}
	if settings.Version != sumnet.Version() || settings.Unrecorded != nil {
		t.Errorf("the version is %q, and %v is unrecorded", settings.Version, settings.Unrecorded)
	}
}

func TestACensusSaysWhatItCouldNotRecord(t *testing.T) {
	tanh := got(sumnet.NewEnergy(sumnet.Figure1(), sumnet.Activation(graph.Tanh)))
	starts := descent.Starts{N: 1, Transform: func(int, []float64) {}}
	for part, s := range map[string]sumnet.Surface{"surface": brownSurface(), "activation": tanh} {
		settings := got(landscape.TakeCensus(t.Context(), s, starts)).Settings
		_, err := settings.Rebuild()
		if !slices.Equal(settings.Unrecorded, []string{part, "transform"}) ||
			err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("%s: %v is unrecorded, and rebuilding gives %v", part, settings.Unrecorded, err)
		}
	}
	if _, err := got(landscape.LoadCensus(firstCensus)).Settings.Rebuild(); err == nil {
		t.Error("a census of the first release was rebuilt from a guess")
	}
}
