package main

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/landscape"
)

func TestPointPrintsItsKeys(t *testing.T) {
	printed, status := printedBy(t, "point", "--json", "--at=0,-2,0,1,2,1,0,2,2", "--delta", "0.25")
	var got struct {
		Energy                float64
		Gradient, Eigenvalues []float64
		Hessian               [][]float64
		Kind                  string
	}
	if err := json.Unmarshal([]byte(printed), &got); err != nil || status != exitYes {
		t.Fatalf("status %d, %v: %s", status, err, printed)
	}
	if math.Abs(got.Energy-16*0.25*0.25) > 1e-14 || got.Kind != "saddle" || len(got.Gradient) != 9 ||
		len(got.Hessian[8]) != 9 || got.Eigenvalues[0] >= 0 {
		t.Errorf("got %+v", got)
	}
	printed, _ = printedBy(t, "point", "--at", "0,0,0,0,0,0,0,0,0", "--weighting=classes")
	if !strings.Contains(printed, "not-stationary") {
		t.Errorf("got %s", printed)
	}
}

func TestPointReadsWeightsAsTheyArePasted(t *testing.T) {
	want, _ := printedBy(t, "point", "--at=0,2,0,1,-2,1,0,2,2")
	for _, at := range []string{"{0, 2, 0, 1, -2, 1, 0, 2, 2}", "[0.0 2.0 0 1 −2 1 0 2 2]"} {
		if got, status := printedBy(t, "point", "--at="+at); got != want || status != exitYes {
			t.Errorf("%s gives status %d and %s", at, status, got)
		}
	}
}

func TestCensusPrintsWhatLoadCensusReads(t *testing.T) {
	printed, status := printedBy(t, "census", "--json", "--starts", "30", "--seed", "4", "--scale", "1,2",
		"--decay", "0.01")
	path := filepath.Join(t.TempDir(), "census.json")
	if err := os.WriteFile(path, []byte(printed), 0o600); err != nil || status != exitYes {
		t.Fatal(status, err)
	}
	c, err := landscape.LoadCensus(path)
	if err != nil || c.Settings.Decay != 0.01 || c.Settings.Starts.Seed != 4 || len(c.Settings.Starts.Scales) != 2 ||
		c.Groups[0].Kind != landscape.StrictMinimum {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestPointAndCensusRefuseBadInput(t *testing.T) {
	const at = "point --at=1,1,1,1,1,1,1,1,"
	for _, line := range []string{
		"point", "point --at=1,2", at + "NaN", at + "x", at + ",1", at + "1 --delta=0", at + "1 --decay=-1",
		at + "1 --weighting=both", at + "1e200 --decay=1",
		"census --starts=0", "census --starts=99999999999", "census --scale=-1", "census --scale=", "census --delta=NaN",
		"census --seed=-1",
	} {
		if printed, status := printedBy(t, strings.Fields(line)...); status != exitBadInput || printed != "" {
			t.Errorf("%q gives status %d and %q", line, status, printed)
		}
	}
}

func TestBitsChoosesTheWholeAdder(t *testing.T) {
	printed, status := printedBy(t, "census", "--json", "--bits", "2", "--starts", "8")
	var c landscape.Census
	if err := json.Unmarshal([]byte(printed), &c); err != nil || status != exitYes {
		t.Fatalf("status %d, %v: %s", status, err, printed)
	}
	g := c.Commonest(landscape.Channel)[0]
	if len(g.X) != 14 || g.Correct == 0 || c.Correct.Value == 0 {
		t.Errorf("got %+v", c)
	}
	printed, _ = printedBy(t, "point", "--bits", "2", "--at="+commaList(g.X))
	if !strings.Contains(printed, "channel") || !strings.Contains(printed, "S0.H0") {
		t.Errorf("got %s", printed)
	}
	for _, line := range []string{"census --bits=0", "census --bits=8", "point --bits=2 --at=1,1,1,1,1,1,1,1,1"} {
		if printed, status := printedBy(t, strings.Fields(line)...); status != exitBadInput || printed != "" {
			t.Errorf("%q gives status %d and %q", line, status, printed)
		}
	}
}
